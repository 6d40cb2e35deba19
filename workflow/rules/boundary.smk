BOUNDARY_RUN = OUT + "/boundary/runs/{suite}-{dim}d-f{function}.json.gz"
BOUNDARY_RUNS = paths(BOUNDARY_RUN, study.boundary_jobs())


rule boundary_runs:
    """CMA-ES on one function, with every instance, start and strategy."""
    output:
        BOUNDARY_RUN,
    params:
        settings=settings(lambda w: study.boundary(w.suite, int(w.dim), int(w.function))),
        code=code("boundary_runs"),
    log:
        f"{LOGS}/boundary_runs/{{suite}}-{{dim}}d-f{{function}}.log",
    resources:
        mem_mb=growing(600),
        runtime=growing(15),
    conda:
        "../../envs/compute.yaml"
    script:
        "../scripts/boundary_runs.py"
