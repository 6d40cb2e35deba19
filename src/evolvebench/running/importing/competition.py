"""A competition's files: for each function and dimension, a matrix of each run's errors at the checkpoints."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolvebench.core.errors import InputError
from evolvebench.core.formatting import counted
from evolvebench.kernels.lanes import Array
from evolvebench.problems import catalog
from evolvebench.running.importing.cells import as_number, number, read_rows
from evolvebench.running.importing.matlab import read_matlab
from evolvebench.running.importing.source import DIM_IN_NAME, RunSet, Source, dim_in
from evolvebench.running.importing.spec import Spec, some

_FUNCTION = re.compile(r"(?<![a-z0-9])f(?:un|unc)?[_#]?([0-9]{1,2})(?![0-9])", re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"(?:^|(.*)_)([0-9]{1,2})_d?([0-9]{1,3})d?", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"(.+)_[a-z]?([0-9]{1,2})", re.IGNORECASE)
_MOST_EVALUATIONS = 10**7
# The rules that a number of checkpoints points to.
_RULES = {len(rules.checkpoints): (suite, rules) for suite in catalog.REGISTRY.values() for rules in suite.protocols}
# Those of them whose competition had only one dimension.
_ONE_DIM = {
    checkpoints: rules
    for checkpoints, (suite, rules) in _RULES.items()
    if sum(other.name == rules.name for other in suite.protocols) == 1
}


class Named(NamedTuple):
    """What a file's name says."""

    path: Path
    optimizer: str
    number: int
    dim: int | None
    sure: bool = True  # That the number is a function's.


def named(path: Path) -> Named | None:
    """For such as NAME_F4_D30.txt and NAME_4_30.txt."""
    if path.suffix.lower() not in (".txt", ".dat", ".csv", ".mat"):
        return None
    function = _FUNCTION.search(path.stem)
    if function:
        name = DIM_IN_NAME.sub("", path.stem[: function.start()]).strip("_- ")
        rest = path.stem[function.end() :]
        bare_dim = re.fullmatch(r"_([0-9]{1,3})", rest)
        dim = int(bare_dim[1]) if bare_dim else dim_in(rest) or dim_in(path.stem) or dim_in(path.parent.name)
        return Named(path, name, int(function[1]), dim)
    numbers = _TWO_NUMBERS.fullmatch(path.stem)
    return Named(path, numbers[1] or "", int(numbers[2]), int(numbers[3])) if numbers else None


def numbered(path: Path) -> Named | None:
    """For such as NAME_4.txt and NAME_D30_S4.txt, where 4 may as well be a run or a seed."""
    parts = _ONE_NUMBER.fullmatch(path.stem)
    if not parts or path.suffix.lower() not in (".txt", ".dat", ".mat"):
        return None
    dim = dim_in(parts[1]) or dim_in(path.parent.name)
    return Named(path, DIM_IN_NAME.sub("", parts[1]).strip("_- "), int(parts[2]), dim, sure=False)


def read_competition(spec: Spec, files: Sequence[Named], passed_over: Sequence[Path]) -> Source:
    optimizer = spec.optimizer_among(file.optimizer for file in files)
    series, suites, layouts, assumed = [], set(), set(), set()
    for file in sorted(files, key=lambda file: (file.dim or 0, file.number)):
        if file.optimizer == optimizer:
            matrix = _matrix(file.path)
            runs = spec.get("runs") or _direction_of_runs(spec, file.path, matrix)
            errors, counts = _errors_and_counts(matrix if runs == "rows" else matrix.T)
            checkpoints = errors.shape[1]
            if not (file.sure or (checkpoints in _RULES and len(errors) == _RULES[checkpoints][1].runs)):
                raise InputError(
                    f"{file.path} does not say whether {file.number} is a function or a run, and its size is no "
                    "competition's. If each file has the runs on one function, name them as in NAME_F4_D30.txt."
                )
            dim = file.dim or spec.number("dim")
            if not dim and checkpoints in _ONE_DIM:
                assumed.add(_ONE_DIM[checkpoints])
                dim = _ONE_DIM[checkpoints].dim
            moments = _moments(checkpoints, dim, spec.number("budget"))
            series.append(_series(file._replace(dim=dim), errors, counts, moments))
            suites.add(_RULES[checkpoints][0].name if checkpoints in _RULES else None)
            counts_follow = "" if counts is None else " and a count of evaluations"
            layouts.add(f"a {runs[:-1]} for each run, with {counted(checkpoints, 'checkpoint')}{counts_follow}")
    remarks = [f"{some(path.name for path in passed_over)} played no part."] if passed_over else []
    remarks += [f"The files give no dimension, and were taken to be in {r.dim}-D, as {r.name} was." for r in assumed]
    if not spec.get("budget") and any(each.budget for each in series):
        remarks.append("The files give no budget, so it was taken to be the competition's.")
    return Source(
        form=f"{counted(len(series), 'competition file')} ({', or '.join(sorted(layouts))})",
        optimizer=optimizer,
        series=series,
        suite=suites.pop() if len(suites) == 1 else None,
        likely="errors",
        renumbers=True,
        remarks=remarks,
    )


