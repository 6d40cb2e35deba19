"""Runs the commands of docs/tutorial.md."""

import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from helpers import ROOT
from workflow_tools import ENVIRONMENT

pytestmark = pytest.mark.slow


def test_the_tutorial_finds_the_defect_and_nothing_in_the_sound_optimizer(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    search, confirm, control = (
        subprocess.check_output(block, shell=True, cwd=tmp_path, env=ENVIRONMENT, text=True) for block in blocks
    )
    assert "sound beats examples/my_de.py:faulty" in search
    best = pd.read_csv(tmp_path / "defect/functions.csv").iloc[0]
    assert best["win_rate_low"] > 0.8
    assert "x1" in best["expression"]
    assert json.loads(confirm)[0]["winner"] == "examples/my_de.py:sound"
    assert control.startswith("No difference found")
