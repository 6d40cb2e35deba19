import shutil
from pathlib import Path

import ioh
import numpy as np
import pytest
from helpers import call
from scipy.io import savemat

from evolvebench import InputError, OptimizerError, Problem, benchmark
from evolvebench.problems import catalog
from evolvebench.problems.suites import cec_functions
from evolvebench.running.importing import cells, reading
from evolvebench.running.importing.results import Held, Wanted, held, imported

NUMBERS = [1, *range(3, 31)]
ERRORS = {number: np.array([0.0, 0.5, 2.25, 7.0]) * number + 0.125 for number in NUMBERS}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cec_functions, "_data_folder", lambda year: tmp_path)  # No function is evaluated here.


def wanted(*specs, dims=(10,), budget=None):
    functions = [function for spec in specs for function in catalog.suite_functions(spec)]
    return [Wanted(f.name, f.spec, catalog.for_runs(f.spec, d), budget or 10_000 * d) for d in dims for f in functions]


def write(name, rows, delimiter=","):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows))
    return f"results:{name}"


def assert_all_errors(spec):
    read = imported(spec, wanted("cec2017"))
    for number, runs in zip(NUMBERS, read.runs, strict=True):
        assert runs.error.tolist() == ERRORS[number].tolist()
        assert runs.best.tolist() == (ERRORS[number] + 100 * number).tolist()
    assert not read.warnings
    return read


def refusal(spec, *functions, **options):
    with pytest.raises(InputError) as error:
        imported(spec, wanted(*functions, **options))
    return str(error.value)


@pytest.mark.parametrize("label", ["F{}", "f{}", "{}", "{}.0", "cec2017:{}", "CEC2017_F{}", "Func {}"])
@pytest.mark.parametrize(("heading", "offset"), [("error", 0), ("value", 100), ("Best Fitness", 0)])
def test_a_row_for_each_run(label, heading, offset):
    rows = [(label.format(n), run, e + offset * n) for n in NUMBERS for run, e in enumerate(ERRORS[n])]
    read = assert_all_errors(write("other.csv", [("Function", "Run", heading), *rows]))
    assert read.name == "other"
    assert f"final {'values' if offset else 'errors'} of 4 runs on each of 29 functions" in read.sentence


MATRIX = [list(ERRORS[number]) for number in NUMBERS]
LABELLED = [[f"F{number}", *ERRORS[number]] for number in NUMBERS]
TABLES = {
    "no header": MATRIX,
    "MATLAB's header": [["Var1", "Var2", "Var3", "Var4"], *MATRIX],
    "pandas' index": [["", 0, 1, 2, 3], *([index, *row] for index, row in enumerate(MATRIX))],
    "transposed": np.transpose(MATRIX).tolist(),
    "functions in the header": [["run", *(f"F{n}" for n in NUMBERS)], *np.c_[1:5, np.transpose(MATRIX)].tolist()],
    "with F2": [MATRIX[0], [1e9] * 4, *MATRIX[1:]],
    "labels": LABELLED,
    "numbers": [[number, *ERRORS[number]] for number in NUMBERS],
    "numbered to 29": [[number, *row] for number, row in enumerate(MATRIX, 1)],
    "a title and summaries": [
        ["My results"],
        ["function", "Best", "run 1", "run 2", "run 3", "run 4", "mean"],
        *([label, min(row), *row, np.mean(row)] for label, *row in LABELLED),
        ["Mean", *range(6)],
    ],
    "values": [list(ERRORS[number] + 100 * number) for number in NUMBERS],
}


@pytest.mark.parametrize("table", TABLES)
def test_a_row_for_each_function(table):
    assert_all_errors(write("other.csv", TABLES[table]) + (":holds=values" if table == "values" else ""))


def test_a_spreadsheet_with_decimal_commas():
    write("other.csv", LABELLED, ";")
    Path("other.csv").write_text(Path("other.csv").read_text().replace(".", ","), "utf-8-sig", newline="\r\n")
    assert_all_errors("results:other.csv")


@pytest.mark.parametrize("name", ["DE;v2", "DE|best|bin", "DE\tv2"])
def test_a_name_may_hold_another_delimiter(name):
    rows = [(name, f"F{n}", error) for n in NUMBERS for error in ERRORS[n]]
    assert assert_all_errors(write("other.csv", [("algorithm", "function", "error"), *rows])).name == name


