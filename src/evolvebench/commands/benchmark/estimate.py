"""What a benchmark will cost, from trial runs."""

import math
import time
from dataclasses import replace

import numpy as np

from evolvebench.commands.trials import trial_formula
from evolvebench.core.seeds import Seeds
from evolvebench.problems import catalog
from evolvebench.problems.base import BaseProblem
from evolvebench.running.requests import Request

_POINTS = 8, 1250  # Runs, and points for each. The competitions time 10,000 evaluations.
_BUDGET = 10_000


def evaluation_seconds(problem: BaseProblem, share: float = 1.0) -> float:
    """Of one of our own functions. A `share` of the usual points gives a rougher figure sooner."""
    runs, count = _POINTS[0], max(int(_POINTS[1] * share), 1)
    objective = problem.objective(Seeds(0, "timing", runs).keys())
    points = np.random.default_rng(0).uniform(*problem.bounds, (problem.dim, runs, count))
    with np.errstate(all="ignore"):
        objective(points[:, :, :1].copy())  # It compiles.
        start = time.perf_counter()
        objective(points)
    return (time.perf_counter() - start) / (runs * count)


def built_in_seconds(request: Request) -> float:
    """What a built-in optimizer adds to one evaluation, from a short batch that is as wide as the real ones."""
    dim = request.problem.dim
    formula = catalog.problem(trial_formula(dim), dim, bounds=request.problem.bounds)
    batch, *_ = replace(request, problem=formula, budget=min(request.budget, _BUDGET)).batches()
    batch.part(0, 1).run(math.inf)  # It compiles.
    return max(batch.run(math.inf).seconds[0] / batch.budget - evaluation_seconds(formula), 0.0)


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {seconds:.0f} seconds" if seconds >= 2 else "about a second"
