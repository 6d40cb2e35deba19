"""Pictures of a function. In more than two dimensions, they show the plane of x0 and x1."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evolvebench.core.errors import NonFiniteError
from evolvebench.core.lanes import Array
from evolvebench.problems.base import Problem
from evolvebench.report.canvas import label


def plane(problem: Problem, size: int) -> tuple[Array, Array, Array]:
    """x0, x1 and the values on a grid. The other coordinates are at the centre of the box."""
    x0, x1 = np.meshgrid(*[np.linspace(*problem.bounds, size)] * 2)
    points = np.full((problem.dim, size * size), sum(problem.bounds) / 2)
    points[:2] = x0.ravel(), x1.ravel()
    values = problem.values(points)[0].reshape(size, size)
    return x0, x1, np.where(np.isfinite(values), values, np.nan)


def draw_map(axes: Any, problem: Problem, colours: str | None = None, alpha: float = 1.0) -> Any:
    extent = (*problem.bounds, *problem.bounds)
    image = axes.imshow(plane(problem, 240)[2], origin="lower", extent=extent, cmap=colours, alpha=alpha)
    axes.set(xlabel="$x_0$", ylabel="$x_1$")
    return image


def draw_surface(axes: Any, problem: Problem, size: int = 90) -> None:
    """`axes` has the projection "3d"."""
    axes.plot_surface(
        *plane(problem, size), rcount=size, ccount=size, cmap="viridis", antialiased=False, rasterized=True
    )
    axes.set_xlabel("$x_0$", labelpad=-6)
    axes.set_ylabel("$x_1$", labelpad=-6)
    axes.tick_params(labelsize=6, pad=-2)
    axes.locator_params(nbins=4)
    axes.zaxis.get_offset_text().set_fontsize(6)
    axes.set_box_aspect(None, zoom=0.9)


def landscape_figure(problem: Problem, title: str) -> Figure:
    if np.isnan(plane(problem, 40)[2]).all():
        raise NonFiniteError(f"{title} is not finite anywhere in the plane of x0 and x1.")
    figure = Figure(figsize=(9, 4))
    draw_surface(figure.add_subplot(1, 2, 1, projection="3d"), problem)
    flat = figure.add_subplot(1, 2, 2)
    figure.colorbar(draw_map(flat, problem), ax=flat, label="f")
    figure.suptitle(label(title, 110))
    return figure
