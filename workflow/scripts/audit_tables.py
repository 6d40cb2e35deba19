"""The audit's table and its data."""

from evolvebench.report.table import save_csv
from evolvebench.study.audit.tables import audit_table, read_audit
from evolvebench.study.job import Job

with Job(snakemake) as job:
    audit = read_audit(job)
    save_csv(audit, job.output.csv)
    audit_table(audit).save(*job.output.table)
