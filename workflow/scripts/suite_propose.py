"""The proposal for a suite."""

from evolvebench.study.job import Job
from evolvebench.study.suite.propose import propose
from evolvebench.study.suite.records import Candidates, ProposeSettings

with Job(snakemake) as job:
    job.store(propose(job.settings(ProposeSettings), job.read("searches", Candidates)))
