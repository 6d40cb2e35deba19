"""The checks and the ablations of the shipped functions."""

from evolvebench.study.job import Job
from evolvebench.study.suite.explain import explain
from evolvebench.study.suite.records import ExplainSettings

with Job(snakemake) as job:
    job.store(explain(job.settings(ExplainSettings), job.progress))
