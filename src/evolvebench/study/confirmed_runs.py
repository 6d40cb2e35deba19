"""One search of the `confirmed` protocol, with its function chosen and reported."""

from collections.abc import Callable

from evolvebench.core.errors import InputError
from evolvebench.core.files import Record
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.naming import optimizer
from evolvebench.optimizers.runner import Runner
from evolvebench.search import confirmed
from evolvebench.search.goals import goals_named
from evolvebench.search.judging import REPORT


def confirmed_run(settings: Record, progress: Callable[[float, str], None]) -> Record:
    optimizers = [optimizer(spec) for spec in settings["optimizers"]]
    task = Task(optimizers, settings["dim"], settings["budget"], shift=settings["shift"])
    (goal,), seed, work, runner = goals_named(settings["goal"], 2), settings["seed"], settings["work"], Runner()
    shape = {key: settings[key] for key in ("primitives", "descriptors", "max_nodes")}
    search = confirmed.racing_search(task, goal, seed=seed, work=work, runner=runner, **shape)
    state = search.run(
        lambda state: state.work / work, lambda state: progress(state.work / work, f"{len(state.archive)} cells")
    )
    if not (chosen := confirmed.finalists(search, state, work, 1)):
        raise InputError("The search found no formula that is finite in the box. Change the primitives.")
    seeds = Seeds(settings["report_seed"], REPORT, settings["runs"])
    row = confirmed.judge_goal(task, goal, task.formulas(chosen), seeds, runner)
    checks = [
        confirmed.check(name, changed, goal, changed.formulas(chosen), seeds, runner, row)
        for name, changed in confirmed.accident_checks(task)
    ]
    about = {key: settings[key] for key in ("case", "kind", "goal", "run", "seed", "dim", "budget", "descriptors")}
    function = {**confirmed.described(task, chosen[0], seed), **row, "checks": checks}
    function["search_effect"] = search.ranked(state.archive)[0].notes["effect"]
    return {**about, "bins": search.bins, "function": function, **state.stored().model_dump()}
