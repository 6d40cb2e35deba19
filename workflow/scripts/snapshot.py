"""Copy stages of a full run to results/reference/."""

from pathlib import Path

from evolvebench.study.job import Job
from evolvebench.study.snapshot import take

with Job(snakemake) as job:
    take(job.settings["stages"], job.settings["report_rules"], job.settings["config"], Path(job.settings["scripts"]))
