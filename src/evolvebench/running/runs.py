"""`Runs`, the one record of what runs did, and how a batch's trace becomes one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from evolvebench.core.errors import NonFiniteError, shorten
from evolvebench.kernels.lanes import Array
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import BaseProblem
from evolvebench.running.profiles import place_profiles, profile_bins

RADIUS = 0.01  # A run has solved its instance when its best point is this close to the optimum, in box widths.
_EDGE = 1e-3  # A point this close to a bound, in box widths, is on the edge.
_MOMENTS = 25
_POOLED_BINS = 64


@dataclass(frozen=True, kw_only=True)
class Runs:
    """One optimizer's runs. Each array has an entry for each run, with NaN or -1 for what is not known.

    If the problem is several functions, all runs on the first come first.
    """

    best: Array  # The result. It is infinite if the run was never feasible.
    error: Array  # The result less the optimal value.
    best_points: Array  # (runs, dim), in the user's units.
    constraints: Array  # (runs, constraints) at that point.
    distance: Array  # Of that point from the optimum, in the worst coordinate, in widths of the box.
    on_edge: Array
    instance: Array
    evaluations: Array
    failed: Array  # Evaluations that gave no value.
    outside: Array  # Samples outside the box, before any repair.
    left_the_box: Array
    overran: Array
    stopped_early: Array
    finite: Array  # Whether all its values inside the box were.
    seconds: Array  # Its share of its batch's time.

    slack: Array | None = None  # Of a run made elsewhere: how far its result may have been moved by rounding.

    # The rest is None unless `Keep` asked for it. Improvements and curves are errors where those are known.
    improvements: Array | None = None  # How many the run made. The next two have an entry for each of them.
    improved_at: Array | None = None
    improved_to: Array | None = None
    curves: Array | None = None  # (runs, moments): the best so far, at evenly spaced moments.
    profiles: Array | None = None  # Where it sampled: a row for each run, or for each batch of a function if pooled.
    samples: Array | None = None  # (runs, budget, dim)

    @classmethod
    def of(cls, dim: int, best: Array, **known: Any) -> Self:
        """Runs that were made elsewhere, of which little is known."""
        count = len(best)
        unknown = {
            "best_points": np.full((count, dim), np.nan),
            "constraints": np.empty((count, 0)),
            "finite": np.ones(count, bool),
            **{name: np.full(count, np.nan) for name in ("error", "distance", "seconds")},
            **{name: np.full(count, -1) for name in ("instance", "evaluations")},
            **{name: np.zeros(count, int) for name in ("failed", "outside")},
            **{name: np.zeros(count, bool) for name in ("on_edge", "left_the_box", "overran", "stopped_early")},
        }
        return cls(best=best, **unknown | known)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return replace(parts[0], **{name: _joined(name, parts) for name in parts[0].columns()})

    def columns(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if getattr(self, item.name) is not None}

    def __len__(self) -> int:
        return len(self.best)

    def first(self, count: int) -> Self:
        columns = {name: column[:count] for name, column in self.columns().items()}
        if self.improvements is not None:
            end = self.improvements[:count].sum()
            columns |= {name: getattr(self, name)[:end] for name in ("improved_at", "improved_to")}
        return replace(self, **columns)

    @property
    def known_value(self) -> bool:
        """Whether the optimal value is known."""
        return not np.isnan(self.error).all()

    @property
    def known_place(self) -> bool:
        """Whether it is known where the optimum lies."""
        return not np.isnan(self.distance).all()

    def results(self, precision: float) -> Array:
        """What runs are compared on: the errors if they are known, and otherwise the values."""
        return self.tied(self.error if self.known_value else self.best, precision)

    def tied(self, results: Any, precision: float) -> Array:
        """All errors within `precision` are equal."""
        return np.maximum(results, precision) if self.known_value else results

    def solved(self, radius: float = RADIUS) -> Array:
        return self.distance <= radius

    def habits(self) -> dict[str, int]:
        """In how many runs the optimizer did each thing that a reader has to know."""
        return {
            "overran": int(self.overran.sum()),
            "stopped_early": int(self.stopped_early.sum()),
            "left_the_box": int(self.left_the_box.sum()),
            "never_feasible": int(np.isinf(self.best).sum()),
        }

    def pooled(self, functions: int) -> Array:
        """For each function, the sum of its runs' profiles."""
        assert self.profiles is not None
        return self.profiles.reshape(functions, -1, self.profiles.shape[1]).sum(axis=1)

    def descents(self) -> list[tuple[Array, Array]]:
        """For each run, when it improved, and to what."""
        assert self.improvements is not None
        assert self.improved_at is not None
        assert self.improved_to is not None
        ends = self.improvements.cumsum()[:-1]
        return list(zip(np.split(self.improved_at, ends), np.split(self.improved_to, ends), strict=True))

    def so_far(self, moments: Array) -> Array:
        """(runs, moments): the best after so many evaluations. It is infinite until a run is feasible."""
        return np.array([np.append(np.inf, to)[np.searchsorted(at, moments, "right")] for at, to in self.descents()])


