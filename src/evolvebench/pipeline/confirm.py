"""Judge a function by a goal, and then again under each check."""

from collections.abc import Iterable, Iterator

from evolvebench.core.errors import InputError, NonFiniteError, OptimizerError
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.assess import assess
from evolvebench.experiment.checks import Change, Check, Subject
from evolvebench.experiment.figures import Figures
from evolvebench.experiment.observe import observe
from evolvebench.experiment.task import Task
from evolvebench.measures.inference import ALPHA
from evolvebench.optimizers.runner import Runner
from evolvebench.pipeline.findings import CheckResult, Judgement
from evolvebench.problems.base import Problem
from evolvebench.search.goals import Goal


def confirm(task: Task, goal: Goal, problem: Problem, seeds: Seeds, runner: Runner, null: bool = True) -> Judgement:
    pairs = [(pair, assess(observe(pair, problem, seeds, runner, null=null))) for pair in goal.pairs(task)]
    closest, figures = min(pairs, key=lambda pair: goal.strength(pair[1]))
    first, second = (optimizer.name for optimizer in closest.optimizers)
    return Judgement(first=first, second=second, p=max(goal.p(each) for _, each in pairs), **figures.model_dump())


def verdict(goal: Goal, found: Figures, changed: Judgement) -> str:
    """A finding holds if it is still significant and keeps half of its size.

    It vanishes if it is no longer significant, and the interval rules out half of its size.
    """
    half, left = (goal.measure.of(found).value + goal.measure.nothing) / 2, goal.measure.of(changed)
    if changed.p < ALPHA:
        return "holds" if left.value >= half else "weakens"
    return "vanishes" if left.high < half else "unclear"


def _checked(change: Change, goal: Goal, found: Figures, seeds: Seeds, runner: Runner) -> CheckResult:
    try:
        task, problem = change.made()
    except InputError:
        return CheckResult(check=change.name, verdict="beyond the limits")
    try:
        changed = confirm(task, goal, problem, seeds, runner, null=False)
    except NonFiniteError:
        return CheckResult(check=change.name, verdict="not finite")
    except OptimizerError as error:  # It may have been written for one dimension. The finding itself stands.
        return CheckResult(check=change.name, verdict="optimizer failed", error=str(error))
    figures = changed.model_dump(include=set(CheckResult.model_fields))
    return CheckResult(check=change.name, verdict=verdict(goal, found, changed), **figures)


def explain(
    subject: Subject, goal: Goal, found: Figures, checks: Iterable[Check], seeds: Seeds, runner: Runner
) -> Iterator[CheckResult]:
    for check in checks:
        for change in check.changes(subject):
            result = _checked(change, goal, found, check.seeds(seeds), runner)
            result.accident = check.accident
            yield result


def fragile(checks: Iterable[CheckResult]) -> bool:
    return any(check.accident and check.verdict == "vanishes" for check in checks)
