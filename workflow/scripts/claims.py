"""claims.md"""

from evolvebench.core.files import write_file
from evolvebench.study.boundary_frames import run_frame
from evolvebench.study.claims.gp_paper import gp_section
from evolvebench.study.claims.sbox_paper import sbox_section
from evolvebench.study.claims.unseen import unseen_section
from evolvebench.study.frames import test_frame, train_frame
from evolvebench.study.job import Job
from evolvebench.study.unseen_tables import audit_frame, confirmed_frame

with Job(snakemake) as job:
    labels, runs, trained, baselines = job.settings["labels"], *map(job.records, ("runs", "trained", "baselines"))
    test = test_frame(job.records("tested"), labels)
    audit = audit_frame(job.records("audits"), runs, baselines, trained, labels)
    sections = [
        gp_section(job.records("tuning"), runs, train_frame(runs, trained, labels), test),
        sbox_section(run_frame(job.records("boundary"))),
        unseen_section(audit, test, confirmed_frame(job.records("searches"), baselines)),
    ]
    write_file(job.output[0], "# Claims\n" + "".join(sections))
