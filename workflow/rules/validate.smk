TRAIN = f"{DATA}/train/{{case}}.json.gz"
TEST_EVOLVED = f"{DATA}/test/{{case}}/evolved/{{run}}.json.gz"
TEST_BASELINES = f"{DATA}/test/{{case}}/baselines/{{group}}.json.gz"

TRAINED = expand(TRAIN, case=study.paper_cases)
TESTED = [
    *expand(TEST_EVOLVED, case=study.paper_cases, run=range(1, study.config["gp"]["runs"] + 1)),
    *expand(TEST_BASELINES, case=study.paper_cases, group=study.test_groups()),
]


rule train_baselines:
    """Training d of the baseline functions, on the seeds of a case's GP runs."""
    output:
        TRAIN,
    log:
        f"{LOGS}/train_baselines/{{case}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(3),
    params:
        settings=settings(lambda w: study.train(w.case)),
        code=code("train_baselines", case_optimizers),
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
        code=code("test_evolved", lambda w: study.test_optimizers(w.case)),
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
        code=code("test_baselines", lambda w: study.test_optimizers(w.case)),
    script:
        "../scripts/test_baselines.py"
