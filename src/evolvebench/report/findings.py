"""Figures of what `evolve` and `compare` found."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evolvebench.experiment.figures import DISTANCE, WIN_RATE, Figures, Measure
from evolvebench.pipeline.findings import Compared, Finalist
from evolvebench.pipeline.result import Result
from evolvebench.problems.catalog import problem
from evolvebench.report.canvas import COLOURS, grid, label
from evolvebench.report.landscapes import draw_map


def draw_effects(axes: Any, names: Sequence[str], rows: Sequence[Figures], measure: Measure) -> None:
    """Each row's figure with its interval, beside that of each optimizer against itself."""
    places = np.arange(len(rows))
    value, low, high = np.array([measure.of(row) for row in rows], float).T
    axes.hlines(places, low, high, color=COLOURS[2])
    axes.plot(value, places, "o", color=COLOURS[2], label="between the two, with 95% interval")
    nulls = np.array([measure.nulls(row) for row in rows], float)
    axes.plot(np.ravel(nulls), places.repeat(2), "x", color=COLOURS[-1], label="each against itself")
    axes.set_yticks(places, [label(name, 36) for name in names])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=measure.label)
    axes.set_xlim(0, measure.highest and 1.02 * measure.highest)


def comparison_figure(rows: Sequence[Compared]) -> Figure:
    figure, (axes,) = grid(1, 2, 4.5, 1.4 + 0.25 * len(rows), sharey=True)
    for panel, measure in zip(axes, (DISTANCE, WIN_RATE), strict=True):
        draw_effects(panel, [row.name for row in rows], rows, measure)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def finalist_figure(result: Result, finalist: Finalist) -> Figure:
    """The landscape, where each optimizer sampled, how each converged, and the effect."""
    baseline, pictures = result.searches[finalist.search].baseline, finalist.pictures
    function = problem(finalist.expression, finalist.dim, bounds=(finalist.lower, finalist.upper))
    figure = Figure(figsize=(10, 3.1 * -(-(len(pictures) + 1) // 3) + 2.7))
    upper, lower = figure.subfigures(2, 1, squeeze=False, height_ratios=[figure.get_figheight() - 2.7, 2.7])[:, 0]
    maps = upper.subplots(-(-(len(pictures) + 1) // 3), 3, squeeze=False).ravel()
    upper.colorbar(draw_map(maps[0], function), ax=maps[0], shrink=0.8)
    maps[0].set_title("Landscape" if finalist.dim == 2 else "Landscape, others at the centre")
    for spare in maps[len(pictures) + 1 :]:
        spare.set_axis_off()
    curves, effect = lower.subplots(1, 2)
    for side, (axes, picture) in enumerate(zip(maps[1:], pictures, strict=False)):
        colour, name = COLOURS[side % len(COLOURS)], label(picture.optimizer, 30)
        draw_map(axes, function, "Greys_r", alpha=0.4)
        axes.scatter(*picture.samples, s=5, color=colour, alpha=0.35, linewidths=0)
        axes.scatter(*picture.solutions, s=22, marker="x", color="black", linewidths=0.7)
        margin = (finalist.upper - finalist.lower) / 50
        limits = finalist.lower - margin, finalist.upper + margin
        axes.set(title=f"{name}\nsamples, and best points as crosses", xlim=limits, ylim=limits)
        low, middle, high = np.array(picture.quartiles, float)
        curves.fill_between(picture.evaluations, low, high, color=colour, alpha=0.2, linewidth=0)
        curves.plot(picture.evaluations, middle, color=colour, label=name)
    curves.set(xlabel="evaluations", ylabel="best value so far", title="Median, and middle half of the runs")
    curves.legend()
    rows: list[Figures] = [finalist, *([baseline] if baseline else [])]
    names = ["this formula", *([f"best standard\n{baseline.problem}"] if baseline else [])]
    draw_effects(effect, names, rows, result.settings.goals[finalist.search].measure)
    effect.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize=8)
    return figure
