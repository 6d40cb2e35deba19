"""A few runs before the real work: do the optimizers run, do they heed their seed, and how fast are they?"""

import math
import time

import numpy as np

from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.problems.parser import parse

_FORMULA = "sin(3*x0)*x1 + sqrt(x0*x1 - 2) + cos(x0 + x1)*cos(x1)"


def pilot(task: Task, deadline: float = math.inf) -> tuple[list[str], float]:
    """Warnings, and the seconds that one run of every optimizer takes."""
    function, notes, seconds = task.formulas([parse(_FORMULA)]), [], 0.0
    function.shift = 0.0
    for optimizer in task.optimizers:
        runs = min(max(2**18 // (task.budget * task.dim), 1), 256) if optimizer.compiled else 1
        one, two = (Seeds(0, "pilot", runs, first).keys() for first in (0, runs))
        first = optimizer.run(function, one, task.budget, deadline)  # It also compiles and imports.
        start = time.perf_counter()
        again = optimizer.run(function, one, task.budget, deadline)
        seconds += (time.perf_counter() - start) / runs
        if optimizer.compiled:
            continue
        if not np.array_equal(first.points, again.points, equal_nan=True):
            notes.append(
                f"{optimizer.name} ignores its seed: the same seed gave two different runs, so results will not repeat."
            )
        elif np.array_equal(first.points, optimizer.run(function, two, task.budget, deadline).points, equal_nan=True):
            notes.append(
                f"{optimizer.name} ignores its seed: two seeds gave the same run, so its runs differ only by the shift."
            )
    return list(dict.fromkeys(notes)), seconds
