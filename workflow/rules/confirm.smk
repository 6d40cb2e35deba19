SEARCH = DATA + "/confirmed/{case}/{kind}/{goal}/{run}.json.gz"
SEARCHES = paths(SEARCH, study.confirmed_jobs())


rule confirm:
    """One search of the confirmed protocol, with its function chosen and reported."""
    output:
        SEARCH,
    params:
        settings=settings(lambda w: study.confirm(w.case, w.kind, w.goal, int(w.run))),
        code=code("confirm", case_optimizers),
    log:
        f"{LOGS}/confirm/{{case}}/{{kind}}/{{goal}}/{{run}}.log",
    resources:
        mem_mb=growing(600),
        runtime=growing(6),
    conda:
        "../../envs/compute.yaml"
    script:
        "../scripts/confirm.py"
