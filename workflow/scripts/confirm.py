"""One search of the confirmed protocol."""

from evolvebench.study.confirmed_runs import confirmed_run
from evolvebench.study.job import Job

with Job(snakemake) as job:
    job.store(confirmed_run(job.settings, job.progress))
