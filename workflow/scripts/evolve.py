"""One GP run."""

from evolvebench.study.evolve.records import GpSettings
from evolvebench.study.evolve.runs import gp_run
from evolvebench.study.job import Job
from evolvebench.study.tuning.records import Choice

with Job(snakemake) as job:
    tuned = [choice.winner for choice in job.read("tuned", Choice)]
    job.store(gp_run(job.settings(GpSettings), tuned, job.progress))
