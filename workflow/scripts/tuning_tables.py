"""The tuning table and its data."""

from evolvebench.report.table import save_csv
from evolvebench.study.job import Job
from evolvebench.study.tuning.records import Choice
from evolvebench.study.tuning.tables import tuning_frame, tuning_table

with Job(snakemake) as job:
    stages = job.read("stages", Choice)
    save_csv(tuning_frame(stages), job.output.csv)
    tuning_table(stages).save(*job.output.table)
