"""Runs of two optimizers on one function, and the figures and tests that they give."""
