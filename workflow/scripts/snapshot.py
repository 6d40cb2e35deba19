"""Copy stages of a full run to results/reference/."""

from evolvebench.study.job import Job
from evolvebench.study.snapshot import SnapshotSettings, take

with Job(snakemake) as job:
    take(job.settings(SnapshotSettings))
