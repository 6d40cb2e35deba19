"""Evolved functions on unseen seeds."""

from evolvebench.study.audit import audit_evolved
from evolvebench.study.job import Job

with Job(snakemake) as job:
    job.store(audit_evolved(job.settings, job.records("runs"), job.progress))
