"""One row for each search."""

from evolvebench.core.files import write_file
from evolvebench.report.exports import Export, csv_file, python_file
from evolvebench.study.frames import confirmed_functions, paper_functions
from evolvebench.study.job import Job

with Job(snakemake) as job:
    rows = paper_functions(job.records("runs"), job.settings["labels"]) + confirmed_functions(job.records("searches"))
    functions = [Export(row["name"], row["expression"], row["dim"], columns=row) for row in rows]
    write_file(job.output.csv, csv_file(functions))
    write_file(job.output.python, python_file(functions, "snakemake"))
