"""One GP run."""

from evolvebench.study.job import Job
from evolvebench.study.paper_runs import gp_run

with Job(snakemake) as job:
    job.store(gp_run(job.settings, job.records("tuned"), job.progress))
