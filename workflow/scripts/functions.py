"""One row for each search."""

from evolvebench.core.files import write_file
from evolvebench.report.exports import csv_file, python_file
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.job import Job
from evolvebench.study.report.functions import confirmed_function, paper_function
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    rows = [paper_function(run, job.settings(Layout).labels) for run in job.read("runs", GpRun)]
    rows += map(confirmed_function, job.read("searches", Confirmed))
    write_file(job.output.csv, csv_file(rows))
    write_file(job.output.python, python_file(rows, "snakemake"))
