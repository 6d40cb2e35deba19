"""One GP run of the tuning stage. Its archive is not kept."""

from evolvebench.study.job import Job
from evolvebench.study.paper_runs import gp_run

with Job(snakemake) as job:
    run = gp_run(job.settings, job.records("tuned"), job.progress)
    job.store({key: value for key, value in run.items() if key != "archive"})