def test_what_is_missing_stays_missing():
    spec = write("a.csv", [["F1", 1.5, "", 3.5], ["F3", "NaN", "NaN", "NaN"], ["F4", 2.5, "Inf"], ["F9", 1.5, 2, 3]])
    read = imported(spec, wanted("cec2017:1", "cec2017:3", "cec2017:4", "cec2017:5"))
    assert [runs and runs.error.tolist() for runs in read.runs] == [[1.5, 3.5], None, [2.5, np.inf], None]
    assert "no runs on cec2017:3 and cec2017:5 in 10-D" in read.warnings[0]
    assert "no result for 2 runs" in read.warnings[1]
    assert "Its runs on cec2017:9 in 10-D are not part" in read.sentence


SEVERAL = [("optimizer", "function", "error"), ('"de:F=0.5,CR=0.9"', "F4", 1.5), ("pso", "F4", 2.5)]


@pytest.mark.parametrize(
    ("rows", "dims", "answers"),
    [
        ([["F4", 450.5, 470.5]], [10], {"holds=errors": [450.5, 470.5], "holds=values": [50.5, 70.5]}),
        ([[f"F{n}", n, 0.5] for n in (2, 3, 4)], [10], {"numbering=1-29": [3, 0.5], "numbering=1-30": [4, 0.5]}),
        ([["F4", 0.0, *[450.5] * 5]], [10], {"holds=errors": [0, *[450.5] * 5]}),
        (SEVERAL, [10], {"optimizer=de:F=0.5,CR=0.9": [1.5]}),
        ([("function", "run", "A", "B"), ("F4", 1, 1.5, 2.5)], [10], {"column=A": [1.5]}),
        ([["F4", 1.5, 2.5]], [10, 30], {"dim=10": [1.5, 2.5]}),
        (
            np.arange(900).reshape(30, 30) / 2,
            [10],
            {"runs=columns": np.r_[90:120] / 2, "runs=rows": np.r_[3:900:30] / 2},
        ),
    ],
)
def test_a_doubt_names_the_choices_and_each_of_them_works(rows, dims, answers):
    spec = write("a.csv", rows)
    message = refusal(spec, "cec2017:4", dims=dims)
    for answer, errors in answers.items():
        assert f"{spec}:{answer}" in message
        assert imported(f"{spec}:{answer}", wanted("cec2017:4", dims=dims)).runs[0].error.tolist() == list(errors)


@pytest.mark.parametrize(
    ("rows", "choices", "message"),
    [
        ([("function", "best", "mean", "std"), ("F4", 1.5, 2, 3)], "", "holds summaries"),
        ([("function", "jSO", "LSHADE"), ("F4", 1.5, 2)], "", "Choose the results among jSO and LSHADE"),
        ([("function", "run", "error"), ("F4", 1, 2.5), ("F4", 1, 1.5)], "", "run 1 of F4 twice, on lines 2 and 3"),
        ([("function", "run", "error"), ("F4", 1, 2.5), ("F4", 2)], "", "line 3 is cut short"),
        ([("function", "run", "error"), ("F4", 1, 2, 5)], "", "line 2 has more cells than the header"),
        ([("F4", 1.5, "#DIV/0!")], "", "line 1: '#DIV/0!' is not a plain number"),
        ([("F4", 1.5, '"1,234"')], "", "1,234 can be read in two ways"),
        ([("F4", 1.5, 2.5), ("f4", 3.5, 4.5)], "", "two sets of runs on f4"),
        ([("F4", 1.5, 2.5)], ":holds=values", "is 400, so a value cannot be 1.5"),
        ([("F4", 1.5, 2.5)], ":hold=values", "Did you mean 'holds'?"),
        ([("F5", 1.5, 2.5)], "", "has runs only on cec2017:5 in 10-D"),
        (MATRIX[:7], "", "has results for 7 where 29 are expected"),
        (SEVERAL, ":optimizer=PSO", "Did you mean 'pso'?"),
        ([], "", "is empty"),
    ],
)
def test_a_table_that_cannot_be_used_is_told_why(rows, choices, message):
    assert message in refusal(write("a.csv", rows) + choices, "cec2017:4")


