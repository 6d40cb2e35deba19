"""The export for IOHanalyzer."""

from evolvebench.core.files import write_file
from evolvebench.study.iohprofiler import zipped
from evolvebench.study.job import Job

with Job(snakemake) as job:
    write_file(job.output[0], zipped(job.records("parts")))
