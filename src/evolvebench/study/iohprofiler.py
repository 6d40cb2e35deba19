"""The runs of the SBOX-COST study in the IOHprofiler format, for IOHanalyzer and `iohinspector`.

`ioh`'s own logger can give an infeasible point a finite value, so these files come from our records.
They hold the improvements that cross a fifth of a decade. Readers tell runs apart by their first evaluation, so
that is always there, as inf if it was infeasible.
"""

import io
import json
import math
import zipfile
from collections import defaultdict

from evolvebench.core.files import Record
from evolvebench.problems.ioh_suites import ioh_problem


def _data_file(runs: list[Record]) -> str:
    lines = []
    for run in runs:
        points = {1: math.inf} | dict(zip(run["improved_at"], run["errors"], strict=True))
        points.setdefault(run["evaluations"], min(run["errors"], default=math.inf))
        lines += ["evaluations raw_y", *(f"{at} {error:.10f}" for at, error in points.items())]
    return "\n".join([*lines, ""])


def _summary(run: Record) -> Record:
    best = (
        {"evals": run["improved_at"][-1], "y": run["errors"][-1]}
        if run["errors"]
        else {"evals": run["evaluations"], "y": math.inf}
    )
    return {"instance": run["instance"], "evals": run["evaluations"], "best": {**best, "x": []}}


def zipped(parts: list[Record]) -> bytes:
    """One folder for each suite, start and strategy."""
    experiments: dict[tuple[str, str, int], dict[int, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for part in parts:
        for run in part["runs"]:
            experiments[part["suite"], f"{run['strategy']}-{run['start']}", part["function"]][part["dim"]].append(run)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for (suite, variant, number), by_dim in experiments.items():
            name, folder = ioh_problem(suite, number, 2).meta_data.name, f"{suite}-{variant}"
            paths = {dim: f"data_f{number}_{name}/IOHprofiler_f{number}_DIM{dim}.dat" for dim in by_dim}
            about = {
                "version": "0.3.18",
                "suite": suite.upper(),
                "function_id": number,
                "function_name": name,
                "maximization": False,
                "algorithm": {"name": folder, "info": "CMA-ES as in modcma, run by evolvebench"},
                "attributes": ["evaluations", "raw_y"],
                "scenarios": [
                    {"dimension": dim, "path": paths[dim], "runs": [_summary(run) for run in runs]}
                    for dim, runs in by_dim.items()
                ],
            }
            contents = {paths[dim]: _data_file(runs) for dim, runs in by_dim.items()}
            for path, content in {f"IOHprofiler_f{number}_{name}.json": json.dumps(about), **contents}.items():
                archive.writestr(zipfile.ZipInfo(f"{folder}/{path}"), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()
