"""The tuning plots."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.job import Job
from evolvebench.study.stored import Layout
from evolvebench.study.tuning.figure import tuning_figure
from evolvebench.study.tuning.records import Choice
from evolvebench.study.tuning.tables import tuning_frame

with Job(snakemake) as job:
    stages = job.read("stages", Choice)
    with styled(job.settings(Layout).style):
        save(tuning_figure(tuning_frame(stages), [stage.p_value for stage in stages]), job.output)
