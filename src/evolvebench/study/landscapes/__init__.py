"""Searches for landscapes on which one optimizer solves more, beside the best standard functions."""
