TUNING_RUN = f"{DATA}/tuning/{{stage}}/{{setting}}/{{run}}.json.gz"
TUNING_CHOICE = f"{DATA}/tuning/{{stage}}.json.gz"
TUNED = expand(TUNING_CHOICE, stage=["rates", "fill"] if study.config.tuning.enabled else [])


wildcard_constraints:
    stage="rates|fill",


rule tune:
    """One GP run at one setting. The stage `fill` uses the rates that won the stage `rates`."""
    input:
        tuned=lambda w: TUNED[:1] if w.stage == "fill" else [],
    output:
        TUNING_RUN,
    log:
        f"{LOGS}/tune/{{stage}}/{{setting}}/{{run}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(3),
    params:
        settings=settings(lambda w: study.tune(w.stage, w.setting, int(w.run))),
        code=code("tune", lambda w: study.optimizers(study.config.tuning.case)),
    script:
        "../scripts/tune.py"


rule choose_setting:
    """The setting with the largest mean d."""
    input:
        runs=lambda w: paths(TUNING_RUN, study.tuning_jobs(w.stage)),
    output:
        TUNING_CHOICE,
    log:
        f"{LOGS}/choose_setting/{{stage}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout()),
        code=code("choose_setting"),
    script:
        "../scripts/choose_setting.py"


rule tuning_tables:
    """Every tuning run, and the table of the settings."""
    input:
        stages=TUNED,
    output:
        csv=f"{OUT}/tables/tuning.csv",
        table=table("tuning", "tuning"),
    log:
        f"{LOGS}/tuning_tables.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(500),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout()),
        code=code("tuning_tables"),
    script:
        "../scripts/tuning_tables.py"


rule tuning_figure:
    """The tuning plots."""
    input:
        stages=TUNED,
    output:
        figure("tuning", "tuning"),
    log:
        f"{LOGS}/tuning_figure.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout("tuning")),
        code=code("tuning_figure"),
    script:
        "../scripts/tuning_figure.py"
