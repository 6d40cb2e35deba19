"""What a search is after. A goal turns runs into evidence that adds up, and evidence into a score."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from evolvebench.core.errors import InputError, choice
from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.measures.profiles import profile_distance, profiles
from evolvebench.measures.wins import typical_values, win_rates_and_gaps
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import Problem

GOALS = ("differ", "first-wins", "second-wins", "each-wins")
_BINS = 64


def results(trace: Trace, problem: Problem) -> Summary:
    return {"best": trace.best.reshape(problem.count, -1), "finite": trace.finite.reshape(problem.count, -1)}


def _pooled_profiles(trace: Trace, problem: Problem) -> Summary:
    pooled = profiles(trace.points, trace.used, problem.bounds, _BINS, problem.count)
    return {"profiles": pooled.reshape(problem.count, 1, -1), "finite": trace.finite.reshape(problem.count, -1)}


def _finite(sides: list[Summary]) -> Array:
    return np.logical_and.reduce(np.hstack([side["finite"] for side in sides]), axis=1)


class Goal(ABC):
    """Scores lie in about [0, 1], so that one margin for luck suits every goal."""

    pruning_tolerance: ClassVar[float]  # The share of its score that pruning may cost a finalist in all.

    @abstractmethod
    def evidence(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        """A row for each function, summed over the runs. It is NaN if the function was not finite."""

    @abstractmethod
    def score(self, mean_evidence: Array) -> Array: ...

    @abstractmethod
    def effect(self, task: Task, mean_evidence: Array) -> Array:
        """The figure to show: d, or the win rate."""

    def scores(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        return self.score(self.evidence(task, problem, seeds, runner) / seeds.count)


@dataclass(frozen=True)
class Differ(Goal):
    """The two optimizers sample in different places. The score is d in box widths."""

    pruning_tolerance = 0.015

    def evidence(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        one, two = sides = runner.run(task.sides, problem, seeds, task.budget, _pooled_profiles)
        return np.where(_finite(sides)[:, None], (one["profiles"] - two["profiles"]).sum(axis=1), np.nan)

    def score(self, mean_evidence: Array) -> Array:
        return profile_distance(mean_evidence, 1.0)

    def effect(self, task: Task, mean_evidence: Array) -> Array:
        return profile_distance(mean_evidence, task.width)


def win_score(win_rate: Array, gap: Array) -> Array:
    """The win rate counts most until it is nearly certain, and then the gap decides."""
    lead = 2 * win_rate - 1
    return 0.6 * np.minimum(lead, 0.94) + 0.4 * np.maximum(lead, 0) ** 2 * np.sqrt(np.clip(gap, 0, 1))


@dataclass(frozen=True)
class Wins(Goal):
    """One optimizer ends lower than each of the others. Its hardest rival sets the score."""

    winner: int
    pruning_tolerance = 0.003  # Most of a good score is the win rate. This much is about 0.01 of gap.

    def evidence(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        sides = runner.run(task.sides, problem, seeds, task.budget, results)
        typical, own = typical_values(problem), sides[self.winner]["best"]
        duels = [win_rates_and_gaps(own, side["best"], typical) for i, side in enumerate(sides) if i != self.winner]
        figures = np.nan_to_num(np.column_stack([rate for rate, _ in duels] + [gap for _, gap in duels])).clip(-1, 1)
        return np.where((_finite(sides) & np.isfinite(typical))[:, None], figures * seeds.count, np.nan)

    def score(self, mean_evidence: Array) -> Array:
        win_rates, gaps = np.split(mean_evidence, 2, axis=1)
        return win_score(win_rates, gaps).min(axis=1)

    def effect(self, task: Task, mean_evidence: Array) -> Array:
        return np.split(mean_evidence, 2, axis=1)[0].min(axis=1)


def goals_named(name: str, optimizers: int) -> list[Goal]:
    """One search is run for each."""
    choice("goal", name, GOALS)
    if optimizers < 2:
        raise InputError(f"Give at least two optimizers, not {optimizers}.")
    if name == "each-wins":
        return [Wins(side) for side in range(optimizers)]
    if optimizers > 2:
        raise InputError(f"The goal {name} takes two optimizers, not {optimizers}. For more, use each-wins.")
    return [Differ() if name == "differ" else Wins(int(name == "second-wins"))]
