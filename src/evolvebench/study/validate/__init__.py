"""The evolved functions beside the standard ones: training d, and the test phase."""
