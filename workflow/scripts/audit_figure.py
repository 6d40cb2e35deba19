"""Training d against unseen d, with the confirmed searches if the rule reads them."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.audit.figure import audit_figure
from evolvebench.study.audit.records import Baselines
from evolvebench.study.audit.tables import read_audit
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.confirm.tables import confirmed_frame
from evolvebench.study.job import Job
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    confirmed = confirmed_frame(job.read("searches", Confirmed), job.read("baselines", Baselines))
    with styled(job.settings(Layout).style):
        save(audit_figure(read_audit(job), confirmed), job.output)
