"""Which optimizer ends lower. Only the order of the results counts, so no rescaling of a function changes it."""

import numpy as np

from evolvebench.kernels.jit import kernel
from evolvebench.kernels.lanes import Array

ROUNDING = 1e-12  # Two results tie when they differ by no more than this share.
_LARGEST = float(np.finfo(float).max)


def with_ties(values: Array) -> Array:
    """The highest result that ties with each of these."""
    with np.errstate(over="ignore"):
        return np.where(np.isinf(values), values, np.minimum(values + ROUNDING * np.abs(values), _LARGEST))


def rounded_to(results: Array, written: Array, slack: Array) -> Array:
    """Each result that is within the slack of a written one becomes that one."""
    values, first = np.unique(written, return_index=True)
    nearest = np.searchsorted(values[:-1] / 2 + values[1:] / 2, results)
    return np.where(np.isclose(results, values[nearest], rtol=0, atol=slack[first][nearest]), values[nearest], results)


def tie_rate(first: Array, second: Array) -> float:
    """The share of pairs whose own two runs tie."""
    return float(np.mean((first <= with_ties(second)) & (second <= with_ties(first))))


@kernel
def _leads(first: Array, second: Array, out: Array) -> None:
    """For each value of `first`, its wins less its losses against `second`. Rows are sorted."""
    n = second.shape[1]
    for row in range(len(first)):
        lower = not_higher = 0
        for i in range(first.shape[1]):
            value = first[row, i]
            tie = ROUNDING * abs(value) if value < np.inf else 0.0
            highest = min(value + tie, _LARGEST) if value < np.inf else value
            while lower < n and second[row, lower] < value - tie:
                lower += 1
            while not_higher < n and second[row, not_higher] <= highest:
                not_higher += 1
            out[row, i] = n - not_higher - lower


def win_rates(first: Array, second: Array) -> Array:
    """For each row of results, the share of all match-ups that `first` wins. A tie counts half.

    A run that was never feasible has an infinite result, and loses.
    """
    leads = np.empty(first.shape, np.int64)
    _leads(np.sort(first), np.sort(second), leads)
    return 0.5 + leads.mean(axis=1) / (2 * second.shape[1])


def pair_advantages(first: Array, second: Array) -> Array:
    """What each pair of runs adds to the win rate, up to a factor. Exchanging a pair changes its sign.

    Wins within one side cancel, so each result can be scored once, against all results.
    """
    results = np.concatenate([first, second])
    order = np.argsort(results)
    ranked, leads = results[order][None], np.empty((1, len(results)), np.int64)
    _leads(ranked, ranked, leads)
    scores = leads[0, np.argsort(order)]
    return scores[: len(first)] - scores[len(first) :]
