"""How finely a source's numbers were written. Left unheeded, 58.5616 loses to 58.561557 in every run."""

from decimal import Decimal
from typing import NamedTuple, Self

import numpy as np

from evolvebench.kernels.lanes import Array

_FEWEST_DIGITS = 3  # As in 5.86E+01. Numbers that never have so many are taken as exact.
_FEWEST_DECIMALS = 2
_SAMPLE = 10_000


class Rounding(NamedTuple):
    """To so many significant digits, or decimals. With neither, the numbers are exact."""

    digits: int | None = None
    decimals: int | None = None

    @classmethod
    def of(cls, numbers: Array) -> Self:
        """Of the two ways to round, it is the one whose last place more of the numbers fill."""
        telling = np.unique(numbers[np.isfinite(numbers) & (numbers != 0)])
        written = [Decimal(repr(x)).normalize().as_tuple() for x in telling[:: len(telling) // _SAMPLE + 1].tolist()]
        digits, decimals = [len(each.digits) for each in written], [-int(each.exponent) for each in written]
        if max(digits, default=0) < _FEWEST_DIGITS:
            return cls()
        if max(decimals) >= _FEWEST_DECIMALS and decimals.count(max(decimals)) > digits.count(max(digits)):
            return cls(decimals=max(decimals))
        return cls(digits=max(digits))

    def slack(self, numbers: Array) -> Array:
        """How far from each number the true one may be."""
        if self.decimals:
            return np.full(len(numbers), 0.5 * 10.0**-self.decimals)
        if not self.digits:
            return np.zeros(len(numbers))
        with np.errstate(divide="ignore"):
            return 5 * 10 ** (np.floor(np.log10(np.abs(np.where(np.isinf(numbers), 0, numbers)))) - self.digits)
