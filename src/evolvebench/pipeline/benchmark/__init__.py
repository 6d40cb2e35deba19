"""The steps of `benchmark`: from the runs of many optimizers to their standings."""
