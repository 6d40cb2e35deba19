"""Every command's report in Chromium, and what it gives to copy."""

import copy
import csv
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest
from helpers import ROOT

from evolvebench import Evolution, benchmark, compare, diagnose, duel, evolve, tune
from evolvebench.optimizers.built_in import BuiltIn
from evolvebench.report.notation import readable

pytestmark = pytest.mark.slow

NAME = '=<b>x</b>_5% $\\a$ <script>document.title="run"</script>'
LONG = "de:F=0.9,CR=0.1,boundary=unif_resample"
SEARCHES = ("duel", "each-wins", "format1", "many", "nothing")
WITH_FILES = ("duel", "each-wins", "compare", "diagnose", "tune")
KINDS = (*SEARCHES, *WITH_FILES[2:], "benchmark of 2", "benchmark of 24", "no difference", "no defect")
TWO_COLUMNS = r"\documentclass[twocolumn]{article}\usepackage[margin=0.7in]{geometry}"
PHONE, PAPER, DESKTOP = 390, 680, 1200  # In pixels. The second is A4 within its margins.

# What is cut off, or leaves the window. On a screen, a table may scroll.
_CUT_OFF = """scrolls => [...document.querySelectorAll("body *:not(svg *), svg text")]
    .filter(each => each.checkVisibility() && !(scrolls && each.closest(".scroll > *")))
    .filter(each => each.getBoundingClientRect().right > innerWidth + 1 || each.getBoundingClientRect().left < -1
        || (each.scrollWidth > each.clientWidth + 1 && each.matches("td, th, pre")))
    .map(each => each.textContent.slice(0, 60))"""
_SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll("p, td, th, figcaption, svg text")]
    .filter(each => each.checkVisibility())
    .map(each => parseFloat(getComputedStyle(each).fontSize) * Math.hypot(
        each.getScreenCTM?.().a ?? 1, each.getScreenCTM?.().b ?? 0)))"""
# The share of a scrolled table's width that its rows' names leave free, or 0 if they have moved out of view.
_BESIDE_THE_NAMES = """() => Math.min(1, ...[...document.querySelectorAll(".scroll")].map(table => {
    table.scrollLeft = table.scrollWidth;
    const [box, name] = [table, table.querySelector("tbody th")].map(each => each.getBoundingClientRect());
    return table.scrollLeft ? (name.left >= box.left - 1) * (1 - name.width / box.width) : 1;
}))"""
# Each text's colour, and that of the nearest background behind it.
_COLOURS = """() => [...document.querySelectorAll("p, a, th, td, code, .badge, figcaption, .quiet, text")]
.map(each => {
    let behind = each;
    while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
    return [getComputedStyle(each)[each.matches("text") ? "fill" : "color"], getComputedStyle(behind).backgroundColor];
})"""


def alone(result, folder):
    """A page without the files that it could link to."""
    folder.mkdir()
    (folder / "report.html").write_text(result.html(), encoding="utf-8")
    return replace(result, out=folder)


def with_many_optimizers(result, folder):
    """The duel's runs stand for 22 more, whose long names differ at their end."""
    record = copy.deepcopy(result.record)
    names = [f"{LONG},population={size}" for size in range(20, 42)]
    record["settings"]["optimizers"] += names
    for row in record["finalists"]:
        row["pictures"] += [row["pictures"][0] | {"optimizer": name} for name in names]
    record["searches"] += [record["searches"][0] | {"winner": name} for name in names]
    return alone(Evolution(record), folder)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out, named = tmp_path_factory.mktemp("reports"), BuiltIn(NAME, "cma_es", {})
    settings = {"finalists": 2, "quiet": True, "jobs": 1}
    old = alone(Evolution.load(ROOT / "tests/data/format1"), out / "format1")
    made = {
        "duel": duel("de", "cma_es", work=3000, runs=80, out=out / "duel", **settings),
        "each-wins": evolve(named, LONG, "random_search", goal="each-wins", work=800, out=out / "each", **settings),
        "format1": old,
    }
    made["many"] = with_many_optimizers(made["duel"], out / "many")
    small = {"quiet": True, "jobs": 1, "budget": 200}
    unknown = [
        "x0^2 + sin(3*x1) + cos(5*x0*x1) + sqrt(x0 - x1) + 0.123456789*x1",
        "real:spring",
    ]  # No optimum is known.
    made["compare"] = compare(LONG, named, [unknown[0], "bbob:3"], runs=24, checks=True, out=out / "compare", **small)
    made["diagnose"] = diagnose(LONG, check="seed,edge,structure", runs=12, out=out / "diagnose", **small)
    made["tune"] = tune(f"{'My' * 20}=de", dim=2, work=600, out=out / "tune", **small)
    field = [named, *(f"{LONG},population={size}" for size in range(5, 28))]
    pages = {
        "nothing": Evolution(old.record | {"finalists": []}),
        "benchmark of 2": benchmark(LONG, named, problem=unknown, runs=8, vary="CR=0.5,0.9", **small),
        "benchmark of 24": benchmark(*field, problem=[f"bbob:{n}" for n in range(1, 7)], runs=8, **small),
        "no difference": compare("de", "de", unknown[0], runs=12, **small),
        "no defect": diagnose("de", check="seed", **small),
    }
    return made | {kind: alone(result, out / kind) for kind, result in pages.items()}


