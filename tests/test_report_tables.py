"""Tables in each format, and the numbers and names in them."""

import csv
import io
import itertools
import shutil
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import random_trees
from matplotlib.backends.backend_pdf import RendererPdf

from evolvebench.core.formatting import number, percent, short_names, told_apart
from evolvebench.problems.formulas.expression import prefix
from evolvebench.problems.suites import evolved
from evolvebench.report import exports
from evolvebench.report.paper import Paper
from evolvebench.report.table import Cell, Table
from evolvebench.report.table_pdf import table_pdf
from evolvebench.report.text import csv_table, latex_text

NAMES = [
    "π-DE",
    "(μ/μ,λ)-ES Ω",
    "Bošković ß ő",
    "差分进化",
    "Эволюция 🙂",
    "=<b>a_b 5% $x$ \\ ^~#&{ -- \x1b[0m\n",
    "x₀² ≤ ą",
]
TABLE = Table(
    "A & B",
    ["Function", "<a>", "b"],
    [["f|1", Cell("0.33", bold=True, value=1 / 3), Cell("2.00", mark="+", value=2.0)], ["Sum", "1", "2"]],
    footer=1,
    width="column",
)


def test_a_pdf_shows_each_cell_once_on_its_page_and_clear_of_the_others(monkeypatch):
    pages, draw = {}, RendererPdf.draw_text

    def noted(renderer, pen, x, y, text, font, angle):
        width = renderer.get_text_width_height_descent(text, font, False)[0]
        assert 0 < x < x + width < 72 * renderer.width
        assert 0 < y < 72 * renderer.height - font.get_size() / 2
        pages.setdefault(renderer, []).append((y, x, x + width, text, font.get_weight()))
        draw(renderer, pen, x, y, text, font, angle)

    monkeypatch.setattr(RendererPdf, "draw_text", noted)
    rows = [[f"f{i}", *(Cell(f"{i}.{j}000000001", j == 2, "-") for j in range(12))] for i in range(60)]
    table = Table("WWW MMM " * 40, ["Function", *NAMES, *(f"{'W' * 60} {j}" for j in range(5))], rows, footer=1)
    assert table_pdf(table).count(b"/Type /Page ") == len(pages) == table.latex().count("toprule") > 3
    for page in pages.values():
        assert all(y != below or end < x for (y, _, end, *_), (below, x, *_) in itertools.pairwise(sorted(page)))
    shown = Counter((text, weight) for page in pages.values() for *_, text, weight in page)
    cells = [cell for _, *cells in rows for cell in cells]
    assert {shown[f"{cell.text} \N{MINUS SIGN}", "bold" if cell.bold else "normal"] for cell in cells} == {1}
    assert shown["x₀² ≤ ą", "normal"] == shown["π-DE", "normal"] == 2


def test_each_writer_shows_bold_cells_marks_and_the_footer():
    assert TABLE.terminal() == "Function  <a>   b\nf|1       0.33  2.00 +\nSum       1     2"
    assert "| f\\|1 | **0.33** | 2.00 + |\n" in TABLE.markdown()
    assert TABLE.csv() == "Function,<a>,b,b mark,format_version\nf|1,0.3333333333333333,2,+,1\n"
    assert "\\textbf{0.33} & 2.00\\,\\makebox[0.8em]{+} \\\\\n\\midrule\nSum" in TABLE.latex()
    assert "\\begin{table}" in TABLE.latex()
    page = ElementTree.fromstring(TABLE.html(Paper(linked=True).links({"CSV": "a.csv"})))
    assert [cell.text for cell in page.find(".//thead/tr")] == TABLE.header
    assert (page.find(".//tbody//b").text, page.find(".//tfoot//th").text) == ("0.33", "Sum")
    assert page.find(".//a").get("href") == "a.csv"


def test_a_journals_table_of_six_optimizers_is_one_float():
    cell = Cell("2.00e+07 ± 7.50e-04", mark="+")
    latex = Table("", ["Function", *"abcdef"], [["1e+07", *[cell] * 6]] * 30).latex()
    assert latex.count("tabular}{") == 1
    assert r"1e+07 & 2.00e7\ensuremath{\pm}7.50e-4" in latex


