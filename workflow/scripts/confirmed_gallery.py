"""The functions of the confirmed searches."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.job import Job
from evolvebench.study.surfaces import confirmed_gallery

with Job(snakemake) as job, styled(job.settings["style"]):
    save(confirmed_gallery(job.records("searches")), job.output)
