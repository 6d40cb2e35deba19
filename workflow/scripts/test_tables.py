"""The tables of the test phase, with their data."""

from evolvebench.report.table import save_csv
from evolvebench.study.job import Job
from evolvebench.study.validate.records import Phase, TableLayout
from evolvebench.study.validate.tables import phase_frame, save_case_tables, within_table

with Job(snakemake) as job:
    layout = job.settings(TableLayout)
    test = phase_frame(job.read("parts", Phase), layout.labels)
    save_csv(test, job.output.csv)
    within_table(test).save(*job.output.within)
    about = f"The test phase in {layout.dim}-D, with {layout.runs} runs of {layout.budget:,} evaluations"
    save_case_tables(test, ["delta_x", "delta_f"], about, job.output.cases)
