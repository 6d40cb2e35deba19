"""The kinds of candidate that a search can breed."""
