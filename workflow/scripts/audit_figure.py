"""Training d against unseen d, with the confirmed searches if the rule reads them."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.audit_figure import audit_figure
from evolvebench.study.job import Job
from evolvebench.study.unseen_tables import audit_frame, confirmed_frame

with Job(snakemake) as job:
    audit = audit_frame(*map(job.records, ("audits", "runs", "baselines", "trained")), job.settings["labels"])
    confirmed = confirmed_frame(job.records("searches"), job.records("baselines"))
    with styled(job.settings["style"]):
        save(audit_figure(audit, confirmed), job.output)
