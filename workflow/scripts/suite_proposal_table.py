"""The proposal of a suite, beside the names that its functions have in the shipped one."""

from evolvebench.report.table import save_csv
from evolvebench.study.job import Job
from evolvebench.study.suite.records import Proposal
from evolvebench.study.suite.tables import proposal_frame

with Job(snakemake) as job:
    save_csv(proposal_frame(*job.read("proposal", Proposal)), job.output[0])
