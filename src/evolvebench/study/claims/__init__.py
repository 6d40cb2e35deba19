"""Each claim of the papers, beside our figure, with a verdict computed from the data."""
