"""The GP runs of the paper protocol, and the figures of their archives and functions."""
