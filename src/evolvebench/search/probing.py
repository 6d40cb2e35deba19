"""What a finalist exploits: whether it survives large changes, and what the runs on it look like."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evolvebench.core.errors import InputError, OptimizerError
from evolvebench.core.files import Record
from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import BOUNDS, Problem
from evolvebench.problems.catalog import baselines, problem
from evolvebench.problems.expression import Expression, variable_count
from evolvebench.search.confirmed import accident_checks, check, judge_goal
from evolvebench.search.goals import Goal

_FEWEST_RUNS = 12
_PICTURED_RUNS, _PICTURED_POINTS = 40, 40


def _some(seeds: Seeds, divisor: int) -> Seeds:
    return seeds.part(0, max(seeds.count // divisor, _FEWEST_RUNS))


def survival(task: Task, goal: Goal, tree: Expression, seeds: Seeds, runner: Runner, found: Record) -> Iterator[Record]:
    """First the large changes, and then the small ones, which are marked as `accident` checks."""
    shift = max(task.width / 10, 2 * task.shift)
    large: list[tuple[str, Record, int]] = [(f"shift of {shift:g}", {"shift": shift}, 2), ("rotation", {}, 2)]
    if task.dim != 10 and variable_count(tree) <= 10:
        large.append(("10-D", {"dim": 10}, 2))
    large.append(("ten times the budget", {"budget": 10 * task.budget}, 8))

    def checked(name: str, changed: Task, divisor: int) -> Record:
        formulas = changed.formulas([tree])
        formulas.rotation = seeds.seed if name == "rotation" else None
        try:
            return check(name, changed, goal, formulas, _some(seeds, divisor), runner, found)
        except OptimizerError as error:  # It may have been written for one dimension. The finding itself stands.
            return {"check": name, "verdict": "optimizer failed", "error": str(error)}

    for name, change, divisor in large:
        try:
            changed = replace(task, **change)
        except InputError:
            yield {"check": name, "verdict": "beyond the limits", "accident": False}
        else:
            yield {**checked(name, changed, divisor), "accident": False}
    for name, changed in accident_checks(task):
        yield {**checked(name, changed, 2), "accident": True}


def best_baseline(task: Task, goal: Goal, seeds: Seeds, runner: Runner) -> Record | None:
    """The standard function that meets the goal best. It is chosen on other seeds than those that report it."""
    if task.bounds != BOUNDS:
        return None
    functions = [problem(spec, task.dim) for spec in baselines(task.dim)]
    for round_, (divisor, kept) in enumerate([(12, 4), (3, 1)]):
        choosing = Seeds(seeds.seed, f"choose/baselines/{round_}", max(seeds.count // divisor, 3), shared=True)
        scores = np.nan_to_num(
            [goal.scores(task, function, choosing, runner)[0] for function in functions], nan=-np.inf
        )
        functions = [functions[i] for i in np.argsort(-scores, kind="stable")[:kept]]
    return {"problem": functions[0].name, **judge_goal(task, goal, functions[0], seeds, runner)}


def _moments(budget: int) -> Array:
    return np.unique(np.linspace(max(budget // 25, 1), budget, _PICTURED_POINTS).astype(int))


def _glimpse(trace: Trace, function: Problem) -> Summary:
    runs, budget = trace.values.shape
    picked = (np.arange(_PICTURED_POINTS) * trace.used[:, None]) // _PICTURED_POINTS
    return {
        "samples": np.moveaxis(trace.points[:2, np.arange(runs)[:, None], picked], 0, 2)[None],
        "solutions": trace.best_points[None, :, :2],
        "best": np.minimum.accumulate(trace.feasible_values, axis=1)[None, :, _moments(budget) - 1],
    }


def _plain(values: Array) -> list[list[float | None]]:
    return [[float(f"{x:.6g}") if np.isfinite(x) else None for x in row] for row in values]


def pictures(task: Task, tree: Expression, seeds: Seeds, runner: Runner) -> list[Record]:
    """For each optimizer, some samples, the best points and the quartiles of the best value so far."""
    sides = runner.run(task.sides, task.formulas([tree]), seeds.part(0, _PICTURED_RUNS), task.budget, _glimpse)
    return [
        {
            "optimizer": optimizer.name,
            "samples": _plain(side["samples"].reshape(-1, 2).T),
            "solutions": _plain(side["solutions"][0].T),
            "evaluations": _moments(task.budget).tolist(),
            "quartiles": _plain(np.quantile(side["best"][0], [0.25, 0.5, 0.75], axis=0, method="nearest")),
        }
        for optimizer, side in zip(task.optimizers, sides, strict=True)
    ]
