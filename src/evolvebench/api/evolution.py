"""`evolve`: search for formulas on which optimizers differ, and confirm them."""

import math
import sys
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from evolvebench.api import inputs, sizing
from evolvebench.api.folder import Folder, default_folder
from evolvebench.api.pilot import pilot
from evolvebench.api.results import Evolution
from evolvebench.api.session import Session
from evolvebench.core.errors import InputError, choice, real, whole
from evolvebench.core.files import PathLike, Record
from evolvebench.core.provenance import versions
from evolvebench.experiment.task import Task
from evolvebench.measures.descriptors import FEATURES
from evolvebench.optimizers.naming import OptimizerLike, optimizer
from evolvebench.optimizers.runner import Runner
from evolvebench.optimizers.trace import OutOfTime
from evolvebench.problems.base import BOUNDS, Bounds, checked_bounds
from evolvebench.problems.expression import ARITY, PAPER_PRIMITIVES
from evolvebench.search.goals import goals_named
from evolvebench.search.judging import MAX_RUNS

PROTOCOLS = ("confirmed", "paper")


def _names(what: str, given: str | Sequence[str], allowed: Collection[str], most: int) -> list[str]:
    words = given.replace(",", " ").split() if isinstance(given, str) else given
    names = list(dict.fromkeys(choice(f"Each of {what}", word.lower(), allowed) for word in words))
    if not 1 <= len(names) <= most:
        raise InputError(f"Give from 1 to {most} {what}, not {len(names)}.")
    return names


def evolve(
    *optimizers: OptimizerLike,
    goal: str = "differ",
    protocol: str = "confirmed",
    dim: int = 2,
    budget: int = 500,
    generations: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: PathLike | bool | None = None,
    no_report: bool = False,
    time_limit: float | None = None,
    work: int | None = None,
    runs: int | None = None,
    bounds: Bounds = BOUNDS,
    shift: float | None = None,
    primitives: str | Sequence[str] = PAPER_PRIMITIVES,
    descriptors: str | Sequence[str] = ("fdc", "neutrality"),
    variables: int = 2,
    max_nodes: int | None = None,
    finalists: int = 3,
    overwrite: bool = False,
    quiet: bool = False,
) -> Evolution:
    """Find short formulas on which the optimizers differ, or on which one wins.

    The keywords are the options of `evolvebench evolve`. Without `out`, nothing is written.
    `out=True` names a folder after the settings, as the command does.

    >>> evolve("de:F=0.5", "de:F=0.3", generations=5, quiet=True).different
    True
    """
    started, goals, box = time.time(), goals_named(goal, len(optimizers)), checked_bounds(bounds)
    if choice("protocol", protocol, PROTOCOLS) == "paper" and goal != "differ":
        raise InputError(f"The paper protocol has only the goal differ, not {goal}.")
    task = Task([optimizer(spec) for spec in optimizers], dim, budget, box, inputs.checked_shift(shift, box))
    optional = {
        "generations": (generations, 1, 10**7),
        "work": (work, sizing.MIN_WORK, 10**9),
        "runs": (runs, 2, MAX_RUNS),
    }
    settings: Record = {
        "optimizers": [side.name for side in task.optimizers],
        "goal": goal,
        "protocol": protocol,
        "dim": task.dim,
        "budget": task.budget,
        "seed": inputs.checked_seed(seed),
        "bounds": box,
        "shift": task.shift,
        "variables": whole("variables", variables, 2, task.dim),
        "primitives": _names("primitives", primitives, ARITY, len(ARITY)),
        "descriptors": _names("descriptors", descriptors, FEATURES, 3),
        "max_nodes": whole(
            "max_nodes", inputs.first_given(max_nodes, 25 if protocol == "confirmed" else 2047), 3, 2047
        ),
        "finalists": whole("finalists", finalists, 1, 20),
        **{name: None if value is None else whole(name, value, *limits) for name, (value, *limits) in optional.items()},
        "time_limit": None if time_limit is None else real("time_limit", time_limit, 1, 10**7),
        "identities": [side.identity() for side in task.optimizers],
    }
    runner = Runner(inputs.checked_jobs(jobs))
    folder = Folder(default_folder(settings) if out is True else Path(out) if out else None, settings, overwrite)
    report = not no_report and folder.path is not None
    if folder.result:
        _tell(quiet, f"{folder.path} already holds this search, finished. Add --overwrite to run it again.")
        return folder.finish(folder.result, report)
    if folder.checkpoint:
        _tell(quiet, f"Resuming the search in {folder.path}.")

    writing = 2.5 + (2 + 0.9 * finalists * len(goals) if report else 0)  # With the start of the interpreter.
    end = math.inf if time_limit is None else started + time_limit - min(writing, time_limit / 2)
    try:
        notes, run_seconds = pilot(task, end)
    except OutOfTime:
        raise InputError("The time limit ran out in the first trial runs. Allow more time.") from None
    for note in notes:
        _tell(quiet, f"Warning: {note}")
    schedule = sizing.Schedule.until(end)
    if folder.checkpoint:
        work, runs = folder.checkpoint["work"], folder.checkpoint["runs"]
    elif work is None:
        work = sizing.default_work(task, len(goals))
        if time_limit is not None:
            cores = min(runner.jobs, inputs.checked_jobs(None))
            affordable = sizing.affordable_work(task, len(goals), run_seconds, cores, schedule)
            work = min(work, affordable) if generations else affordable
    runs = runs or sizing.default_runs(work, generations if time_limit is None and protocol == "confirmed" else None)

    session = Session(
        task=task,
        goals=goals,
        settings=settings,
        work=int(work),
        runs=int(runs),
        folder=folder,
        schedule=schedule,
        runner=runner,
        quiet=quiet,
        notes=notes.copy(),
    )
    found = session.run()
    for note in found["notes"][len(notes) :]:
        _tell(quiet, f"Warning: {note}")
    options = {key: value for key, value in settings.items() if key not in ("optimizers", "identities", "time_limit")}
    options |= {"work": session.work, "runs": session.runs}
    options |= {key: ",".join(settings[key]) for key in ("primitives", "descriptors")}
    if protocol == "paper":
        options["generations"] = session.states[0].generation
    command = inputs.command_line("evolve", settings["optimizers"], options)
    return folder.finish({"command": command, "settings": settings, "versions": versions(), **found}, report)


def _tell(quiet: bool, message: str) -> None:
    if not quiet:
        print(message, file=sys.stderr)
