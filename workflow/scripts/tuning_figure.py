"""The tuning plots."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.job import Job
from evolvebench.study.paper_tables import tuning_frame
from evolvebench.study.tuning_figure import tuning_figure

with Job(snakemake) as job:
    stages = job.records("stages")
    with styled(job.settings["style"]):
        save(tuning_figure(tuning_frame(stages), [stage["p_value"] for stage in stages]), job.output)
