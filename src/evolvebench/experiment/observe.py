"""Run two optimizers on one function, and keep what each run did."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from evolvebench.core.errors import NonFiniteError, shorten
from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.measures.profiles import profiles
from evolvebench.measures.wins import typical_values
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import Problem

MAX_RUNS = 10_000
REPORT = "report"  # The family of seeds that is used once, after every choice has been made.


@dataclass(frozen=True)
class Runs:
    """One optimizer's runs. Each array has an entry for each run."""

    profiles: Array
    best: Array
    infeasible: Array  # The share of its samples that lay outside the box.
    overran: Array
    stopped_early: Array
    left_the_box: Array
    never_feasible: Array


@dataclass(frozen=True)
class Observations:
    """Runs with the same index share their start and their shift."""

    first: Runs
    second: Runs
    twins: list[Runs]  # Each optimizer again, on other streams: the null. It may be empty.
    width: float
    typical: float  # The function's median on uniform points.


def _summary(bins: int, trace: Trace, problem: Problem) -> Summary:
    runs, budget = trace.values.shape
    if not trace.finite.all():
        run, at = np.argwhere(~np.isfinite(trace.values) & trace.inside)[0]
        point = ", ".join(f"{x:.6g}" for x in trace.points[:, run, at])
        shifted = ", less the run's shift" if problem.shift else ""
        raise NonFiniteError(
            f"{shorten(problem.name)} gives {trace.values[run, at]} at ({shorten(point)}){shifted}. "
            "A function has to be finite in the whole box."
        )
    observed = Runs(
        profiles=profiles(trace.points, trace.used, problem.bounds, bins, runs).reshape(runs, -1).astype(np.int32),
        best=trace.best,
        infeasible=trace.infeasible / trace.used,
        overran=trace.overran,
        stopped_early=trace.used < budget,
        left_the_box=trace.inside.sum(axis=1) < trace.used,
        never_feasible=np.isinf(trace.best),
    )
    return {name: values[None] for name, values in vars(observed).items()}


def observe(task: Task, problem: Problem, seeds: Seeds, runner: Runner, *, null: bool = True) -> Observations:
    sides = dict(enumerate([*task.optimizers] * (2 if null else 1)))
    summaries = runner.run(sides, problem, seeds, task.budget, partial(_summary, 256 if task.dim <= 10 else 64))
    first, second, *twins = (Runs(**{name: values[0] for name, values in side.items()}) for side in summaries)
    if not math.isfinite(typical := float(typical_values(problem)[0])):
        raise NonFiniteError(f"{shorten(problem.name)} is not finite in the whole box.")
    return Observations(first, second, twins, task.width, typical)
