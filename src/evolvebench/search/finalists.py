"""Choose among a search's best elites, and prune them, on a family of seeds of their own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.runner import Runner
from evolvebench.problems.expression import Expression
from evolvebench.search.goals import Goal
from evolvebench.search.similarity import rank_correlations
from evolvebench.search.simplify import prunings, simplified

ALIKE = 0.9  # Formulas whose values have a higher rank correlation count as one.
_DEPTH = 200  # How far down the archive to look for distinct formulas.


def distinct(task: Task, trees: Sequence[Expression], count: int) -> list[Expression]:
    """The first `count` trees that are unlike those before them."""
    if not (trees := trees[:_DEPTH]):
        return []
    alike, kept = rank_correlations(task.formulas(trees)) > ALIKE, [0]
    for i in range(1, len(trees)):
        if not alike[i, kept].any():
            kept.append(i)
    return [trees[i] for i in kept[:count]]


@dataclass(kw_only=True)
class Selection:
    task: Task
    goal: Goal
    seed: int
    runs: int
    contenders: int
    pruning_rounds: int
    runner: Runner
    _draws: "itertools.count[int]" = field(default_factory=itertools.count)

    def _scores(self, trees: Sequence[Expression], runs: int) -> Array:
        seeds = Seeds(self.seed, f"choose/{next(self._draws)}", runs, shared=True)
        return np.nan_to_num(self.goal.scores(self.task, self.task.formulas(trees), seeds, self.runner), nan=-np.inf)

    def _pruned(self, original: Expression) -> Expression:
        """Each round screens every cut, and sets the most promising against the unpruned formula."""
        tree = original
        for _ in range(self.pruning_rounds):
            if not (cuts := prunings(tree)):
                break
            screened = self._scores(cuts, max(self.runs // 16, 4))
            best = [cuts[i] for i in np.argsort(-screened, kind="stable")[:4]]
            bar, *scores = self._scores([original, *best], self.runs)
            bar -= self.goal.pruning_tolerance * abs(bar)
            if not (holding := [cut for cut, score in zip(best, scores, strict=True) if score >= bar]):
                break
            tree = min(holding, key=len)
        return tree

    def finalists(self, ranked: Sequence[Expression], count: int) -> list[Expression]:
        """At most `count` short, distinct formulas, best first."""
        trees = list(dict.fromkeys(simplified(tree) for tree in ranked[:_DEPTH]))
        contenders = list(
            dict.fromkeys(trees[: self.contenders] + distinct(self.task, trees, 2 * count if count > 1 else 1))
        )
        scores = self._scores(contenders, self.runs)
        order = [contenders[i] for i in np.argsort(-scores, kind="stable") if np.isfinite(scores[i])]
        return distinct(self.task, [self._pruned(tree) for tree in distinct(self.task, order, count)], count)
