ARCHIVE = f"{DATA}/archives/{{case}}/{{run}}.json.gz"


ARCHIVES = archives(*study.paper_cases)
CONTROL_ARCHIVES = archives(CONTROL)


rule evolve:
    """One GP run of the paper protocol, with its whole archive."""
    input:
        tuned=TUNED[1:],
    output:
        ARCHIVE,
    log:
        f"{LOGS}/evolve/{{case}}/{{run}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(3),
    params:
        settings=settings(lambda w: study.evolve(w.case, int(w.run))),
        code=code("evolve", case_optimizers),
    script:
        "../scripts/evolve.py"
