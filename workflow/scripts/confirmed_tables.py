"""The tables of the confirmed searches, and the headline."""

from evolvebench.report.table import save_csv
from evolvebench.study.audit.records import Baselines
from evolvebench.study.audit.tables import read_audit
from evolvebench.study.confirm import tables
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.job import Job

with Job(snakemake) as job:
    audit = read_audit(job)
    confirmed = tables.confirmed_frame(job.read("searches", Confirmed), job.read("baselines", Baselines))
    save_csv(confirmed, job.output.csv)
    tables.confirmed_table(confirmed).save(*job.output.summary)
    tables.searches_table(confirmed).save(*job.output.searches)
    tables.headline_table(audit, confirmed).save(*job.output.headline)
