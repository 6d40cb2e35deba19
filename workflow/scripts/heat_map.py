"""The mean archive of a case."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.evolve.heat_maps import paper_heat_map
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.job import Job
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    layout = job.settings(Layout)
    with styled(layout.style):
        save(paper_heat_map(job.read("runs", GpRun)), job.output)
