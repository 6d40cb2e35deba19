"""The stages of the Snakemake study: what each job computes from its settings."""
