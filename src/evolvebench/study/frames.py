"""The stored results of the GP study as tidy tables."""

from importlib.resources import files

import pandas as pd

from evolvebench.core.files import Record

SUITE_TITLES = {"evolved": "Evolved", "cec2005": "CEC2005", "sbox": "SBOX-COST"}


def published() -> pd.DataFrame:
    """Tables II to V of the paper."""
    with (files("evolvebench.study") / "data/published_tables.csv").open("rb") as file:
        return pd.read_csv(file)


def function_name(first_labels: Record, case: str, run: int) -> str:
    """h1, h2, ... run on through the cases. The control is not part of that series."""
    return f"h{first_labels[case] + run - 1}" if case in first_labels else f"{case}{run}"


def search_name(search: Record) -> str:
    return f"{search['case']}/{search['kind']}/{search['goal']}/{search['run']}"


def baseline_columns(spec: str) -> Record:
    suite, number = spec.split(":")
    return {"suite": suite, "function": f"F{number}"}


def paper_functions(runs: list[Record], first_labels: Record) -> list[Record]:
    return [
        {
            "case": run["case"],
            "protocol": "paper" if run["case"] in first_labels else "control",
            "goal": "differ",
            "name": function_name(first_labels, run["case"], run["run"]),
            **{key: run[key] for key in ("seed", "dim", "budget", "run")},
            "expression": run["best"]["expression"],
            **dict(zip(("fdc", "neutrality"), run["best"]["features"], strict=True)),
            "training_d": run["best"]["score"],
            **{key: run[key] for key in ("candidates", "dropped", "random_generations")},
            "cells": len(run["archive"]),
        }
        for run in runs
    ]


def confirmed_functions(searches: list[Record]) -> list[Record]:
    return [
        {
            **{key: search[key] for key in ("case", "goal", "seed", "dim", "budget", "run", "candidates", "dropped")},
            "protocol": "confirmed",
            "name": search_name(search),
            "cells": len(search["archive"]),
            **{key: search["function"][key] for key in ("expression", "fdc", "neutrality")},
        }
        for search in searches
    ]


def train_frame(runs: list[Record], baselines: list[Record], first_labels: Record) -> pd.DataFrame:
    rows = []
    for part in baselines:
        case = part["case"]
        rows += [
            {"case": case, "suite": "evolved", "function": row["name"], "d": row["training_d"]}
            for row in paper_functions(runs, first_labels)
            if row["case"] == case
        ]
        rows += [
            {"case": case, **baseline_columns(row["problem"]), "d": sum(row["d"]) / len(row["d"])}
            for row in part["rows"]
        ]
    return pd.DataFrame(rows, columns=["case", "suite", "function", "d"])


def test_frame(parts: list[Record], first_labels: Record) -> pd.DataFrame:
    rows = []
    for part in sorted(parts, key=lambda part: first_labels[part["case"]]):
        for row in part["rows"]:
            if part["run"]:
                which = {"suite": "evolved", "function": function_name(first_labels, part["case"], part["run"])}
            else:
                which = baseline_columns(row["problem"])
            rows.append({"case": part["case"], **which, "delta_x": row["delta_x"], "delta_f": row["delta_f"]})
            for measure in ("delta_x", "delta_f"):
                rows[-1] |= dict(
                    zip((f"{measure}_within_first", f"{measure}_within_second"), row[f"{measure}_within"], strict=True)
                )
    return pd.DataFrame(rows)


def cell_frame(runs: list[Record]) -> pd.DataFrame:
    """One row for each elite of each GP run."""
    rows = [
        (run["run"], *elite["cell"], *elite["features"], elite["score"]) for run in runs for elite in run["archive"]
    ]
    return pd.DataFrame(rows, columns=["run", "column", "row", "equal", "fdc", "neutrality", "d"])
