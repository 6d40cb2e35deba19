"""Choose among a search's best elites, and prune them, on a family of seeds of their own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.runner import Runner
from evolvebench.search.archive import Candidate
from evolvebench.search.effort import Effort
from evolvebench.search.goals import Goal
from evolvebench.search.spaces.base import Space

DEPTH = 200  # How far down the archive to look for distinct candidates.


@dataclass(kw_only=True)
class Selection:
    task: Task
    space: Space
    goal: Goal
    seed: int
    effort: Effort
    runner: Runner
    _draws: "itertools.count[int]" = field(default_factory=itertools.count)

    def _scores(self, trees: Sequence[Candidate], runs: int) -> Array:
        seeds = Seeds(self.seed, f"choose/{next(self._draws)}", runs, shared=True)
        scores = self.goal.scores(self.task, self.space.problem(trees, self.task), seeds, self.runner)
        return np.nan_to_num(scores, nan=-np.inf)

    def _distinct(self, trees: Sequence[Candidate], count: int) -> list[Candidate]:
        return self.space.distinct(self.task, trees, count)

    def _pruned(self, original: Candidate) -> Candidate:
        """Each round screens every cut, and sets the most promising against the unpruned candidate."""
        tree, runs = original, self.effort.choice_runs
        for _ in range(self.effort.pruning_rounds):
            if not (cuts := self.space.prunings(tree)):
                break
            screened = self._scores(cuts, max(runs // 16, 4))
            best = [cuts[i] for i in np.argsort(-screened, kind="stable")[:4]]
            bar, *scores = self._scores([original, *best], runs)
            bar -= self.goal.pruning_tolerance * abs(bar)
            if not (holding := [cut for cut, score in zip(best, scores, strict=True) if score >= bar]):
                break
            tree = min(holding, key=len)
        return tree

    def finalists(self, ranked: Sequence[Candidate], count: int) -> list[Candidate]:
        """At most `count` short, distinct candidates, best first."""
        if not (trees := list(dict.fromkeys(map(self.space.simplified, ranked[:DEPTH])))):
            return []
        varied = self._distinct(trees, 2 * count if count > 1 else 1)
        contenders = list(dict.fromkeys(trees[: self.effort.contenders] + varied))
        scores = self._scores(contenders, self.effort.choice_runs)
        order = [contenders[i] for i in np.argsort(-scores, kind="stable") if np.isfinite(scores[i])]
        return self._distinct([self._pruned(tree) for tree in self._distinct(order, count)], count)