def test_the_dimension_in_a_files_name_counts():
    assert "only on cec2017:4 in 30-D" in refusal(write("jso_D30.csv", [("F4", 1.5, 2.5)]), "cec2017:4")


def test_values_of_bbob_need_their_instances():
    lowest = [ioh.get_problem(3, instance, 10).optimum.y for instance in (1, 5)]
    rows = [("function", "value", "instance"), (3, lowest[0] + 1, 1), (3, lowest[1] + 2, 5)]
    assert imported(write("a.csv", rows), wanted("bbob:3")).runs[0].error == pytest.approx([1, 2])
    spec = write("a.csv", [row[:2] for row in rows[:2]])
    assert f"{spec}:instance=1" in refusal(spec, "bbob:3")
    assert imported(f"{spec}:instance=1", wanted("bbob:3")).runs[0].error == pytest.approx([1])


def descending(number, checkpoints):
    """(4, checkpoints), which end at that function's errors."""
    return ERRORS[number][:, None] + np.arange(checkpoints)[::-1]


@pytest.mark.parametrize(
    ("name", "checkpoints", "counted", "as_rows"),
    [
        ("L-X_F{to29}_D10.txt", 1000, True, True),
        ("L-X_{code}_10.txt", 14, False, False),
        ("L-X_D10_F{code}.csv", 14, True, False),
    ],
)
def test_a_competitions_folder(name, checkpoints, counted, as_rows):
    for place, number in enumerate(NUMBERS, 1):
        matrix = np.c_[descending(number, checkpoints), np.full((4, int(counted)), 100_000)]
        rows = [[*row, ""] for row in (matrix if as_rows else matrix.T)]
        write("entry/Results/" + name.format(to29=place, code=number), rows, "\t")
    write("entry/time_complexity.txt", [["T0", 1]])
    write("entry/__MACOSX/L-X_F1_D10.txt", [["junk"]])
    read = assert_all_errors("results:entry")
    assert read.name == "L-X"
    assert f"a {'row' if as_rows else 'column'} for each run, with {checkpoints:,} checkpoints" in read.sentence
    # Half of the budget is checkpoint 500 of 1,000, and 9 of 14.
    so_far = read.runs[3].so_far(np.array([49_999, 50_000]))
    assert (so_far - ERRORS[5][:, None] == ([501, 500] if checkpoints == 1000 else [6, 5])).all()
    assert held("results:entry") == [Held(f"cec2017:{number}", 10, 100_000) for number in NUMBERS]


def entry_of_2024(number):
    """A column for each of 25 runs."""
    return np.tile(descending(number, 1000), (7, 1))[:25].T


@pytest.mark.parametrize(
    ("name", "optimizer"),
    [
        ("jSOa_D30_S{code}.txt", "jSOa"),
        ("L_SRTDE_{to29}.txt", "L_SRTDE"),
        ("mLSHADE_LR_F#{code}_D#30.txt", "mLSHADE_LR"),
        ("#1570992402_F{to29}_Min_EV.mat", "#1570992402"),
    ],
)
def test_the_names_and_formats_of_the_entries_to_cec_2024(name, optimizer):
    Path("entry").mkdir()
    for to29, code in ((1, 1), (4, 5)):
        path = Path("entry", name.format(to29=to29, code=code))
        if path.suffix == ".mat":
            savemat(path, {"Min_EV": entry_of_2024(code), "seed": 7, "by": "me"}, do_compression=True)
        else:
            write(path, entry_of_2024(code))
    spec = f"results:entry:numbering={'1-29' if 'to29' in name else '1-30'}"
    read = imported(spec, wanted("cec2017:5", dims=[30]))
    assert (read.name, read.warnings) == (optimizer, [])
    assert read.runs[0].so_far(np.array([300, 300_000])).tolist() == entry_of_2024(5)[[0, -1]].T.tolist()
    assert "only on cec2017:1 and cec2017:5 in 30-D" in refusal(spec, "cec2017:5", dims=[10])


