"""Searches that release 0.1.0 left half-finished go on. The samples in data/stopped are never regenerated."""

import json
import shlex
import shutil

import pytest
from click.testing import CliRunner
from helpers import ROOT

from evolvebench import Evolution
from evolvebench.cli.main import main

DEFAULT = "evolvebench-out/de-F-0-5-de-F-0-3-8fcd7d"
COMMANDS = {
    "wins": "evolve shade cma_es --goal each-wins --work 2000 --finalists 1 --out wins",
    "own": "evolve mine.py:optimize de --work 1500 --budget 60 --finalists 1 --out own",
    DEFAULT: "evolve de:F=0.5 de:F=0.3 --work 2000 --finalists 1",
}


@pytest.fixture
def here(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/data/stopped", tmp_path, dirs_exist_ok=True)
    (tmp_path / "default").rename(tmp_path / "evolvebench-out")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def call(line):
    return CliRunner().invoke(main, shlex.split(f"{line} --jobs 1 --no-report"), catch_exceptions=False)


@pytest.mark.parametrize("folder", ["own", DEFAULT])
def test_the_same_command_ends_as_if_it_had_never_stopped(folder, here):
    assert f"Resuming the search in {folder}" in call(COMMANDS[folder]).stderr
    call(f"{COMMANDS[folder]} --out whole")
    assert Evolution.load(folder).record["searches"] == Evolution.load("whole").record["searches"]
    assert Evolution.load(folder).rows == Evolution.load("whole").rows


def test_a_search_for_wins_scores_its_older_elites_again(here):
    before = json.loads((here / "wins/search.json").read_bytes())["states"]
    assert "Resuming" in call(COMMANDS["wins"]).stderr
    after = Evolution.load("wins").record["searches"]
    assert after[0]["generation"] == before[0]["generation"]
    assert after[1]["generation"] > before[1]["generation"] > 0
    assert "its elites were scored again" in Evolution.load("wins").notes[0]
    # The first search was over, so its archive holds the old elites, with nothing left of their old scores.
    assert [e["expression"] for e in sorted(after[0]["archive"], key=lambda e: e["cell"])] == [
        e["expression"] for e in sorted(before[0]["archive"], key=lambda e: e["cell"])
    ]
    (here / "wins/result.json").unlink()
    stopped = json.loads((ROOT / "tests/data/stopped/wins/search.json").read_bytes())
    for elite in stopped["states"][0]["archive"]:
        elite.update(score=9.0, runs=1000, notes={"mean": 9.0, "effect": 9.0})
    (here / "wins/search.json").write_text(json.dumps(stopped))
    call(COMMANDS["wins"])
    assert Evolution.load("wins").record["searches"] == after


def test_an_edited_optimizer_is_another_search(here):
    (here / "mine.py").write_text((here / "mine.py").read_text().replace("0.3", "0.4"))
    assert "an optimizer's code has changed" in call(COMMANDS["own"]).stderr


def test_a_default_folder_under_an_earlier_name_is_found_by_its_settings(here):
    (here / DEFAULT).rename(renamed := DEFAULT[:-6] + "000000")
    assert f"Resuming the search in {renamed}" in call(COMMANDS[DEFAULT]).stderr


@pytest.mark.parametrize(
    ("folder", "options"), [("corrected", "--work 1500"), ("corrected_paper", "--protocol paper --generations 8")]
)
def test_a_search_with_an_adapter_that_was_corrected_resumes_without_its_old_scores(folder, options, here):
    command = f"evolve scipy:direct de {options} --budget 60 --finalists 1 --out"
    stopped = json.loads((here / folder / "search.json").read_bytes())
    for elite in stopped["states"][0]["archive"]:
        elite.update(score=99.0, runs=1000, notes={"mean": 99.0, "effect": 99.0})
    (here / "inflated").mkdir()
    (here / "inflated/search.json").write_text(json.dumps(stopped))
    assert "Resuming" in call(f"{command} {folder}").stderr
    call(f"{command} inflated")
    resumed, inflated = Evolution.load(folder), Evolution.load("inflated")
    assert resumed.record["searches"] == inflated.record["searches"]
    assert resumed.rows
    assert (
        "Release 0.1.0 began the search, and ran scipy:direct wrongly. Its elites were scored again." in resumed.notes
    )
    assert "wrongly" not in call(f"{command} {folder}").stderr

    finished = json.loads((here / folder / "result.json").read_bytes())
    finished["settings"]["identities"] = stopped["settings"]["identities"]
    (here / folder / "result.json").write_text(json.dumps(finished))
    assert "Its figures are from release 0.1.0, which ran scipy:direct wrongly" in call(f"{command} {folder}").stderr
