"""The evolved functions as surfaces: Figures 5 and 6, and the galleries."""

import textwrap

from matplotlib.figure import Figure

from evolvebench.core.files import Record
from evolvebench.problems.catalog import problem
from evolvebench.problems.parser import parse
from evolvebench.report.canvas import grid, label
from evolvebench.report.landscapes import draw_map, draw_surface
from evolvebench.report.notation import typed
from evolvebench.study.frames import paper_functions, search_name

_ACROSS = 5


def best_by_case(runs: list[Record], labels: Record, count: int) -> list[list[Record]]:
    rows = sorted(paper_functions(runs, labels), key=lambda row: -row["training_d"])
    return [[row for row in rows if row["case"] == case][:count] for case in dict.fromkeys(run["case"] for run in runs)]


def _title(row: Record) -> str:
    return f"{row['name']} ({label(row['case'])}), d = {row['training_d']:.2f}"


def top_five(runs: list[Record], labels: Record) -> Figure:
    cases = best_by_case(runs, labels, _ACROSS)
    figure, panels = grid(len(cases), len(cases[0]), 2.7, 2.4)
    for line, rows in zip(panels, cases, strict=True):
        for axes, row in zip(line, rows, strict=True):
            figure.colorbar(draw_map(axes, problem(row["expression"], 2)), ax=axes, shrink=0.8).ax.tick_params(
                labelsize=7
            )
            axes.set_title(_title(row))
    return figure


def best_surfaces(runs: list[Record], labels: Record) -> Figure:
    cases = best_by_case(runs, labels, 1)
    figure, (panels,) = grid(1, len(cases), 4.4, 4, subplot_kw={"projection": "3d"})
    for axes, (row,) in zip(panels, cases, strict=True):
        draw_surface(axes, problem(row["expression"], 2), 160)
        axes.set_title(_title(row))
    return figure


def _gallery(entries: list[tuple[str, str]]) -> Figure:
    """Each entry is a title and a formula. Fixed places keep a long formula from squeezing its surface."""
    texts = [textwrap.wrap(typed(parse(expression)), 58) for _, expression in entries]
    starts = range(0, len(entries), _ACROSS)
    heights = [2.65 + 0.105 * max(map(len, texts[start : start + _ACROSS])) for start in starts]
    columns, total = min(len(entries), _ACROSS), sum(heights)
    figure = Figure(figsize=(3 * columns, total))
    figure.set_layout_engine("none")
    for i, ((title, expression), lines) in enumerate(zip(entries, texts, strict=True)):
        left, top = i % _ACROSS / columns, 1 - sum(heights[: i // _ACROSS]) / total
        axes = figure.add_axes((left, top - 2.45 / total, 0.95 / columns, 2.3 / total), projection="3d")
        # A PDF holds a page-sized buffer for each run of rasterized parts. Whole axes in a row make one run.
        axes.set_rasterized(True)
        draw_surface(axes, problem(expression, 2), 48)
        figure.text(left + 0.5 / columns, top - 0.08 / total, title, ha="center", va="top")
        figure.text(
            left + 0.5 / columns,
            top - 2.48 / total,
            "\n".join(lines),
            ha="center",
            va="top",
            fontsize=5.8,
            family="monospace",
        )
    return figure


def paper_gallery(runs: list[Record], labels: Record) -> Figure:
    return _gallery([(_title(row), row["expression"]) for row in paper_functions(runs, labels)])


def confirmed_gallery(searches: list[Record]) -> Figure:
    return _gallery([(search_name(search), search["function"]["expression"]) for search in searches])
