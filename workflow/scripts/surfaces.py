"""Pictures of the paper protocol's functions."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.job import Job
from evolvebench.study.surfaces import best_surfaces, paper_gallery, top_five

with Job(snakemake) as job:
    draw = {"figure5": top_five, "figure6": best_surfaces, "gallery": paper_gallery}[job.settings["name"]]
    with styled(job.settings["style"]):
        save(draw(job.records("runs"), job.settings["labels"]), job.output)
