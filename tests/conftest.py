import shutil

import pytest
from workflow_tools import copy_project, snakemake


@pytest.fixture(scope="session")
def finished_study(tmp_path_factory):
    """A copy of the project in which the tiny study has run."""
    folder = copy_project(tmp_path_factory.mktemp("finished"))
    snakemake(folder, "--cores", "2")
    return folder


@pytest.fixture
def study(finished_study, tmp_path):
    """The same folder, for a test that changes it. It is put back afterwards."""
    shutil.copytree(finished_study, tmp_path / "kept")
    yield finished_study
    shutil.rmtree(finished_study)
    shutil.move(tmp_path / "kept", finished_study)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Running the tiny study takes too long for `make test`."""
    for item in items:
        if "finished_study" in item.fixturenames and not any(map(item.get_closest_marker, ("kill", "conda", "slurm"))):
            item.add_marker(pytest.mark.slow)
