"""Optimizers, built in and outside, and the code that runs a batch of them."""
