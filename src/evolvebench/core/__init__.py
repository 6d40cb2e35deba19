"""What every other package builds on: errors, compilation, vector arithmetic, seeds and files."""