def _joined(name: str, parts: Sequence[Runs]) -> Array:
    columns = [getattr(part, name) for part in parts]
    if name == "constraints":  # A batch in which no call succeeded does not know how many there are.
        count = max(column.shape[1] for column in columns)
        columns = [column if column.shape[1] == count else np.full((len(column), count), np.nan) for column in columns]
    return np.concatenate(columns)


@dataclass(frozen=True, kw_only=True)
class Keep:
    """What `Runs` holds beyond how each run ended. Calling it turns a batch's trace into `Runs`."""

    improvements: bool = False
    curves: bool = False
    profiles: bool = False
    pooled_profiles: bool = False
    samples: bool = False
    not_finite: bool = False  # Whether to keep a run that met NaN or infinity. Otherwise that is an error.

    @property
    def needs_points(self) -> bool:
        return self.profiles or self.pooled_profiles or self.samples

    def __call__(self, trace: Trace, problem: BaseProblem) -> Runs:
        finite = trace.finite
        if not (self.not_finite or finite.all()):
            raise _not_finite(trace, problem)
        count = len(trace.used)
        points = trace.best_points
        results = problem.results(trace.keys, trace.feasible_values, points)
        feasible = np.isfinite(results.best)
        optimal = problem.optimal_values(trace.keys)
        optima = problem.optima(trace.keys)
        instances = problem.instances(trace.keys)
        lower, upper = problem.bounds
        distance = np.full(count, np.nan)
        if optima is not None:
            distance = np.where(feasible, np.abs(points - optima).max(axis=1) / (upper - lower), np.inf)
        return Runs(
            best=results.best,
            error=np.full(count, np.nan) if optimal is None else results.best - optimal,
            best_points=problem.to_own_units(points),
            constraints=results.constraints,
            distance=distance,
            on_edge=feasible & (np.minimum(points - lower, upper - points).min(axis=1) <= _EDGE * (upper - lower)),
            instance=np.full(count, -1) if instances is None else instances,
            evaluations=trace.used,
            failed=results.failed,
            outside=trace.infeasible,
            left_the_box=trace.left_the_box,
            overran=trace.overran,
            stopped_early=trace.used < trace.budget,
            finite=finite,
            seconds=np.full(count, np.nan),
            **self._descents(trace, results.values, optimal),
            **self._places(trace, problem),
        )

    def _descents(self, trace: Trace, values: Array, optimal: Array | None) -> dict[str, Array]:
        count = len(values)
        floor = np.zeros(count) if optimal is None else optimal
        kept: dict[str, Array] = {}
        if self.improvements:
            so_far = np.minimum.accumulate(values, axis=1)
            run, at = np.nonzero(so_far < np.hstack([np.full((count, 1), np.inf), so_far[:, :-1]]))
            kept["improvements"] = np.bincount(run, minlength=count)
            kept["improved_at"] = trace.moments[run, at]
            kept["improved_to"] = so_far[run, at] - floor[run]
        if self.curves:
            kept["curves"] = trace.curves(values, -(-trace.budget // _MOMENTS)) - floor[:, None]
        return kept

    def _places(self, trace: Trace, problem: BaseProblem) -> dict[str, Array]:
        kept: dict[str, Array] = {}
        if self.profiles:
            each = place_profiles(trace, problem, profile_bins(problem.dim), len(trace.used))
            kept["profiles"] = each.astype(np.int32)
        if self.pooled_profiles:
            kept["profiles"] = place_profiles(trace, problem, _POOLED_BINS, problem.count)
        if self.samples:
            kept["samples"] = np.moveaxis(trace.points, 0, 2)
        return kept


def _not_finite(trace: Trace, problem: BaseProblem) -> NonFiniteError:
    where, value = trace.first_fault()
    point = ", ".join(f"{x:.6g}" for x in problem.to_own_units(where[None])[0])
    shifted = ", less the run's shift" if problem.shift else ""
    return NonFiniteError(
        f"{shorten(problem.name)} gives {value} at ({shorten(point)}){shifted}. "
        "A function has to be finite in the whole box."
    )


def all_finite(sides: Sequence[Runs], functions: int) -> Array:
    """For each function, whether every run saw only finite values."""
    return np.logical_and.reduce(np.hstack([runs.finite.reshape(functions, -1) for runs in sides]), axis=1)
