"""The ECDFs and their areas."""

from evolvebench.report.table import save_csv
from evolvebench.study.boundary.frames import area_frame, area_table, ecdf_frame, run_frame
from evolvebench.study.boundary.records import FunctionRuns
from evolvebench.study.job import Job

with Job(snakemake) as job:
    runs = run_frame(job.read("parts", FunctionRuns))
    save_csv(ecdf_frame(runs), job.output.ecdf)
    areas = area_frame(runs)
    save_csv(areas, job.output.csv)
    area_table(areas).save(*job.output.table)