def test_files_that_may_be_one_for_each_run_are_not_taken_for_functions():
    for seed in range(1, 31):
        write(f"entry/X_D10_S{seed}.txt", [descending(number, 14)[0] for number in NUMBERS])
    assert "X_D10_S1.txt does not say whether 1 is a function or a run" in refusal("results:entry", "cec2017")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"a": np.ones((14, 4)), "b": np.ones((14, 4))}, "has 2 matrices of numbers (a and b)"),
        ({"a": {"inside": np.ones((14, 4))}}, "has 0 matrices of numbers"),
        ({"a": np.ones((14, 4, 2))}, "has 0 matrices of numbers"),
        ({"a": np.ones((14, 4)) * 1j}, "has complex numbers or -Inf"),
        ({"a": np.full((14, 4), -np.inf)}, "has complex numbers or -Inf"),
        ({"a": np.zeros((4000, 4000), np.uint8)}, "too large"),
        (b"1.5 2.5\n" * 50, "If it is text, rename it to X_F1_D10.txt"),
        (b"MATLAB 7.3".ljust(124) + b"\0\2IM", "save it with -v7"),
        (b"", "save it with -v7"),
    ],
)
def test_a_matlab_file_that_cannot_be_used_is_told_why(content, message):
    path = Path("X_F1_D10.mat")
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        savemat(path, content, do_compression=True)
    assert message in refusal(f"results:{path}", "cec2017:1")


@pytest.mark.parametrize("compressed", [False, True])
def test_a_matlab_file_cut_anywhere_is_named(compressed):
    path = Path("X_F1_D10.mat")
    savemat(path, {"errors": descending(1, 14)}, do_compression=compressed)
    whole = path.read_bytes()
    for end in range(0, len(whole) - 8, 7):
        path.write_bytes(whole[:end])
        assert str(path) in refusal(f"results:{path}", "cec2017:1")


def test_part_of_a_competitions_folder_does_not_show_its_numbering():
    for number in (1, 4):
        write(f"entry/X_F{number}_D10.txt", descending(number, 14), " ")
    assert "results:entry:numbering=1-29 or results:entry:numbering=1-30" in refusal("results:entry", "cec2017")
    assert [each.spec for each in held("results:entry:numbering=1-29")] == ["cec2017:1", "cec2017:5"]
    read = imported("results:entry:numbering=1-30", wanted("cec2017:4", budget=500))
    assert "100,000 evaluations where this benchmark allows 500" in read.warnings[0]
    read = imported("results:entry:numbering=1-30,budget=500", wanted("cec2017:4", budget=500))
    assert (read.warnings, read.runs[0].descents()[0][0][[0, -1]].tolist()) == ([], [5, 500])


def test_a_heading_is_passed_over_but_no_run_with_a_bad_cell():
    rows = descending(1, 14).tolist()
    write("entry/X_F1_D10.txt", [["My results, 2024"], ["Step", *range(1, 14)], *rows], "\t")
    assert imported("results:entry", wanted("cec2017:1")).runs[0].error.tolist() == ERRORS[1].tolist()
    rows[0][0] = "#VALUE!"
    write("entry/X_F1_D10.txt", rows, "\t")
    assert "line 1: '#VALUE!' is not a plain number" in refusal("results:entry", "cec2017:1")


def test_a_count_of_evaluations_says_when_a_run_reached_the_optimum():
    errors = np.tile(np.linspace(16, 1, 16), (3, 1))
    errors[0, -1] = 1e-8
    write("entry/X_2_20.txt", np.c_[errors, [777_777, 10**6, 10**6]].T, " ")
    assert held("results:entry") == [Held("cec2022:2", 20, 10**6)]
    runs = imported("results:entry", wanted("cec2022:2", dims=[20])).runs[0]
    assert [(at[0], at[-1]) for at, _ in runs.descents()] == [(125, 777_777), (125, 10**6), (125, 10**6)]


def test_the_folder_that_ioh_itself_logs():
    logger = ioh.logger.Analyzer(root=".", folder_name="logs", algorithm_name="blind", store_positions=True)
    points, errors = np.random.default_rng(0).uniform(-5, 5, (30, 2)), []
    for instance in (2, 7):
        function = ioh.get_problem(3, instance, 2)
        function.attach_logger(logger)
        errors.append(np.minimum.accumulate([function(point) - function.optimum.y for point in points]))
        function.reset()
    logger.close()
    read = imported("results:logs", wanted("bbob:3", dims=[2], budget=30))
    assert (read.name, read.warnings, read.runs[0].instance.tolist()) == ("blind", [], [2, 7])
    assert read.runs[0].so_far(np.arange(1, 31)) == pytest.approx(np.array(errors))
    with pytest.raises(InputError, match="results:logs:suite="):
        held("results:logs")
    assert held("results:logs:suite=bbob") == [Held("bbob:3", 2, 30)]


