"""`compare`: how two optimizers differ on functions that are given."""

import sys

from tqdm import tqdm

from evolvebench.api import inputs
from evolvebench.api.pilot import pilot
from evolvebench.api.results import Comparison
from evolvebench.core.errors import InputError, whole
from evolvebench.core.provenance import versions
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.measures.inference import ALPHA, PERMUTATIONS, holm
from evolvebench.optimizers.naming import OptimizerLike, optimizer
from evolvebench.optimizers.runner import Runner
from evolvebench.problems import catalog
from evolvebench.problems.base import BOUNDS, Bounds, checked_bounds
from evolvebench.search.judging import MAX_RUNS, conduct_notes, decide, judge


def compare(
    first: OptimizerLike,
    second: OptimizerLike,
    problem: inputs.Problems,
    *,
    dim: int | None = None,
    budget: int | None = None,
    runs: int | None = None,
    seed: int = 0,
    shift: float | None = None,
    bounds: Bounds | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> Comparison:
    """Run two optimizers on some functions, and each against itself.

    `problem` is a formula, a function of a suite, a suite, a functions.csv, or a list of those.
    `dim`, `budget` and `bounds` default to those in the file, and otherwise to 2, 500 and (-5, 5).
    `runs` defaults to 1,000, or to 100 with an outside optimizer.

    >>> compare("de", "random_search", "x0^2 + x1^2", runs=50, quiet=True).rows[0]["different"]
    True
    """
    pair, given = [optimizer(first), optimizer(second)], inputs.given_problems(problem)
    compiled = all(side.compiled for side in pair)
    runs = whole("runs", inputs.first_given(runs, 1000 if compiled else 100), 2, MAX_RUNS)
    seeds, runner = Seeds(inputs.checked_seed(seed), "compare", runs), Runner(inputs.checked_jobs(jobs))
    planned = []
    for entry in inputs.listed_problems(given):
        try:
            box = checked_bounds(inputs.first_given(bounds, entry.get("bounds"), BOUNDS))
            size = inputs.first_given(dim, entry.get("dim"), 2), inputs.first_given(budget, entry.get("budget"), 500)
            task = Task(pair, *size, box, inputs.checked_shift(shift, box))
            planned.append((entry, task, catalog.problem(entry["problem"], task.dim, bounds=box, shift=task.shift)))
        except InputError as error:
            raise InputError(f"{entry['where']}: {error}") if "where" in entry else error from None
    options = {"problem": given, "dim": dim, "budget": budget, "runs": runs, "seed": seeds.seed, "shift": shift}
    command = inputs.command_line(
        "compare", [side.name for side in pair], {**options, "bounds": bounds and tuple(bounds)}
    )
    about = {"first": pair[0].name, "second": pair[1].name, "shared_starts": compiled, "seed": seeds.seed}
    record, rows = {"command": command, "versions": versions()}, []
    permutations = max(PERMUTATIONS, 100 * len(planned))  # So that Holm's correction leaves room below 0.05.
    for entry, task, function in tqdm(planned, unit="function", disable=quiet or len(planned) == 1, leave=False):
        setting = {"dim": task.dim, "budget": task.budget, "shift": getattr(function, "shift", 0.0)}
        figures = judge(task, function, seeds, runner, permutations=permutations)
        rows.append({"problem": entry["problem"], "name": entry["name"], **about, **setting, **figures})
    decide(rows)
    win_p_values = holm([min(2 * min(row["first_wins_p"], row["second_wins_p"]), 1) for row in rows]).tolist()
    for row, p in zip(rows, win_p_values, strict=True):
        winner = row["first" if row["win_rate"] > 0.5 else "second"] if p < ALPHA else None
        row |= {"win_p_value": round(p, 6), "winner": winner, **record}
    notes = ([] if compiled else pilot(task)[0]) + conduct_notes(rows)
    for note in () if quiet else notes:
        print(f"Warning: {note}", file=sys.stderr)
    return Comparison(rows, notes)
