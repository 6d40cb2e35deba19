"""The gallery of landscapes, their ablations or their sweeps."""

from evolvebench.report.canvas import save, styled
from evolvebench.study.job import Job
from evolvebench.study.landscapes.figures import ablation_figure, landscape_gallery, sweep_figure
from evolvebench.study.landscapes.records import Explained
from evolvebench.study.stored import Layout

with Job(snakemake) as job:
    layout = job.settings(Layout)
    draw = {"gallery": landscape_gallery, "ablations": ablation_figure, "sweeps": sweep_figure}
    with styled(layout.style):
        save(draw[layout.name.removeprefix("landscape_")](job.read("landscapes", Explained)), job.output)