@pytest.fixture(scope="module")
def opened(results, tmp_path_factory):
    """It opens a copy of a report, which may neither fail nor ask for another file."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "This test needs Chromium on the PATH."

    @contextmanager
    def open_page(kind, width=DESKTOP, **options):
        copied = shutil.copy(results[kind].out / "report.html", tmp_path_factory.mktemp("alone") / "a.html")
        page, requests, errors = browser.new_page(viewport={"width": width, "height": 800}, **options), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(copied.as_uri())
        yield page
        page.close()
        assert not errors
        assert [url for url in requests if not url.startswith("data:")] == [copied.as_uri()]

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield open_page


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def overflows(folder):
    done = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=folder, check=True, capture_output=True)
    return re.findall(rb"Overfull.*|.*too large.*", done.stdout)


def brightness(colour):
    """WCAG's relative luminance, with 0.05 added."""
    channels = [((int(value) / 255 + 0.055) / 1.055) ** 2.4 for value in re.findall(r"\d+", colour)]
    return 0.05 + sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


def test_each_optimizer_has_its_answer_and_names_stay_text(opened, results):
    with opened("each-wins") as page:
        assert page.inner_text("h1") == f"{NAME}, {LONG} and random_search"
        assert page.title() == f"{page.inner_text('h1')} - evolvebench"
        assert page.locator("script").count() == 1
        answers = page.locator(".answers article").all_inner_texts()
        best = next(row for row in results["each-wins"].rows if row["confirmed"])
        assert answers[0].startswith(f"{NAME} beats every other optimizer on {best['name']}")
        assert "No formula found on which random_search beats every other optimizer." in answers[-1]


@pytest.mark.parametrize("kind", KINDS)
def test_all_can_be_read_on_a_phone_on_paper_and_on_a_desktop(opened, kind):
    with opened(kind) as page:
        unfold(page)
        for width in (PHONE, PAPER, DESKTOP):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(media="print" if width == PAPER else "screen")
            assert (width, page.evaluate(_CUT_OFF, width != PAPER)) == (width, [])
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.evaluate(_SMALLEST_TYPE) >= (7.3 if width == PAPER else 9)
            assert page.evaluate(_BESIDE_THE_NAMES) > 0.5


@pytest.mark.parametrize("kind", [*WITH_FILES, "benchmark of 2"])
def test_all_text_stands_out_in_light_in_dark_and_in_print(opened, kind):
    with opened(kind) as page:
        for scheme, medium, dark in [("light", "screen", False), ("dark", "screen", True), ("dark", "print", False)]:
            page.emulate_media(color_scheme=scheme, media=medium)
            for text, behind in {tuple(map(brightness, pair)) for pair in page.evaluate(_COLOURS)}:
                assert (text / behind if dark else behind / text) >= 4.5


@pytest.mark.parametrize("kind", [*WITH_FILES[2:], "benchmark of 2"])
def test_the_keyboard_opens_every_fold_and_reaches_every_control(opened, kind):
    with opened(kind, PHONE) as page:
        controls = page.locator("a, button, summary, .scroll").count()
        for place in range(controls):
            page.keyboard.press("Tab")
            index, tag, outline = page.evaluate("""() => [
                [...document.querySelectorAll("a, button, summary, .scroll")].indexOf(document.activeElement),
                document.activeElement.tagName, getComputedStyle(document.activeElement).outlineStyle]""")
            assert (index, outline) == (place, "solid")
            if tag == "SUMMARY":
                page.keyboard.press("Enter")
        assert controls > 3


