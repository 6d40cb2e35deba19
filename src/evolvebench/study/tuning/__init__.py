"""The GP paper's tuning of the two rates, and then of s."""
