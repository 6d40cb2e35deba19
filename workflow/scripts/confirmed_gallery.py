"""The functions of the confirmed searches."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.confirm.figures import confirmed_gallery
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.job import Job
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    layout = job.settings(Layout)
    with styled(layout.style):
        save(confirmed_gallery(job.read("searches", Confirmed)), job.output)
