"""The gallery of landscapes, and the ablations and sweeps. A row holds searches that differ only in their seed."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure

from evolvebench.core.formatting import number
from evolvebench.problems.catalog import problem
from evolvebench.report import plots
from evolvebench.report.canvas import COLOURS, grid, label
from evolvebench.report.finalist_charts import blocks_chart, sweep_chart
from evolvebench.report.notation import readable
from evolvebench.report.terrain import map_of
from evolvebench.statistics.records import MARGIN
from evolvebench.study.confirm.records import grouped
from evolvebench.study.landscapes.records import Explained

_ACROSS = 5


def _panels(
    searches: list[Explained], height: float, title: str, width: float = 3.2
) -> Iterator[tuple[Any, Explained]]:
    rows = [group[i : i + _ACROSS] for group in grouped(searches) for i in range(0, len(group), _ACROSS)]
    columns = max(map(len, rows))
    figure, panels = grid(len(rows), columns, max(width, 7 / columns), height)
    figure.suptitle(title)
    for line, row in zip(panels, rows, strict=True):
        for axes in line[len(row) :]:
            axes.set_axis_off()
        for axes, search in zip(line, row, strict=False):
            found = search.function
            axes.set_title(f"{label(found.first)}, {search.dim}-D, no. {search.run}\nmargin {number(found.margin)}")
            yield axes, search


def _empty(axes: Any, words: str) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, words, ha="center", color=COLOURS[-1], transform=axes.transAxes)


def landscape_gallery(searches: list[Explained]) -> Figure:
    for axes, search in _panels(searches, 4.2, "The ranks of the values in a plane through the optimum. Dark is low."):
        plots.draw_map(axes, map_of(problem(search.function.expression, search.dim, instance=0), 160))
        axes.set(xticks=[], yticks=[])
        words = textwrap.fill(readable(search.function.expression), 44)
        axes.set_xlabel(words, fontsize=7, family="monospace")
    return axes.figure


def ablation_figure(searches: list[Explained]) -> Figure:
    for axes, search in _panels(searches, 2.3, "The margin without each block. Grey blocks are not needed.", 3.8):
        if search.explanation and search.explanation.blocks:
            found = search.function
            chart = blocks_chart(search.explanation.blocks, found.expression, MARGIN, MARGIN.of(found).value, side=1)
            plots.draw(axes, replace(chart, title=axes.get_title()))
        else:
            _empty(axes, "a plain bowl" if search.explanation else "not confirmed")
    return axes.figure


def sweep_figure(searches: list[Explained]) -> Figure:
    title = "Solved shares along the constant that matters most. Its value is dotted."
    for axes, search in _panels(searches, 2.5, title):
        if search.explanation and search.explanation.sweep:
            chart = sweep_chart(search.explanation.sweep, search.function, search.function.expression, (0, 1))
            plots.draw(axes, replace(chart, title=axes.get_title()))
            axes.legend(axes.lines[-2:], [label(line.label) for line in chart.series], fontsize=7)
        else:
            _empty(axes, "no constant" if search.explanation else "not confirmed")
    return axes.figure
