"""Whether a source holds errors or values, and its series as `Runs`, which have both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolvebench.core.errors import InputError
from evolvebench.core.seeds import Keys, Seeds
from evolvebench.kernels.lanes import Array
from evolvebench.problems.base import BaseProblem
from evolvebench.running.importing.rounding import Rounding
from evolvebench.running.importing.source import RunSet, Source
from evolvebench.running.importing.spec import Spec
from evolvebench.running.runs import Runs

_FIVE_DIGITS = 1e-4  # MATLAB's csvwrite keeps no more.
_NEARLY_ZERO = 1e-6


class Found(NamedTuple):
    """A series, with the function that it is of."""

    series: RunSet
    problem: BaseProblem
    optimal: Array | None  # For each run. NaN where that depends on an instance which the source does not give.


def found(series: RunSet, problem: BaseProblem, spec: Spec) -> Found:
    runs = len(series.results)
    keys = Seeds(0, "imported", max(runs, 2)).keys()
    optimal = problem.optimal_values(keys)
    if optimal is None or np.ptp(optimal) < 1e-12:
        return Found(series, problem, None if optimal is None else optimal[:runs])
    instances = series.known.get("instance", np.full(runs, -1))
    instances = np.where(instances > 0, instances, spec.number("instance") or -1)
    optimal = problem.optimal_values(Keys(keys.start[:runs], keys.stream[:runs], np.maximum(instances, 1) - 1))
    assert optimal is not None
    return Found(series, problem, np.where(instances > 0, optimal, np.nan))


def what_it_holds(source: Source, spec: Spec, all_found: Sequence[Found]) -> str:
    """For the series that leave it open. No error is negative, and no value is below the optimal one."""
    if "holds" in spec.choices:
        return spec.choices["holds"]
    telling = [each for each in all_found if each.series.holds is None and each.optimal is not None]
    if not telling:
        return source.likely if source.likely and all(each.optimal is not None for each in all_found) else "values"
    results = np.hstack([each.series.results for each in telling])
    optimal = np.hstack([each.optimal for each in telling if each.optimal is not None])
    if (results < -_NEARLY_ZERO).any():
        return "values"
    if (np.abs(optimal) < 1e-12).all():
        return "errors"
    doubt = f"{spec.path} could hold the functions' values, or errors: the values less the optimal ones."
    asking = spec.asking(doubt, "holds", "errors", "values")
    below = (results < optimal - _slack(optimal))[(optimal > 0) & ~np.isnan(results)]
    if below.any():
        if below.mean() < 0.2 and source.likely != "errors":  # These may be values with a fault, such as a stray 0.
            raise asking
        return "errors"
    ends_at_optimum = (np.abs(results - optimal) <= _slack(optimal)) & (np.abs(optimal) >= 1)
    if ends_at_optimum.any() and (source.likely != "errors" or ends_at_optimum.mean() > 0.1):
        return "values"
    if source.likely is None or np.isnan(optimal).any():
        raise asking
    return source.likely


def _slack(optimal: Array) -> Array:
    return _FIVE_DIGITS * np.abs(optimal) + _NEARLY_ZERO


def holding(each: Found, usual: str, spec: Spec) -> str:
    if each.series.holds == "errors if known":
        return "values" if each.optimal is None else "errors"
    return spec.get("holds") or each.series.holds or usual


def as_runs(each: Found, holds: str, rounding: Rounding, spec: Spec) -> Runs:
    """Without the runs that have no result."""
    series, optimal = each.series, each.optimal
    kept = ~np.isnan(series.results)
    known = {name: column[kept] for name, column in series.known.items()}
    best = known.pop("best", None)
    results = series.results[kept]
    floor = np.zeros(len(results))
    if optimal is None:
        if holds == "errors" and best is None:
            raise InputError(f"{series.where} holds errors, but the optimal value of {series.label} is not known.")
        best = results if best is None else best
    elif holds == "errors":
        known["error"] = results
        best = np.where(np.isinf(results), np.inf, results + optimal[kept]) if best is None else best
        _refuse_below(results < -_NEARLY_ZERO, results, f"{series.where}: an error on {series.label} cannot be")
    else:
        floor = optimal[kept]
        if np.isnan(floor).any():
            doubt = (
                f"The optimal value of {each.problem.name} depends on the instance, which {spec.path} does not give."
            )
            raise spec.asking(f"{doubt} Add a column named instance, or name one for all runs.", "instance", "1")
        best = results
        known["error"] = np.maximum(results - floor, 0.0)
        fault = f"{series.where}: the optimal value of {each.problem.name} is {floor[0]:g}, so a value cannot be"
        _refuse_below(results < floor - _slack(floor), results, fault)
    if series.descents is not None:
        descents = [descent for descent, keep in zip(series.descents, kept, strict=True) if keep]
        known["improvements"] = np.array([len(at) for at, _ in descents])
        known["improved_at"] = np.hstack([at for at, _ in descents])
        known["improved_to"] = np.hstack([to for _, to in descents]) - floor.repeat(known["improvements"])
    return Runs.of(each.problem.dim, best, slack=rounding.slack(results), **known)


def _refuse_below(too_low: Array, results: Array, fault: str) -> None:
    if too_low.any():
        raise InputError(
            f"{fault} {results[too_low][0]:g}. Check the function, and whether these are errors or values."
        )
