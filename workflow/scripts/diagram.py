"""Figure 1 or 2."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.diagrams import archive_layout, outline
from evolvebench.study.job import Job

with Job(snakemake) as job, styled(job.settings["style"]):
    save(outline() if job.settings["name"] == "figure1" else archive_layout(job.settings["bins"]), job.output)
