import random

import ioh
import numpy as np
import pytest
from helpers import run, uniform_points
from optproblems import cec2005

from evolvebench import problem
from evolvebench.problems.cec2005 import FUNCTIONS


@pytest.mark.parametrize("dim", [2, 10])
@pytest.mark.parametrize("number", FUNCTIONS)
def test_cec2005_agrees_with_optproblems(number, dim, monkeypatch):
    monkeypatch.setattr(random, "gauss", lambda *_: 0.0)
    theirs = getattr(cec2005, f"F{number}")(dim)
    optimum = np.array(theirs.get_optimal_solutions()[0].phenome)
    near = (optimum + uniform_points(8, dim) / 20).clip(-5, 5)
    quarters = (uniform_points(8, dim) * 4).round() / 4  # Ties for the functions that round.
    points = np.vstack([uniform_points(20, dim, seed=number), optimum, near, quarters, np.full(dim, 5.0)])
    expected = [theirs.objective_function(point) for point in points.tolist()]
    assert problem(f"cec2005:{number}", dim, noise=False)(points) == pytest.approx(expected, rel=1e-8)


def test_the_noise_of_f17_has_the_right_size_and_comes_from_the_seed():
    points = np.ones((20_000, 2))
    noisy, clean = (problem("cec2005:17", 2, noise)(points) - 120 for noise in (True, False))
    assert (noisy / clean).min() >= 1
    assert (noisy / clean).mean() == pytest.approx(1 + 0.2 * np.sqrt(2 / np.pi), abs=0.005)
    for name in ("cec2005:17", "cec2005:24"):
        few, many = run("de", name, runs=3), run("de", name, runs=11)
        assert np.array_equal(few.values, many.values[:3])
        assert not np.array_equal(few.values[0], problem(name, 2, noise=False)(few.points[:, 0].T))


@pytest.mark.parametrize("suite", ["sbox", "bbob"])
def test_the_ioh_suites_are_iohs(suite):
    points = uniform_points(5, 10)
    for number in range(1, 25):
        theirs = ioh.get_problem(number, 1, 10, getattr(ioh.ProblemClass, suite.upper()))
        assert problem(f"{suite}:{number}", 10)(points).tolist() == [theirs(point) for point in points]


def test_what_each_problem_returns_outside_its_box():
    outside = [500.0, 0.0]
    assert problem("sbox:1", 2)(outside) == np.inf
    assert np.isfinite([problem(spec, 2)(outside) for spec in ("bbob:1", "cec2005:21", "x0")]).all()
    assert np.isfinite(problem("sbox:1", 2)([5, -5]))
