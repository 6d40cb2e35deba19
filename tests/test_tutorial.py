"""Runs the commands of docs/tutorial.md."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT
from workflow_tools import ENVIRONMENT

pytestmark = pytest.mark.slow


def test_the_tutorial_finds_the_defects_and_nothing_in_the_sound_optimizer(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    activated = ENVIRONMENT | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{ENVIRONMENT['PATH']}"}
    done = [
        subprocess.run(block, shell=True, cwd=tmp_path, env=activated, stdout=subprocess.PIPE, text=True)
        for block in blocks
    ]
    assert [each.returncode for each in done] == [0, 0, 0, 0, 3]
    diagnosis, duel, confirm, control, releases = (each.stdout for each in done)
    assert re.findall(r"order|origin|centre|baseline", diagnosis)[0] == "order"
    assert "sound beats examples/my_de.py:faulty" in duel
    assert "faulty is stuck" in duel
    assert "No landscape found on which examples/my_de.py:faulty solves more" in duel
    assert pd.read_csv(tmp_path / "defect/functions.csv").iloc[0]["margin_low"] > 0.4
    assert json.loads(confirm)[0]["solves_more"] == "examples/my_de.py:sound"
    assert not pd.read_csv(tmp_path / "control/functions.csv")["confirmed"].any()
    assert control.startswith("No landscape found")
    assert "Failed --fail-if worse" in releases
