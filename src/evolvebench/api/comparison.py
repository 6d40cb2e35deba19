"""`compare`: how two optimizers differ on functions that are given."""

import shlex
from dataclasses import replace
from functools import partial
from typing import Any

from evolvebench.api import inputs
from evolvebench.api.pilot import pilot
from evolvebench.api.progress import Console
from evolvebench.api.results import Comparison
from evolvebench.core.errors import InputError, NonFiniteError, shorten
from evolvebench.core.options import refuse_unknown, takes
from evolvebench.core.provenance import versions
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.assess import assess, permutations_for, too_few_runs
from evolvebench.experiment.checks import CHECKS, Subject
from evolvebench.experiment.conduct import conduct_notes
from evolvebench.experiment.observe import Observations, observe
from evolvebench.experiment.task import Task
from evolvebench.optimizers.naming import OptimizerLike, optimizer
from evolvebench.optimizers.trace import Optimizer
from evolvebench.pipeline.comparing import check_row, decide_rows, finding
from evolvebench.pipeline.findings import Compared
from evolvebench.pipeline.settings import CompareSettings, Execution, checked_shift
from evolvebench.problems import catalog
from evolvebench.problems.base import BOUNDS, Problem, checked_bounds
from evolvebench.search.goals import Differ


@takes(CompareSettings, Execution)
def compare(first: OptimizerLike, second: OptimizerLike, problem: inputs.Problems, **options: Any) -> Comparison:
    """Run two optimizers on some functions, and each against itself.

    `problem` is a formula, a function of a suite, a suite, a functions.csv, or a list of those.
    `dim`, `budget` and `bounds` default to those in the file, and otherwise to 2, 500 and (-5, 5).
    `runs` defaults to 1,000, or to 100 with an outside optimizer.

    >>> compare("de", "random_search", "x0^2 + x1^2", runs=50, quiet=True).rows[0]["different"]
    True
    """
    refuse_unknown(compare, options)
    settings, execution = CompareSettings.taken(options), Execution.taken(options)
    given, console = inputs.given_problems(problem), Console(execution.quiet)
    with execution.runner() as runner:
        pair = [optimizer(spec, runner.limits) for spec in (first, second)]
        compiled, names = all(side.compiled for side in pair), [side.name for side in pair]
        settings.runs = settings.runs or (1000 if compiled else 100)
        planned = [(entry, _task(entry, pair, settings)) for entry in inputs.listed_problems(given)]
        problems = [word for spec in given for word in ("--problem", spec)]
        command = shlex.join(["evolvebench", "compare", *names, *problems, *settings.flags()])
        seeds, permutations = Seeds(settings.seed, "compare", settings.runs), permutations_for(len(planned))
        console.warn(*too_few_runs(seeds.count, len(planned), partial(Differ().smallest_p, permutations=permutations)))
        rows, subjects, installed = [], [], versions()
        with console.progress("Comparing", len(planned)) as progress:
            for entry, task in planned:
                subject = Subject(task, partial(_made, entry), settings.seed, runner)
                subject, seen = _observed(subject, seeds, settings.shift is None, console)
                row = Compared(
                    problem=entry.problem,
                    name=entry.name,
                    first=names[0],
                    second=names[1],
                    shared_starts=compiled,
                    seed=settings.seed,
                    dim=task.dim,
                    budget=task.budget,
                    shift=subject.problem.shift,
                    **assess(seen, permutations).model_dump(),
                    command=command,
                    versions=installed,
                )
                rows.append(row)
                subjects.append(subject)
                progress.step()
        decide_rows(rows)
        with console.progress("Checking", len(rows)) as progress:
            for row, subject in zip(rows, subjects, strict=True):
                if settings.checks:
                    check_row(row, subject, list(CHECKS.values()), seeds)
                row.finding = finding(row)
                progress.step()
        console.warn(*([] if compiled else pilot(task, runner)[0]), *conduct_notes(rows))
    return Comparison([row.model_dump() for row in rows], console.notes)


def _observed(subject: Subject, seeds: Seeds, own_shift: bool, console: Console) -> tuple[Subject, Observations]:
    """A shift that the user did not ask for is dropped if it leaves the function's domain."""
    try:
        return subject, observe(subject.task, subject.problem, seeds, subject.runner)
    except NonFiniteError:
        if not (own_shift and subject.problem.shift):
            raise
    subject = replace(subject, task=replace(subject.task, shift=0.0))
    seen = observe(subject.task, subject.problem, seeds, subject.runner)
    console.warn(f"{shorten(subject.problem.name)} is not finite just outside the box, so its runs are not shifted.")
    return subject, seen


def _made(entry: inputs.Entry, task: Task) -> Problem:
    return catalog.problem(entry.problem, task.dim, bounds=task.bounds, shift=task.shift)


def _task(entry: inputs.Entry, pair: list[Optimizer], settings: CompareSettings) -> Task:
    try:
        box = checked_bounds(settings.bounds or entry.bounds or BOUNDS)
        size = inputs.first_given(settings.dim, entry.dim, 2), inputs.first_given(settings.budget, entry.budget, 500)
        task = Task(pair, *size, box, checked_shift(settings.shift, box), settings.precision)
        _made(entry, task)  # So that a bad one is named before any run.
        return task
    except InputError as error:
        raise InputError(f"{entry.where}: {error}") if entry.where else error from None
