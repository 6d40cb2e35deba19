"""Training d of the baseline functions."""

from evolvebench.study.job import Job
from evolvebench.study.validation import train_baselines

with Job(snakemake) as job:
    job.store(train_baselines(job.settings, job.progress))
