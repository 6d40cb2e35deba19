"""The tables of the confirmed searches, and the headline."""

from evolvebench.report.table import save_csv
from evolvebench.study import unseen_tables as tables
from evolvebench.study.job import Job

with Job(snakemake) as job:
    audit = tables.audit_frame(*map(job.records, ("audits", "runs", "baselines", "trained")), job.settings["labels"])
    confirmed = tables.confirmed_frame(job.records("searches"), job.records("baselines"))
    save_csv(confirmed, job.output.csv)
    tables.confirmed_table(confirmed, audit).save(*job.output.summary)
    tables.searches_table(confirmed).save(*job.output.searches)
    tables.headline_table(audit, confirmed).save(*job.output.headline)
