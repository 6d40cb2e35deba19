"""The winner of a tuning stage."""

from evolvebench.study.evolve.records import GpOutcome
from evolvebench.study.job import Job
from evolvebench.study.tuning.choice import choose

with Job(snakemake) as job:
    job.store(choose(job.read("runs", GpOutcome)))
