"""Judge functions on the seeds that no search has seen."""

from collections.abc import Callable

from evolvebench.core.files import Record
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.naming import optimizer
from evolvebench.optimizers.runner import Runner
from evolvebench.problems.catalog import problem
from evolvebench.search.judging import REPORT, judge


def _judged(settings: Record, optimizers: list[str], spec: str, shift: float, null: bool = True) -> Record:
    task = Task([optimizer(name) for name in optimizers], settings["dim"], settings["budget"])
    seeds = Seeds(settings["seed"], REPORT, settings["runs"])
    return judge(task, problem(spec, task.dim, shift=shift), seeds, Runner(), null=null)


def audit_evolved(settings: Record, runs: list[Record], progress: Callable[[float, str], None]) -> Record:
    """With and without the shift. The control's functions are also tried on the pair that it stands in for."""
    rows = []
    for done, run in enumerate(runs, 1):
        spec, pair = run["best"]["expression"], settings["optimizers"]
        row = {"run": run["run"], "shifted": _judged(settings, pair, spec, settings["shift"])}
        row["unshifted"] = _judged(settings, pair, spec, 0.0)
        if "other_optimizers" in settings:
            row["other_pair"] = _judged(settings, settings["other_optimizers"], spec, settings["shift"])
        rows.append(row)
        progress(done / len(runs), f"run {run['run']}")
    return {"case": settings["case"], "rows": rows}


def judge_baselines(settings: Record, progress: Callable[[float, str], None]) -> Record:
    """They have their own shifts, and get no other."""
    rows = []
    for done, spec in enumerate(settings["problems"], 1):
        rows.append({"problem": spec, **_judged(settings, settings["optimizers"], spec, 0.0, settings["null"])})
        progress(done / len(settings["problems"]), spec)
    return {**{key: settings[key] for key in ("case", "dim", "budget")}, "rows": rows}
