"""Import every library that some scripts of the workflow can reach. Run it with `python -I` in a rule's environment."""

import ast
import importlib
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# No job starts workers or joins a Dask cluster. Only a config that asks for it runs modcma, which has no wheel for Arm.
NOT_NEEDED = ("evolvebench", "loky", "distributed", "modcma")

if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "src"))
    reached = importlib.import_module("evolvebench.study.digest").reached
    for path in set().union(*(reached(ROOT / "workflow/scripts" / script) for script in sys.argv[1:])):
        for node in ast.walk(ast.parse(path.read_bytes())) if path.suffix == ".py" else ():
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in [node.module or ""] if isinstance(node, ast.ImportFrom) and not node.level else names:
                if not name.startswith(NOT_NEEDED):
                    importlib.import_module(name)
