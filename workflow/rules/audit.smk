AUDIT = DATA + "/audit/{case}.json.gz"
BASELINES = DATA + "/baselines/{case}/{suite}-{dim}d-{budget}.json.gz"

AUDITED = expand(AUDIT, case=study.audited_cases)
JUDGED_BASELINES = paths(BASELINES, study.baseline_jobs())


rule audit_evolved:
    """The functions of a case's GP runs, on unseen seeds."""
    input:
        runs=lambda w: archives(w.case),
    output:
        AUDIT,
    params:
        settings=settings(lambda w: study.audit(w.case)),
        code=code("audit_evolved", lambda w: study.optimizers(study.config["audit"]["case"] if w.case == CONTROL else w.case)),
    log:
        f"{LOGS}/audit_evolved/{{case}}.log",
    resources:
        mem_mb=growing(600),
        runtime=growing(3),
    conda:
        "../../envs/compute.yaml"
    script:
        "../scripts/audit_evolved.py"


rule judge_baselines:
    """A suite of baseline functions, on the same seeds."""
    output:
        BASELINES,
    params:
        settings=settings(lambda w: study.judge_baselines(w.case, int(w.dim), int(w.budget), w.suite)),
        code=code("judge_baselines", case_optimizers),
    log:
        f"{LOGS}/judge_baselines/{{case}}/{{suite}}-{{dim}}d-{{budget}}.log",
    resources:
        mem_mb=growing(600),
        runtime=growing(10),
    conda:
        "../../envs/compute.yaml"
    script:
        "../scripts/judge_baselines.py"
