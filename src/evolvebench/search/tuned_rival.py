"""The check `tuned rival`. It needs the tuner, so it stands here and not with the other checks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from evolvebench.checks.changes import CHECKS, Change, Check, CheckedFunction
from evolvebench.core.formatting import listed
from evolvebench.core.seeds import derive
from evolvebench.problems.base import BaseProblem
from evolvebench.running.restarts import STARTS
from evolvebench.running.task import Task
from evolvebench.search.tuning.rival import rival_ranges, tuned_settings, tuning_text, with_tuning
from evolvebench.statistics.records import MARGIN


def _work(subject: CheckedFunction, compiled: bool) -> int:
    """The runs that tune a rival."""
    return min(max(5 * subject.runs, 720), 5000) if compiled else min(max(3 * subject.runs, 48), 600)


def _changes(vary: Sequence[str], subject: CheckedFunction) -> Iterator[Change]:
    if subject.measure is not MARGIN:
        return
    task = subject.task
    rivals = {side: each for side, each in task.sides.items() if side != subject.winner}
    names = listed([each.name for each in rivals.values()])
    outside = [each for each in rivals.values() if not each.compiled]
    untuned = {each.name for each in outside if list(rival_ranges(each, task, vary)) == [STARTS]}
    texts: dict[str, str] = {}

    def made() -> tuple[Task, BaseProblem]:
        sides = task.sides
        for side, rival in rivals.items():
            seed = derive(subject.seed, "tuned rival", subject.runs)
            work = _work(subject, rival.compiled)
            settings = tuned_settings(rival, task, subject.problem, vary, work, seed, subject.runner)
            sides[side] = with_tuning(rival, settings)
            texts[rival.name] = tuning_text(settings)
        return replace(task, optimizers=list(sides.values())), subject.problem

    def details(task: Task, rival: str) -> dict[str, Any]:
        change = f"with {rival} tuned for this function ({texts[rival] or 'no other settings do better'})"
        if rival in untuned:
            change = f"with only the restarts of {rival} tuned ({texts[rival] or '1 start'}; --vary tunes its settings)"
        return {"tuned": texts[rival], "change": change}

    yield Change("tuned rival", f"with {names} tuned for this function", made, f"the settings of {names}", details)


def all_checks(vary: Sequence[str] = ()) -> list[Check]:
    """`vary` has ranges in which to tune a rival."""
    return [Check("tuned_rival", partial(_changes, vary), demotes=True, preferred=2 / 3), *CHECKS.values()]
