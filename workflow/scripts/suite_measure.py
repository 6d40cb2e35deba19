"""One suite, for one field of optimizers in one dimension."""

from evolvebench.study.job import Job
from evolvebench.study.suite.measure import measure
from evolvebench.study.suite.records import MeasureSettings

with Job(snakemake) as job:
    job.store(measure(job.settings(MeasureSettings), job.progress))
