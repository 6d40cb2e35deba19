"""What the digest of a job's code covers."""

import ast

import pytest
from helpers import ROOT
from test_project import own_imports

from evolvebench.study.digest import PACKAGE, reached
from evolvebench.study.snapshot import Stage

SCRIPTS = ROOT / "workflow/scripts"
OPTIMIZERS = ["de", "shade", "cma_es", "pso", "random_search", "pycma", str(ROOT / "examples/my_de.py")]


@pytest.mark.slow
def test_no_import_inside_a_function_is_missed():
    """Digests follow the imports at the top of a file, and add optimizers by name."""
    for script in SCRIPTS.glob("*.py"):
        covered = reached(script, OPTIMIZERS)
        for path in (path for path in reached(script) if path.suffix == ".py"):
            for name in own_imports(list(ast.walk(ast.parse(path.read_bytes())))):
                module = PACKAGE.parent.joinpath(*name.split("."))
                assert {module.with_suffix(".py"), module / "__init__.py"} & covered, f"{path} imports {name}"


def test_every_data_file_and_template_is_found_from_some_module():
    data = {path for path in PACKAGE.rglob("*.*") if path.suffix not in (".py", ".pyc", ".md", ".typed")}
    assert data
    assert data <= set().union(*map(reached, PACKAGE.rglob("*.py")))


def test_a_packages_init_counts_and_so_does_what_it_imports(tmp_path):
    (tmp_path / "parts").mkdir()
    files = {"mine.py": "import parts.a", "parts/__init__.py": "import b", "parts/a.py": "", "parts/b.py": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert reached(tmp_path / "mine.py") == {tmp_path / name for name in files}
    assert PACKAGE / "search/__init__.py" in reached(SCRIPTS / "evolve.py")


def test_only_the_studys_jobs_need_unix():
    def needs(path):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        return any(isinstance(node, ast.Import) and node.names[0].name == "resource" for node in nodes)

    assert [path for path in PACKAGE.rglob("*.py") if needs(path)] == [PACKAGE / "study/job.py"]
    assert not [path for path in (PACKAGE / "cli").glob("*.py") if PACKAGE / "study/job.py" in reached(path)]


def test_a_stage_record_of_format_1_opens():
    assert Stage.load(ROOT / "tests/data/format1/stage.json").files
