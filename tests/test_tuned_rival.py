"""What stands between a landscape and a reviewer: a tuned rival, a higher dimension, the bounds, and the filter."""

import time
from dataclasses import replace

import numpy as np
import pytest

from evolvebench import GuardError, InputError, compare, duel, problem
from evolvebench.checks.changes import CHECKS
from evolvebench.core.seeds import Seeds
from evolvebench.external.naming import optimizer
from evolvebench.external.recorder import Recorder
from evolvebench.problems.landscapes.problem import Landscapes
from evolvebench.problems.landscapes.text import parse
from evolvebench.running.restarts import STARTS, Restarted
from evolvebench.running.runner import Runner
from evolvebench.running.task import Task
from evolvebench.search.landscapes.at_bound import IN_A_CORNER, task_of_the_defect
from evolvebench.search.landscapes.posedness import well_posed
from evolvebench.search.landscapes.solves import Solves
from evolvebench.search.pipeline import Pipeline
from evolvebench.search.spaces.landscapes import LandscapeSpace
from evolvebench.search.tuned_rival import all_checks
from evolvebench.search.tuning.rival import rival_ranges

BOWL = "landscape:bowl(z)"


def pipeline(first, second, checks=(), **task):
    task = Task([optimizer(first), optimizer(second)], **task)
    return Pipeline(
        task=task, space=LandscapeSpace(), goal=Solves(0), seed=0, work=1500, checks=checks, runner=Runner()
    )


def checked(first, second, spec, check, runs=48, **task):
    steps, seeds = pipeline(first, second, [check], **task), Seeds(0, "tests", runs)
    found = steps.confirm(parse(spec), seeds)
    (result,) = steps.explain(parse(spec), found, seeds)
    return found, result


