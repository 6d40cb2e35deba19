"""`compare`: how two optimizers differ on functions that are given."""

import shlex
from typing import Any

from evolvebench.api import inputs
from evolvebench.api.pilot import pilot
from evolvebench.api.progress import Console
from evolvebench.api.results import Comparison
from evolvebench.core.errors import InputError
from evolvebench.core.options import refuse_unknown, takes
from evolvebench.core.provenance import versions
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.assess import assess, decide
from evolvebench.experiment.conduct import conduct_notes
from evolvebench.experiment.observe import observe
from evolvebench.experiment.task import Task
from evolvebench.measures.inference import PERMUTATIONS
from evolvebench.optimizers.naming import OptimizerLike, optimizer
from evolvebench.optimizers.trace import Optimizer
from evolvebench.pipeline.findings import Compared
from evolvebench.pipeline.settings import CompareSettings, Execution, checked_shift
from evolvebench.problems import catalog
from evolvebench.problems.base import BOUNDS, Problem, checked_bounds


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
    pair = [optimizer(spec, execution.runner().limits) for spec in (first, second)]
    given = inputs.given_problems(problem)
    compiled, names = all(side.compiled for side in pair), [side.name for side in pair]
    settings.runs = settings.runs or (1000 if compiled else 100)
    seeds, runner, console = (
        Seeds(settings.seed, "compare", settings.runs),
        execution.runner(),
        Console(execution.quiet),
    )
    planned = [(entry, *_planned(entry, pair, settings)) for entry in inputs.listed_problems(given)]
    problems = [word for spec in given for word in ("--problem", spec)]
    command, installed, rows = (
        shlex.join(["evolvebench", "compare", *names, *problems, *settings.flags()]),
        versions(),
        [],
    )
    permutations = max(PERMUTATIONS, 100 * len(planned))  # So that Holm's correction leaves room below 0.05.
    with runner, console.progress("Comparing", len(planned)) as progress:
        for entry, task, function in planned:
            row = Compared(
                problem=entry.problem,
                name=entry.name,
                first=names[0],
                second=names[1],
                shared_starts=compiled,
                seed=settings.seed,
                dim=task.dim,
                budget=task.budget,
                shift=function.shift,
                **assess(observe(task, function, seeds, runner), permutations).model_dump(),
                command=command,
                versions=installed,
            )
            rows.append(row)
            progress.step()
        warnings = [] if compiled else pilot(task, runner)[0]
    wins = decide([min(2 * min(row.first_wins_p, row.second_wins_p), 1) for row in rows])
    for row, difference, win in zip(rows, decide([row.distance_p for row in rows]), wins, strict=True):
        row.p_value, row.different = difference
        row.win_p_value, row.winner = win.p_value, names[row.win_rate < 0.5] if win.significant else None
    console.warn(*warnings, *conduct_notes(rows))
    return Comparison([row.model_dump() for row in rows], console.notes)


def _planned(entry: inputs.Entry, pair: list[Optimizer], settings: CompareSettings) -> tuple[Task, Problem]:
    try:
        box = checked_bounds(settings.bounds or entry.bounds or BOUNDS)
        size = inputs.first_given(settings.dim, entry.dim, 2), inputs.first_given(settings.budget, entry.budget, 500)
        task = Task(pair, *size, box, checked_shift(settings.shift, box))
        return task, catalog.problem(entry.problem, task.dim, bounds=box, shift=task.shift)
    except InputError as error:
        raise InputError(f"{entry.where}: {error}") if entry.where else error from None
