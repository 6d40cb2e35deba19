"""The best BBOB function and the best MA-BBOB mixture."""

from evolvebench.study.job import Job
from evolvebench.study.landscapes.records import RivalSettings
from evolvebench.study.landscapes.rivals import rivals

with Job(snakemake) as job:
    job.store(rivals(job.settings(RivalSettings)))
