BOUNDARY_RUN = f"{OUT}/boundary/runs/{{suite}}-{{dim}}d-f{{function}}.json.gz"
BOUNDARY_RUNS = paths(BOUNDARY_RUN, study.boundary_jobs())


rule boundary_runs:
    """CMA-ES on one function, with every instance, start and strategy."""
    output:
        BOUNDARY_RUN,
    log:
        f"{LOGS}/boundary_runs/{{suite}}-{{dim}}d-f{{function}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(15),
    params:
        settings=settings(lambda w: study.boundary(w.suite, int(w.dim), int(w.function))),
        code=code("boundary_runs"),
    script:
        "../scripts/boundary_runs.py"


rule shared_starts:
    """How much an ECDF varies when all functions share their random starts."""
    output:
        f"{OUT}/boundary/runs/shared-starts.json.gz",
    log:
        f"{LOGS}/shared_starts.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(15),
    params:
        settings=settings(lambda w: study.shared_starts()),
        code=code("shared_starts"),
    script:
        "../scripts/shared_starts.py"


rule boundary_tables:
    """The ECDFs and their areas."""
    input:
        parts=BOUNDARY_RUNS,
    output:
        ecdf=f"{OUT}/boundary/ecdf.csv",
        csv=f"{OUT}/boundary/areas.csv",
        table=table("areas", "areas", "SBOX-COST paper", "boundary"),
    log:
        f"{LOGS}/boundary_tables.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(800),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout()),
        code=code("boundary_tables"),
    script:
        "../scripts/boundary_tables.py"


rule boundary_figure:
    """One of Figures 1 to 9."""
    input:
        parts=BOUNDARY_RUNS,
    output:
        figure("figure{number}", "boundary", "SBOX-COST paper", "boundary"),
    log:
        f"{LOGS}/boundary_figure/{{number}}.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(800),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout(f"boundary_figure{w.number}")),
        code=code("boundary_figure"),
    script:
        "../scripts/boundary_figure.py"


rule iohprofiler:
    """The runs in the IOHprofiler format."""
    input:
        parts=BOUNDARY_RUNS,
    output:
        f"{OUT}/boundary/iohprofiler.zip",
    log:
        f"{LOGS}/iohprofiler.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout()),
        code=code("iohprofiler"),
    script:
        "../scripts/iohprofiler.py"


BOUNDARY_OUTPUTS = [*rules.boundary_tables.output, *expand(rules.boundary_figure.output, number=range(1, 10))]
