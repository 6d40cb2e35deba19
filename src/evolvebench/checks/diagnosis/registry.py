"""The checks of `diagnose`, in the order in which they are made. To add one, add an entry."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from evolvebench.checks.diagnosis import inspections
from evolvebench.checks.diagnosis.contrasts import Invariance, LeastEffect, SetupPair
from evolvebench.checks.diagnosis.records import VERDICTS, CheckOutcome, Kind, ReportedCheck
from evolvebench.checks.diagnosis.setups import (
    CENTRED,
    ELLIPSOID,
    MOVED,
    MOVED_CENTRED,
    NEAR_BOUNDS,
    ON_BOUNDS,
    ROTATED,
    SPHERE,
    Examination,
)
from evolvebench.core.errors import OptimizerError, shorten
from evolvebench.optimizers.trace import OutOfTime
from evolvebench.problems.posed import Pose
from evolvebench.statistics.gathering import PLACES
from evolvebench.statistics.inference import ALPHA


@dataclass(frozen=True)
class Diagnostic:
    kind: Kind
    question: str
    make: Callable[[Examination, int], CheckOutcome]  # It multiplies its p-values by the number.
    tests: int = 0

    @property
    def correction(self) -> int:
        """Bonferroni's, over all checks whether they are made or not. So one that is made alone gives the same."""
        return self.tests * sum(bool(other.tests) for other in DIAGNOSTICS.values())

    @property
    def fewest_runs(self) -> int:
        """With which the clearest outcome is significant."""
        return next(runs for runs in itertools.count(1) if self.correction / 2**runs < ALPHA)


def _invariance(kind: Kind, question: str, check: Invariance) -> Diagnostic:
    return Diagnostic(kind, question, replace(check, allow_for_luck=kind == "defect"), check.tests)


def _posed(usual: str, **poses: Pose) -> list[SetupPair]:
    return [SetupPair(SPHERE, SPHERE.posed(how, pose), (usual, how)) for how, pose in poses.items()]


_BOXES = "in [-5, 5]", "in [95, 105]"
_OFFSETS = {"with 1,000 added": Pose(added=1000), "with 1,000 taken off": Pose(added=-1000)}
_FACTORS = {"with them times 2^20": Pose(factor=2.0**20), "with them over 2^20": Pose(factor=2.0**-20)}
_SIZES = {"in a box 1,024 times as wide": Pose(size=1024), "in a box 1,024 times as narrow": Pose(size=1 / 1024)}
_REVERSED = ELLIPSOID.posed("with its coordinates reversed", Pose(reverse=True))

