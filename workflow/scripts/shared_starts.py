"""The unrepaired runs from a random start, with the same starts on every function."""

from evolvebench.study.boundary.records import SharedSettings, SharedStarts
from evolvebench.study.boundary.runs import run_function
from evolvebench.study.job import Job

with Job(snakemake) as job:
    parts = [run_function(settings, job.progress, True) for settings in job.settings(SharedSettings).functions]
    job.store(SharedStarts(dim=parts[0].dim, functions=parts))
