"""`benchmark` from its runs onward: its figures against plain calculations, and its files in what reads them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, call
from scipy import stats
from workflow_tools import ENVIRONMENT

from evolvebench import Benchmark, Problem, benchmark, problem
from evolvebench.commands.benchmark.scoring import benchmark_result
from evolvebench.report.benchmark.files import files
from evolvebench.results.plan import ColumnSource, FunctionPlan, Plan
from evolvebench.running.runs import Runs
from evolvebench.statistics.ranking import rank_sum_test, rank_test, ranks
from evolvebench.storage.files import write_file

BOWL, VALLEY = "landscape:bowl(z)", "landscape:cone(stretch(rotate(z), 100))"
SMALL = {"runs": 12, "budget": 200, "jobs": 1, "quiet": True, "no_report": True}
ODD = '<b>x</b>_5% $\\a$ {é} #~^& "|/.. π'
COLUMNS = {
    "runs.csv": "function dim budget optimizer run instance evaluations best error distance solved feasible "
    "failed_evaluations",
    "scores.csv": "function dim budget problem runs measure optimizer rank median lower_quartile upper_quartile best "
    "worst mean std solved solved_low solved_high solved_rank",
    "pairs.csv": "function dim budget first second win_rate win_p_value win_p_at_floor winner margin margin_p_value "
    "solves_more",
    "ranking.csv": "optimizer mean_rank first_on solved mean_solved_rank u_score",
    "curves.csv": "function dim budget optimizer evaluations lower_quartile median upper_quartile ecdf",
    "comparison.csv": "function dim optimizer mean std p_value mark",
    "best_points.csv": "function optimizer run x0 x1",
}
STEPS = np.arange(11.0)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    problems, out = [BOWL, VALLEY, "bbob:10", "bbob:3", "x0^2 + x1^2 - 3"], tmp_path_factory.mktemp("out")
    return benchmark("de", "nelder_mead", "random_search", problem=problems, out=out, **SMALL)


def of_results(*functions, errors=True, **known):
    """A benchmark, written to this folder, in which A, B and so on ended with these results on f1, f2 and so on."""
    names = list("ABCDEFGHI"[: len(functions[0])])
    plan = Plan(
        optimizers=names,
        sources=[ColumnSource(spec=name, imported="It was made up.") for name in names],
        functions=[
            FunctionPlan(name=f"f{number}", problem="", dim=2, budget=100, runs=11, lower=0, upper=1, shift=0)
            for number in range(1, len(functions) + 1)
        ],
        seed=0,
        precision=1e-8,
    )

    def runs(values):
        values = np.array(values, float)
        return Runs.of(2, values, **known, **({"error": values} if errors else {}))

    table = [[None if values is None else runs(values) for values in row] for row in functions]
    made = benchmark_result(plan, table, "")
    for path, content in files(made, table, report=False):
        write_file(path, content())
    return Benchmark(made)


def cells(path):
    """The rows of a Markdown table, by their names."""
    lines = [line[2:-2].split(" | ") for line in Path(path).read_text("utf-8").splitlines() if line.startswith("| ")]
    return {name: others for name, *others in lines}


def never_feasible(f, lower, upper, budget, seed):
    f(upper + 1)


def test_ranks_agree_with_scipys_and_tie_within_rounding():
    for results in np.random.default_rng(0).choice([0.0, 1.0, 2.5, -4.0, np.inf, sys.float_info.max], (50, 6)):
        assert ranks(results).tolist() == stats.rankdata(results).tolist()
    assert ranks(np.array([1 + 1e-14, 1.0, 1.1])).tolist() == [1.5, 1.5, 3]


@pytest.mark.parametrize(("sizes", "levels"), [((3, 3), 2), ((6, 5), 3), ((1, 51), 2), ((11, 11), 0), ((51, 25), 9)])
def test_the_rank_sum_test_is_scipys_and_exact_for_few_runs(sizes, levels):
    generator = np.random.default_rng(2)
    for _ in range(3):
        one, two = (generator.integers(0, levels or 10**9, size).astype(float) for size in sizes)
        method = "asymptotic" if min(sizes) > 20 else "exact"
        if levels and method == "exact":
            method = stats.PermutationMethod()
        if sizes[0] == 1:
            expected = min(2 * (1 + (two == one).sum()) / 52, 1)
        else:
            expected = stats.mannwhitneyu(one, two, method=method).pvalue
        wins = (one[:, None] < two).mean() + (one[:, None] == two).mean() / 2
        assert rank_sum_test(one, two) == pytest.approx((wins, expected))


def test_the_tests_of_ranks_follow_their_textbook_formulas():
    table = stats.rankdata(np.random.default_rng(1).normal(size=(14, 4)) + np.array([0, 0.3, 1.5, 3]), axis=1)
    found, means = rank_test(table), table.mean(axis=0)
    assert found.statistic == pytest.approx(12 * 14 / 20 * ((means**2).sum() - 25))
    assert found.p_value == pytest.approx(stats.chi2.sf(found.statistic, 3))
    assert found.critical_difference == pytest.approx(2.569 * np.sqrt(20 / 84), abs=1e-3)
    apart = np.abs(means[:, None] - means) > found.critical_difference
    assert 0 < apart.sum() < 12
    assert (np.array(found.pair_p_values) < 0.05).tolist() == apart.tolist()
    two = np.array([[1, 2]] * 9 + [[2, 1]] * 2 + [[1.5, 1.5]] * 3)
    assert rank_test(two).p_value == pytest.approx(stats.binomtest(9, 11).pvalue)
    assert rank_test(np.full((5, 3), 2.0))[1:3] == (0, 1)


def test_clean_sweeps_count_at_11_runs_and_every_count_agrees():
    close = [STEPS, STEPS + 4]  # It is significant alone, and not after Holm's correction.
    made = of_results(*[[STEPS, STEPS + 20]] * 17, *[[STEPS + 20, STEPS]] * 2, close, *[[STEPS, STEPS]] * 4)
    table = cells("tables/comparison_2d.md")
    assert table["f1"] == ["**5.00e+00 ± 3.32e+00**", "2.50e+01 ± 3.32e+00 +"]
    assert table["f24"] == ["5.00e+00 ± 3.32e+00", "5.00e+00 ± 3.32e+00 ="]
    assert (table["+/=/\N{MINUS SIGN}"], table["After Holm"]) == (["", "18/4/2"], ["", "17/5/2"])
    marks = pd.read_csv("comparison.csv").query("optimizer == 'B'")
    assert "".join(marks.mark) == "+" * 17 + "--+===="
    assert "".join(marks.holm_mark) == "+" * 17 + "--====="
    assert made.pairs.winner.value_counts().to_dict() == {"A": 17, "B": 2}
    assert made.ranking.first_on.tolist() == [17, 2]
    assert [cells("tables/ends_lower.md")[name] for name in "AB"] == [["-", "17"], ["2", "-"]]
    assert "17/5/2" in repr(made)
    for sentence in ["A is first of 2", "beats B on 17 of 24 functions, and loses on 2", "loses on f18 and f19"]:
        assert sentence in made.finding
    assert "Nobody beats anybody on 5 of 24 functions" in made.finding


@pytest.mark.parametrize(("runs", "totals"), [(3, "too few runs"), (5, "24/0/0")])
def test_no_count_is_given_where_nothing_could_be_significant(runs, totals):
    made = of_results(*[[STEPS[:runs], STEPS[:runs] + 20]] * 24)
    assert "too few for any difference to be significant. It takes 7 runs or more." in made.finding
    assert not re.search(r"beats|loses|told|Best on|0/24/0", repr(made))
    table = cells("tables/comparison_2d.md")
    assert (table["+/=/\N{MINUS SIGN}"][1], table["After Holm"][1]) == (totals, "too few runs")
    assert cells("tables/ends_lower.md")["A"] == ["-", "too few runs"]
    assert "beats B on 24" in of_results(*[[STEPS[:7], STEPS[:7] + 20]] * 24).finding


def test_no_lead_is_claimed_without_its_test():
    made = of_results(*[[STEPS, STEPS + 0.1, STEPS + 0.2], [STEPS + 0.1, STEPS, STEPS + 0.2]] * 2, [STEPS * 0] * 3)
    assert made.ranking.first_on.tolist() == [0, 0, 0]
    assert "It is not told apart from B on any of 5 functions." in made.finding
    assert "It is not told apart from C on any of 5 functions." in made.finding
    assert "That order is untested" in of_results(*[[STEPS, STEPS + 20]] * 5).finding
    assert "may be chance" in of_results(*[[STEPS, STEPS + 20]] * 5, *[[STEPS + 20, STEPS]] * 4).finding


def test_figures_that_differ_look_different():
    of_results([[0.05801] * 4, [0.05802] * 4, [0.05803] * 4, [0.05803 + 1e-16] * 4, [7] * 4])
    shown = ["**5.801e-02 (1)**", "5.802e-02 (2)", "5.803e-02 (3.5)", "5.803e-02 (3.5)", "7.00e+00 (5)"]
    assert cells("tables/errors.md")["f1"] == shown
    of_results([[300] * 4, [300 + 2e-8] * 4, [301] * 4])
    assert [text.split()[0] for text in cells("tables/means.md")["f1"]] == ["**3.00e+02", "**3.00e+02", "3.01e+02"]
    of_results([5e8 + STEPS / 100, 5e8 + 0.01 + STEPS / 100], errors=False)
    assert [text.split()[0] for text in cells("tables/means.md")["f1"]] == ["**500000000.05", "500000000.06"]


@pytest.mark.filterwarnings("error")
def test_a_penalty_of_the_largest_float_gives_a_table():
    largest = sys.float_info.max
    made = of_results([[largest] * 8, [1] * 4 + [largest] * 4, [np.inf] * 8], errors=False)
    assert made.table["rank"].tolist() == [1.5, 1.5, 3]
    assert cells("tables/means.md")["f1"] == ["1.79769e+308 ± 0", "**8.98847e+307 ± 9.61e+307**", "0% feasible"]
    assert "nan" not in made.html().partition("<main>")[2].lower()


def test_a_run_that_was_never_feasible_comes_last_and_no_mean_hides_it():
    made = of_results([[0] * 3 + [np.inf] * 8, STEPS + 1e6])
    assert made.ranking.optimizer.tolist() == ["B", "A"]
    assert made.ranking.feasible.tolist() == [1, 3 / 11]
    assert made.comparison["mean"].isna().tolist() == [True, False]
    assert cells("tables/comparison_2d.md")["f1"][0] == "27% feasible"
    assert pd.read_csv("runs.csv").feasible.tolist() == [True] * 3 + [False] * 8 + [True] * 11
    assert "No feasible point was found in 73% of the runs of A" in made.finding
    for path in Path().rglob("*.json"):
        json.loads(path.read_bytes(), parse_constant=pytest.fail)


def test_what_is_missing_stays_missing():
    made = of_results([STEPS, STEPS + 20, STEPS[:8] + 40], [STEPS + 20, STEPS, None])
    assert made.ranking.set_index("optimizer").mean_rank.to_dict() == {"A": 1, "B": 2, "C": 3}
    assert made.ranking.u_score.tolist() == [2 * 64, 64, 0]
    assert cells("tables/comparison_2d.md")["f2"][2] == "no runs"
    assert cells("tables/comparison_2d.md")["After Holm"] == ["", "1/0/1", "1/0/0"]
    assert "C was not run here. It was made up." in made.html()
    assert "no mean ranks" in of_results([STEPS, STEPS, None], [None, STEPS, STEPS]).html()


def test_the_figures_follow_from_the_runs(result):
    runs = pd.read_csv(result.out / "runs.csv")
    assert len(runs) == 3 * 5 * 12
    runs["result"] = runs.error.mask(runs.error <= 1e-8, 0).fillna(runs.best)
    for row in result.rows:
        own = runs[(runs.function == row["function"]) & (runs.optimizer == row["optimizer"])]
        expected = own.result.quantile(0.5, "higher"), own.result.mean(), own.result.min(), own.result.max()
        assert [row[name] for name in ("median", "mean", "best", "worst")] == pytest.approx(expected)
        assert row["std"] == pytest.approx(own.result.std(), abs=1e-9)
        known = row["measure"] == "error"
        assert row["solved"] == (pytest.approx((own.distance <= 0.01).mean(), abs=1e-6) if known else None)
        assert known == (row["function"] != "x0^2 + x1^2 - 3")
    by_optimizer = result.table.groupby("function")["median"].rank().groupby(result.table.optimizer).mean()
    assert result.ranking.set_index("optimizer").mean_rank.to_dict() == pytest.approx(by_optimizer.to_dict())
    pairs = result.pairs.set_index(["function", "first", "second"])
    assert pairs.loc[BOWL, "de", "nelder_mead"].winner == "nelder_mead"
    assert pairs.loc[BOWL, "de", "random_search"].solves_more == "de"


def test_runs_curves_and_u_scores_are_those_that_the_optimizers_saw():
    seen = {}

    def sampler(f, lower, upper, budget, seed, reach=0.3):
        points = np.random.default_rng(seed).uniform(lower, upper, (budget, 2)) * reach
        seen.setdefault(reach, []).append((points, f(points)))

    def wide(f, lower, upper, budget, seed):
        sampler(f, lower, upper, budget, seed, 1)

    made = benchmark(sampler, wide, problem=BOWL, out="out", **SMALL)
    tables = (made.runs, pd.read_csv("out/curves.csv"), made.best_points)
    runs, curves, best_points = (table.query("optimizer == 'sampler'") for table in tables)
    assert best_points[["x0", "x1"]].to_numpy().tolist() == [x[y.argmin()].tolist() for x, y in seen[0.3][-12:]]
    for (points, values), run in zip(seen[0.3][-12:], runs.itertuples(), strict=True):
        function = problem(BOWL, 2, instance=run.instance)
        assert function(points) == pytest.approx(values)
        assert run.error == values.min()
        assert run.distance == pytest.approx(np.abs(points[values.argmin()] - function.optimum).max() / 10)
    for row in curves.itertuples():
        best = np.array([values[: row.evaluations].min() for _, values in seen[0.3][-12:]])
        assert row.median == pytest.approx(np.sort(best)[6])
        assert row.ecdf == pytest.approx((best[:, None] <= 10 ** np.linspace(2, -8, 51)).mean(), abs=1e-6)
    values = np.array([values for reach in (0.3, 1) for _, values in seen[reach][-12:]])
    reached = values <= np.median(values.min(axis=1))
    places = stats.rankdata(-np.where(reached.any(axis=1), reached.argmax(axis=1), 200 + values.min(axis=1)))
    assert made.table.u_score.tolist() == [places[:12].sum() - 78, places[12:].sum() - 78]


def test_a_noisy_run_is_not_scored_on_its_luckiest_draw():
    made = benchmark("de", "pso", problem=lambda x: x @ x + np.random.normal(), **SMALL)
    assert made.table["median"].min() > -0.3
    assert made.table.u_score[0] == 144 * made.pairs.win_rate[0]


def test_what_is_released(result):
    for name, columns in COLUMNS.items():
        assert set(columns.split()) | {"format_version"} <= set(pd.read_csv(result.out / name))
    assert {"finding", "optimizers", "ranking", "rank_test", "rows", "pairs", "notes", "command"} <= set(result.summary)
    assert json.loads(json.dumps(Benchmark.load(result.out).summary, allow_nan=False)) == result.summary
    for name in ("ranking", "errors", "means", "solved", "ends_lower", "solves_more"):
        assert (result.out / f"tables/{name}.tex").exists()
    assert not (result.out / "report.html").exists()


def test_a_benchmark_of_format_2_opens_whole():
    folder = ROOT / "tests/data/format2/benchmark"
    old = Benchmark.load(folder)
    stored = json.loads((folder / "result.json").read_bytes())
    scores = pd.DataFrame([score for outcome in stored["outcomes"] for score in outcome["scores"]])
    pd.testing.assert_frame_equal(old.table[list(scores)], scores, atol=1e-6)
    assert old.runs.best.tolist() == [x for outcome in stored["outcomes"] for r in outcome["runs"] for x in r["best"]]
    assert old.ranking.mean_rank.tolist() == [1, 2, 3]
    assert "Convergence" in old.html()


def test_the_printed_command_repeats_the_result():
    line = "benchmark de pso -p x0*x1 --bounds 0 1 --bounds 10 30 --runs 5 --no-report -j 1 --json"
    first = json.loads(call(f"{line} --out a").stdout)
    call(f"{first['command'].removeprefix('evolvebench')} --out b --no-report -j 1")
    for path in [*Path("a").glob("[!.]*.*"), *Path("a").glob("tables/*")]:
        assert path.read_bytes() == Path("b", *path.parts[1:]).read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("de -p x0", "from 2 to 24 optimizers"),
        ("de de -p x0", "de is given twice"),
        ("de pso -p bbob -p bbob:3", "bbob:3 is given twice"),
        ("de pso shade -p bbob --runs 10000", "The limit is 500,000"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(words, message):
    assert message in call(f"benchmark {words} --out out", 2).stderr
    assert not Path("out").exists()


def test_a_shift_that_leaves_the_domain_is_dropped():
    made = benchmark("de", "pso", problem="exp(-4000 * (x0 + 4.85))", **SMALL)
    assert any("not shifted" in note for note in made.notes)


def test_data_files_read_back_exactly():
    problems = ["1e-12 * (1 + x0^2 + x1^2)", "5e8 + 1e-3 * (x0^2 + x1^2)", "bbob:10", "bbob:5", "bbob:1"]
    made = benchmark("de", "pso", problem=problems, out="out", **SMALL | {"runs": 3})
    assert pd.read_csv("out/runs.csv").best.tolist() == made.runs.best.tolist()
    assert pd.read_csv("out/scores.csv")["mean"].tolist() == made.table["mean"].tolist()
    about = [json.loads(path.read_bytes()) for path in Path("out/iohprofiler/1_de").glob("*.json")]
    assert {each["function"]: each["function_id"] for each in about} == dict(
        zip(problems, [2, 3, 10, 5, 1], strict=True)
    )
    for each in about:
        runs = Path("out/iohprofiler/1_de", each["scenarios"][0]["path"]).read_text().split("evaluations raw_y")[1:]
        own = made.runs[(made.runs.optimizer == "de") & (made.runs.function == each["function"])]
        assert [float(run.split()[-1]) for run in runs] == own.error.fillna(own.best).tolist()


def test_each_dimension_has_its_table_and_variants_stay_out_of_the_ranking():
    vary = {"F": [0.05, 0.9], "boundary": ["mirror"]}
    made = benchmark("de", "random_search", problem=[BOWL, "bbob:1"], dim=[2, 3], vary=vary, out="out", **SMALL)
    for table in (made.ranking, made.table, made.comparison):
        assert set(table.optimizer) == {"de", "random_search"}
    assert made.pairs.second.tolist() == ["random_search"] * 4
    assert cells("out/tables/comparison_3d.md")["After Holm"] == ["", "2/0/0"]
    assert cells("out/tables/sensitivity_2d.md")["Function"] == ["de", "de (F=0.05)", "de (F=0.9)"]
    assert cells("out/tables/ablation_3d.md")["Function"] == ["de", "de (boundary=mirror)"]
    rates = 1 - made.variants.query("setting == 'F'").groupby("value").win_rate.mean()
    line = made.plot("sensitivity").axes[0].lines[-1]
    assert line.get_xydata() == pytest.approx(np.array([[0.05, rates[0.05]], [0.5, 0.5], [0.9, rates[0.9]]]))
    assert rates[0.05] < 0.4
    lost = (made.variants.query("optimizer == 'de (F=0.05)'").holm_mark == "+").sum()
    assert f"de (F=0.05) loses to de as given on {lost} of 4 functions" in made.finding


def test_the_best_designs_are_kept_in_their_own_units():
    def rod(x):
        return (np.nan if x[0] > 9e3 else x[0] * x[1]), [2e3 - x[0], 3 - x[1]]

    designs = [Problem(rod, [(1e3, 1e4), (1, 9)], [False, True], best_known=6e3), "real:spring", "x0^2 + x1"]
    made = benchmark("de", "random_search", problem=designs, out="out", **SMALL)
    points = pd.read_csv("out/best_points.csv")
    rods = points.query("function == 'rod'")
    assert rods.x2.isna().all()
    assert points.query("function == 'spring'").x2.notna().all()
    assert [rod(x) for x in rods[["x0", "x1"]].to_numpy()] == [(r.best, [r.g0, r.g1]) for r in rods.itertuples()]
    runs = made.runs.query("function == 'rod'")
    assert f"{runs.failed_evaluations.sum() / runs.evaluations.sum():.0%} on rod" in made.finding
    best = rods.loc[rods.best.idxmin()]
    table = Path("out/tables/designs.md").read_text("utf-8")
    assert f"| rod | {best.optimizer} | **{best.best:.7g}** | 100% | 0 | {best.x0:.7g}, 3 |" in table
    assert "| rod | best known | 6000 |" in table
    assert "x0^2" not in table  # Each of its runs is shifted.


@pytest.mark.slow
def test_the_competitions_files_hold_the_errors_at_their_checkpoints():
    seen = []

    def sampler(f, lower, upper, budget, seed):
        seen.append(np.minimum.accumulate(f(np.random.default_rng(seed).uniform(lower, upper, (budget, len(lower))))))

    sizes = SMALL | {"runs": 2, "budget": 1000}
    made = benchmark(("My DE", sampler), "de", problem="cec2017:5", dim=30, out="out", **sizes)
    errors = np.array(seen[-2:]).T - 500
    assert np.loadtxt("out/competition/cec2024/My-DE/My-DE_F4_D30.txt").tolist() == errors.tolist()
    checkpoints = [10, 20, 30, 50, *range(100, 1001, 100)]
    assert np.loadtxt("out/competition/cec2017/My-DE/My-DE_5_30.txt").tolist() == [
        errors[at - 1].tolist() for at in checkpoints
    ]
    timing = pd.read_csv("out/competition/timing.csv")
    assert timing.Ratio.tolist() == pytest.approx(((timing.T2 - timing.T1) / timing.T1).tolist())
    assert any("300,000" in note for note in made.notes)
    copy = "Copy=results:out/competition/cec2017/de:budget=1000,numbering=1-30"
    assert benchmark("de", copy, problem="cec2017:5", dim=30, **sizes).ranking.u_score.tolist() == [2, 2]
    benchmark("cma_es", "de", problem="cec2022:1", dim=10, out="solved", **sizes | {"budget": 20_000})
    *errors, counts = np.loadtxt("solved/competition/cec2022/cma-es/cma-es_1_10.txt")
    assert (len(errors), errors[-1].tolist()) == (16, [1e-8, 1e-8])
    assert 1000 < counts.min() <= counts.max() < 20_000


@pytest.mark.slow
def test_it_goes_on_after_a_kill():
    Path("mine.py").write_text(
        "import os, time, numpy as np\n"
        "def optimize(f, lower, upper, budget, seed):\n"
        "    with open('calls', 'a') as calls: calls.write('.')\n"
        "    if os.environ.get('KILL'): time.sleep(0.2)\n"
        "    if os.environ.get('KILL') and os.path.getsize('calls') == 30: os.kill(os.getppid(), 9)\n"
        "    f(np.random.default_rng(seed).uniform(lower, upper, (budget, 2)))\n"
    )
    line = [
        sys.executable,
        "-m",
        "evolvebench",
        "benchmark",
        "mine.py",
        "de",
        "-px0",
        "--runs=40",
        "-j1",
        "--no-report",
    ]
    environment = {**ENVIRONMENT, "PYTHONPATH": str(ROOT / "src")}
    assert subprocess.run([*line, "--out=out"], env=environment | {"KILL": "1"}, capture_output=True).returncode == -9
    resumed = subprocess.run([*line, "--out=out"], env=environment, capture_output=True, text=True)
    assert "are stored" in resumed.stderr
    subprocess.run([*line, "--out=whole"], env=environment, check=True, capture_output=True)
    assert Path("out/runs.csv").read_bytes() == Path("whole/runs.csv").read_bytes()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """With every kind of file, and names that need care."""
    optimizers, out = [(ODD, "de"), "pso", never_feasible], tmp_path_factory.mktemp("written")
    vary = ["F=0.3,0.8", "boundary=mirror"]
    problems = [BOWL, "x0² / 2 - 9", "bbob:7", "real:spring"]
    return benchmark(*optimizers, problem=problems, vary=vary, out=out, **SMALL | {"no_report": False})


@pytest.mark.slow
def test_iohinspector_opens_the_runs(written):
    from iohinspector import DataManager

    manager = DataManager()
    manager.add_folder(str(written.out / "iohprofiler"))
    data = manager.load(monotonic=False, include_meta_data=True).to_pandas()
    ends = data.groupby(["function_id", "algorithm_name", "run_id"]).agg(y=("raw_y", "min"), n=("evaluations", "max"))
    runs = written.runs[written.runs.optimizer.isin(written.ranking.optimizer)]
    ids = dict(zip(runs.function.unique(), [2, 3, 7, 1], strict=True))
    runs = runs.assign(number=runs.function.map(ids)).sort_values(["number", "optimizer", "run"])
    assert ends.y.tolist() == runs.error.fillna(runs.best).fillna(np.inf).tolist()
    assert ends.n.tolist() == runs.evaluations.tolist()
    assert set(data.algorithm_name) == {ODD, "pso", "never_feasible"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_tables_and_figures_make_a_paper_of_two_columns(written):
    from matplotlib.text import Text

    folder = shutil.copytree(written.out, "paper")
    line = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "experiments.tex"]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.search("Overfull|too large", done.stdout)
    names = [path.stem for path in written.out.glob("figures/*.pdf")]
    assert len(names) == 7
    for figure in map(written.plot, names):
        assert round(figure.get_figwidth(), 2) in (3.5, 7.16)
        assert figure.get_figheight() < 8.7
        assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7


@pytest.mark.slow
def test_each_of_nine_boxes_has_its_number_upright_in_the_narrowest_panel():
    figure = of_results(*[[STEPS + side for side in range(9)]] * 21).plot("box_plots")
    labels = [text for text in figure.axes[0].get_xticklabels() if text.get_text()]
    assert [(text.get_text(), text.get_rotation()) for text in labels] == [(number, 0) for number in "123456789"]


@pytest.mark.slow
def test_the_report_stands_alone_fits_a_phone_and_links_to_its_files(written):
    from playwright.sync_api import sync_playwright

    alone = Path(shutil.copy(written.out / "report.html", "alone.html")).resolve()
    with sync_playwright() as playwright:
        page, requests = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(alone.as_uri())
        assert page.inner_text("p.lead").startswith(f"{ODD} is first of 3")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        links = {link.get_attribute("href") for link in page.locator("a").all()}
    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    assert all((written.out / link).exists() for link in links)
    shown = [*written.out.glob("figures/*.pdf"), *written.out.glob("tables/*.tex")]
    assert {str(path.relative_to(written.out)) for path in shown} - links == {"tables/means.tex"}
