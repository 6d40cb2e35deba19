"""The figures of a benchmark, at the widths of a two-column journal."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evolvebench.core.chart import Chart
from evolvebench.core.formatting import p_phrase, short_names
from evolvebench.report import canvas, plots, styles
from evolvebench.report.benchmark import charts
from evolvebench.report.benchmark.tables import wins_caption
from evolvebench.report.benchmark.wording import compared, measure, short_labels, size_phrase
from evolvebench.report.paper import PaperFigure, Width
from evolvebench.report.text import one_line
from evolvebench.results.benchmark import BenchmarkResult, Group
from evolvebench.statistics.ranking import RankTest

_PANELS = 30  # That fit a page.
_MOST_PAGES = 4  # Of each kind.


def _grid(shown: Sequence[Chart]) -> Figure:
    """A label that all panels share stands at the edge alone, which leaves them more room."""
    across = {chart.x.label for chart in shown}
    up = {chart.y.label for chart in shown}
    columns = min(len(shown), 4) if len(shown) <= 20 else 5
    bare = []
    for place, chart in enumerate(shown):
        x = replace(chart.x, label="") if len(across) == 1 and place < len(shown) - columns else chart.x
        y = replace(chart.y, label="") if len(up) == 1 and place % columns else chart.y
        bare.append(replace(chart, x=x, y=y))
    return plots.figure(bare, "column" if len(shown) == 1 else "page", columns, 0.7 if len(shown) < 3 else 0.88)


def _panels(caption: str, data: str, shown: Sequence[Chart]) -> PaperFigure:
    return PaperFigure(caption, shown, data, "column" if len(shown) == 1 else "page", partial(_grid, shown))


def _names(names: Sequence[str]) -> list[str]:
    return [canvas.plain(name) for name in short_names(map(one_line, names), 24)]


def _who_beats_whom(group: Group, width: Width) -> Figure:
    order = list(group.standings)
    names = _names(order)
    total = len(group.functions)
    tallies = [[group.tally(one, other) for other in order] for one in order]
    counts = np.array([[len(each.better) if each.tested else np.nan for each in row] for row in tallies])
    inches = plots.WIDTHS[width]
    figure, panels = canvas.grid(1, 1, inches, min(0.7 + 0.3 * len(names) + 0.06 * max(map(len, names)), inches))
    axes = panels[0, 0]
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=total, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        if not math.isnan(count):
            ink = "white" if count > 0.55 * total else "black"
            axes.text(column, row, int(count), ha="center", va="center", color=ink)
    axes.set_xticks(range(len(names)), names, rotation=90)
    axes.set_yticks(range(len(names)), names)
    axes.set_title(f"Wins of each row, of {compared(group)}" if group.tested else "Too few runs to count wins")
    return figure


def _critical_difference(group: Group, test: RankTest, width: Width) -> Figure:
    from scikit_posthocs import critical_difference_diagram

    names = _names(group.optimizers)
    ranks = [group.standings[name].mean_rank for name in group.optimizers]
    colours = [styles.SIDE_COLOURS[group.plan.optimizers.index(name) % 8] for name in group.optimizers]
    figure, panels = canvas.grid(1, 1, plots.WIDTHS[width], 0.9 + 0.15 * len(names))
    axes = panels[0, 0]
    drawn = critical_difference_diagram(
        dict(enumerate(ranks)),
        pd.DataFrame(test.pair_p_values),
        ax=axes,
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        color_palette=dict(enumerate(colours)),
        text_h_margin=0.04 * len(names),
    )
    for text in drawn["labels"]:  # The library was given numbers, which it cannot mistake for anything else.
        side = int(text.get_text())
        text.set(text=f" {names[side]} ({ranks[side]:.2f}) ", color="black")
    axes.spines["top"].set_visible(True)
    axes.set_xticks(range(1, len(names) + 1, 1 + len(names) // 13))
    axes.set_title("Mean rank")
    return figure


def _by_function(result: BenchmarkResult) -> Iterator[tuple[str, PaperFigure]]:
    """A panel for each function. Further pages have numbers."""
    plan = result.plan
    pages = []
    for section in result.sections.values():
        titles = short_labels(section.functions)
        named = [replace(each, label=title) for each, title in zip(section.functions, titles, strict=True)]
        pages += [Group(plan, named[start : start + _PANELS]) for start in range(0, len(named), _PANELS)]
    for number, page in enumerate(pages[:_MOST_PAGES], 1):
        ending = f"_{number}" if number > 1 else ""
        size = size_phrase(page)
        zero = f" Errors stop at {plan.precision:g}." if any(e.outcome.known_value for e in page.functions) else ""
        caption = f"The {measure(page)} over {size}: the median, the quartiles, and the best and the worst run.{zero}"
        if any(score.feasible < 1 for each in page.functions for score in each.ranked):
            caption += " Runs that were never feasible lie beyond the top."
        boxes = [charts.box_plot(plan, each) for each in page.functions]
        yield f"box_plots{ending}", _panels(caption, "runs.csv", boxes)
        traced = [each for each in page.functions if charts.curves_of(plan, each.outcome)]
        if traced:
            descents = [charts.convergence(plan, each) for each in traced]
            bands = ", with a band between its quartiles" if descents[0].series[0].low else ""
            caption = f"The median of the best result so far{bands}, over {size}.{zero}"
            if any(each.outcome.function.noisy for each in traced):
                caption += " On a noisy function, it rests on single draws, and the tables on new evaluations."
            yield f"convergence{ending}", _panels(caption, "curves.csv", descents)
            ecdfs = [charts.runtime_ecdf(plan, [each], each.label) for each in traced]
            caption = f"The runtime distribution on each function, over {size}."
            yield f"ecdf_by_function{ending}", _panels(caption, "curves.csv", ecdfs)


def figures(result: BenchmarkResult) -> dict[str, PaperFigure]:
    """By the names of their files."""
    group = result.overall
    narrow = len(group.optimizers) <= 8 and max(map(len, group.optimizers)) <= 14
    width: Width = "column" if narrow else "page"
    made = {}
    test = group.rank_test
    if test:
        caption = f"Mean ranks over {len(group.complete)} functions. Bars join the optimizers that are not told apart"
        shown = []
        if test.critical_difference is None:
            caption += f" by the sign test ({p_phrase(test.p_value)})."
        else:
            caption += (
                f" by Friedman's test ({p_phrase(test.p_value)}) and then Nemenyi's at 0.05, whose critical difference "
                f"is {test.critical_difference:.2f}."
            )
            shown = [charts.mean_ranks(group, test.critical_difference)] if test.p_value < 0.05 else []
        drawing = partial(_critical_difference, group, test, width)
        made["critical_difference"] = PaperFigure(caption, shown, "ranking.csv", width, drawing)
    if len(group.optimizers) > 1:
        drawing = partial(_who_beats_whom, group, width)
        made["who_beats_whom"] = PaperFigure(wins_caption(result), (), "pairs.csv", width, drawing)
    ecdfs = charts.overall_ecdfs(group)
    if ecdfs:
        made["ecdf"] = _panels(" ".join(f"{each.title}. {each.caption}" for each in ecdfs), "curves.csv", ecdfs)
    sensitivity = charts.sensitivity(group)
    if sensitivity:
        caption = (
            f"{result.plan.optimizers[0]} with one setting changed, against itself as given. The win rate is the share "
            "of all pairings of runs that the changed one wins, so above 50% is better. The line is the mean over "
            f"{len(group.functions)} functions, and the band holds the middle half of them."
        )
        made["sensitivity"] = _panels(caption, "variants.csv", sensitivity)
    return made | dict(_by_function(result))
