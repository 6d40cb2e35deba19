"""The test phase on an evolved function, which Eq. 6 lifts."""

from evolvebench.study.evolve.records import GpRun
from evolvebench.study.job import Job
from evolvebench.study.validate.records import PhaseSettings
from evolvebench.study.validate.runs import test_phase

with Job(snakemake) as job:
    (run,) = job.read("archive", GpRun)
    job.store(test_phase(job.settings(PhaseSettings), [run.best.expression], job.progress))
