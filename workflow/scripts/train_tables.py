"""Table I, and the training tables with their data."""

from evolvebench.report.table import save_csv
from evolvebench.study.frames import train_frame
from evolvebench.study.job import Job
from evolvebench.study.paper_tables import primitives_table, save_case_tables

with Job(snakemake) as job:
    train = train_frame(job.records("runs"), job.records("baselines"), job.settings["labels"])
    save_csv(train, job.output.csv)
    primitives_table(job.settings["trees"], job.settings["dim"]).save(*job.output.primitives)
    about = "Training d in {dim}-D, with {budget:,} evaluations a run".format(**job.settings)
    save_case_tables(train, ["d"], about, job.output.get("cases") or [])
