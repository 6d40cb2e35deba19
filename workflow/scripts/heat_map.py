"""The mean archive of a case."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.heat_maps import paper_heat_map
from evolvebench.study.job import Job

with Job(snakemake) as job, styled(job.settings["style"]):
    save(paper_heat_map(job.records("runs")), job.output)