def _matrix(path: Path) -> Array:
    """Headings above the numbers, and a delimiter at the end of each line, are passed over."""
    if path.suffix.lower() == ".mat":
        return read_matlab(path)
    rows = read_rows(path)
    while rows and _is_heading(rows[0].cells):
        del rows[0]
    if not rows:
        raise InputError(f"{path} holds no matrix of numbers.")
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
        if len(row.cells) != len(rows[0].cells):
            raise InputError(
                f"{path}, line {row.line} has {counted(len(row.cells), 'number')}, "
                f"but line {rows[0].line} has {len(rows[0].cells):,}."
            )
    return np.array([[number(cell, path, row.line) for cell in row.cells] for row in rows])


def _is_heading(cells: Sequence[str]) -> bool:
    """Words, or a word and then the numbers of the runs. A row of results with one bad cell is neither."""
    numbers = [value for value in map(as_number, filter(None, cells)) if value is not None]
    words = sum(map(bool, cells)) - len(numbers)
    return words >= len(numbers) or (words > 0 and numbers == list(range(1, len(numbers) + 1)))


def _without_moments(runs: Array) -> Array:
    """A first "run" of rising whole numbers is the evaluations at the checkpoints."""
    rising = min(runs.shape) > 2 and (np.diff(runs[0]) > 0).all() and (runs[0] == runs[0].round()).all()
    return runs[1:] if rising else runs


def _errors_and_counts(runs: Array) -> tuple[Array, Array | None]:
    """An entry beyond the checkpoints is a last one that counts evaluations, or else a first one for the start."""
    runs = _without_moments(runs)
    length, last = runs.shape[1], runs[:, -1]
    could_count = length > 1 and ((last == last.round()) & (last >= 1) & (last <= _MOST_EVALUATIONS)).all()
    if could_count and (length - 1 in _RULES or (last > runs[:, -2]).any()):
        return runs[:, :-1], last
    return (runs[:, 1:] if length - 1 in _RULES else runs), None


def _direction_of_runs(spec: Spec, path: Path, matrix: Array) -> str:
    """A run's errors never rise, and there are usually as many as a competition asks for."""
    readings = {"rows": _errors_and_counts(matrix)[0], "columns": _errors_and_counts(matrix.T)[0]}
    falling = [runs for runs, errors in readings.items() if not (errors[:, 1:] > errors[:, :-1]).any()]
    official = [runs for runs, errors in readings.items() if errors.shape[1] in _RULES]
    final_only = [runs for runs in readings if matrix.shape[runs == "rows"] == 1]
    for candidates in ([runs for runs in falling if runs in official], final_only, falling, official):
        if len(candidates) == 1:
            return candidates[0]
    doubt = f"{path} has {matrix.shape[0]:,} rows and {matrix.shape[1]:,} columns, and either could be the runs."
    raise spec.asking(doubt, "runs", "rows", "columns")


def _moments(checkpoints: int, dim: int | None, budget: int | None) -> Array | None:
    """The evaluations at the checkpoints, if these are a competition's. They are scaled to another budget."""
    if checkpoints not in _RULES:
        return None
    suite, rules = _RULES[checkpoints]
    here = [other for other in suite.protocols if other.dim == dim]
    if not (here or budget):
        return None
    rules = next((other for other in here if other.name == rules.name), rules)
    return rules.checkpoints_for(budget or here[0].budget)


def _series(file: Named, errors: Array, counts: Array | None, moments: Array | None) -> RunSet:
    series = RunSet(label=f"F{file.number}", where=str(file.path), dim=file.dim, results=errors[:, -1])
    if moments is not None:
        series.budget = int(moments[-1])
        series.known["evaluations"] = np.full(len(errors), series.budget)
        ends = np.zeros(len(errors)) if counts is None else counts
        series.descents = [_descent(moments, run, int(end)) for run, end in zip(errors, ends, strict=True)]
    return series


def _descent(moments: Array, errors: Array, count: int) -> tuple[Array, Array]:
    """An error counts as reached at the first checkpoint from which on it holds, or at the run's own count."""
    held = np.maximum.accumulate(np.nan_to_num(errors, nan=np.inf, posinf=np.inf)[::-1])[::-1]
    improved = held < np.append(np.inf, held[:-1])
    at = moments[improved]
    if len(at) and count > 0 and at[-1] == moments[min(int(np.searchsorted(moments, count)), len(moments) - 1)]:
        at[-1] = min(count, at[-1])
    return at, held[improved]
