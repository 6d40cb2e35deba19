"""The mean archives of the confirmed searches."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.heat_maps import confirmed_heat_maps
from evolvebench.study.job import Job

with Job(snakemake) as job, styled(job.settings["style"]):
    save(confirmed_heat_maps(job.records("searches")), job.output)
