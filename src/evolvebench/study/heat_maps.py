"""Archives as heat maps: Figures 3 and 4, and their like for the confirmed searches."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evolvebench.core.files import Record
from evolvebench.core.lanes import Array
from evolvebench.measures.descriptors import FEATURES
from evolvebench.report.canvas import COLOURS, grid, label


def _means(cells: list[tuple[int, int, float]], bins: int) -> Array:
    """The mean over the searches that filled each cell, as (row, column). NaN where none did."""
    sums, counts = np.zeros((2, bins, bins))
    for column, row, value in cells:
        sums[row, column] += value
        counts[row, column] += 1
    return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)


def _draw(axes: Any, means: Array, names: list[str], **scale: float) -> Any:
    (left, right), (bottom, top) = FEATURES[names[0]][1:], FEATURES[names[1]][1:] if names[1:] else (0, 1)
    image = axes.imshow(means, origin="lower", extent=(left, right, bottom, top), aspect="auto", **scale)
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


def paper_heat_map(runs: list[Record]) -> Figure:
    elites = [elite for run in runs for elite in run["archive"]]
    layers = [
        _means([(e["cell"][0], e["cell"][1], e["score"]) for e in elites if e["cell"][2] == equal], runs[0]["bins"])
        for equal in (0, 1)
    ]
    figure, (panels,) = grid(1, 2, 4.2, 3.9, sharey=True)
    for axes, means, title in zip(panels, layers, ("Best values differ", "Best values are equal"), strict=True):
        image = _draw(axes, means, ["fdc", "neutrality"], vmin=0, vmax=np.nanmax(layers))
        axes.set_title(title)
    figure.colorbar(image, ax=panels, label="mean training d")
    figure.suptitle(
        f"{' against '.join(map(label, runs[0]['optimizers']))}, {len(runs)} GP runs. No run filled a crossed cell."
    )
    return figure


def confirmed_heat_maps(searches: list[Record]) -> Figure:
    groups: dict[tuple[str, ...], list[Record]] = {}
    for search in searches:
        groups.setdefault((search["case"], search["kind"], search["goal"]), []).append(search)
    columns = min(len(groups), 5)
    figure, panels = grid(-(-len(groups) // columns), columns, 3.3, 2.9)
    for axes in panels.flat[len(groups) :]:
        axes.set_axis_off()
    for axes, group in zip(panels.flat, groups.values(), strict=False):
        first = group[0]
        cells = [
            (e["cell"][0], [*e["cell"], 0][1], e["notes"]["effect"]) for search in group for e in search["archive"]
        ]
        differ = first["goal"] == "differ"
        image = _draw(
            axes,
            _means(cells, first["bins"]),
            first["descriptors"],
            **{"vmin": 0} if differ else {"vmin": 0.5, "vmax": 1},
        )
        goal = "differ" if differ else f"{first['function']['first']} wins"
        axes.set_title(f"{label(first['case'])}, {first['dim']}-D\n{label(goal)}")
        figure.colorbar(image, ax=axes, label="mean d" if differ else "mean win rate")
    return figure
