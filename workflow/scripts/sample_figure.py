"""Figure 7."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.job import Job
from evolvebench.study.sample_figure import sample_figure

with Job(snakemake) as job, styled(job.settings["style"]):
    save(sample_figure(job.records("runs"), job.settings), job.output)
