"""Charts drawn by Matplotlib, for files."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import NullLocator

from evolvebench.core.chart import Axis, Chart, Map, Series, Spot, Values
from evolvebench.core.formatting import short_names
from evolvebench.kernels.lanes import Array
from evolvebench.report import styles
from evolvebench.report.canvas import plain
from evolvebench.report.text import one_line

RANKED = LinearSegmentedColormap.from_list("ranked", styles.RAMP)
WIDTHS = {"column": 3.5, "page": 7.16}  # Inches, in a two-column journal.
JOURNAL_STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "figure.titlesize": 8.5,
    "lines.linewidth": 1.1,
    "figure.constrained_layout.use": True,
}
_GREY = styles.COLOURS[-1]


def _colour(side: int | None) -> str:
    return _GREY if side is None else styles.SIDE_COLOURS[side % len(styles.SIDE_COLOURS)]


def _style(series: Series) -> dict[str, Any]:
    """Where the colours start again, lines carry a few markers too."""
    dashes = styles.dashes(series)
    style = {"color": _colour(series.side), "linestyle": (0, dashes) if dashes else "-", "markersize": 3.5}
    lap = (series.side or 0) // len(styles.SIDE_COLOURS) % 4
    if series.kind in ("points", "cloud"):
        return style | {"linestyle": "", "marker": "x" if series.side is None and not series.low else "os^v"[lap]}
    if series.kind == "line and points":
        return style | {"marker": "os^v"[lap]}
    if series.side is None:
        return style | {"linewidth": 0.9}
    return style | {"marker": ("", "s", "^", "v")[lap], "markevery": 0.25}


def _near(values: Values, axis: Axis) -> Array:
    """Values far beyond the axis would overflow when they are scaled."""
    if axis.log:
        return np.clip(np.array(values, float), axis.low / 1e6, axis.high * 1e6)
    room = 100 * (axis.high - axis.low)
    return np.clip(np.array(values, float), axis.low - room, axis.high + room)


def _draw_series(axes: Any, series: Series, across: Axis, up: Axis) -> None:
    x, y = _near(series.x, across), _near(series.y, up)
    low, high = (_near(end, across if up.names else up) for end in (series.low, series.high))
    style = _style(series)
    colour = style["color"]
    if series.kind == "cloud":
        axes.scatter(x, y, s=3, color=colour, alpha=0.35, linewidths=0)
    elif series.kind == "box":
        box = {"edgecolor": colour, "facecolor": (colour, 0.2), "linestyle": style["linestyle"]}
        lines = {f"{part}props": {"color": colour} for part in ("whisker", "cap", "median")}
        figures = dict(zip(("whislo", "q1", "med", "q3", "whishi"), y, strict=True))
        axes.bxp(
            [figures], x, widths=0.6, patch_artist=True, boxprops=box, showfliers=False, manage_ticks=False, **lines
        )
    else:
        axes.plot(x, y, **style)
        if low.size and series.kind != "points":
            axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
        elif low.size and up.names:
            axes.hlines(y, low, high, color=colour)
        elif low.size:
            axes.vlines(x, low, high, color=colour)


def _draw_spot(axes: Any, spot: Spot) -> None:
    size = max(26 * spot.share**0.5, 2.5)
    if spot.side is None:
        axes.plot(spot.x, spot.y, "o", ms=size, mfc="none", mec="#ff5c5c", mew=1.3)
    else:
        face = (_colour(spot.side), 0.9) if spot.filled else ("white", 0.6)
        axes.plot(spot.x, spot.y, "o", ms=size, mfc=face, mec="black", mew=0.7, clip_on=False)
    if spot.label:
        inward = -1 if spot.y > sum(axes.get_ylim()) / 2 + 1e-9 else 1  # So it stays clear of the title.
        offset = (0, 0 if size > 20 else inward * (size / 2 + 5))
        style = {"ha": "center", "va": "center", "path_effects": [withStroke(linewidth=2.5, foreground="white")]}
        axes.annotate(spot.label, (spot.x, spot.y), offset, textcoords="offset points", weight="bold", **style)


def draw_map(axes: Any, shown: Map) -> Any:
    steps = styles.levels(shown.values)
    return axes.imshow(
        shown.values,
        origin="lower",
        extent=(shown.low, shown.high) * 2,
        norm=BoundaryNorm(steps, 256) if len(steps) > 2 else None,
        cmap="Greys_r" if shown.faint else RANKED,
        alpha=0.28 if shown.faint else None,
        interpolation_stage="rgba",
    )


def _limits(axis: Axis, margin: float) -> tuple[float, float]:
    if axis.log:
        factor = 10 ** min(margin * (math.log10(axis.high) - math.log10(axis.low)), 1)
        return axis.low / factor, axis.high * factor
    room = margin * (axis.high - axis.low)
    return axis.low - room, axis.high + room


def _wrapped(text: str, width: int) -> str:
    """A name breaks between its settings where it can."""
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part.replace(",", ",\0 "), width)]
    return plain("\n".join(lines).replace("\0 ", "").replace("\0", ""))


def draw(axes: Any, chart: Chart, letters: int = 36) -> None:
    """`letters` fit across it. The caption is left to the paper."""
    across, up = chart.axes()
    margin = 0 if chart.square else 0.03
    axes.set(xscale="log" if across.log else "linear", yscale="log" if up.log else "linear")
    axes.set(xlim=_limits(across, margin), ylim=_limits(up, margin), autoscale_on=False)
    if up.names:
        axes.invert_yaxis()
    if chart.map:
        draw_map(axes, chart.map)
    if chart.square:
        axes.set_aspect("equal")
    for name, at, side in styles.mark_labels(chart):
        axes.axvline(at, color=_GREY, linewidth=0.8, linestyle=":")
        align = ("left", "center", "right")[side]
        axes.annotate(plain(name), (at, 1), xycoords=axes.get_xaxis_transform(), ha=align, va="bottom")
    for series in chart.series:
        _draw_series(axes, series, across, up)
    for spot in chart.spots:
        _draw_spot(axes, spot)
    ticks = across.ticks()
    room = max(letters - 3 - max(len(text) for _, text in up.ticks()), 8)
    longest = max(len(text) for _, text in ticks)
    crowding = math.ceil(len(ticks) * (longest + 0.5) / (1.1 * room))
    if not across.names:
        ticks = ticks[::crowding]
    elif crowding > 1 and longest > 1:
        axes.tick_params("x", labelrotation=90)
    for drawn, axis, shown in ((axes.xaxis, across, ticks), (axes.yaxis, up, up.ticks())):
        drawn.set_ticks([at for at, _ in shown], [plain(text) for _, text in shown])
        drawn.set_minor_locator(NullLocator())
        drawn.set_label_text(_wrapped(axis.label, letters + 6))
    title = _wrapped(chart.title, letters - 2)
    axes.set_title(title, y=1, pad=12 if any(chart.marks) else 4)
    if max(map(len, title.split("\n"))) > room - 1:  # The layout ignores a title's width, so it leans over the ticks.
        axes.title.set(x=1, horizontalalignment="right", multialignment="center")


def add_legend(figure: Figure, entries: Sequence[Series]) -> None:
    """Below the panels, for which the figure grows."""
    names = [plain(name) for name in short_names([one_line(each.label) for each in entries], 56)]
    size = mpl.rcParams["font.size"] / 72
    abreast = int(figure.get_figwidth() / (size * (5 + 0.55 * max(map(len, names)))))
    rows = math.ceil(len(names) / max(abreast, 1))
    lines = [Line2D([], [], **_style(each)) for each in entries]
    for line in lines:
        line.set_markevery(None)
    columns = math.ceil(len(names) / rows)
    figure.legend(lines, names, loc="outside lower center", ncols=columns, handlelength=3, columnspacing=1.2)
    figure.set_figheight(figure.get_figheight() + 1.55 * size * rows)


def panels(charts: Sequence[Chart], columns: int, width: float, height: float, title: str = "") -> Figure:
    """Charts in rows, with one legend, or one each if a style has two meanings. Sizes are a panel's, in inches."""
    rows = math.ceil(len(charts) / columns)
    figure = Figure(figsize=(width * columns, height * rows))
    letters = int(width * 72 / (0.66 * mpl.rcParams["font.size"]))
    entries = {each.label: each for chart in charts for each in chart.legend}
    shared = len({(each.side, each.kind, each.dashes) for each in entries.values()}) == len(entries)
    for place, chart in enumerate(charts, 1):
        axes = figure.add_subplot(rows, columns, place)
        draw(axes, chart, letters)
        if chart.legend and not shared:
            lines = [Line2D([], [], **_style(each)) for each in chart.legend]
            names = [_wrapped(each.label, letters) for each in chart.legend]
            axes.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=3.5)
    if title:
        figure.suptitle(_wrapped(title, columns * letters - 6))
    if not shared:
        figure.set_figheight(figure.get_figheight() + 0.5 * rows)
    elif entries:
        add_legend(figure, list(entries.values()))
    return figure


def figure(
    charts: Sequence[Chart],
    width: Literal["column", "page"] = "page",
    columns: int | None = None,
    aspect: float = 0.8,
    title: str = "",
) -> Figure:
    """Panels at a journal's width, with type of 7.5 pt. `aspect` is a panel's height over its width."""
    columns = columns or min(len(charts), 4 if width == "page" else 2)
    each = WIDTHS[width] / columns
    with mpl.rc_context(JOURNAL_STYLE):
        return panels(charts, columns, each, aspect * each, title)
