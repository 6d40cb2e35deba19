"""The figures of a benchmark on each function: each optimizer's, and the test of each pair."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evolvebench.kernels.lanes import Array
from evolvebench.results.outcomes import Outcome, finite
from evolvebench.results.plan import Plan
from evolvebench.statistics.inference import ALPHA
from evolvebench.statistics.margins import share_estimate
from evolvebench.statistics.pairs import decide, runs_needed, sign_test
from evolvebench.statistics.ranking import rank_sum_test, ranks, smallest_p
from evolvebench.statistics.speedup import median


@dataclass
class Score:
    """Of one optimizer on one function. A figure that an infeasible run makes infinite is None."""

    optimizer: str
    runs: int
    lower_quartile: float | None
    median: float | None
    upper_quartile: float | None
    best: float | None
    worst: float | None
    mean: float | None
    std: float | None
    feasible: float
    u_score: float | None
    rank: float | None = None  # Of the median. A variant has none.
    solved: float | None = None
    solved_low: float | None = None
    solved_high: float | None = None
    solved_rank: float | None = None


@dataclass
class PairTest:
    """Of two optimizers on one function."""

    lead: float  # It is positive if the first is ahead.
    p_value: float
    smallest_p: float  # That so many runs could give.
    holm_p_value: float = 1.0
    runs_needed: int = 0  # For Holm's correction to let anything pass. It is 0 if there are enough.

    def possible(self, holm: bool = True) -> bool:
        return self.smallest_p < ALPHA and not (holm and self.runs_needed)

    def mark(self, holm: bool = True) -> str:
        if (self.holm_p_value if holm else self.p_value) >= ALPHA:
            return "="
        return "+" if self.lead > 0 else "-"


Pair = tuple[str, str]


@dataclass
class Scored:
    """One function. Pairs are in the plan's order: all of the optimizers, and the first with each of its variants."""

    outcome: Outcome
    label: str  # Its name, with its dimension if it comes in several.
    scores: dict[str, Score]
    tests: dict[Pair, PairTest]  # Of the results. `lead` is the win rate less a half.
    solved_tests: dict[Pair, PairTest]  # Where runs are paired and the optimum's place is known. `lead` is the margin.

    @property
    def ranked(self) -> list[Score]:
        return [score for score in self.scores.values() if score.rank is not None]

    def beaten_by(self, name: str) -> list[str]:
        """The ranked optimizers that this one beats here, after Holm's correction."""
        others = [score.optimizer for score in self.ranked if name in self.scores and score.optimizer != name]
        return [other for other in others if mark_of(self.tests, name, other) == "+"]

    def beating(self, name: str) -> list[str]:
        others = [score.optimizer for score in self.ranked if name in self.scores and score.optimizer != name]
        return [other for other in others if mark_of(self.tests, other, name) == "+"]


def mark_of(tests: dict[Pair, PairTest], one: str, other: str, holm: bool = True) -> str:
    """For `one` against `other`, in either order of the pair."""
    if (one, other) in tests:
        return tests[one, other].mark(holm)
    return {"+": "-", "=": "=", "-": "+"}[tests[other, one].mark(holm)]


def quartiles(results: Array) -> list[Array]:
    """Along the last axis. Each is one of the results, so it needs no arithmetic on infinities."""
    ordered = np.sort(results)
    count = results.shape[-1]
    return [ordered[..., count // 4], median(results), ordered[..., 3 * count // 4]]


def _score(name: str, results: Array, u_score: float | None) -> Score:
    """The standard library's sums are exact, so a penalty near the largest float does not overflow them."""
    lower, middle, upper, best, worst = finite(np.array([*quartiles(results), results.min(), results.max()]))
    feasible = float(np.isfinite(results).mean())
    mean = statistics.mean(results.tolist()) if feasible == 1 else None
    std = statistics.stdev(results.tolist()) if feasible == 1 and len(results) > 1 else None
    return Score(name, len(results), lower, middle, upper, best, worst, mean, std, feasible, u_score)


def scored(plan: Plan, outcome: Outcome, label: str) -> Scored:
    """Its tests are not yet corrected."""
    results = {name: outcome.results(name, plan.precision) for name in outcome.runs}
    scores = {name: _score(name, results[name], runs.u_score) for name, runs in outcome.runs.items()}
    names = [name for name in plan.optimizers if name in results]
    medians = np.array([median(each) for each in outcome.comparable(names, plan.precision)])
    for name, rank in zip(names, ranks(medians).tolist(), strict=True):
        scores[name].rank = rank

    tests = {}
    with_variants = [(plan.optimizers[0], variant.name) for variant in plan.variants if variant.name in results]
    for one, other in [*itertools.combinations(names, 2), *with_variants]:
        win_rate, p = rank_sum_test(*outcome.comparable([one, other], plan.precision))
        tests[one, other] = PairTest(win_rate - 0.5, p, smallest_p(len(results[one]), len(results[other])))

    known = {name: outcome.runs[name].solved for name in names}
    solved = {name: hits for name, hits in known.items() if hits is not None}
    for name, rank in zip(solved, ranks(np.array([-hits.mean() for hits in solved.values()])).tolist(), strict=True):
        score = scores[name]
        score.solved, score.solved_low, score.solved_high = share_estimate(solved[name])
        score.solved_rank = rank
    paired = [name for name in solved if not plan.sources[plan.optimizers.index(name)].imported]
    solved_tests = {}
    for one, other in itertools.combinations(paired, 2):
        margin = float(solved[one].mean() - solved[other].mean())
        solved_tests[one, other] = PairTest(margin, sign_test(solved[one], solved[other]), 2 * 0.5 ** len(solved[one]))
    return Scored(outcome, label, scores, tests, solved_tests)


def correct(functions: Sequence[Scored]) -> None:
    """Holm's correction over these functions, for each pair and each kind of test."""
    families: dict[tuple[bool, Pair], list[PairTest]] = defaultdict(list)
    for each in functions:
        for paired, tests in ((False, each.tests), (True, each.solved_tests)):
            for pair, test in tests.items():
                families[paired, pair].append(test)
    for (paired, _), family in families.items():
        size = len(family)
        needed = 0
        if size * min(test.smallest_p for test in family) >= ALPHA:
            needed = runs_needed(size) if paired else runs_needed(size, lambda runs: smallest_p(runs, runs))
        for test, decision in zip(family, decide([test.p_value for test in family]), strict=True):
            test.holm_p_value = decision.p_value
            test.runs_needed = needed
