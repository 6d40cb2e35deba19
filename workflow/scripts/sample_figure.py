"""Figure 7."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.evolve.records import GpLayout, GpRun
from evolvebench.study.evolve.samples import sample_figure
from evolvebench.study.job import Job

with Job(snakemake) as job:
    layout = job.settings(GpLayout)
    with styled(layout.style):
        save(sample_figure(job.read("runs", GpRun), layout), job.output)
