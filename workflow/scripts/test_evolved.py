"""The test phase on an evolved function, which Eq. 6 lifts."""

from evolvebench.study.job import Job
from evolvebench.study.validation import test_phase

with Job(snakemake) as job:
    (run,) = job.records("archive")
    job.store(test_phase(job.settings, [run["best"]["expression"]], job.progress))
