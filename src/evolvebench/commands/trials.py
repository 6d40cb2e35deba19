"""A few runs before the real work: does an optimizer run, does it heed its seed, and how fast is it?"""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from evolvebench.core.errors import OptimizerError
from evolvebench.core.model import Model
from evolvebench.core.seeds import Seeds
from evolvebench.core.user_code import digest
from evolvebench.optimizers.trace import Optimizer
from evolvebench.problems import catalog
from evolvebench.problems.base import BaseProblem
from evolvebench.running.runner import Runner
from evolvebench.running.task import Task

_FORMULA = "sin(3*x0)*x1 + sqrt(x0*x1 - 2) + cos(x0 + x1)*cos(x1)"


class Trial(Model):
    seconds: float  # Of one run.
    warning: str = ""  # It follows the optimizer's name.
    digest: str | None  # Of the points of a run. None if the run does not repeat.


def trial_formula(dim: int) -> str:
    return _FORMULA if dim > 1 else _FORMULA.replace("x1", "x0")


def _trial(optimizer: Optimizer, function: BaseProblem, budget: int, deadline: float) -> Trial:
    """All in one process: a seed, another, and the first again."""
    runs = min(max(2**18 // (budget * function.dim), 8), 256) if optimizer.compiled else 1
    one, two = (Seeds(0, "pilot", runs, first).keys() for first in (0, runs))
    first = optimizer.run(function, one, budget, deadline).points  # It also compiles and imports.
    other = None if optimizer.compiled else optimizer.run(function, two, budget, deadline).points
    start = time.perf_counter()
    again = optimizer.run(function, one, budget, deadline).points
    trial = Trial(seconds=(time.perf_counter() - start) / runs, digest=digest(first.tobytes()))
    if not np.array_equal(first, again, equal_nan=True):
        trial.digest = None
        trial.warning = (
            "ignores its seed, or keeps state between runs: "
            "the same seed gave two different runs, so results will not repeat."
        )
    elif other is not None and np.array_equal(first, other, equal_nan=True):
        trial.warning = "ignores its seed: two seeds gave the same run, so its runs differ only by the shift."
    return trial


def trials(task: Task, runner: Runner, example: str = "") -> list[Trial]:
    """One for each optimizer of the task, on a formula of our own. The built-in ones take an `example` instead."""
    made = []
    for one in task.optimizers:
        function = catalog.problem(
            example if example and one.compiled else trial_formula(task.dim), task.dim, bounds=task.bounds
        )
        try:
            made.append(runner.call(one, partial(_trial, one, function, task.budget, runner.deadline)))
        except OptimizerError as error:
            raise OptimizerError(f"In a trial run before the real work, {error}") from None
    return made


def trial_warnings(optimizers: Sequence[Optimizer], made: Sequence[Trial]) -> list[str]:
    return [
        f"{optimizer.name} {trial.warning}" for optimizer, trial in zip(optimizers, made, strict=True) if trial.warning
    ]
