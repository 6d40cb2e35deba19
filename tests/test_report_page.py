"""The HTML report, in Chromium."""

import shutil

import pytest

from evolvebench import evolve
from evolvebench.optimizers.built_in import BuiltIn
from evolvebench.problems.parser import parse
from evolvebench.report.notation import typed

pytestmark = pytest.mark.slow

NAME = '=<b>x</b>_5% $\\a$ <script>document.title="run"</script>'


def test_the_report_works_alone_and_names_stay_text(tmp_path):
    from playwright.sync_api import sync_playwright

    result = evolve(BuiltIn(NAME, "de", {}), "cma_es", work=3000, out=tmp_path / "out", quiet=True)
    page_file = shutil.copy(tmp_path / "out/report.html", tmp_path / "alone.html")
    browser_path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert browser_path, "This test needs Chromium on the PATH."
    with sync_playwright() as playwright:
        page, requests, errors = playwright.chromium.launch(executable_path=browser_path).new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(page_file.as_uri())
        assert page.inner_text("body").startswith(f"{NAME} and cma_es search in different places")
        assert page.locator("h1 b").count() == 0
        assert page.title().endswith("evolvebench")
        cells = page.locator(".map button")
        assert cells.count() == len(result.archive)
        cells.nth(3).hover()
        assert page.inner_text(".archive .formula") in {typed(parse(text)) for text in result.archive["expression"]}
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 500)") == [True] * len(result.rows)
        assert all(words in page.inner_text("body") for words in ("rotation", "against itself", "best standard"))
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not errors
    assert [url for url in requests if not url.startswith("data:")] == [page_file.as_uri()]
