"""The Snakemake study. A stage has a folder here, a rule file and a test file of the same name.

In a stage, `records` has what its jobs are told and what they store, and `runs` what they compute.
"""
