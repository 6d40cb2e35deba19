"""The audit's table and its data."""

from evolvebench.report.table import save_csv
from evolvebench.study.job import Job
from evolvebench.study.unseen_tables import audit_frame, audit_table

with Job(snakemake) as job:
    audit = audit_frame(*map(job.records, ("audits", "runs", "baselines", "trained")), job.settings["labels"])
    save_csv(audit, job.output.csv)
    audit_table(audit).save(*job.output.table)