def descent(f, lower, upper, budget, seed, step=0.002):
    generator = np.random.default_rng(seed)
    x = generator.uniform(lower, upper)
    value = f(x)
    for _ in range(min(budget // 10, 20) - 1):
        points = np.clip(x + step * generator.normal(size=(10, len(x))), lower, upper)
        values = f(points)
        if values.min() < value:
            x, value = points[values.argmin()], values.min()


def test_a_win_over_a_badly_sized_population_rests_on_the_rivals_settings():
    """DE's 20 members need more than 120 evaluations on a bowl. No population can help random search."""
    found, result = checked("nelder_mead", "de:CR=0.9", BOWL, all_checks()[0], budget=120)
    assert (result.check, result.rests_on) == ("tuned rival", "the settings of de:CR=0.9")
    assert result.margin < found.margin / 2
    assert "population=" in result.tuned
    assert "CR" not in result.tuned
    assert checked("nelder_mead", "random_search", BOWL, all_checks()[0], budget=120)[1].verdict == "holds"


def test_an_outside_rival_is_tuned_in_the_ranges_that_are_given():
    _, result = checked("nelder_mead", descent, BOWL, all_checks()[0], 24, budget=200)
    assert result.verdict == "holds"
    assert result.change.startswith("with only the restarts of descent tuned")
    _, result = checked("nelder_mead", descent, BOWL, all_checks(["step=0.002,0.3"])[0], 24, budget=200)
    assert result.change.startswith("with descent tuned for this function (step=0.3")
    assert result.rests_on == "the settings of descent"


def test_named_settings_stay_fixed_and_a_range_that_suits_nobody_is_refused():
    assert set(rival_ranges(optimizer("de:F=0.3"), Task([]), ["F=0.1..1"])) == {"CR", "population", "boundary", STARTS}
    assert STARTS not in rival_ranges(optimizer("cma_es:restarts=none"), Task([]), [])
    with pytest.raises(InputError, match=r"F of de:F=0\.3 is given, so it stays fixed"):
        duel("de:F=0.3", "pso", vary="F=0.1..1")


@pytest.mark.parametrize("inner", ["pso", descent])
def test_starts_share_the_budget_and_the_instance(inner):
    bowl, keys, once = problem(BOWL, 3), Seeds(0, "tests", 3).keys(), optimizer(inner)
    trace, first = Restarted(once, 2).run(bowl, keys, 601), once.run(bowl, keys, 300)
    used = first.used[0]
    assert trace.values.shape == (3, 601)
    assert (trace.used == (601 if once.compiled else 2 * used)).all()
    assert (trace.points[:, :, :used] == first.points[:, :, :used]).all()
    assert (trace.points[:, :, used] != trace.points[:, :, 0]).all()
    squares = ((trace.points - bowl.optima(keys).T[:, :, None]) ** 2).sum(axis=0)
    assert trace.values[:, : 2 * used] == pytest.approx(squares[:, : 2 * used])


@pytest.mark.parametrize("inner", ["de", descent])
def test_starts_on_several_landscapes_are_those_on_each_alone(inner):
    trees = [parse(spec) for spec in (BOWL, "landscape:cone(stretch(z, 100))", "landscape:bound(bowl(z), 1)")]
    twice, keys = Restarted(optimizer(inner), 2), Seeds(0, "tests", 2).keys()
    alone = [twice.run(Landscapes([tree], 2), keys, 80).values for tree in trees]
    np.testing.assert_array_equal(twice.run(Landscapes(trees, 2), keys.tiled(3), 80).values, np.vstack(alone))


def test_the_score_counts_a_tuned_rival_and_the_margin_does_not():
    misses = np.array([[[0.0, 0.0]], [[1.0, 1.0]], [[0.0, 1.0]]])  # The winner, its rival, and that one tuned.
    goal = Solves(0, tuned=(optimizer("de"),))
    evidence = goal.leads(misses, 0.01) / 2
    assert goal.final_score(evidence) == 1
    assert goal.score(evidence) == pytest.approx(0.25 * 1 + 0.75 * 0.5)


def test_the_higher_dimension_gets_a_budget_at_which_someone_solves():
    _, result = checked("cma_es", "random_search", BOWL, CHECKS["dimension"], budget=60)
    assert (result.check, result.dim, result.verdict) == ("10-D", 10, "holds")
    assert result.budget in (600, 1200)  # CMA-ES needs more than 300 evaluations there.


def test_the_released_cma_es_misses_an_optimum_in_a_corner_and_the_mended_one_does_not():
    steps = pipeline("cma_es", "cma_es:variant=released")
    task = task_of_the_defect(steps)
    assert task.dim == 10
    corner, inside = Solves(0).effects(
        task, steps.space.problem([IN_A_CORNER, parse(BOWL)], task), Seeds(0, "tests", 48), Runner()
    )
    assert (corner > 0.7, inside) == (True, 0)
    assert not task_of_the_defect(pipeline("cma_es", "cma_es:variant=released,negative_weights=unrepaired"))


@pytest.mark.slow
def test_a_duel_names_that_defect():
    result = duel("cma_es", "cma_es:variant=released", work=1500, finalists=2, runs=40, jobs=1, quiet=True)
    row = result.rows[1]
    assert (row["expression"], row["dim"], row["confirmed"]) == ("landscape:bound(bowl(z), 1)", 10, True)
    assert "its optimum on or near a bound" in row["reason"]
    assert "its optimum on or near a bound" in " ".join(repr(result).split())


def test_a_coordinate_that_hardly_matters_over_most_of_the_box_is_refused():
    lopsided = "landscape:powers(ripple(stretch(z, 1e6), 20, 1), 6, 0.13)"
    assert not well_posed(parse(lopsided), 2)
    assert well_posed(parse(lopsided.replace("6, 0.13", "1, 0.7")), 2)


def test_islands_pool_the_runs_that_they_have_added_to_an_elite():
    search = replace(pipeline("de", "pso"), generations=1)
    before = search.search(lambda state: None).archive
    elite = next(iter(before))
    islands = [type(before)() for _ in range(2)]
    for island, added in zip(islands, (0.0, 1.0), strict=True):  # Each doubles its runs.
        notes = {name: (value + added) / 2 for name, value in elite.notes.items()}
        island.offer(replace(elite, runs=2 * elite.runs, notes=notes))
    (merged,) = search.searcher.merged(before, islands)
    assert (merged.runs, merged.effect) == (3 * elite.runs, pytest.approx((elite.effect + 0.0 + 1.0) / 3))


def test_a_slow_optimizer_and_a_short_time_limit_still_give_a_reason(takes, monkeypatch):
    takes(Recorder, "serve", 1000)  # Once in a run.
    monkeypatch.setattr(time, "perf_counter", lambda: time.time())
    (row, _) = duel("de", descent, time_limit=600_000, jobs=1, quiet=True).rows
    assert row["confirmed"]
    assert "with ten times the budget" in row["reason"]


def test_compare_keeps_the_functions_and_the_runs_that_ended_in_time(takes):
    functions = [BOWL, "landscape:cone(z)", "landscape:largest(z)"]
    options = {"runs": 12, "budget": 40, "jobs": 1, "quiet": True}
    whole = compare("de", descent, functions[:1], **options).rows[0]
    takes(Recorder, "serve", 1000)  # Three trial runs, and then two for each pair, of which one is the null.
    first, second = (result := compare("de", descent, functions, time_limit=40_500, **options)).rows
    assert all(first[name] == whole[name] for name in ("runs", "distance", "null_distance", "win_rate", "margin"))
    assert second["runs"] == 6
    assert "The time limit left out 1 of 3 functions." in result.notes
    with pytest.raises(GuardError, match="cannot pass: the time limit"):
        compare(descent, descent, functions, time_limit=60_500, fail_if="worse", **options)
