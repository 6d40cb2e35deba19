"""Measure how two optimizers differ on one function, with intervals, the null and p-values."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from evolvebench.core.errors import NonFiniteError, shorten
from evolvebench.core.files import Record
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.measures import inference
from evolvebench.measures.profiles import profile_distance, profiles
from evolvebench.measures.wins import typical_values, win_rates_and_gaps
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import Problem

MAX_RUNS = 10_000
REPORT = "report"  # The family of seeds that is used once, after every choice has been made.
_CONDUCT = ("overran", "stopped_early", "left_the_box", "never_feasible")


def _observe(bins: int, trace: Trace, problem: Problem) -> Summary:
    runs, budget = trace.values.shape
    if not trace.finite.all():
        run, at = np.argwhere(~np.isfinite(trace.values) & trace.inside)[0]
        point = ", ".join(f"{x:.6g}" for x in trace.points[:, run, at])
        shifted = ", less the run's shift" if getattr(problem, "shift", 0) else ""
        raise NonFiniteError(
            f"{shorten(problem.name)} gives {trace.values[run, at]} at ({shorten(point)}){shifted}. "
            "A function has to be finite in the whole box."
        )
    observed = {
        "profiles": profiles(trace.points, trace.used, problem.bounds, bins, runs).reshape(runs, -1).astype(np.int32),
        "best": trace.best,
        "infeasible": trace.infeasible / trace.used,
        "overran": trace.overran,
        "stopped_early": trace.used < budget,
        "left_the_box": trace.inside.sum(axis=1) < trace.used,
        "never_feasible": np.isinf(trace.best),
    }
    return {name: values[None] for name, values in observed.items()}


def judge(
    task: Task,
    problem: Problem,
    seeds: Seeds,
    runner: Runner,
    *,
    null: bool = True,
    permutations: int = inference.PERMUTATIONS,
) -> Record:
    """One row of figures. Wins are those of the first optimizer. The null runs each one again, on other streams."""
    sides = dict(enumerate([*task.optimizers] * (2 if null else 1)))
    observe = partial(_observe, 256 if task.dim <= 10 else 64)
    one, two, *again = (
        {name: v[0] for name, v in side.items()} for side in runner.run(sides, problem, seeds, task.budget, observe)
    )
    typical = float(typical_values(problem)[0])
    if not math.isfinite(typical):
        raise NonFiniteError(f"{shorten(problem.name)} is not finite in the whole box.")
    differences = one["profiles"] - two["profiles"]
    estimates = (
        inference.distance_estimate(differences, task.width),
        *inference.win_estimates(one["best"], two["best"], typical),
    )
    row: Record = {"runs": seeds.count}
    for name, estimate in zip(("distance", "win_rate", "gap"), estimates, strict=True):
        row |= dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
    row["distance_p"] = inference.distance_p_value(differences, permutations)
    row["first_wins_p"], row["second_wins_p"] = inference.win_p_values(one["best"], two["best"], typical, permutations)
    for name, side, twin in zip(("first", "second"), (one, two), again, strict=False):
        row[f"null_distance_{name}"] = float(
            profile_distance((side["profiles"] - twin["profiles"]).mean(axis=0), task.width)
        )
        row[f"null_win_rate_{name}"] = float(
            win_rates_and_gaps(side["best"][None], twin["best"][None], np.array([typical]))[0][0]
        )
    if null:
        row["null_distance"] = (row["null_distance_first"] + row["null_distance_second"]) / 2
        row["excess"] = row["distance"] - row["null_distance"]
    for name, side in (("first", one), ("second", two)):
        row[f"infeasible_{name}"] = float(side["infeasible"].mean())
        row |= {f"{habit}_{name}": int(side[habit].sum()) for habit in _CONDUCT}
    return {name: _rounded(value) for name, value in row.items()}


def _rounded(value: float) -> float | None:
    """A figure that does not exist, such as the gap to runs that were never feasible, is None."""
    return value if isinstance(value, int) else float(f"{value:.6g}") if math.isfinite(value) else None


def decide(rows: Sequence[Record], p_name: str = "distance_p") -> None:
    """Add Holm's `p_value` and the verdict `different` to rows that are reported together."""
    for row, p in zip(rows, inference.holm([row[p_name] for row in rows]).tolist(), strict=True):
        row["p_value"], row["different"] = round(p, 6), p < inference.ALPHA


def conduct_notes(rows: Sequence[Record]) -> list[str]:
    """What the optimizers did that a reader has to know."""
    what = {
        "overran": "asked for more than its budget, and was cut off,",
        "stopped_early": "stopped before its budget was spent",
        "left_the_box": "evaluated points outside the box, which never count as solutions,",
        "never_feasible": "was never feasible, which counts as a loss,",
    }
    counts: Counter[tuple[str, str]] = Counter()
    for row, side in itertools.product(rows, ("first", "second")):
        counts.update(
            {(row[side], "all"): row["runs"], **{(row[side], habit): row[f"{habit}_{side}"] for habit in what}}
        )
    return [
        f"{name} {what[habit]} in {count:,} of {counts[name, 'all']:,} runs."
        for (name, habit), count in counts.items()
        if count and habit in what
    ]
