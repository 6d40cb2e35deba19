"""The test phase on baseline functions."""

from evolvebench.study.job import Job
from evolvebench.study.validation import test_phase

with Job(snakemake) as job:
    job.store(test_phase(job.settings, job.settings["problems"], job.progress))
