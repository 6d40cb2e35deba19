"""Pictures of the paper protocol's functions."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.evolve.surfaces import best_surfaces, paper_gallery, top_five
from evolvebench.study.job import Job
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    layout = job.settings(Layout)
    draw = {"figure5": top_five, "figure6": best_surfaces, "gallery": paper_gallery}[layout.name]
    with styled(layout.style):
        save(draw(job.read("runs", GpRun), layout.labels), job.output)
