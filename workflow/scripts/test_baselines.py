"""The test phase on baseline functions."""

from evolvebench.study.job import Job
from evolvebench.study.validate.records import PhaseSettings
from evolvebench.study.validate.runs import test_phase

with Job(snakemake) as job:
    settings = job.settings(PhaseSettings)
    job.store(test_phase(settings, settings.problems, job.progress))
