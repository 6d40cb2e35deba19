"""The tables of the test phase, with their data."""

from evolvebench.report.table import save_csv
from evolvebench.study.frames import test_frame
from evolvebench.study.job import Job
from evolvebench.study.paper_tables import save_case_tables, within_table

with Job(snakemake) as job:
    test = test_frame(job.records("parts"), job.settings["labels"])
    save_csv(test, job.output.csv)
    within_table(test).save(*job.output.within)
    about = "The test phase in {dim}-D, with {runs} runs of {budget:,} evaluations".format(**job.settings)
    save_case_tables(test, ["delta_x", "delta_f"], about, job.output.cases)
