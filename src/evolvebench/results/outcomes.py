"""What a benchmark keeps of its runs. None stands for what is not known, or for a run that was never feasible."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evolvebench.core.model import Model
from evolvebench.kernels.lanes import Array
from evolvebench.results.plan import FunctionPlan
from evolvebench.running.runs import RADIUS
from evolvebench.statistics.records import Rounded
from evolvebench.statistics.wins import rounded_to


class Curves(Model):
    """At the function's `moments`: the quartiles of the best result so far, and the share of targets reached."""

    lower_quartile: list[float | None]
    median: list[float | None]
    upper_quartile: list[float | None]
    ecdf: list[Rounded]


class Endings(Model):
    """One optimizer's runs on one function. Each list has an entry for each run."""

    best: list[float | None]
    error: list[float | None]
    distance: list[float | None] | None  # From the optimum, in the worst coordinate, in widths of the box.
    instance: list[int | None]
    evaluations: list[int | None]
    failed: list[int | None]
    slack: list[float] | None = None  # Of runs made elsewhere: how far rounding may have moved each result.
    points: list[list[float | None]] | None = None
    constraints: list[list[float | None]] | None = None
    curves: Curves | None = None
    u_score: float | None = None

    def feasible(self, run: int) -> bool:
        return self.best[run] is not None or self.error[run] is not None

    @cached_property
    def solved(self) -> Array | None:
        return None if self.distance is None else np.array(self.distance, float) <= RADIUS


class Outcome(Model):
    """The runs on one function."""

    function: FunctionPlan
    known_value: bool
    moments: list[int]
    timed: bool  # Whether the U-scores know how soon each run reached the target.
    runs: dict[str, Endings]  # For each optimizer and variant that has any.

    @property
    def measure(self) -> str:
        return "error" if self.known_value else "value"

    def results(self, name: str, precision: float) -> Array:
        """What runs are compared on. A run that was never feasible has an infinite one."""
        runs = self.runs[name]
        results = np.array([np.inf if x is None else x for x in (runs.error if self.known_value else runs.best)])
        return np.where(results <= precision, 0.0, results) if self.known_value else results

    def comparable(self, names: Sequence[str], precision: float) -> list[Array]:
        """Their results, with no difference that the digits of an imported one cannot show."""
        results = [self.results(name, precision) for name in names]
        slacks = {name: slack for name in names if (slack := self.runs[name].slack)}
        for name in sorted(slacks, key=lambda name: max(slacks[name])):
            written = self.results(name, precision)
            results = [rounded_to(each, written, np.array(slacks[name])) for each in results]
        return results


def finite(values: Array) -> list[float | None]:
    return np.where(np.isfinite(values), values, np.array(None)).tolist()
