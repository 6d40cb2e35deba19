"""What is left of each finding: the table, the figure, and every check."""

from evolvebench.report.canvas import save, styled
from evolvebench.report.table import save_csv
from evolvebench.study.audit.records import Audited, Baselines
from evolvebench.study.audit.tables import read_audit
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.confirm.tables import confirmed_frame
from evolvebench.study.job import Job
from evolvebench.study.landscapes.records import Explained
from evolvebench.study.report.remains import checks_frame, remains_figure, remains_frame, remains_table
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    layout, searches = job.settings(Layout), job.read("searches", Confirmed)
    everything = [*searches, *job.read("landscapes", Explained)]
    save_csv(checks_frame(job.read("audits", Audited), everything, layout.labels), job.output.checks)
    remains = remains_frame(read_audit(job), confirmed_frame(searches, job.read("baselines", Baselines)))
    save_csv(remains, job.output.csv)
    remains_table(remains).save(*job.output.table)
    with styled(layout.style):
        save(remains_figure(remains), job.output.figure)
