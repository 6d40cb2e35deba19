"""`evolve` and `compare`, and the objects that they return."""
