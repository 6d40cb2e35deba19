"""The charts of a benchmark, which both its figures and its page draw."""

from collections.abc import Sequence

import numpy as np

from evolvebench.core.chart import LARGEST, Axis, Chart, Series, share_axis
from evolvebench.core.formatting import short_names
from evolvebench.kernels.lanes import Array
from evolvebench.report.benchmark.tables import is_number
from evolvebench.results.benchmark import Group
from evolvebench.results.outcomes import Curves, Outcome
from evolvebench.results.plan import Plan
from evolvebench.results.scores import Scored, quartiles

_MOST_BANDS = 4  # More hide each other.
_RADII = np.logspace(-6, 0, 49)


def curves_of(plan: Plan, outcome: Outcome) -> dict[int, Curves]:
    """By each optimizer's place in the plan, which picks its line's style."""
    runs = {side: outcome.runs.get(name) for side, name in enumerate(plan.optimizers)}
    return {side: each.curves for side, each in runs.items() if each and each.curves}


def _result_axis(outcome: Outcome, values: Array) -> Axis:
    shown = values[np.abs(values) < LARGEST]
    log = outcome.known_value or bool(shown.size and shown.min() > 0 and shown.max() > 10 * shown.min())
    return Axis(outcome.measure, log=log).spanning(shown.tolist())


def convergence(plan: Plan, each: Scored) -> Chart:
    """Errors stop at the precision. The axis leaves out the first evaluations, which can dwarf the others."""
    outcome = each.outcome
    curves = curves_of(plan, outcome)
    table = np.array([[one.lower_quartile, one.median, one.upper_quartile] for one in curves.values()], float)
    if outcome.known_value:
        table = np.maximum(table, plan.precision)
    series = []
    for side, (low, middle, high) in zip(curves, table.tolist(), strict=True):
        if len(curves) > _MOST_BANDS:
            low, high = [], []
        series.append(Series(side, outcome.moments, middle, low, high, label=plan.optimizers[side]))
    later = table[:, :2, np.searchsorted(outcome.moments, outcome.function.budget / 50) :]
    return Chart(each.label, Axis("evaluations", 0, outcome.function.budget), _result_axis(outcome, later), series)


def box_plot(plan: Plan, each: Scored) -> Chart:
    """A run that was never feasible lies beyond the top."""
    boxes = {}
    for side, name in enumerate(plan.optimizers):
        if name in each.scores:
            results = each.outcome.results(name, plan.precision)
            floor = plan.precision if each.outcome.known_value else -LARGEST
            boxes[side] = np.clip([results.min(), *quartiles(results), results.max()], floor, LARGEST)
    series = [
        Series(side, [side + 1], box.tolist(), kind="box", label=f"{side + 1}: {plan.optimizers[side]}")
        for side, box in boxes.items()
    ]
    count = len(plan.optimizers)
    across = Axis("", 0.4, count + 0.6, names=["", *map(str, range(1, count + 1))] if count < 10 else ())
    return Chart(each.label, across, _result_axis(each.outcome, np.array(list(boxes.values()))), series)


def runtime_ecdf(plan: Plan, functions: Sequence[Scored], title: str, caption: str = "") -> Chart:
    """Of the optimizers that have curves on all these functions. Each function keeps its share after its budget."""
    outcomes = [each.outcome for each in functions]
    curves = [curves_of(plan, outcome) for outcome in outcomes]
    moments = np.unique(np.concatenate([outcome.moments for outcome in outcomes]))
    places = [np.searchsorted(outcome.moments, moments, "right") - 1 for outcome in outcomes]
    series = []
    for side, name in enumerate(plan.optimizers):
        if all(side in each for each in curves):
            shares = [np.array(each[side].ecdf)[at] for each, at in zip(curves, places, strict=True)]
            series.append(Series(side, moments.tolist(), np.mean(shares, axis=0).tolist(), label=name))
    across = Axis("evaluations", 1, max(int(moments[-1]), 2), log=True)
    return Chart(title, across, share_axis("targets reached"), series, caption)


def _distance_ecdf(group: Group) -> Chart:
    series = []
    for side, name in enumerate(group.plan.optimizers):
        runs = [each.outcome.runs.get(name) for each in group.placed]
        distances = [np.array(each.distance, float) for each in runs if each and each.distance]
        if len(distances) == len(runs):
            shares = (np.concatenate(distances)[:, None] <= _RADII).mean(axis=0)
            series.append(Series(side, _RADII.tolist(), shares.tolist(), label=name))
    across = Axis("distance, in widths of the box", _RADII[0], _RADII[-1], log=True)
    caption = "The share of runs that end within each distance of the optimum."
    return Chart("Distance from the optimum", across, share_axis("runs"), series, caption)


def overall_ecdfs(group: Group) -> list[Chart]:
    traced = [each for each in group.functions if curves_of(group.plan, each.outcome)]
    known = [each for each in traced if each.outcome.known_value]
    unknown = [each for each in traced if not each.outcome.known_value]
    charts = []
    if known:
        caption = "The share of targets reached, over all runs. The targets are COCO's 51 errors, from 100 to 1e-8."
        charts.append(runtime_ecdf(group.plan, known, "Runtime distribution", caption))
    if unknown:
        caption = "Where no optimum is known, the targets are 51 quantiles of the final values of all runs."
        charts.append(runtime_ecdf(group.plan, unknown, "Runtime distribution, no known optimum", caption))
    if group.placed:
        charts.append(_distance_ecdf(group))
    return [chart for chart in charts if chart.series]


def mean_ranks(group: Group, critical_difference: float) -> Chart:
    series = []
    for place, (name, standing) in enumerate(group.standings.items()):
        rank = standing.mean_rank or 0
        low, high = rank - critical_difference / 2, rank + critical_difference / 2
        series.append(Series(group.plan.optimizers.index(name), [rank], [place], [low], [high], kind="points"))
    caption = "Each bar is one critical difference long. Nemenyi's test cannot tell two apart whose bars overlap."
    return Chart("Mean ranks", Axis("mean rank"), Axis(names=short_names(group.standings, 20)), series, caption)


def sensitivity(group: Group) -> list[Chart]:
    """A chart for each setting that takes numbers. Win rates have the same scale on every function."""
    plan = group.plan
    first = plan.optimizers[0]
    charts = []
    for setting in dict.fromkeys(variant.setting for variant in plan.variants if is_number(variant)):
        rates = {}
        for variant in plan.variants:
            if variant.setting == setting and is_number(variant):
                tests = [each.tests[first, variant.name] for each in group.functions]
                rates[float(str(variant.value))] = [0.5 - test.lead for test in tests]
        own = [settings.get(setting) for settings in plan.sources[0].settings.values()]
        marks = {}
        if own and isinstance(own[0], int | float) and own.count(own[0]) == len(own):
            marks["as given"] = float(own[0])
            rates.setdefault(own[0], [0.5] * len(group.functions))
        values = sorted(rates)
        table = np.array([rates[value] for value in values])
        low, high = np.quantile(table, [0.25, 0.75], axis=1).tolist()
        series = [
            Series(None, [values[0], values[-1]], [0.5, 0.5]),
            Series(0, values, table.mean(axis=1).tolist(), low, high, kind="line and points"),
        ]
        across = Axis(setting, log=values[0] > 0 and values[-1] >= 30 * values[0])
        charts.append(Chart(f"Sensitivity to {setting}", across, share_axis("win rate"), series, marks=marks))
    return charts
