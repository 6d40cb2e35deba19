from evolvebench.study.suite.plan import SuitePlan

try:
    suite = SuitePlan(study.config)
except InputError as error:
    sys.exit(f"Error in the config: {error}")

SUITE_SEARCH = f"{DATA}/suite/searches/{{dim}}d-{{winner}}.json.gz"
SUITE_MEASURE = f"{DATA}/suite/measured/{{suite}}/{{field}}-{{dim}}d.json.gz"

SUITE_SEARCHES = paths(SUITE_SEARCH, suite.search_jobs())
SUITE_MEASURES = paths(SUITE_MEASURE, suite.measure_jobs())


rule suite_search:
    """One optimizer against each of the others, and then every optimizer on what was found."""
    output:
        SUITE_SEARCH,
    log:
        f"{LOGS}/suite_search/{{dim}}d-{{winner}}.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(6),
    params:
        settings=settings(lambda w: suite.search(int(w.dim), int(w.winner))),
        code=code("suite_search", lambda w: suite.section.optimizers),
    script:
        "../scripts/suite_search.py"


rule suite_propose:
    """The set of landscapes that covers the most ordered pairs."""
    input:
        searches=SUITE_SEARCHES,
    output:
        f"{DATA}/suite/proposal.json.gz",
    log:
        f"{LOGS}/suite_propose.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(6),
    params:
        settings=settings(lambda w: suite.propose()),
        code=code("suite_propose", lambda w: suite.section.optimizers),
    script:
        "../scripts/suite_propose.py"


rule suite_proposal_table:
    """The proposal, beside the shipped suite."""
    input:
        proposal=rules.suite_propose.output,
    output:
        f"{OUT}/suite/proposal.csv",
    log:
        f"{LOGS}/suite_proposal_table.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout()),
        code=code("suite_proposal_table"),
    script:
        "../scripts/suite_proposal_table.py"


rule suite_measure:
    """The best margin of the shipped suite, or of BBOB, for each ordered pair of some optimizers."""
    output:
        SUITE_MEASURE,
    log:
        f"{LOGS}/suite_measure/{{suite}}/{{field}}-{{dim}}d.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(900),
        runtime=growing(10),
    params:
        settings=settings(lambda w: suite.measure(w.suite, w.field, int(w.dim))),
        code=code("suite_measure", lambda w: suite.optimizers(w.field)),
    script:
        "../scripts/suite_measure.py"


rule suite_explain:
    """What the margin of each shipped function rests on."""
    output:
        f"{DATA}/suite/explained.json.gz",
    log:
        f"{LOGS}/suite_explain.log",
    conda:
        "../../envs/compute.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(6),
    params:
        settings=settings(lambda w: suite.explain()),
        code=code("suite_explain", lambda w: suite.explain().optimizers),
    script:
        "../scripts/suite_explain.py"


rule suite_report:
    """The tables and figures of the shipped suite."""
    input:
        measured=SUITE_MEASURES,
        explained=rules.suite_explain.output,
    output:
        pairs=f"{OUT}/suite/pairs.csv",
        margins=table("margins", "suite_margins", "Suite", "suite"),
        functions=table("functions", "suite_functions", "Suite", "suite"),
        gallery=shown(f"{OUT}/suite/functions.png", "suite_gallery", "Suite"),
        solved=figure("solved", "suite_solved", "Suite", "suite"),
    log:
        f"{LOGS}/suite_report.log",
    conda:
        "../../envs/report.yaml"
    resources:
        mem_mb=growing(600),
        runtime=growing(2),
    params:
        settings=settings(lambda w: study.layout("suite")),
        code=code("suite_report"),
    script:
        "../scripts/suite_report.py"


SUITE_FILES = [*SUITE_MEASURES, *rules.suite_explain.output]
SUITE_OUTPUTS = [*rules.suite_report.output]
