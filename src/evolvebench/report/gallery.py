"""Several landscapes on one page."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from evolvebench.problems.landscapes.problem import Landscapes
from evolvebench.report.canvas import grid, label

_SIZE = 220


def gallery(landscapes: Mapping[str, Landscapes]) -> Figure:
    """The plane of x0 and x1 through each optimum, which has a ring. Colours follow the ranks of the values."""
    columns = min(len(landscapes), 6)
    figure, panels = grid(math.ceil(len(landscapes) / columns), columns, 1.5, 1.65)
    for axes in panels.flat:
        axes.set_axis_off()
    for number, (axes, (name, problem)) in enumerate(zip(panels.flat, landscapes.items(), strict=False), 1):
        points = np.repeat(problem.optimum[:, None], _SIZE**2, axis=1)
        points[:2] = np.reshape(np.meshgrid(*[np.linspace(*problem.bounds, _SIZE)] * 2), (2, -1))
        values = problem.values(points)[0]
        shades = np.sqrt(np.searchsorted(np.sort(values), values)).reshape(_SIZE, _SIZE)
        axes.imshow(shades, origin="lower", extent=(*problem.bounds, *problem.bounds))
        axes.plot(*problem.optimum[:2], "o", markerfacecolor="none", markeredgecolor="red", markersize=7)
        axes.set_title(f"{number} {label(name)}", fontsize=8)
    return figure
