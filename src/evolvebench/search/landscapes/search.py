"""MAP-Elites with racing, over landscapes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from evolvebench.core.lanes import Array
from evolvebench.measures.descriptors import features
from evolvebench.problems.landscapes.problem import Landscapes
from evolvebench.problems.landscapes.tree import Landscape
from evolvebench.search.archive import bins_of
from evolvebench.search.landscapes.posedness import plausible
from evolvebench.search.map_elites import State
from evolvebench.search.racing import RacingSearch


@dataclass(kw_only=True)
class LandscapeSearch(RacingSearch):
    def problem(self, candidates: Sequence[Landscape]) -> Landscapes:
        return Landscapes(candidates, self.task.dim, bounds=self.task.bounds)

    def signatures(self, candidates: Sequence[Landscape]) -> Sequence[Hashable]:
        return candidates

    def described(self, candidates: Sequence[Landscape]) -> tuple[Array, Array]:
        values = features(self.problem(candidates), self.probe, self.descriptors)
        return values, bins_of(np.nan_to_num(values), self.descriptors, self.bins)

    def score(self, candidates: Sequence[Landscape], state: State) -> None:
        passes = plausible(candidates, self.task.dim)
        super().score([tree for tree, fit in zip(candidates, passes, strict=True) if fit], state)
