ARCHIVE = DATA + "/archives/{case}/{run}.json.gz"


def archives(*cases):
    return [ARCHIVE.format(case=case, run=run) for case in cases for run in study.runs(case)]


ARCHIVES = archives(*study.paper_cases)
CONTROL_ARCHIVES = archives(CONTROL)


rule evolve:
    """One GP run of the paper protocol, with its whole archive."""
    input:
        tuned=TUNED[1:],
    output:
        ARCHIVE,
    params:
        settings=settings(lambda w: study.evolve(w.case, int(w.run))),
        code=code("evolve", case_optimizers),
    log:
        f"{LOGS}/evolve/{{case}}/{{run}}.log",
    resources:
        mem_mb=growing(500),
        runtime=growing(3),
    conda:
        "../../envs/compute.yaml"
    script:
        "../scripts/evolve.py"
