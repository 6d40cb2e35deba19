"""Differential evolution, rand/1/bin (Storn and Price, 1997)."""

import numpy as np

from evolvebench.core.jit import kernel
from evolvebench.core.lanes import Array, block, where
from evolvebench.core.maths import maximum, minimum
from evolvebench.core.random_numbers import SEARCH, split, two_below, uniform
from evolvebench.optimizers.batch import BatchOptimizer, Setting, common_settings


@kernel
def _make_trials(keys: Array, generation: int, scale: float, rate: float, parents: Array, trials: Array) -> None:
    blocks, size, dim, _ = parents.shape
    for b in range(blocks):
        x, trial = block(parents, b), block(trials, b)
        key = split(split(block(keys, b)[0], SEARCH), generation)
        for i in range(size):
            draw = i * (dim + 2)
            r1, r2 = two_below(key, draw, size - 1, size - 2)
            r3, forced = two_below(key, draw + 1, size - 3, dim)
            # Each index steps over those before it, so that the donors and the target all differ.
            r2 += r2 >= r1
            r3 += r3 >= minimum(r1, r2)
            r3 += r3 >= maximum(r1, r2)
            r1, r2, r3 = r1 + (r1 >= i), r2 + (r2 >= i), r3 + (r3 >= i)
            for j in range(dim):
                mutant = x[r1, j] + scale * (x[r2, j] - x[r3, j])  # Eq. 5 of the GP paper
                crosses = (uniform(key, draw + 2 + j) < rate) | (forced == j)
                trial[i, j] = where(crosses, mutant, x[i, j])


@kernel
def _select(trials: Array, trial_values: Array, parents: Array, parent_values: Array) -> None:
    blocks, size, dim, _ = parents.shape
    for b in range(blocks):
        trial, x = block(trials, b), block(parents, b)
        new, old = block(trial_values, b), block(parent_values, b)
        for i in range(size):
            wins = new[i] <= old[i]
            old[i] = where(wins, new[i], old[i])
            for j in range(dim):
                x[i, j] = where(wins, trial[i, j], x[i, j])


class DifferentialEvolution(BatchOptimizer):
    """Differential evolution, rand/1/bin."""

    settings = {
        "F": Setting(0.5, (0.0, 2.0), "scale of the difference"),
        "CR": Setting(0.9, (0.0, 1.0), "crossover rate"),
        **common_settings(4),
    }

    def prepare(self) -> None:
        self.parents = self.array(self.size, self.dim)
        self.parent_values = self.array(self.size, fill=np.inf)

    def sample(self) -> None:
        if self.generation:
            scale, rate = self.options["F"], self.options["CR"]
            _make_trials(self.keys, self.generation, scale, rate, self.parents, self.samples)

    def update(self) -> None:
        _select(self.points, self.values, self.parents, self.parent_values)
