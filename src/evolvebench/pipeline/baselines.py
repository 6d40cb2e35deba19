"""The standard function that an evolved one has to beat."""

import numpy as np

from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.optimizers.runner import Runner
from evolvebench.pipeline.confirm import confirm
from evolvebench.pipeline.findings import Baseline
from evolvebench.problems.base import BOUNDS
from evolvebench.search.goals import Goal
from evolvebench.search.spaces.base import Space


def best_baseline(task: Task, space: Space, goal: Goal, seeds: Seeds, runner: Runner) -> Baseline | None:
    """The standard function that meets the goal best. It is chosen on other seeds than those that report it."""
    if task.bounds != BOUNDS:
        return None
    functions = space.baselines(task.dim)
    for round_, (divisor, kept) in enumerate([(12, 4), (3, 1)]):
        choosing = Seeds(seeds.seed, f"choose/baselines/{round_}", max(seeds.count // divisor, 3), shared=True)
        scores = np.nan_to_num(
            [goal.scores(task, function, choosing, runner)[0] for function in functions], nan=-np.inf
        )
        functions = [functions[i] for i in np.argsort(-scores, kind="stable")[:kept]]
    return Baseline(problem=functions[0].name, **confirm(task, goal, functions[0], seeds, runner).model_dump())