def test_what_is_too_large_is_refused_unread(monkeypatch):
    with open("a.csv", "wb") as file:
        file.truncate(cells.MAX_FILE + 1)
    assert "the limit is 100 MB" in refusal("results:a.csv", "bbob:1")
    monkeypatch.setattr(reading, "MAX_ENTRIES", 0)
    assert "files and folders" in refusal("results:.", "bbob:1")


@pytest.mark.parametrize("path", ["first/runs.csv", "first/iohprofiler"])
def test_our_own_files_read_back_exactly(path):
    problems = ["bbob:3", "sbox:2:instance=4", "evolved:2", "real:spring", "5e8 + x0^2 + x1", "5e8 + x0^2 - x1"]
    options = {"quiet": True, "no_report": True, "jobs": 1}
    ours = benchmark("de:F=0.5,CR=0.9", "random_search", problem=problems, budget=60, runs=5, out="first", **options)
    sources = [f"results:{path}:optimizer={name}" for name in ("de:F=0.5,CR=0.9", "random_search")]
    for out, problem in {"named": problems, "found": None}.items():
        again = benchmark(*sources, problem=problem, out=out, **options)
        columns = ["function", "dim", "budget", "optimizer", "run", "evaluations", "error", "feasible"]
        columns += ["best", "distance", "instance"] if path.endswith("csv") else []
        theirs, mine = (each.runs.sort_values(columns[:5], ignore_index=True) for each in (again, ours))
        assert theirs[columns].equals(mine[columns])
        assert theirs.error.fillna(theirs.best).equals(mine.error.fillna(mine.best))
        if not path.endswith("csv"):
            first, second = (sorted(Path(folder, "curves.csv").read_text().splitlines()) for folder in ("first", out))
            assert first == second


ALONE = {"quiet": True, "no_report": True, "jobs": 1}


def test_a_benchmark_says_before_any_run_what_makes_a_match_uneven(capsys):
    def unfinished(f, lower, upper, budget, seed):
        raise RuntimeError

    rows = [("function", "budget", "error"), ("bbob:1", 9000, 1.5), ("bbob:1", 9000, "NaN"), ("bbob:1", 9000, 2.5)]
    source = write("a.csv", rows)
    options = {"problem": ["bbob:1", "bbob:2"], "budget": 40, "runs": 2, "jobs": 1}
    with pytest.raises(OptimizerError):
        benchmark(unfinished, source, **options)
    for said in (capsys.readouterr().err, " ".join(benchmark("de", source, **options).notes)):
        assert "a was not run here" in said
        assert "no runs on bbob:2" in said
        assert "no result for 1 run" in said
        assert "9,000 evaluations where this benchmark allows 40" in said


@pytest.mark.parametrize(
    ("style", "heading", "said"),
    [
        (".6g", "error", "6 digits"),
        (".2E", "error", "3 digits"),
        (".4f", "error", "4 decimals"),
        (".5g", "value", "5 digits"),
    ],
)
def test_runs_tie_with_themselves_however_they_were_rounded(style, heading, said):
    """Each function has one local optimum. The third side is worse by a little more than any of the roundings."""
    errors = {3: 0.99495906, 4: 58.56155730, 5: 386.6928436, 6: 3.8712345, 7: 1234.567891}

    def file(name, style, heading, factor=1.0):
        rows = [(k, format(factor * e + 100 * k * (heading == "value"), style)) for k, e in errors.items()]
        return write(name, [("function", heading), *rows * 12])

    exact, worse = file("exact.csv", "", "error"), file("worse.csv", "", "error", 1.02)
    result = benchmark(exact, file("short.csv", style, heading), worse, problem="cec2017", dim=10, out="out", **ALONE)
    marks = result.comparison.groupby("optimizer").mark.sum()
    assert (marks["short"], marks["worse"]) == ("=====", "+++++")
    ranking = result.ranking.set_index("optimizer")
    assert ranking.mean_rank.to_dict() == {"exact": 1.5, "short": 1.5, "worse": 3}
    assert ranking.u_score["exact"] == ranking.u_score["short"]
    assert f"They have {said}" in " ".join(result.notes)


