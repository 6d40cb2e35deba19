"""Real libraries' flaws, and real bugs that a later release mended. Each release has an environment of its own."""

import os
import subprocess
import sys
from functools import cache

import pytest

import evolvebench

pytestmark = pytest.mark.slow


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    @cache
    def made(requirement):
        folder = tmp_path_factory.mktemp("environment")
        python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        install = ["install", "--quiet", "--no-compile", requirement]
        subprocess.run([sys.executable, "-m", "pip", "--python", python, *install], check=True)
        return python

    return made


@pytest.mark.parametrize(
    ("name", "flagged"),
    [
        *((f"Original{name}", True) for name in ("GWO", "WOA", "SCA", "HHO")),
        *((name, False) for name in ("OriginalDE", "OriginalPSO", "OriginalABC", "L_SHADE")),
    ],
)
def test_mealpy_and_the_origin(python_with, name, flagged):
    spec = f"mealpy:{name}@{python_with('mealpy==3.0.3')}"
    assert evolvebench.diagnose(spec, check="origin", runs=20, quiet=True).rows[0]["flagged"] is flagged


@pytest.mark.parametrize(
    ("name", "faulty", "mended"),
    [("cmaes:CMA", "cmaes==0.6.0", "cmaes==0.6.1"), ("mealpy:OriginalGWO", "mealpy==2.5.3", "mealpy==2.5.4")],
)
def test_the_guard_tells_a_faulty_release_from_the_next(python_with, name, faulty, mended):
    before, after = (f"{name}@{python_with(release)}" for release in (faulty, mended))
    options = {"problem": "landscape:bowl(z)", "dim": 5, "budget": 1000, "runs": 20, "quiet": True}
    with pytest.raises(evolvebench.GuardError):
        evolvebench.compare(before, after, fail_if="worse", **options)
    assert evolvebench.compare(after, after, fail_if="different", **options).verdict.startswith("Passed")
