"""Archives as heat maps: Figures 3 and 4."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evolvebench.external.specs import split_display_name
from evolvebench.kernels.lanes import Array
from evolvebench.report.canvas import COLOURS, grid, label
from evolvebench.search.descriptors import FEATURES
from evolvebench.study.evolve.records import GpRun


def cell_means(cells: list[tuple[int, int, float]], bins: int) -> Array:
    """The mean over the searches that filled each cell, as (row, column). NaN where none did."""
    sums, counts = np.zeros((2, bins, bins))
    for column, row, value in cells:
        sums[row, column] += value
        counts[row, column] += 1
    return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)


def draw_cells(axes: Any, means: Array, names: list[str], low: float, high: float | None) -> Any:
    (left, right), (bottom, top) = FEATURES[names[0]][1:], FEATURES[names[1]][1:] if names[1:] else (0, 1)
    image = axes.imshow(means, origin="lower", extent=(left, right, bottom, top), aspect="auto", vmin=low, vmax=high)
    rows, columns = (np.argwhere(np.isnan(means)).T + 0.5) / len(means)
    axes.plot(
        left + columns * (right - left),
        bottom + rows * (top - bottom),
        "x",
        color=COLOURS[5],
        markersize=3,
        markeredgewidth=0.6,
    )
    axes.set(xlabel=names[0].replace("fdc", "FDC"), ylabel=names[1].replace("fdc", "FDC") if names[1:] else "")
    axes.locator_params(nbins=5)
    return image


def paper_heat_map(runs: list[GpRun]) -> Figure:
    elites = [elite for run in runs for elite in run.archive]
    layers = [
        cell_means([(e.cell[0], e.cell[1], e.score) for e in elites if e.cell[2] == equal], runs[0].bins)
        for equal in (0, 1)
    ]
    figure, (panels,) = grid(1, 2, 4.2, 3.9, sharey=True)
    for axes, means, title in zip(panels, layers, ("Best values differ", "Best values are equal"), strict=True):
        image = draw_cells(axes, means, ["fdc", "neutrality"], 0, np.nanmax(layers))
        axes.set_title(title)
    figure.colorbar(image, ax=panels, label="mean training d")
    names = [label(name or spec) for name, spec in map(split_display_name, runs[0].optimizers)]
    figure.suptitle(f"{' against '.join(names)}, {len(runs)} GP runs. No run filled a crossed cell.", wrap=True)
    return figure
