ARCHIVE = f"{DATA}/archives/{{case}}/{{run}}.json.gz"
ARCHIVES = archives(*study.paper_cases)
CONTROL_ARCHIVES = archives(CONTROL)

# The cases that the paper has, which its Figures 5 to 7 show.
PAPER_CASES = [case for case in study.paper_cases if case in ("de", "shade_cma")]
HEAT_MAPS = {study.output_name("archive", case): case for case in study.paper_cases}
SURFACES = {"figure5": PAPER_CASES, "figure6": PAPER_CASES, "gallery": study.paper_cases}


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
        settings=settings(lambda w: study.gp_layout(w.name)),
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
        settings=settings(lambda w: study.layout(w.name)),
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
        settings=settings(lambda w: study.layout(w.name, study.labels(*SURFACES[w.name]))),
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
        settings=settings(lambda w: study.gp_layout("figure7", study.labels(*PAPER_CASES))),
        code=code("sample_figure", lambda w: [spec for case in PAPER_CASES for spec in study.optimizers(case)]),
    script:
        "../scripts/sample_figure.py"
