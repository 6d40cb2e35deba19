"""Table I, and the training tables with their data."""

from evolvebench.report.table import save_csv
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.job import Job
from evolvebench.study.validate.records import TableLayout, Trained
from evolvebench.study.validate.tables import primitives_table, save_case_tables, train_frame

with Job(snakemake) as job:
    layout = job.settings(TableLayout)
    train = train_frame(job.read("runs", GpRun), job.read("baselines", Trained), layout.labels)
    save_csv(train, job.output.csv)
    primitives_table(layout.trees, layout.dim).save(*job.output.primitives)
    about = f"Training d in {layout.dim}-D, with {layout.budget:,} evaluations a run"
    save_case_tables(train, ["d"], about, job.output.get("cases") or [])
