"""The `confirmed` protocol: search, choose and report, each on its own family of seeds."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evolvebench.core.errors import NonFiniteError
from evolvebench.core.files import Record
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.measures.descriptors import Probe, features
from evolvebench.measures.inference import ALPHA
from evolvebench.optimizers.runner import Runner
from evolvebench.problems.base import Problem
from evolvebench.problems.expression import PAPER_PRIMITIVES, Expression, prefix
from evolvebench.search.effort import Effort
from evolvebench.search.finalists import Selection
from evolvebench.search.goals import Goal, Wins, win_score
from evolvebench.search.judging import judge
from evolvebench.search.map_elites import State
from evolvebench.search.racing import RacingSearch
from evolvebench.search.spaces.formulas import FormulaSpace
from evolvebench.search.variation import Variation

NUDGE = 0.02


def racing_search(
    task: Task,
    goal: Goal,
    *,
    seed: int,
    work: int,
    runner: Runner,
    primitives: Sequence[str] = PAPER_PRIMITIVES,
    variables: int = 2,
    descriptors: Sequence[str] = ("fdc", "neutrality"),
    max_nodes: int = 25,
) -> RacingSearch:
    effort = Effort.of(work)
    variation = Variation(
        primitives=primitives,
        variables=variables,
        first_heights=(2, 5),
        mutation_heights=(0, 2),
        max_height=16,
        crossover_rate=0.5,
        mutation_rate=0.2,
        edit_rate=0.3,
        max_nodes=max_nodes,
    )
    return RacingSearch(
        task=task,
        goal=goal,
        seed=seed,
        variation=variation,
        population=effort.population,
        design=effort.design,
        fill=min(effort.population // 2, 8 * len(descriptors) ** 2),
        descriptors=descriptors,
        runner=runner,
        probe=Probe(task.dim, task.bounds, seed, samples=1000, steps=1000, step_size=task.width / 100),
    )


def finalists(search: RacingSearch, state: State, work: int, count: int) -> list[Expression]:
    if not len(state.archive):
        return []
    effort = Effort.of(work)
    selection = Selection(
        task=search.task,
        goal=search.goal,
        seed=search.seed,
        space=FormulaSpace(),
        effort=effort,
        runner=search.runner,
    )
    return selection.finalists([elite.expression for elite in search.ranked(state.archive)], count)


def described(task: Task, expression: Expression, seed: int) -> Record:
    """A formula's row: its text, and the paper's two features at the paper's sample sizes."""
    probe = Probe(task.dim, task.bounds, seed, step_size=task.width / 100)
    values = features(task.formulas([expression]), probe, ["fdc", "neutrality"])[0]
    fdc, neutrality = (round(float(value), 6) if np.isfinite(value) else None for value in values)
    return {"expression": prefix(expression), "nodes": len(expression), "fdc": fdc, "neutrality": neutrality}


def duels(task: Task, goal: Goal) -> list[Task]:
    """The pairs that a goal is about. A winner comes first."""
    if not isinstance(goal, Wins):
        return [task]
    return [
        replace(task, optimizers=[task.optimizers[goal.winner], rival])
        for side, rival in task.sides.items()
        if side != goal.winner
    ]


def strength(row: Record, wins: bool) -> float:
    """What the search maximised, from a judged row."""
    return float(win_score(np.array(row["win_rate"]), np.array(row["gap"] or 0.0))) if wins else float(row["distance"])


def judge_goal(task: Task, goal: Goal, problem: Problem, seeds: Seeds, runner: Runner, null: bool = True) -> Record:
    """The row of the goal's closest duel. To win, an optimizer has to beat every rival, so `p` is the largest."""
    wins = isinstance(goal, Wins)
    rows = [
        {
            "first": duel.optimizers[0].name,
            "second": duel.optimizers[1].name,
            **judge(duel, problem, seeds, runner, null=null),
        }
        for duel in duels(task, goal)
    ]
    closest = min(rows, key=lambda row: strength(row, wins))
    return {**closest, "p": max(row["first_wins_p" if wins else "distance_p"] for row in rows)}


def accident_checks(task: Task) -> Iterator[tuple[str, Task]]:
    """Small changes that a real finding survives, and an accident of arithmetic does not."""
    yield "no shift", replace(task, shift=0.0)
    for side, optimizer in task.sides.items():
        for name, nudged in optimizer.nudged(task.dim, task.bounds, NUDGE).items():
            changed = [nudged if i == side else other for i, other in task.sides.items()]
            yield f"{name} of {optimizer.name} less {NUDGE:.0%}", replace(task, optimizers=changed)


def check(name: str, task: Task, goal: Goal, problem: Problem, seeds: Seeds, runner: Runner, found: Record) -> Record:
    """Judge again under a change. A finding holds if it is still significant and keeps half of its size.

    It vanishes if it is no longer significant, and the interval rules out half of its size.
    """
    try:
        row = judge_goal(task, goal, problem, seeds, runner, null=False)
    except NonFiniteError:
        return {"check": name, "verdict": "not finite"}
    measure, nothing = ("win_rate", 0.5) if isinstance(goal, Wins) else ("distance", 0.0)
    half = (found[measure] + nothing) / 2
    if row["p"] < ALPHA:
        verdict = "holds" if row[measure] >= half else "weakens"
    else:
        verdict = "vanishes" if row[f"{measure}_high"] < half else "unclear"
    figures = itertools.product(("distance", "win_rate", "gap"), ("", "_low", "_high"))
    return {
        "check": name,
        "verdict": verdict,
        "runs": row["runs"],
        "p": row["p"],
        **{a + b: row[a + b] for a, b in figures},
    }