@pytest.mark.parametrize("kind", WITH_FILES)
def test_each_table_and_figure_links_to_files_that_open_and_compile(opened, results, kind, tmp_path):
    folder = shutil.copytree(results[kind].out, tmp_path / "paper")
    with opened(kind) as page:
        for table in page.locator(".table").all():
            assert table.locator("figcaption a").all_text_contents() == ["PDF", "LaTeX", "CSV"]
        links = set(page.eval_on_selector_all(".files a", "links => links.map(each => each.getAttribute('href'))"))
    written = {str(path.relative_to(folder)) for path in folder.glob("*/*")}
    assert written == {link for link in links if "/" in link}
    assert any(link.endswith(".pdf") for link in links)
    for link in links:
        assert (folder / link).stat().st_size
        if link.endswith(".csv"):
            header, *rows = csv.reader((folder / link).read_text("utf-8").splitlines())
            assert {len(row) for row in rows} == {len(header)}
    inputs = [rf"\input{{{link}}}\clearpage" for link in sorted(written) if link.endswith(".tex")]
    start = TWO_COLUMNS + r"\usepackage{booktabs,graphicx}"
    (folder / "a.tex").write_text("\n".join([start, r"\begin{document}", *inputs, r"\end{document}"]))
    assert not overflows(folder)


def test_it_reads_and_prints_without_scripts(opened, results):
    with opened("duel", java_script_enabled=False) as page:
        best = next(row for row in results["duel"].rows if row["confirmed"])
        text = page.inner_text("body")
        titles = ("Without each block", "The constant that matters most", "With other budgets", "How close they")
        assert [part for part in (best["reason"], best["expression"], *titles) if part not in text] == []
        assert page.locator(".copy:visible").count() == 0
        page.emulate_media(media="print")
        assert page.locator(".other .chart").count() == page.locator(".other .chart:visible").count() > 0


def test_a_chosen_cell_stays_and_is_copied(opened, results):
    with opened("format1", permissions=["clipboard-read", "clipboard-write"]) as page:
        cells, archive = page.locator(".cells input"), results["format1"].archive_rows
        assert cells.count() == len(archive)
        cells.nth(3).click()
        cells.nth(5).hover()
        page.click(".archive .copy")
        assert cells.nth(3).is_checked()
        assert page.evaluate("navigator.clipboard.readText()") == readable(archive[3]["expression"])


def test_the_keyboard_reaches_the_code_and_walks_the_archive(opened, results):
    with opened("duel", permissions=["clipboard-read", "clipboard-write"]) as page:
        for key in ("Tab", "Tab", "Tab", "Tab", "Enter", "Tab", "Enter"):  # The fourth link, and the first button.
            page.keyboard.press(key)
        assert page.evaluate("navigator.clipboard.readText()").startswith("evolvebench compare ")
        archive = page.locator(".archive").first
        lowest = max(archive.locator("input").all(), key=lambda cell: cell.bounding_box()["y"])
        lowest.click()
        page.keyboard.press("ArrowUp")
        chosen = archive.locator(":checked")
        assert chosen.bounding_box()["y"] < lowest.bounding_box()["y"]
        assert archive.locator("code").inner_text() == chosen.get_attribute("title")
        page.keyboard.press("Tab")
        assert archive.locator("a:focus").inner_text() == "PDF"


def test_the_printed_command_reproduces_the_result(opened, results, tmp_path):
    with opened("duel") as page:
        command = shlex.split(page.inner_text("footer code"))
    subprocess.run([sys.executable, "-m", *command, "-q", "-j", "1", "--out", tmp_path], check=True)
    assert (tmp_path / "result.json").read_bytes() == (results["duel"].out / "result.json").read_bytes()


@pytest.mark.parametrize("kind", SEARCHES[:2])
def test_the_latex_of_the_file_and_of_the_page_compiles(opened, results, kind, tmp_path):
    with opened(kind) as page:
        copied = page.locator("[aria-label^=LaTeX] code").all_text_contents()
    assert len(copied) == len(results[kind].rows)
    shutil.copy(results[kind].out / "functions.tex", tmp_path)
    start = TWO_COLUMNS + r"\usepackage{amsmath}\begin{document}\input{functions}"
    (tmp_path / "a.tex").write_text("\n\n".join([start, *copied, r"\end{document}"]), encoding="utf-8")
    assert not overflows(tmp_path)


@pytest.mark.parametrize("kind", SEARCHES[:4])
def test_a_finalist_s_figure_tells_the_optimizers_apart(results, kind):
    figure = results[kind].plot()
    assert figure._repr_png_().startswith(b"\x89PNG")
    shown = [text.get_text().replace(r"\$", "$") for text in figure.legends[0].texts]
    names = results[kind].record["settings"]["optimizers"]
    assert len(set(shown[: len(names)])) == len(names)
    assert all(text.endswith(name[-20:]) for text, name in zip(shown, names, strict=False))
