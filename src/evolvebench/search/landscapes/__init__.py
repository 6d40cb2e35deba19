"""The search among landscapes."""
