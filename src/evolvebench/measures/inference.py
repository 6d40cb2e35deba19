"""Intervals and p-values. The unit is the pair of runs, which share a start and a shift.

Resampling weights and profiles are whole numbers, so the matrix products here are exact, and do
not depend on the linear algebra library or on its threads.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evolvebench.core.lanes import Array
from evolvebench.core.seeds import derive
from evolvebench.measures.profiles import profile_distance
from evolvebench.measures.wins import pair_advantages, win_rates_and_gaps

ALPHA = 0.05
PERMUTATIONS = 1999
_RESAMPLES = 1000
_AT_ONCE = 250


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def _exchanges(pairs: int, permutations: int) -> Iterator[Array]:
    generator = np.random.default_rng(derive("permutations"))
    for done in range(0, permutations, _AT_ONCE):
        yield generator.integers(0, 2, (min(_AT_ONCE, permutations - done), pairs)) * 2.0 - 1


def _resamples(pairs: int) -> Iterator[Array]:
    generator = np.random.default_rng(derive("resamples"))
    for _ in range(_RESAMPLES // _AT_ONCE):
        yield generator.integers(0, pairs, (_AT_ONCE, pairs))


def _p_value(permuted: list[Array], observed: float) -> float:
    values = np.concatenate(permuted)
    return float((1 + (values >= observed).sum()) / (1 + len(values)))


def distance_p_value(differences: Array, permutations: int = PERMUTATIONS) -> float:
    """`differences` has, for each pair of runs, the difference of their profiles."""
    rows = differences.astype(float)
    permuted = [np.abs(signs @ rows).sum(axis=1) for signs in _exchanges(len(rows), permutations)]
    return _p_value(permuted, np.abs(rows.sum(axis=0)).sum())


def distance_estimate(differences: Array, width: float) -> Estimate:
    """d sums absolute values, so noise inflates it wherever the two profiles nearly agree, and a plain
    bootstrap never covers 0. Here an entry whose sign is in doubt counts its whole noise against the
    lower end, and the upper end takes the signs as they were seen.
    """
    rows, pairs = differences.astype(float), len(differences)
    mean = rows.mean(axis=0)
    signs, certain = np.sign(mean), np.abs(mean) > 3 * rows.std(axis=0, ddof=1) / np.sqrt(pairs)
    inflated, signed = [], []
    for picks in _resamples(pairs):
        counts = np.array([np.bincount(row, minlength=pairs) for row in picks], float)
        noise = (counts @ rows / pairs - mean) * np.sqrt(pairs / (pairs - 1))
        inflated.append(np.where(certain, signs * noise, np.abs(noise)).mean(axis=1))
        signed.append((signs * noise).mean(axis=1))
    size = np.abs(mean).mean()
    ends = size, max(size - np.quantile(inflated, 0.975), 0.0), size - np.quantile(signed, 0.025)
    return Estimate(*profile_distance(np.array(ends)[:, None], width).tolist())


def win_p_values(first: Array, second: Array, typical: float, permutations: int = PERMUTATIONS) -> tuple[float, float]:
    """One-sided: that `first` wins, and that `second` does."""
    advantages = pair_advantages(first, second, typical).astype(float)
    permuted = [signs @ advantages for signs in _exchanges(len(first), permutations)]
    return _p_value(permuted, advantages.sum()), _p_value([-values for values in permuted], -advantages.sum())


def win_estimates(first: Array, second: Array, typical: float) -> tuple[Estimate, Estimate]:
    """The win rate of `first` and its gap, with percentile intervals."""
    typicals = np.array([typical])
    observed = win_rates_and_gaps(first[None], second[None], typicals)
    resampled = np.hstack(
        [win_rates_and_gaps(first[picks], second[picks], typicals) for picks in _resamples(len(first))]
    )
    rate, gap = (
        Estimate(float(value[0]), *np.quantile(values, [0.025, 0.975]).tolist())
        for value, values in zip(observed, resampled, strict=True)
    )
    # When every pair goes one way, resampling sees no doubt. The exact bound for that case still holds.
    surest = 0.025 ** (1 / len(first))
    return Estimate(rate.value, min(rate.low, surest), max(rate.high, 1 - surest)), gap


def holm(p_values: ArrayLike) -> Array:
    """Holm's adjustment for tests that are reported together."""
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")
    adjusted = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted[np.argsort(order)]


def rank_sum(first: ArrayLike, second: ArrayLike) -> float:
    """The two-sided p-value of Wilcoxon's rank-sum test, corrected for ties."""
    from scipy.stats import mannwhitneyu

    return 1.0 if np.ptp(np.append(first, second)) == 0 else float(mannwhitneyu(first, second).pvalue)
