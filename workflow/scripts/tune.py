"""One GP run of the tuning stage. Its archive is not kept."""

from evolvebench.study.evolve.records import GpOutcome, GpSettings
from evolvebench.study.evolve.runs import gp_run
from evolvebench.study.job import Job
from evolvebench.study.tuning.records import Choice

with Job(snakemake) as job:
    tuned = [choice.winner for choice in job.read("tuned", Choice)]
    run = gp_run(job.settings(GpSettings), tuned, job.progress)
    job.store(GpOutcome(**run.model_dump(exclude={"archive"})))
