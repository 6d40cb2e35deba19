"""The changes under which a finding is judged again. To add a check, write a function here, under `@check`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.problems.base import Problem

NUDGE = 0.02
_FEWEST_RUNS = 12


@dataclass(frozen=True)
class Subject:
    """A function that is being checked, with the task in which the finding was made."""

    task: Task
    make: Callable[[Task], Problem]
    seed: int

    def changed(self, name: str, **changes: Any) -> "Change":
        """The same function in another task."""

        def made() -> tuple[Task, Problem]:
            task = replace(self.task, **changes)
            return task, self.make(task)

        return Change(name, made)


@dataclass(frozen=True)
class Change:
    name: str
    made: Callable[[], tuple[Task, Problem]]  # It raises an InputError if the change is beyond the limits.


Changes: TypeAlias = Callable[[Subject], Iterator[Change]]


@dataclass(frozen=True)
class Check:
    changes: Changes = field(repr=False)  # None, if it does not apply.
    divisor: int = 2  # It makes the finding's runs, divided by this.
    accident: bool = False  # A small change, which a real finding survives and an accident of arithmetic does not.

    def seeds(self, seeds: Seeds) -> Seeds:
        return seeds.part(0, max(seeds.count // self.divisor, _FEWEST_RUNS))


CHECKS: dict[str, Check] = {}


def check(divisor: int = 2, accident: bool = False) -> Callable[[Changes], Changes]:
    def register(changes: Changes) -> Changes:
        CHECKS[changes.__name__] = Check(changes, divisor, accident)
        return changes

    return register


@check()
def large_shift(subject: Subject) -> Iterator[Change]:
    shift = max(subject.task.width / 10, 2 * subject.task.shift)
    yield subject.changed(f"shift of {shift:g}", shift=shift)


@check()
def rotation(subject: Subject) -> Iterator[Change]:
    yield Change("rotation", lambda: (subject.task, subject.make(subject.task).rotated(subject.seed)))


@check()
def dimension(subject: Subject) -> Iterator[Change]:
    if subject.task.dim != 10 and subject.make(subject.task).smallest_dim <= 10:
        yield subject.changed("10-D", dim=10)


@check(divisor=8)
def budget(subject: Subject) -> Iterator[Change]:
    yield subject.changed("ten times the budget", budget=10 * subject.task.budget)


@check(accident=True)
def no_shift(subject: Subject) -> Iterator[Change]:
    yield subject.changed("no shift", shift=0.0)


@check(accident=True)
def nudged_setting(subject: Subject) -> Iterator[Change]:
    task = subject.task
    for side, optimizer in task.sides.items():
        for name, nudged in optimizer.nudged(task.dim, task.bounds, NUDGE).items():
            changed = [nudged if i == side else other for i, other in task.sides.items()]
            yield subject.changed(f"{name} of {optimizer.name} less {NUDGE:.0%}", optimizers=changed)
