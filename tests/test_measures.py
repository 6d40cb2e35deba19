import numpy as np
import pytest
from helpers import random_trees, run
from scipy import stats
from scipy.spatial.distance import cdist, pdist

from evolvebench.measures.descriptors import FEATURES, Probe, features
from evolvebench.measures.distance import distance
from evolvebench.measures.profiles import profile_distance, profiles
from evolvebench.measures.solutions import delta_f, delta_x
from evolvebench.measures.wins import win_rates_and_gaps
from evolvebench.problems.formulas import Formulas
from evolvebench.problems.parser import parse

PROBE = Probe(2, (-5.0, 5.0), 0)


def described(text, *names):
    return features(Formulas([parse(text)], 2), PROBE, names)[0].tolist()


@pytest.mark.parametrize(("n", "m"), [(n, n) for n in (1, 2, 3, 5, 8, 33, 500, 1500, 2049, 9000)] + [(30, 71)])
def test_d_is_scipys_mean_over_coordinates(n, m):
    generator = np.random.default_rng(n)
    a, b = generator.normal(size=(n, 11)).round(1), generator.normal(0.2, 2, (m, 11))
    assert distance(a, b) == pytest.approx(
        np.mean([stats.wasserstein_distance(x, y) for x, y in zip(a.T, b.T, strict=True)])
    )


@pytest.mark.parametrize("function", ["x0^2 + x1^2", "x0*sin(x1)", "cec2005:21"])
def test_profiles_give_the_exact_d_to_a_thousandth(function):
    traces = [run(spec, function, runs=40) for spec in ("de", "cma_es")]
    one, two = (profiles(trace.points, trace.used, (-5.0, 5.0), 256, 1).ravel() / 40 for trace in traces)
    exact = distance(*(trace.points.reshape(2, -1).T for trace in traces))
    assert profile_distance(one - two, 10.0) == pytest.approx(exact, abs=1e-3)


def test_fdc_and_neutrality_agree_with_numpy():
    formulas = Formulas(random_trees(60), 2)
    sampled, walked = formulas.values(PROBE.points), formulas.values(PROBE.walk)
    for (fdc, neutrality), f, walk in zip(
        features(formulas, PROBE, ["fdc", "neutrality"]), sampled, walked, strict=True
    ):
        if np.ptp(f) > 1e-9:
            assert fdc == pytest.approx(
                np.corrcoef(f, np.linalg.norm(PROBE.points.T - PROBE.points[:, f.argmin()], axis=1))[0, 1], abs=1e-8
            )
        assert neutrality == np.mean(np.abs(np.diff(walk)) < 0.005)
    assert np.abs(np.diff(PROBE.walk)).max() <= 0.1
    assert np.abs(PROBE.walk).max() <= 5


@pytest.mark.parametrize("text", ["x0 - x0", "3"])
def test_a_constant_function(text):
    assert described(text, "fdc", "neutrality", "ruggedness", "separability") == [0, 1, 0, 1]
    assert delta_f(run("de", text).best, run("cma_es", text).best) == 0


def test_features_of_known_landscapes():
    assert described("x0^2 + x1^2", "fdc", "ruggedness", "separability", "edge", "size") == pytest.approx(
        [0.97, 0, 1, 1, 7], abs=0.08
    )
    assert described("1e300*(x0^2 + x1^2)", "fdc") == pytest.approx(described("x0^2 + x1^2", "fdc"))
    assert described("x0 + x1", "edge")[0] < 0.05
    ruggedness, separability = described("sin(90*x0*x1)", "ruggedness", "separability")
    assert ruggedness > 0.9
    assert separability < 0.5
    assert np.isnan(described("log(x0 - 9)", *list(FEATURES)[:-1])).all()


def test_delta_x_and_delta_f():
    a, b = np.random.default_rng(0).uniform(-5, 5, (2, 21, 10))
    assert delta_x(a, b, 10.0) == pytest.approx(cdist(a, b).mean() / (10 * np.sqrt(10)))
    assert delta_x(a, None, 10.0) == pytest.approx(pdist(a).mean() / (10 * np.sqrt(10)))
    assert delta_f(np.array([0.0, 1.0]), np.array([1.0, 4.0])) == (1 + 4 + 0 + 3) / 4 / 4


def duel(first, second, typical):
    return [
        float(figure[0]) for figure in win_rates_and_gaps(np.array([first]), np.array([second]), np.array([typical]))
    ]


def test_the_win_rate_and_the_gap_follow_their_definition():
    a, b = np.random.default_rng(0).exponential([[1], [2]], (2, 40))
    spread = 100 - min(a.min(), b.min())
    lead = b[None] - a[:, None]
    expected = [np.where(np.abs(lead) <= spread / 1000, 0.5, lead > 0).mean(), (np.median(b) - np.median(a)) / spread]
    assert duel(a, b, 100.0) == pytest.approx(expected)
    assert duel(1e9 * a - 7, 1e9 * b - 7, 1e11 - 7) == pytest.approx(expected)


def test_polishing_a_digit_or_rounding_wins_nothing():
    assert duel([1e-30] * 5, [1e-8] * 5, 10.0)[0] == 0.5
    assert duel([1.0] * 5, [1 + 1e-15] * 5, 1 + 1e-15) == [0.5, 0]
