"""`results:PATH` as an entry of a benchmark: its runs on the benchmark's functions, and how they were read."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolvebench.core.errors import InputError
from evolvebench.core.formatting import counted, listed
from evolvebench.problems import catalog
from evolvebench.problems.base import BaseProblem
from evolvebench.running.importing.errors_or_values import Found, as_runs, found, holding, what_it_holds
from evolvebench.running.importing.labels import Asked, canonical, functions_of, named_function
from evolvebench.running.importing.reading import read_source
from evolvebench.running.importing.rounding import Rounding
from evolvebench.running.importing.source import RunSet, Source
from evolvebench.running.importing.spec import Spec, parse, some
from evolvebench.running.runs import Runs

_Key = tuple[str, int]  # A function's spec, and its dimension.
_ALL_DIGITS = 13  # Any two results tie that differ only from there on.


class Held(NamedTuple):
    spec: str
    dim: int
    budget: int | None


class Wanted(NamedTuple):
    name: str
    spec: str
    problem: BaseProblem
    budget: int


class Imported(NamedTuple):
    name: str  # The optimizer's in the source, or else the file's.
    path: Path
    runs: list[Runs | None]  # For each function that was wanted. None where the source has no run.
    sentence: str
    warnings: list[str]


def held(text: str, problems: Mapping[str, str] | None = None, dims: Sequence[int] = ()) -> list[Held]:
    """The functions that a source has runs on, of those in `problems` (specs by their names) and `dims`, if given."""
    spec = parse(text)
    asked = Asked(dict(problems or {}))
    _, located = _located(spec, asked, dims)
    specs = {canonical(each): each for each in asked.specs.values()}
    functions = [
        Held(specs.get(function, function), dim, series.budget)
        for (function, dim), series in located.items()
        if (function in specs if specs else _made(function, dim)) and (not dims or dim in dims)
    ]
    if not functions:
        raise _nothing_in_common(spec, located, "Name its functions with --problem, and their dimension with --dim.")
    return functions


def imported(text: str, wanted: Sequence[Wanted]) -> Imported:
    spec = parse(text)
    asked = Asked({each.name: each.spec for each in wanted})
    source, located = _located(spec, asked, [each.problem.dim for each in wanted])
    keys = [(canonical(each.spec), each.problem.dim) for each in wanted]
    problems = {key: each.problem for key, each in zip(keys, wanted, strict=True)}
    if not problems.keys() & located.keys():
        raise _nothing_in_common(spec, located, f"The benchmark is of {_in_words(keys)}.")
    all_found = {}
    for key, series in located.items():
        # Functions that are not wanted still help to tell errors from values.
        problem = problems.get(key) or (series.holds is None and _made(*key))
        if problem and "instance" in series.known and named_function(key[0]):
            problem = _made(*key)  # Its runs have their own instances, whichever one the benchmark is on.
        if problem:
            all_found[key] = found(series, problem, spec)
    usual = what_it_holds(source, spec, list(all_found.values()))
    used = {key: all_found[key] for key in keys if key in all_found}
    holds = {key: holding(each, usual, spec) for key, each in used.items()}
    rounding = Rounding.of(np.hstack([series.results for series in located.values()]))
    runs = {key: as_runs(each, holds[key], rounding, spec) for key, each in used.items()}
    sentences = [
        f"Its results were read from {spec.path.name or spec.path}, as {source.form}.",
        _contents(source, runs, set(holds.values())),
        *_rounded(rounding),
        *source.remarks,
        *_left_out([key for key in located if key not in used]),
    ]
    name = source.optimizer or (spec.path.resolve().name if spec.path.is_dir() else spec.path.stem)
    warnings = _shortfalls(keys, wanted, used)
    return Imported(name, spec.path, [runs.get(key) for key in keys], " ".join(sentences), warnings)


def _located(spec: Spec, asked: Asked, dims: Sequence[int]) -> tuple[Source, dict[_Key, RunSet]]:
    """The source, and its series that have a result, by function and dimension."""
    source = read_source(spec, asked)
    specs = functions_of(source, spec, asked)
    located: dict[_Key, RunSet] = {}
    for series in source.series:
        function = specs[series.label]
        key = function, series.dim or _assumed_dim(source, spec, function, dims)
        series.budget = series.budget or spec.number("budget")
        if np.isnan(series.results).all():
            continue
        if key in located:
            located[key] = located[key].joined(series)
        else:
            located[key] = series
    return source, located


def _assumed_dim(source: Source, spec: Spec, function: str, dims: Sequence[int]) -> int:
    in_suite = named_function(function)
    if in_suite and in_suite.dim:
        return in_suite.dim
    dim = spec.number("dim") or (dims[0] if len(set(dims)) == 1 else None)
    if dim is None:
        choices = map(str, sorted(set(dims)) or [30])
        raise spec.asking(f"{spec.path} does not say in which dimension its runs were made.", "dim", *choices)
    remark = f"It gives no dimension, and was taken to be in {dim}-D."
    if remark not in source.remarks:
        source.remarks.append(remark)
    return dim


def _made(function: str, dim: int) -> BaseProblem | None:
    """A function of a suite, a formula or a landscape. A source cannot make us run the user's code."""
    if not (named_function(function) or re.search(r"x[0-9]|^landscape:", function)):
        return None
    try:
        return catalog.for_runs(function, dim)
    except InputError:
        return None


