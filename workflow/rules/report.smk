# The cases that the paper has, which its Figures 5 to 7 show.
PAPER_CASES = [case for case in study.paper_cases if case in ("de", "shade_cma")]
HEAT_MAPS = {study.output_name("archive", case): case for case in study.paper_cases}
SURFACES = {"figure5": PAPER_CASES, "figure6": PAPER_CASES, "gallery": study.paper_cases}


rule functions:
    """The function of every search, and the same as NumPy code that lifts them to any dimension."""
    input:
        runs=ARCHIVES + CONTROL_ARCHIVES,
        searches=SEARCHES,
    output:
        csv=shown(f"{OUT}/functions.csv", "functions", "Overview"),
        python=f"{OUT}/functions.py",
    log:
        f"{LOGS}/functions.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: {"labels": study.labels()}),
        code=code("functions"),
    script:
        "../scripts/functions.py"


rule train_tables:
    """Tables I to III."""
    input:
        runs=ARCHIVES,
        baselines=TRAINED,
    output:
        csv=f"{OUT}/tables/train.csv",
        primitives=table("table1", "primitives"),
        cases=case_tables("train"),
    log:
        f"{LOGS}/train_tables.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(
            lambda w: {"labels": study.labels(), "trees": study.config["trees"], **study.config["training"]}
        ),
        code=code("train_tables"),
    script:
        "../scripts/train_tables.py"


rule test_tables:
    """Tables IV and V, and the differences within one optimizer."""
    input:
        parts=TESTED,
    output:
        csv=f"{OUT}/tables/test.csv",
        within=table("within", "within", "Past the paper"),
        cases=case_tables("test"),
    log:
        f"{LOGS}/test_tables.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: {"labels": study.labels(), **study.config["test"]}),
        code=code("test_tables"),
    script:
        "../scripts/test_tables.py"


rule diagram:
    """Figures 1 and 2."""
    output:
        figure("{name}", "diagram"),
    log:
        f"{LOGS}/diagram/{{name}}.log",
    wildcard_constraints:
        name="figure[12]",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(2),
    params:
        settings=settings(lambda w: {"name": w.name, "style": study.style(w.name), "bins": study.config["gp"]["bins"]}),
        code=code("diagram"),
    script:
        "../scripts/diagram.py"


rule heat_map:
    """Figures 3 and 4, and their like for the other cases."""
    input:
        runs=lambda w: archives(HEAT_MAPS[w.name]),
    output:
        figure("{name}", "heat_map"),
    log:
        f"{LOGS}/heat_map/{{name}}.log",
    wildcard_constraints:
        name=one_of(HEAT_MAPS),
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: {"style": study.style(w.name)}),
        code=code("heat_map"),
    script:
        "../scripts/heat_map.py"


rule surfaces:
    """Figures 5 and 6, and the gallery."""
    input:
        runs=lambda w: archives(*SURFACES[w.name]),
    output:
        figure("{name}", "surfaces"),
    log:
        f"{LOGS}/surfaces/{{name}}.log",
    wildcard_constraints:
        name=one_of(SURFACES),
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(900),
        runtime=growing(3),
    params:
        settings=settings(
            lambda w: {"name": w.name, "style": study.style(w.name), "labels": study.labels(*SURFACES[w.name])}
        ),
        code=code("surfaces"),
    script:
        "../scripts/surfaces.py"


rule sample_figure:
    """Figure 7."""
    input:
        runs=archives(*PAPER_CASES),
    output:
        figure("figure7", "samples"),
    log:
        f"{LOGS}/sample_figure.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(
            lambda w: {
                "style": study.style("figure7"),
                "labels": study.labels(*PAPER_CASES),
                "repetitions": study.config["gp"]["repetitions"],
                "streams": study.config["gp"]["streams"],
            }
        ),
        code=code("sample_figure", lambda w: [spec for case in PAPER_CASES for spec in study.optimizers(case)]),
    script:
        "../scripts/sample_figure.py"


rule claims:
    """Each claim of the papers, with a verdict."""
    input:
        tuning=TUNED,
        runs=ARCHIVES + CONTROL_ARCHIVES,
        trained=TRAINED,
        tested=TESTED,
        audits=AUDITED,
        baselines=JUDGED_BASELINES,
        searches=SEARCHES,
        boundary=BOUNDARY_RUNS,
    output:
        shown(f"{OUT}/claims.md", "claims", "Overview"),
    log:
        f"{LOGS}/claims.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(900),
        runtime=growing(2),
    params:
        settings=settings(lambda w: {"labels": study.labels()}),
        code=code("claims"),
    script:
        "../scripts/claims.py"


PAPER_OUTPUTS = [
    *rules.train_tables.output,
    *(rules.test_tables.output if TESTED else []),
    *([*rules.tuning_tables.output, *rules.tuning_figure.output] if TUNED else []),
    *expand(
        f"{OUT}/figures/{{name}}.{{kind}}",
        name=["figure1", "figure2", *HEAT_MAPS, *(name for name, cases in SURFACES.items() if cases)],
        kind=["png", "pdf"],
    ),
    *(rules.sample_figure.output if PAPER_CASES else []),
]
