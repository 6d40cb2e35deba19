"""The runs of the SBOX-COST paper on one function."""

from evolvebench.study.boundary.records import BoundarySettings
from evolvebench.study.boundary.runs import run_function
from evolvebench.study.job import Job

with Job(snakemake) as job:
    job.store(run_function(job.settings(BoundarySettings), job.progress))
