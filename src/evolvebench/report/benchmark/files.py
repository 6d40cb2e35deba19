"""Every file that a benchmark writes."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from evolvebench.report import iohprofiler
from evolvebench.report.benchmark import competition, rows, wording
from evolvebench.report.benchmark.tables import tables
from evolvebench.report.paper import Paper, PaperFigure, printed_table
from evolvebench.report.text import csv_table, latex_text
from evolvebench.results.benchmark import BenchmarkResult
from evolvebench.results.plan import FunctionPlan, Plan
from evolvebench.running.runs import Runs
from evolvebench.storage.folder import Files

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_MOST_INSTANCES = 2**16  # `iohinspector` holds an instance in 16 bits. Beyond that, the run's number stands for it.
_PAPER = r"""% The tables and figures of this benchmark. Compile it in this folder: pdflatex experiments.tex
\documentclass[twocolumn]{article}
\usepackage[textwidth=7.16in,textheight=9.5in,columnsep=0.16in]{geometry}
\usepackage{booktabs,graphicx}
\extrafloats{100}
\begin{document}
\section*{Experiments}
\raggedright
"""


def safe_name(text: str) -> str:
    """For a file."""
    return "_".join(re.findall(r"[A-Za-z0-9]+", text))[:60]


def _function_ids(functions: Sequence[FunctionPlan]) -> dict[str, int]:
    """A function has its suite's number, unless an earlier one has taken that. The others get the first free ones."""
    ids: dict[str, int] = {}
    for function in functions:
        if function.number is not None and function.number not in ids.values():
            ids.setdefault(function.name, function.number)
    taken = set(ids.values())
    free = (number for number in itertools.count(1) if number not in taken)
    for function in functions:
        if function.name not in ids:
            ids[function.name] = next(free)
    return ids


def _logged(runs: Runs) -> list[iohprofiler.LoggedRun]:
    logged = []
    for run, (at, to) in enumerate(runs.descents()):
        instance = max(int(runs.instance[run]), 1) if runs.instance.max() < _MOST_INSTANCES else run + 1
        logged.append(iohprofiler.LoggedRun(instance, int(runs.evaluations[run]), at.tolist(), to.tolist()))
    return logged


def _iohprofiler(plan: Plan, runs: Sequence[Mapping[str, Runs]]) -> Files:
    ids = _function_ids(plan.functions)
    suites = {function.name: function.suite or "evolvebench" for function in plan.functions}
    budgets = {(function.name, function.dim): function.budget for function in plan.functions}
    experiments: dict[tuple[str, str], dict[int, Runs]] = {}
    for function, made in zip(plan.functions, runs, strict=True):
        for optimizer, each in made.items():
            experiments.setdefault((optimizer, function.name), {})[function.dim] = each
    for (optimizer, name), by_dim in experiments.items():
        logged = {dim: _logged(each) for dim, each in by_dim.items()}
        more = {"function": name, "budgets": {dim: budgets[name, dim] for dim in by_dim}}
        experiment = iohprofiler.Experiment(optimizer, "", suites[name], ids[name], safe_name(name), logged, more)
        folder = f"iohprofiler/{plan.optimizers.index(optimizer) + 1}_{safe_name(optimizer)}"
        yield from ((f"{folder}/{path}", write) for path, write in iohprofiler.files_of(experiment))


def _competition(plan: Plan, runs: Sequence[Mapping[str, Runs]]) -> Files:
    names: dict[str, str] = {}
    for side, optimizer in enumerate(plan.optimizers, 1):
        name = safe_name(optimizer).replace("_", "-")
        names[optimizer] = name if name and name.lower() not in map(str.lower, names.values()) else f"{name}--{side}"
    for function, made in zip(plan.functions, runs, strict=True):
        for protocol, optimizer in itertools.product(competition.protocols(function), made):
            path = competition.file_name(protocol, function, names[optimizer])
            yield path, partial(competition.matrix, protocol, function, made[optimizer])


@dataclass
class _LaidOut:
    """Once for both of its files, since that takes most of the time."""

    figure: PaperFigure

    @cached_property
    def _drawn(self) -> "Figure":
        drawn = self.figure.draw()
        drawn.draw_without_rendering()
        drawn.set_layout_engine("none")
        return drawn

    def rendered(self, kind: str) -> bytes:
        from evolvebench.report import canvas

        with canvas.styled({"savefig.dpi": 200}):
            return canvas.rendered(self._drawn, kind)


def _report(result: BenchmarkResult, table_names: Sequence[str], timed: bool) -> Files:
    from evolvebench.report.benchmark.figures import figures
    from evolvebench.report.benchmark.page import benchmark_page

    made = figures(result)
    for name, figure in made.items():
        yield f"figures/{name}.tex", partial(figure.latex, name)
        laid_out = _LaidOut(figure)
        yield from ((f"figures/{name}.{kind}", partial(laid_out.rendered, kind)) for kind in ("pdf", "png"))
    parts = [*(f"tables/{name}" for name in table_names), *(f"figures/{name}" for name in made)]
    inputs = "".join(f"\\input{{{part}}}\n" for part in parts)
    text = "\n\n".join(map(latex_text, [" ".join(wording.findings(result)), wording.method(result), *result.notes]))
    yield "experiments.tex", lambda: f"{_PAPER}{text}\n\n{inputs}\\end{{document}}\n"
    yield "report.html", partial(benchmark_page, result, Paper(linked=True), timed)


def files(
    result: BenchmarkResult,
    runs: Sequence[Sequence[Runs | None]],
    report: bool,
    evaluation_seconds: Sequence[float | None] = (),
) -> Files:
    """Each file's path, and a function that gives its content. The same runs give the same bytes, but for timings.

    `runs` are those that the result was made from. `evaluation_seconds` has those of one evaluation of each function.
    """
    plan = result.plan
    yield "result.json", lambda: json.dumps(result.model_dump(mode="json"), allow_nan=False) + "\n"
    for name, make_rows in rows.CSV_FILES.items():
        records = make_rows(result)
        if records:
            yield name, partial(csv_table, records)
    made = tables(result)
    for name, table in made.items():
        yield f"tables/{name}.md", table.markdown
        yield f"tables/{name}.tex", table.latex
        if not table.data:
            yield f"tables/{name}.csv", table.csv
    own = [
        {
            name: each
            for name, source, each in zip(plan.optimizers, plan.sources, row, strict=False)
            if each and not source.imported
        }
        for row in runs
    ]
    yield from _iohprofiler(plan, own)
    yield from _competition(plan, own)
    timing = competition.timing_table(plan.functions, own, evaluation_seconds)
    if timing.rows:
        yield "competition/timing.md", timing.markdown
        yield "competition/timing.tex", timing.latex
        yield "competition/timing.csv", timing.csv
    if report:
        yield from ((f"tables/{name}.pdf", partial(printed_table, table)) for name, table in made.items())
        yield from _report(
            result, [name for name in made if name not in ("means", "wins_and_losses")], bool(timing.rows)
        )
