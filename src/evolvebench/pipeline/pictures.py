"""A few runs, kept so that a report can draw them."""

import numpy as np

from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.pipeline.findings import Picture
from evolvebench.problems.base import Problem

_PICTURED_RUNS, _PICTURED_POINTS = 40, 40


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


def pictures(task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> list[Picture]:
    sides = runner.run(task.sides, problem, seeds.part(0, _PICTURED_RUNS), task.budget, _glimpse)
    return [
        Picture(
            optimizer=optimizer.name,
            samples=_plain(side["samples"].reshape(-1, 2).T),
            solutions=_plain(side["solutions"][0].T),
            evaluations=_moments(task.budget).tolist(),
            quartiles=_plain(np.quantile(side["best"][0], [0.25, 0.5, 0.75], axis=0, method="nearest")),
        )
        for optimizer, side in zip(task.optimizers, sides, strict=True)
    ]
