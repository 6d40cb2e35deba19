"""Training d of the baseline functions."""

from evolvebench.study.job import Job
from evolvebench.study.validate.records import TrainSettings
from evolvebench.study.validate.runs import train_baselines

with Job(snakemake) as job:
    job.store(train_baselines(job.settings(TrainSettings), job.progress))
