"""The score of a win on a landscape. It rests on where runs end, and never on their values."""

from dataclasses import dataclass

import numpy as np

from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import Problem
from evolvebench.search.goals import Wins

SOFTNESS, SLOPE = 0.3, 0.15


def _misses(trace: Trace, problem: Problem) -> Summary:
    """How far each run's best point is from x* in its worst coordinate, in widths of the box."""
    assert trace.keys is not None
    misses = np.abs(trace.best_points - problem.optima(trace.keys)).max(axis=1) / (
        problem.bounds[1] - problem.bounds[0]
    )
    return {"misses": np.where(np.isfinite(trace.best), misses, 1.0).reshape(problem.count, -1)}


def credit(misses: Array, radius: float) -> Array:
    """Solving, blurred so that half and twice the radius count too, with a slope out to the far side of the box."""
    misses = np.clip(misses, radius / 100, 1.0)
    nearly = 1 / (1 + (misses / radius) ** (1 / SOFTNESS))
    return (1 - SLOPE) * nearly + SLOPE * np.log(np.maximum(misses, radius / 2)) / np.log(radius / 2)


@dataclass(frozen=True)
class MarginScore(Wins):
    """One optimizer solves more instances than each of the others. Its best rival sets the score."""

    pruning_tolerance = 0.02

    def evidence(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        """The winner's lead over each rival in credit, and then in solved runs."""
        misses = np.array([side["misses"] for side in runner.run(task.sides, problem, seeds, task.budget, _misses)])
        radius = getattr(task, "radius", 0.01)
        sums = (credit(misses, radius).sum(axis=2), (misses <= radius).sum(axis=2))
        return np.vstack([each[self.winner] - np.delete(each, self.winner, axis=0) for each in sums]).T

    def score(self, mean_evidence: Array) -> Array:
        return np.split(mean_evidence, 2, axis=1)[0].min(axis=1)

    def effect(self, task: Task, mean_evidence: Array) -> Array:
        return np.split(mean_evidence, 2, axis=1)[1].min(axis=1)
