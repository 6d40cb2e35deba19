"""What reads every stage: the list of functions, and each claim with a verdict computed from the data."""
