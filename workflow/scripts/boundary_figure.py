"""A figure of the SBOX-COST paper."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.boundary.figures import FIGURES
from evolvebench.study.boundary.frames import run_frame
from evolvebench.study.boundary.records import FunctionRuns
from evolvebench.study.job import Job
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    layout = job.settings(Layout)
    with styled(layout.style):
        save(FIGURES[int(layout.name[-1])](run_frame(job.read("parts", FunctionRuns))), job.output)
