"""Baseline functions on unseen seeds."""

from evolvebench.study.audit.baselines import judge_baselines
from evolvebench.study.audit.records import BaselineSettings
from evolvebench.study.job import Job

with Job(snakemake) as job:
    job.store(judge_baselines(job.settings(BaselineSettings), job.progress))
