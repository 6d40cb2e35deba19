"""Evolved functions on unseen seeds."""

from evolvebench.study.audit.records import AuditSettings
from evolvebench.study.audit.runs import audit_evolved
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.job import Job

with Job(snakemake) as job:
    job.store(audit_evolved(job.settings(AuditSettings), job.read("runs", GpRun), job.progress))
