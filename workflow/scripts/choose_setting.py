"""The winner of a tuning stage."""

from evolvebench.study.job import Job
from evolvebench.study.tuning import choose

with Job(snakemake) as job:
    job.store(choose(job.records("runs")))