@pytest.mark.parametrize("end", [58.56156, 58.56164])
def test_a_rounded_target_of_the_u_score_is_reached_by_runs_that_round_to_it(end):
    for name, last in (("slow", "58.5616"), ("fast", f"{end}0000001")):
        run = [last] * 14 if name == "fast" else ["99.1234"] * 13 + [last]
        write(f"{name}/{name}_4_10.txt", [run] * 5, " ")
    result = benchmark(*(f"results:{name}:numbering=1-30" for name in ("fast", "slow")), **ALONE)
    assert result.ranking.set_index("optimizer").u_score.to_dict() == {"fast": 25, "slow": 0}


def test_results_alone_on_the_users_own_functions():
    write("functions.csv", [("name", "expression", "lower", "upper"), ("bowl", "x0^2 + x1", 2, 3)])
    problems = [Problem(sum, [(0, 1)] * 3, name="wing 2"), "functions.csv"]
    ours = benchmark("de", "pso", problem=problems, budget=40, runs=3, out="first", **ALONE)
    again = benchmark(
        *(f"results:first/runs.csv:optimizer={name}" for name in ("de", "pso")), problem=problems, **ALONE
    )
    columns = ["function", "dim", "budget", "optimizer", "best"]
    assert again.runs[columns].equals(ours.runs[columns])


@pytest.mark.parametrize("path", ["out/runs.csv", "out/iohprofiler"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_benchmark_does_not_replace_the_results_that_it_reads(path, overwrite):
    options = {"problem": "bbob:1", "budget": 40, "runs": 2, "out": "out", **ALONE}
    benchmark("de", "pso", **options)
    with pytest.raises(InputError, match="this benchmark would replace it"):
        benchmark("de", f"Old=results:{path}:optimizer=pso", overwrite=overwrite, **options)
    shutil.copy("out/runs.csv", "out/kept.csv")
    benchmark("de", "Old=results:out/kept.csv:optimizer=pso", overwrite=overwrite, **options)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare de Old=results:a.csv -p x0", "only benchmark takes those"),
        ("tune results:a.csv", "only benchmark takes those"),
        ("plot sim.py:beam", "is code of your own"),
        ("export sim.py:beam", "is code of your own"),
    ],
)
def test_what_only_other_commands_take_is_named(line, words):
    assert words in call(line, 2).stderr


def test_a_function_that_only_one_side_has_is_no_tie():
    def file(name, errors):
        return write(name, [("function", "error"), *((f"bbob:{k}", e + run) for k, e in errors for run in range(9))])

    sources = file("a.csv", [(1, 0), (2, 0), (3, 0)]), file("b.csv", [(1, 0), (2, 50)])
    assert "Nobody beats anybody on 1 of 2 functions: bbob:1." in str(benchmark(*sources, dim=2, **ALONE))


def test_the_paper_says_what_a_rival_lacks_and_has_no_path_of_the_users(tmp_path):
    def file(name, numbers):
        rows = [(f"bbob:{k}", k + run) for k in numbers for run in range(9)]
        return write(tmp_path / name, [("function", "error"), *rows])

    sources = file("a.csv", [1, 2, 3]), "Other=" + file("b.csv", [1, 2])
    result = benchmark(*sources, dim=2, out="out", quiet=True, jobs=1)
    assert "Other: It has no runs on bbob:3 in 2-D." in result.notes
    assert tmp_path.name[:20] not in Path("out/experiments.tex").read_text().replace("\\_", "_")
    assert "U-scores are over the 2 functions that all have runs on" in Path("out/tables/ranking.md").read_text()
    assert "mean rank is over the 2 functions that all have runs on" in Path("out/tables/errors.md").read_text()
    assert "of up to 3, on which" in Path("out/figures/who_beats_whom.tex").read_text()


def test_medians_that_tie_by_rounding_are_each_printed_as_they_are():
    def file(name, heading, result):
        return write(name, [("function", heading), *[(3, result), (4, 458.56)] * 5])

    sources = file("a.csv", "error", 0.003), file("b.csv", "value", 300)
    benchmark(*sources, problem="cec2017:3", dim=10, out="out", **ALONE)
    assert "| cec2017:3 | 3.00e-03 (1.5) | 0 (1.5) |" in Path("out/tables/errors.md").read_text()
