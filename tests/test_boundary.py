import zipfile

import numpy as np
import pytest
from helpers import BUILT_IN, run, with_settings
from scipy import stats

from evolvebench import compare
from evolvebench.core.lanes import from_lanes, lane_array, to_lanes
from evolvebench.core.seeds import Seeds
from evolvebench.measures import infeasibility
from evolvebench.optimizers.boundary import STRATEGIES, repair
from evolvebench.study.boundary_frames import area_frame, ecdf_frame, run_frame
from evolvebench.study.boundary_runs import Run, run_function, summary
from evolvebench.study.iohprofiler import zipped


def repaired(strategy, points, lower=-5.0, upper=5.0):
    """One run for each point."""
    samples, counts = to_lanes(np.array(points, float)[:, None]), lane_array(len(points), 1, dtype=np.int64)
    keys, out = to_lanes(Seeds(0, "tests", len(points)).keys().stream[:, None]), np.empty_like(samples)
    repair(STRATEGIES.index(strategy), lower, upper, keys, 0, 1, np.zeros_like(samples), samples, out, counts)
    return from_lanes(out, len(points))[:, 0], from_lanes(counts, len(points))[:, 0]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_repair_moves_only_what_is_outside_and_counts_each_sample_once(strategy):
    generator = np.random.default_rng(0)
    points = np.vstack([generator.standard_cauchy((3000, 3)) * 3, [[-2, 7, 1e200]]])
    outside = (points < -2) | (points > 7)
    after, counts = repaired(strategy, points, -2.0, 7.0)
    assert np.array_equal(after[~outside], points[~outside])
    assert np.array_equal(counts, outside.any(axis=1))
    assert np.array_equal(after, points) if strategy == "none" else ((after >= -2) & (after <= 7)).all()


@pytest.mark.parametrize(
    ("strategy", "expected"), [("saturate", [5, -5, 5]), ("mirror", [4, -3, -2]), ("toroidal", [-4, 3, -2])]
)
def test_the_fixed_repairs(strategy, expected):
    assert repaired(strategy, [[6, -7, 18]])[0][0] == pytest.approx(expected)


def test_the_random_repairs():
    points = np.tile([6.0, -6.0], (4000, 1))
    depths = (5 - repaired("cotn", points)[0] * [1, -1]) / 10
    assert stats.kstest(depths.ravel(), stats.truncnorm(0, 3, scale=1 / 3).cdf).pvalue > 0.001
    assert stats.kstest(repaired("unif_resample", points)[0].ravel(), stats.uniform(-5, 10).cdf).pvalue > 0.001


@pytest.mark.parametrize("spec", BUILT_IN)
@pytest.mark.parametrize("function", ["x0 + x1", "sbox:5"])
def test_an_infeasible_point_is_counted_and_is_never_a_solution(spec, function):
    trace = run(with_settings(spec, "boundary=none"), function, budget=503)
    assert np.array_equal(trace.infeasible, (np.abs(trace.points) > 5).any(axis=0).sum(axis=1))
    assert trace.infeasible.any() or spec == "random_search"
    assert np.abs(trace.best_points[np.isfinite(trace.best)]).max() <= 5
    assert trace.finite.all()


def test_a_run_that_was_never_feasible_is_reported_as_such():
    result = compare("cma_es:boundary=none,sigma=1e6", "de", "sbox:1", dim=10, budget=100, runs=10, quiet=True)
    assert (result.rows[0]["never_feasible_first"], result.rows[0]["win_rate"], result.rows[0]["gap"]) == (10, 0, None)
    assert "never feasible" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("dim", "sigma", "size", "exact", "independent"),
    [(5, 0.2, 8, 0.048588, 0.012936), (20, 0.2, 12, 0.717065, 0.686156), (20, 0.05, 12, 0.030498, 0.000892)],
)
def test_the_chance_of_an_infeasible_first_population(dim, sigma, size, exact, independent):
    assert infeasibility.default_population(dim) == size
    assert infeasibility.exact(dim, sigma, size) == pytest.approx(exact, abs=1e-6)
    assert infeasibility.as_independent(dim, sigma, size) == pytest.approx(independent, abs=1e-6)
    assert infeasibility.simulated(dim, sigma, size, 10_000) == pytest.approx(exact, abs=0.015)


def two_runs():
    errors = [np.array([np.inf, 500, 0.5, 7, np.inf, 1e-9, 3, 3]), np.full(8, np.inf)]
    runs = [
        {
            "start": "random",
            "strategy": "none",
            "instance": i,
            **summary(Run(e, np.ones(2), np.array([1, 2]), 4), 4, False),
        }
        for i, e in enumerate(errors, 1)
    ]
    return [{"suite": "sbox", "function": 1, "dim": 5, "budget": 8, "runs": runs}]


def test_the_ecdf_counts_targets_and_ignores_infeasible_points():
    runs = run_frame(two_runs())
    ecdf = ecdf_frame(runs).set_index("evaluations")["ecdf"]
    assert ecdf[[1, 2, 3, 5, 6, 8]].tolist() == pytest.approx([0, 0, 12 / 102, 12 / 102, 0.5, 0.5])
    assert area_frame(runs).iloc[0][["solved", "never_feasible"]].tolist() == [1, 1]


@pytest.mark.slow
def test_iohinspector_reads_the_export(tmp_path):
    from iohinspector import DataManager

    settings = {
        "suite": "sbox",
        "function": 5,
        "dim": 20,
        "instances": list(range(1, 9)),
        "seed": 0,
        "sigma": 2.0,
        "window": 100,
        "budget_per_dim": 50,
        "follows_sigma": False,
        "starts": ["random"],
        "strategies": ["none", "saturate"],
        "decompose_every_per_dim": 0,
        "engine": "evolvebench",
    }
    part = run_function(settings, lambda *_: None)
    (tmp_path / "runs.zip").write_bytes(zipped([part]))
    zipfile.ZipFile(tmp_path / "runs.zip").extractall(tmp_path / "runs")
    manager = DataManager()
    manager.add_folder(str(tmp_path / "runs"))
    data = manager.load(monotonic=False, include_meta_data=True).to_pandas()
    read = data.groupby(["algorithm_name", "instance"]).agg(best=("raw_y", "min"), evaluations=("evaluations", "max"))
    expected = [min(run["errors"], default=np.inf) for run in part["runs"]]
    assert np.inf in expected
    assert read["best"].tolist() == pytest.approx(expected, abs=1e-10)
    assert read["evaluations"].tolist() == [run["evaluations"] for run in part["runs"]]
