"""A figure of the SBOX-COST paper."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.boundary_figures import FIGURES
from evolvebench.study.boundary_frames import run_frame
from evolvebench.study.job import Job

with Job(snakemake) as job, styled(job.settings["style"]):
    save(FIGURES[job.settings["number"]](run_frame(job.records("parts"))), job.output)
