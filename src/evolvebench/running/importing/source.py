"""What each form of results is read into, before it is matched with a benchmark's functions."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from evolvebench.core.errors import InputError
from evolvebench.kernels.lanes import Array

DIM_IN_NAME = re.compile(r"(?<![a-z0-9])(?:d(?:im)?[_=#]?([0-9]{1,3})|([0-9]{1,3})-?d)(?![a-z0-9])", re.IGNORECASE)


@dataclass(kw_only=True)
class RunSet:
    """One optimizer's runs on one function in one dimension."""

    label: str  # The function, as the source writes it.
    where: str  # For messages.
    dim: int | None
    budget: int | None = None
    results: Array  # Errors or values. NaN stands for a run that has no result.
    holds: str | None = None  # "errors", "values" or "errors if known", if the source leaves no doubt.
    may_join: bool = False  # Whether its form can list the runs on one function in several places.
    known: dict[str, Array] = field(default_factory=dict)  # Further columns of `Runs`.
    descents: list[tuple[Array, Array]] | None = None  # For each run: when it improved, and to what.

    def joined(self, other: "RunSet") -> "RunSet":
        """With more runs on the same function, as when a table calls it F3 in one row and f3 in the next."""
        if not self.may_join or (self.budget, self.holds) != (other.budget, other.holds):
            raise InputError(
                f"There are two sets of runs on {other.label}: {self.where}, and {other.where}. Keep one, "
                "or tell them apart by the optimizer or the dimension."
            )
        known = {name: np.hstack([self.known[name], other.known[name]]) for name in self.known.keys() & other.known}
        descents = None if self.descents is None or other.descents is None else self.descents + other.descents
        return replace(self, results=np.hstack([self.results, other.results]), known=known, descents=descents)


@dataclass(kw_only=True)
class Source:
    form: str  # Completes "Its results were read from PATH, as ...".
    optimizer: str
    series: list[RunSet]
    suite: str | None = None  # That of functions which have only a number, if the source shows it.
    likely: str | None = None  # "errors" or "values": what it holds, unless its numbers rule that out.
    renumbers: bool = False  # Whether sources of this form often count cec2017 from 1 to 29.
    remarks: list[str] = field(default_factory=list)


def dim_in(name: str) -> int | None:
    """The dimension in a file's name that has D30, dim30 or 30D."""
    found = DIM_IN_NAME.search(name)
    return int(found[1] or found[2]) if found else None
