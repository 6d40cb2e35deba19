"""Figure 1 or 2."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.evolve.diagrams import archive_layout, outline
from evolvebench.study.evolve.records import GpLayout
from evolvebench.study.job import Job

with Job(snakemake) as job:
    layout = job.settings(GpLayout)
    with styled(layout.style):
        save(outline() if layout.name == "figure1" else archive_layout(layout.bins), job.output)