DIAGNOSTICS = {
    "seed": Diagnostic(
        "defect", "Does one seed give the same run twice, and do two seeds give different runs?", inspections.seed
    ),
    "baseline": Diagnostic("defect", "Does it beat random search on a sphere?", inspections.baseline, tests=1),
    "origin": _invariance(
        "defect",
        "Does it do worse when the box and the function move away from 0 together?",
        Invariance(
            [
                SetupPair(SPHERE, MOVED, _BOXES),
                SetupPair(CENTRED, MOVED_CENTRED, ("with the optimum at 0", "with it at 100")),
            ],
            "It depends on where 0 is",
            "Moving the box and the function",
            either_way=False,
            samples=False,
        ),
    ),
    "centre": _invariance(
        "defect",
        "Does it do far better with the optimum at the centre of the box than elsewhere?",
        Invariance(
            [SetupPair(MOVED_CENTRED, MOVED, ("with the optimum at the centre", "with it nearby"))],
            "It favours the centre of the box",
            "Moving the optimum off the centre",
            LeastEffect(win_rate=0.75, error_ratio=5, speedup=3),
            either_way=False,
            samples=False,
        ),
    ),
    "order": _invariance(
        "defect",
        "Does it treat some coordinates differently from others?",
        Invariance(
            [SetupPair(ELLIPSOID, _REVERSED, ("with the steepest coordinate last", "with it first"))],
            "It depends on the coordinate order",
            "Reversing the coordinate order",
        ),
    ),
    "edge": _invariance(
        "defect",
        "Does it do far worse with the optimum on the bounds, or near them, than inside the box?",
        Invariance(
            [
                SetupPair(SPHERE, ON_BOUNDS, ("with the optimum inside the box", "with it on the bounds")),
                SetupPair(SPHERE, NEAR_BOUNDS, ("with the optimum inside the box", "with it near the bounds")),
            ],
            "An optimum at the edge of the box holds it back",
            "Moving the optimum to the edge",
            LeastEffect(win_rate=0.75, error_ratio=1000, speedup=math.inf),
            either_way=False,
            samples=False,
        ),
    ),
    "budget": Diagnostic("defect", "Does it overrun, stop early, or evaluate points again?", inspections.budget),
    "bounds": Diagnostic("property", "Does it leave the box?", inspections.bounds),
    "structure": Diagnostic(
        "property",
        "On pure noise, do its best points gather in one part of the box?",
        inspections.structure,
        len(PLACES),
    ),
    "rotation": _invariance(
        "property",
        "Does it depend on the axes?",
        Invariance(
            [SetupPair(ELLIPSOID, ROTATED, ("on an ellipsoid along the axes", "on a rotated one"))],
            "It depends on the axes",
            "Rotating an ellipsoid",
            LeastEffect(win_rate=0.75),
            samples=False,
        ),
    ),
    "units": _invariance(
        "property",
        "Does it depend on the size of the box?",
        Invariance(_posed(_BOXES[0], **_SIZES), "It depends on the size of the box", "Resizing the box"),
    ),
    "offset": _invariance(
        "property",
        "Does adding a constant to the values change what it does?",
        Invariance(_posed("with the plain values", **_OFFSETS), "It depends on the values' level", "Adding a constant"),
    ),
    "scale": _invariance(
        "property",
        "Does multiplying the values change what it does?",
        Invariance(
            _posed("with the plain values", **_FACTORS), "It depends on the values' scale", "Scaling the values"
        ),
    ),
}


def _confirmed(diagnostic: Diagnostic, examination: Examination) -> CheckOutcome:
    """A defect that rests on a test has to be found twice. Each time is at 5%, so at most 1 in 400 is false."""
    first = diagnostic.make(examination, diagnostic.correction)
    if not (first.flagged and diagnostic.kind == "defect" and diagnostic.tests):
        return first
    if diagnostic.make(examination.on_new_seeds, diagnostic.tests).flagged:  # Only this check is in question now.
        return first.model_copy(update={"found_again": True})
    second = diagnostic.make(examination.on_new_seeds, diagnostic.correction)
    finding = f"A first set of runs suggested a defect, but new seeds did not. {second.finding}"
    return second.model_copy(update={"found_again": False, "finding": finding})


def _outcome(diagnostic: Diagnostic, examination: Examination) -> CheckOutcome:
    needed = diagnostic.fewest_runs
    if examination.runs < needed:
        return CheckOutcome(
            flagged=None, finding=f"{examination.runs} runs are too few for any finding. Use --runs {needed} or more."
        )
    try:
        if time.time() > examination.runner.deadline:
            raise OutOfTime
        return _confirmed(diagnostic, examination)
    except OutOfTime:
        return CheckOutcome(flagged=None, finding="The time limit came first.")
    except OptimizerError as error:
        lines = str(error).strip().splitlines()
        return CheckOutcome(flagged=None, failed=True, finding=f"{lines[0]} {shorten(lines[-1].strip(), 200)}")


def diagnosed(check: str, examination: Examination, command: str) -> ReportedCheck:
    diagnostic = DIAGNOSTICS[check]
    outcome = _outcome(diagnostic, examination)
    about = {"check": check, "kind": outcome.kind or diagnostic.kind, "question": diagnostic.question}
    return ReportedCheck.model_validate({**dict(outcome), **about, "command": command})


def defects_first(checks: list[ReportedCheck]) -> list[ReportedCheck]:
    return sorted(checks, key=lambda check: VERDICTS.index(check.verdict))
