TRAIN = f"{DATA}/train/{{case}}{{released}}.json.gz"
TEST_EVOLVED = f"{DATA}/test/{{case}}/evolved/{{run}}.json.gz"
TEST_BASELINES = f"{DATA}/test/{{case}}/baselines/{{group}}.json.gz"

TRAINED = expand(TRAIN, case=study.paper_cases, released="")
RELEASED = expand(
    TRAIN, case=[case for case in study.paper_cases if study.cases[case].released_optimizers], released=".released"
)
TESTED = [
    *expand(TEST_EVOLVED, case=study.paper_cases, run=range(1, study.config.gp.runs + 1)),
    *expand(TEST_BASELINES, case=study.paper_cases, group=study.test_groups()),
]


rule train_baselines:
    """Training d of the baseline functions, on the seeds of a case's GP runs."""
    output:
        TRAIN,
    log:
        f"{LOGS}/train_baselines/{{case}}{{released}}.log",
    wildcard_constraints:
        released=r"(\.released)?",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(3),
    params:
        settings=settings(lambda w: study.train(w.case, bool(w.released))),
        code=code("train_baselines", lambda w: study.train(w.case, bool(w.released)).optimizers),
    script:
        "../scripts/train_baselines.py"


rule test_evolved:
    """The test phase on the best function of one GP run."""
    input:
        archive=ARCHIVE,
    output:
        TEST_EVOLVED,
    log:
        f"{LOGS}/test_evolved/{{case}}/{{run}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.test(w.case, run=int(w.run))),
        code=code("test_evolved", lambda w: study.test(w.case).optimizers),
    script:
        "../scripts/test_evolved.py"


rule test_baselines:
    """The test phase on a few baseline functions."""
    output:
        TEST_BASELINES,
    log:
        f"{LOGS}/test_baselines/{{case}}/{{group}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=settings(lambda w: study.test(w.case, problems=study.test_groups()[w.group])),
        code=code("test_baselines", lambda w: study.test(w.case).optimizers),
    script:
        "../scripts/test_baselines.py"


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
        settings=settings(lambda w: study.train_layout()),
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
        settings=settings(lambda w: study.test_layout()),
        code=code("test_tables"),
    script:
        "../scripts/test_tables.py"