def _in_words(keys: Sequence[_Key]) -> str:
    by_dim: dict[int, list[str]] = {}
    for function, dim in keys:
        by_dim.setdefault(dim, []).append(function)
    dims: dict[tuple[str, ...], list[str]] = {}
    for dim, functions in by_dim.items():
        dims.setdefault(tuple(functions), []).append(f"{dim}-D")
    return "; ".join(f"{some(functions, 5)} in {listed(where)}" for functions, where in dims.items())


def _nothing_in_common(spec: Spec, located: dict[_Key, RunSet], advice: str) -> InputError:
    if not located:
        return InputError(f"{spec.path} holds no result of a run.")
    return InputError(f"{spec.path} has runs only on {_in_words(list(located))}. {advice}")


def _contents(source: Source, runs: dict[_Key, Runs], holds: set[str]) -> str:
    fewest, most = min(map(len, runs.values())), max(map(len, runs.values()))
    each = counted(most, "run") if fewest == most else f"{fewest:,} to {most:,} runs"
    whose = f" of {source.optimizer}" if source.optimizer else ""
    functions = len({function for function, _ in runs})
    where = "1 function" if functions == 1 else f"each of {functions:,} functions"
    where += " in " + some(f"{dim}-D" for dim in sorted({dim for _, dim in runs}))
    final = "final " if all(series.improvements is None for series in runs.values()) else ""
    return f"They are the {final}{listed(sorted(holds))} of {each}{whose} on {where}, and are not paired with others."


def _rounded(rounding: Rounding) -> list[str]:
    if not (rounding.decimals or 0 < (rounding.digits or 0) < _ALL_DIGITS):
        return []
    places = f"{rounding.decimals} decimals" if rounding.decimals else f"{rounding.digits} digits"
    return [f"They have {places}, and a result that rounds to one of them ties with it."]


def _left_out(keys: Sequence[_Key]) -> list[str]:
    return [f"Its runs on {_in_words(keys)} are not part of this benchmark."] if keys else []


def _shortfalls(keys: Sequence[_Key], wanted: Sequence[Wanted], used: dict[_Key, Found]) -> list[str]:
    """What makes the comparison less than whole or even."""
    sentences = []
    missing = [(each.name, key[1]) for key, each in zip(keys, wanted, strict=True) if key not in used]
    if missing:
        sentences.append(f"It has no runs on {_in_words(missing)}.")
    empty = sum(int(np.isnan(each.series.results).sum()) for each in used.values())
    if empty:
        sentences.append(
            f"It has no result for {counted(empty, 'run')}, which {'is' if empty == 1 else 'are'} left out."
        )
    budgets = [(used[key].series.budget, each.budget) for key, each in zip(keys, wanted, strict=True) if key in used]
    for theirs, ours in sorted({(theirs, ours) for theirs, ours in budgets if theirs and theirs != ours})[:4]:
        sentences.append(
            f"Its runs had {theirs:,} evaluations where this benchmark allows {ours:,}: that is no even match."
        )
    return sentences