def test_a_wide_table_continues_below_with_its_row_names():
    table = Table("", ["Function", *(f"optimizer_{i:02}" for i in range(24))], [["差分", *range(24)]])
    blocks = [block.splitlines() for block in table.terminal().split("\n\n")]
    assert [name for header, _ in blocks for name in header.split()[1:]] == table.header[1:]
    assert all(len(header) <= 120 and row.startswith("差分      ") for header, row in blocks)


def test_numbers_in_a_csv_file_read_back_exactly():
    values = [sys.float_info.max, 1.0000000000000002e-12, 5e8 + 1e-7, -1 / 3, np.float64(0.1), -np.inf, 5e-324]
    rows = csv.DictReader(io.StringIO(csv_table([{"value": value, "mark": "-"} for value in values])))
    assert [(float(row["value"]), row["mark"]) for row in rows] == [(value, "-") for value in values]


def test_different_figures_look_different():
    assert told_apart([0.05801, 0.05802, 0.05802, 0, None]) == ["5.801e-02", "5.802e-02", "5.802e-02", "0", "-"]
    assert told_apart([103 / 2640, 101 / 2640], 0, "%") == ["3.9%", "3.8%"]
    for centre in (1e-12, 5e8, 1e308, -1.0):
        values = [centre, np.nextafter(centre, 0), centre * (1 - 1e-9)]
        assert len(set(told_apart(values))) == len(set(told_apart(values, 3, "g"))) == 3
    shares = (0, 1e-4, 0.004, 0.01, 0.99, 0.9996, 1)
    assert " ".join(map(percent, shares)) == "0% 0.01% 0.4% 1% 99% 99.96% 100%"
    assert number(1e308) == "1.00e+308"


def test_shortened_names_stay_different():
    start, end = "a_folder/with/a/long/name/optimizer.py:", ",population=100,strategy=best1bin,seed=1"
    for names in ([f"{start}{i}" for i in range(24)], [f"{start}F=0.{i}{end}" for i in range(24)]):
        short = short_names(names)
        assert len(set(short)) == 24
        assert max(map(len, short)) <= 36


def test_latex_spells_greek_and_accents():
    assert latex_text("πé差") == r"\ensuremath{\pi}\'{e}(U+5DEE)"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_name_compiles_and_large_tables_fit_the_page(tmp_path):
    header = ["Function", *NAMES, *(f"de:F=0.{i}" for i in range(17))]
    large = Table(" ".join(NAMES), header, [[f"f{i}", *[Cell("1.00e-02", True, "-")] * 24] for i in range(130)], 2)
    functions = [exports.Export(name, text, 2) for name in NAMES for text in ("x0 + x1", "landscape:bowl(z)")]
    body = TABLE.latex() + large.latex() + exports.latex_file(functions, " ".join(NAMES))
    preamble = r"\documentclass[twocolumn]{article}\usepackage{amsmath,booktabs,graphicx}\textheight=9.2in"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}", "utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, check=True, capture_output=True)
    log = (tmp_path / "all.log").read_text("latin-1")
    assert "Float too large" not in log
    assert "Missing character" not in log


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_formulas_and_the_suite_fit_a_journals_column(tmp_path):
    texts = [*(member.expression for member in evolved.members()), *map(prefix, random_trees(60))]
    body = exports.latex_file([exports.Export("f", text, 2) for text in texts], "")
    preamble = r"\documentclass{article}\usepackage{amsmath}\textwidth=252pt"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert r"Overfull \hbox" not in (tmp_path / "all.log").read_text("latin-1")


@pytest.mark.parametrize("words", ["no runs", "too few runs", "infeasible", "infeasible (3)"])
def test_words_in_place_of_a_figure_leave_its_column_flush_right(words):
    table = Table("", ["Function", "a", "Remark"], [["f1", "1.5", "2 of them"], ["f2", words, "none"]])
    assert "{tabular}{lrl}" in table.latex()
