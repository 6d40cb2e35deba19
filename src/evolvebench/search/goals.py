"""What a search is after. A goal has a score for the search, a test for the report, and a sentence for the reader.

To add one, subclass `Goal` here and give it a line in `GOALS`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from evolvebench.core.errors import InputError, choice
from evolvebench.core.formatting import number
from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.figures import DISTANCE, WIN_RATE, Figures, Measure, PairFigures
from evolvebench.experiment.task import Task
from evolvebench.measures.profiles import profile_distance, profiles
from evolvebench.measures.wins import typical_values, win_rates_and_gaps
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import Problem

_BINS = 64


def results(trace: Trace, problem: Problem) -> Summary:
    return {"best": trace.best.reshape(problem.count, -1), "finite": trace.finite.reshape(problem.count, -1)}


def _pooled_profiles(trace: Trace, problem: Problem) -> Summary:
    pooled = profiles(trace.points, trace.used, problem.bounds, _BINS, problem.count)
    return {"profiles": pooled.reshape(problem.count, 1, -1), "finite": trace.finite.reshape(problem.count, -1)}


def _finite(sides: list[Summary]) -> Array:
    return np.logical_and.reduce(np.hstack([side["finite"] for side in sides]), axis=1)


class Goal(ABC):
    """Runs become evidence that adds up, and evidence a score in about [0, 1], so one margin for luck suits all."""

    measure: ClassVar[Measure]  # The figure that a finding is about.
    pruning_tolerance: ClassVar[float]  # The share of its score that pruning may cost a finalist in all.

    @abstractmethod
    def evidence(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        """A row for each function, summed over the runs. It is NaN if the function was not finite."""

    @abstractmethod
    def score(self, mean_evidence: Array) -> Array: ...

    @abstractmethod
    def effect(self, task: Task, mean_evidence: Array) -> Array:
        """The value of `measure`."""

    def scores(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        return self.score(self.evidence(task, problem, seeds, runner) / seeds.count)

    def pairs(self, task: Task) -> list[Task]:
        """The pairs of optimizers that the goal is about. It has to be met in each."""
        return [task]

    def favoured(self, task: Task) -> str | None:
        """The name of the optimizer that is to win."""
        return None

    @abstractmethod
    def strength(self, figures: Figures) -> float:
        """What the search maximised, from a pair's figures."""

    @abstractmethod
    def p(self, figures: Figures) -> float: ...

    @abstractmethod
    def claim(self, found: PairFigures, function: str, rivals: int) -> str:
        """The finding, as a sentence without its end."""

    @abstractmethod
    def denial(self, optimizers: list[str], noun: str) -> str:
        """The sentence for a search that found nothing."""


@dataclass(frozen=True)
class Differ(Goal):
    """The two optimizers sample in different places. The score is d in box widths."""

    measure = DISTANCE
    pruning_tolerance = 0.015

    def evidence(self, task: Task, problem: Problem, seeds: Seeds, runner: Runner) -> Array:
        one, two = sides = runner.run(task.sides, problem, seeds, task.budget, _pooled_profiles)
        return np.where(_finite(sides)[:, None], (one["profiles"] - two["profiles"]).sum(axis=1), np.nan)

    def score(self, mean_evidence: Array) -> Array:
        return profile_distance(mean_evidence, 1.0)

    def effect(self, task: Task, mean_evidence: Array) -> Array:
        return profile_distance(mean_evidence, task.width)

    def strength(self, figures: Figures) -> float:
        return figures.distance

    def p(self, figures: Figures) -> float:
        return figures.distance_p

    def claim(self, found: PairFigures, function: str, rivals: int) -> str:
        return (
            f"{found.first} and {found.second} search in different places on {function}: d = {number(found.distance)} "
            f"(95% interval {number(found.distance_low)} to {number(found.distance_high)}), "
            f"against {number(found.null_distance)} for each with itself"
        )

    def denial(self, optimizers: list[str], noun: str) -> str:
        pair = " and ".join(optimizers)
        return f"No difference found between {pair}: no {noun} held on seeds that the search never saw."


def win_score(win_rate: Array, gap: Array) -> Array:
    """The win rate counts most until it is nearly certain, and then the gap decides."""
    lead = 2 * win_rate - 1
    return 0.6 * np.minimum(lead, 0.94) + 0.4 * np.maximum(lead, 0) ** 2 * np.sqrt(np.clip(gap, 0, 1))


@dataclass(frozen=True)
class Wins(Goal):
    """One optimizer ends lower than each of the others. Its hardest rival sets the score."""

    winner: int
    measure = WIN_RATE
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

    def pairs(self, task: Task) -> list[Task]:
        """The winner comes first."""
        own = task.optimizers[self.winner]
        return [replace(task, optimizers=[own, rival]) for side, rival in task.sides.items() if side != self.winner]

    def favoured(self, task: Task) -> str:
        return task.optimizers[self.winner].name

    def strength(self, figures: Figures) -> float:
        return float(win_score(np.array(figures.win_rate), np.array(figures.gap or 0.0)))

    def p(self, figures: Figures) -> float:
        return figures.first_wins_p

    def claim(self, found: PairFigures, function: str, rivals: int) -> str:
        rival = f"every other optimizer on {function}. Against the closest, {found.second}, it"
        if rivals == 1:
            rival = f"{found.second} on {function}. It"
        return (
            f"{found.first} beats {rival} wins {found.win_rate:.0%} of match-ups "
            f"(95% interval {found.win_rate_low:.0%} to {found.win_rate_high:.0%}), with a gap of {number(found.gap)}"
        )

    def denial(self, optimizers: list[str], noun: str) -> str:
        return f"No difference found in favour of {optimizers[self.winner]}: no {noun} was found on which it wins."


@dataclass(frozen=True)
class NamedGoal:
    """`searches` takes a space's kind of win and the number of optimizers, and gives the goal of each search."""

    searches: Callable[[type[Wins], int], list[Goal]]
    pair_only: bool = True


GOALS = {
    "differ": NamedGoal(lambda wins, count: [Differ()]),
    "first-wins": NamedGoal(lambda wins, count: [wins(0)]),
    "second-wins": NamedGoal(lambda wins, count: [wins(1)]),
    "each-wins": NamedGoal(lambda wins, count: [wins(side) for side in range(count)], pair_only=False),
}


def goals_named(name: str, optimizers: int, wins: type[Wins] = Wins) -> list[Goal]:
    named = GOALS[choice("goal", name, GOALS)]
    if optimizers < 2:
        raise InputError(f"Give at least two optimizers, not {optimizers}.")
    if optimizers > 2 and named.pair_only:
        raise InputError(f"The goal {name} takes two optimizers, not {optimizers}. For more, use each-wins.")
    return named.searches(wins, optimizers)
