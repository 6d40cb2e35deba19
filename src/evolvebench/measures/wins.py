"""Which optimizer ends lower, and by how much."""

import numpy as np

from evolvebench.core.jit import kernel
from evolvebench.core.lanes import Array
from evolvebench.core.seeds import derive
from evolvebench.problems.base import Problem

TIE_SHARE = 1e-3
ROUNDING = 1e-12
_TYPICAL_SAMPLES = 1000


def typical_values(problem: Problem) -> Array:
    """The median of each function on uniform points."""
    points = np.random.default_rng(derive("typical")).uniform(*problem.bounds, (problem.dim, _TYPICAL_SAMPLES))
    with np.errstate(all="ignore"):
        return np.median(problem.values(points), axis=1)


@kernel
def _margins(first: Array, second: Array, tolerances: Array, out: Array) -> None:
    """For each value of `first`, its wins less its losses against `second`. Rows are sorted."""
    n = second.shape[1]
    for row in range(len(first)):
        lower = not_higher = 0
        for i in range(first.shape[1]):
            value = first[row, i]
            tie = max(tolerances[row], ROUNDING * abs(value)) if value < np.inf else 0.0
            while lower < n and second[row, lower] < value - tie:
                lower += 1
            while not_higher < n and second[row, not_higher] <= value + tie:
                not_higher += 1
            out[row, i] = n - not_higher - lower


def _spread(first: Array, second: Array, typical: Array) -> Array:
    return np.maximum(typical - np.minimum(first[:, 0], second[:, 0]), 0.0)


def win_rates_and_gaps(first: Array, second: Array, typical: Array) -> tuple[Array, Array]:
    """For each row of results, the win rate of `first` and its gap.

    A run that was never feasible has an infinite result. It loses, and a median among such runs gives a gap of NaN.
    """
    first, second = np.sort(first), np.sort(second)
    margins = np.empty(first.shape, np.int64)
    with np.errstate(all="ignore"):
        spread = _spread(first, second, typical)
        _margins(first, second, TIE_SHARE * spread, margins)
        one, two = ((rows[:, (rows.shape[1] - 1) // 2] + rows[:, rows.shape[1] // 2]) / 2 for rows in (first, second))
        gaps = np.where((np.abs(two - one) > ROUNDING * np.abs(one)) & (spread > 0), (two - one) / spread, 0.0)
        return 0.5 + margins.mean(axis=1) / (2 * second.shape[1]), np.where(np.isfinite(two - one), gaps, np.nan)


def pair_advantages(first: Array, second: Array, typical: float) -> Array:
    """What each pair of runs adds to the win rate, up to a factor. Exchanging a pair changes its sign.

    Wins within one side cancel, so each result can be scored once, against all results.
    """
    results = np.concatenate([first, second])
    order = np.argsort(results)
    ranked, margins = results[order][None], np.empty((1, len(results)), np.int64)
    _margins(ranked, ranked, TIE_SHARE * _spread(ranked, ranked, np.array([typical])), margins)
    scores = margins[0, np.argsort(order)]
    return scores[: len(first)] - scores[len(first) :]
