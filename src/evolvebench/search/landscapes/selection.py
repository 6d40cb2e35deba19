"""Choose among landscapes. They are pruned before they are compared, since only then is their kind plain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evolvebench.core.seeds import derive
from evolvebench.problems.landscapes.problem import Landscapes
from evolvebench.problems.landscapes.tree import Landscape
from evolvebench.search.landscapes.edits import kind_of
from evolvebench.search.landscapes.posedness import well_posed
from evolvebench.search.spaces.base import Judge, Space

_LEAST_WORTH = 0.015  # What a block has to add to the score of a finalist.
_NOISE = 1.5  # About three standard errors of a difference in score, times the root of the runs.
_SURE_RUNS = 1600  # They bring that standard error below the least worth.


def _least_worth(score: float) -> float:
    return min(_LEAST_WORTH, abs(score) / 10)


def same_ranks(tree: Landscape, others: Sequence[Landscape], dim: int) -> list[Landscape]:
    """Those of the others that put points near the optimum and far from it in the same order as the tree does."""
    generator = np.random.default_rng(derive("same ranks"))
    points = generator.uniform(-9, 9, (dim, 1000)) * np.minimum(np.geomspace(1e-3, 1e3, 1000), 1)
    orders = np.argsort(Landscapes([tree, *others], dim).values(points), kind="stable")
    return [other for other, order in zip(others, orders[1:], strict=True) if (order == orders[0]).all()]


@dataclass(frozen=True)
class LandscapeSelection:
    space: Space
    judge: Judge

    def _distinct(self, trees: Sequence[Landscape], count: int) -> list[Landscape]:
        return self.space.distinct(self.judge.task, trees, count)

    def _cuts(self, tree: Landscape) -> list[Landscape]:
        return [cut for cut in self.space.prunings(tree) if well_posed(cut, self.judge.task.dim)]

    def _harmless(self, tree: Landscape, cuts: list[Landscape]) -> Landscape | None:
        """The cheapest cut, unless it costs too much. Where runs are cheap, a block is not kept on a close call."""
        runs = self.judge.effort.choice_runs
        if cuts[1:]:
            cuts = [cuts[i] for i in np.argsort(-self.judge.scores(cuts, max(runs // 2, 4)), kind="stable")]
        whole, *left = self.judge.scores([tree, cuts[0]], 2 * runs)
        close = _least_worth(whole) < whole - left[0] < _NOISE / math.sqrt(2 * runs)
        if close and self.judge.task.compiled and 2 * runs < _SURE_RUNS:
            whole, *left = self.judge.scores([tree, *cuts[:2]], min(12 * runs, _SURE_RUNS))
        return None if max(left) < whole - _least_worth(whole) else cuts[int(np.argmax(left))]

    def _pruned(self, original: Landscape) -> Landscape:
        """Take blocks out one by one, until the cheapest cut, on fresh runs, costs more than a block must add."""
        tree = original
        while cuts := self._cuts(tree):
            idle = same_ranks(tree, cuts, self.judge.task.dim)
            if idle and self.judge.task.compiled:  # Other optimizers may act on the values too.
                tree = min(idle, key=len)
                continue
            if not (self.judge.effort.pruning_rounds and (cut := self._harmless(tree, cuts))):
                break
            tree = cut
        return tree

    def finalists(self, ranked: Sequence[Landscape], count: int) -> list[Landscape]:
        trees = list(dict.fromkeys(map(self.space.simplified, ranked)))
        leading = [tree for tree in trees[: self.judge.effort.contenders] if well_posed(tree, self.judge.task.dim)]
        if not (contenders := list(dict.fromkeys(leading + self._distinct(trees, count + 1)))):
            return []
        order = [
            contenders[i]
            for i in np.argsort(-self.judge.scores(contenders, self.judge.effort.choice_runs), kind="stable")
        ]
        pruned = {kind_of(tree): tree for tree in reversed(order[: self.judge.effort.contenders // 2])}
        short = list(dict.fromkeys(map(self._pruned, dict.fromkeys([*pruned.values(), *self._distinct(order, count)]))))
        scores = self.judge.scores(short, 2 * self.judge.effort.choice_runs) if short[1:] else np.zeros(1)
        order = [short[i] for i in np.argsort(-scores, kind="stable")]
        # A sound landscape takes the place of a stronger one only if it has half the score of the best.
        strong = [tree for tree in order if scores[short.index(tree)] >= scores.max() / 2]
        return self._distinct(list(dict.fromkeys(self.judge.soundest(strong, count) + order)), count)
