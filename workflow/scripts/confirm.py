"""The function of one search, chosen, reported and checked."""

from evolvebench.study.confirm.records import ConfirmSettings, Searched
from evolvebench.study.confirm.runs import confirmed
from evolvebench.study.job import Job

with Job(snakemake) as job:
    job.store(confirmed(job.settings(ConfirmSettings), *job.read("search", Searched)))
