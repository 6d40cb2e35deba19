"""Figures 1 and 2: how the search works, and the shape of its archive."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from evolvebench.report.canvas import COLOURS, grid


def _box(axes: Any, x: float, y: float, words: str, colour: str) -> Any:
    frame = {"boxstyle": "round,pad=0.6", "facecolor": colour + "22", "edgecolor": colour}
    return axes.text(x, y, words, ha="center", va="center", bbox=frame)


def _arrow(axes: Any, start: Any, end: Any, words: str = "") -> None:
    style = {
        "arrowstyle": "-|>",
        "color": COLOURS[-1],
        "patchA": start.get_bbox_patch(),
        "patchB": end.get_bbox_patch(),
    }
    axes.annotate("", end.get_position(), start.get_position(), arrowprops=style)
    x, y = ((a + b) / 2 for a, b in zip(start.get_position(), end.get_position(), strict=True))
    axes.text(x, y + 0.12, words, ha="center", color=COLOURS[-1], fontsize=8)


def outline() -> Figure:
    figure, ((axes,),) = grid(1, 1, 8.5, 3.4)
    axes.set(xlim=(0, 10), ylim=(0, 4))
    axes.set_axis_off()
    breed = _box(axes, 1.2, 0.6, "Crossover\nand mutation", COLOURS[2])
    formula = _box(axes, 1.2, 2.7, "Candidate formula\n$x_0 \\sin(x_1) + \\sqrt{|x_0|}$", COLOURS[2])
    first = _box(axes, 4.8, 3.5, "Optimizer A: every point it samples", COLOURS[0])
    second = _box(axes, 4.8, 2.7, "Optimizer B: every point it samples", COLOURS[1])
    features = _box(axes, 4.8, 1.7, "Landscape: FDC and neutrality", COLOURS[-1])
    distance = _box(axes, 8.6, 3.1, "Wasserstein\ndistance $d$", COLOURS[3])
    archive = _box(axes, 8.6, 0.6, "Archive: the largest $d$\nkeeps each cell", COLOURS[3])
    for start, end in [
        (breed, formula),
        (formula, first),
        (formula, second),
        (formula, features),
        (first, distance),
        (second, distance),
        (distance, archive),
        (features, archive),
    ]:
        _arrow(axes, start, end)
    _arrow(axes, archive, breed, "parents")
    return figure


def archive_layout(bins: int) -> Figure:
    figure, (panels,) = grid(1, 2, 3.6, 3.7, sharey=True)
    for axes, title, colour in zip(panels, ("differ", "are equal"), COLOURS, strict=False):
        axes.set(xlim=(-1, 1), ylim=(0, 1), xlabel="fitness distance correlation", title=f"The two best values {title}")
        axes.set_xticks([-1, -0.5, 0, 0.5, 1])
        axes.vlines([2 * i / bins - 1 for i in range(bins + 1)], 0, 1, color=colour, linewidth=0.4)
        axes.hlines([i / bins for i in range(bins + 1)], -1, 1, color=colour, linewidth=0.4)
    x, y = 2 * (bins * 3 // 5) / bins - 1, (bins // 4) / bins
    panels[0].add_patch(Rectangle((x, y), 2 / bins, 1 / bins, color=COLOURS[0]))
    frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": COLOURS[0]}
    panels[0].annotate(
        "A cell keeps one formula",
        (x + 1 / bins, y + 1 / bins),
        (0, 0.7),
        ha="center",
        bbox=frame,
        arrowprops={"arrowstyle": "->"},
    )
    panels[0].set_ylabel("neutrality")
    figure.suptitle(f"{bins} by {bins} by 2 = {2 * bins * bins} cells")
    return figure
