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


def test_a_search_for_wins_goes_on(here):
    before = json.loads((here / "wins/search.json").read_bytes())["states"]
    assert "Resuming" in call(COMMANDS["wins"]).stderr
    after = Evolution.load("wins").record["searches"]
    assert after[0]["generation"] == before[0]["generation"]
    assert after[1]["generation"] > before[1]["generation"] > 0


def test_an_edited_optimizer_is_another_search(here):
    (here / "mine.py").write_text((here / "mine.py").read_text().replace("0.3", "0.4"))
    assert "an optimizer's code has changed" in call(COMMANDS["own"]).stderr
