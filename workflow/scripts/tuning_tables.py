"""The tuning table and its data."""

from evolvebench.report.table import save_csv
from evolvebench.study.job import Job
from evolvebench.study.paper_tables import tuning_frame, tuning_table

with Job(snakemake) as job:
    stages = job.records("stages")
    save_csv(tuning_frame(stages), job.output.csv)
    tuning_table(stages).save(*job.output.table)
