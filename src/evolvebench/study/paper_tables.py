"""Tables I to V, and the tuning table."""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evolvebench.core.files import Record
from evolvebench.measures.inference import rank_sum
from evolvebench.report import text
from evolvebench.report.table import Table
from evolvebench.study.frames import SUITE_TITLES, published

_SYMBOLS = {"d": "d", "delta_x": "Δx", "delta_f": "Δf"}


def primitives_table(trees: Record, dim: int) -> Table:
    rows = [
        ("Operators", ", ".join(trees["primitives"])),
        ("Variables", f"x0, x1{', averaged over neighbouring coordinates' if dim > 2 else ''}"),
        ("Constants", "whole numbers from {} to {}".format(*trees["constants"])),
    ]
    return Table(
        "What formulas are made of. sqrt(a) is the root of the absolute value of a.", ["Category", "Elements"], rows
    )


def performance_table(frame: pd.DataFrame, case: str, measures: Sequence[str], about: str) -> Table:
    """The suites side by side, with the paper's figure beside ours wherever it has one."""
    frame, paper = frame[frame["case"] == case], published()
    evolved, header, columns = frame[frame["suite"] == "evolved"], [], []
    for suite, ours in frame.groupby("suite", sort=False):
        header.append(SUITE_TITLES[str(suite)])
        columns.append((ours["function"].tolist(), ["Mean", "Std.", "p"]))
        for measure in measures:
            theirs = paper[(paper["case"] == case) & (paper["measure"] == measure)]
            header.append(_SYMBOLS[measure])
            columns.append(
                _column(ours[measure].to_numpy(), ours[measure], None if suite == "evolved" else evolved[measure])
            )
            if len(same := theirs[theirs["suite"] == suite]):
                shown = (
                    same["value"]
                    if suite == "evolved"
                    else same.set_index("function")["value"].reindex(ours["function"])
                )
                header.append(f"{_SYMBOLS[measure]}, paper")
                against = None if suite == "evolved" else theirs[theirs["suite"] == "evolved"]["value"]
                columns.append(_column(shown.to_numpy()[: len(ours)], same["value"], against))
    body = itertools.zip_longest(*(cells for cells, _ in columns), fillvalue="")
    caption = (
        f"{about} p is that of the rank-sum test against the evolved functions. The paper's evolved functions are "
        "other functions than ours, so only their summaries compare."
    )
    return Table(caption, header, [*body, *zip(*(footer for _, footer in columns), strict=True)], footer=3)


def _column(shown: np.ndarray, values: pd.Series, against: pd.Series | None) -> tuple[list[str], list[str]]:
    p = "" if against is None else text.p_text(rank_sum(against, values))
    return [text.number(value, 3) for value in shown], [
        text.number(values.mean(), 3),
        text.number(values.std(ddof=0), 3),
        p,
    ]


def save_case_tables(frame: pd.DataFrame, measures: Sequence[str], about: str, paths: Sequence[str]) -> None:
    """`paths` has a Markdown and a LaTeX file for each case in turn."""
    for case, markdown, latex in zip(frame["case"].unique(), paths[::2], paths[1::2], strict=True):
        performance_table(frame, case, measures, f"{about}, for case {case}.").save(markdown, latex)


def within_table(test: pd.DataFrame) -> Table:
    columns = [measure + part for measure in ("delta_x", "delta_f") for part in ("", "_within_first", "_within_second")]
    means = test.groupby(["case", "suite"], sort=False)[columns].mean()
    rows = [
        [case, SUITE_TITLES[suite], *(text.number(value, 3) for value in row)]
        for (case, suite), row in means.iterrows()
    ]
    header = [f"{symbol} {part}" for symbol in ("Δx", "Δf") for part in ("between", "within first", "within second")]
    caption = "The test phase: mean differences between the two optimizers, and between the runs of one."
    return Table(caption, ["Case", "Functions", *header], rows)


def tuning_frame(stages: list[Record]) -> pd.DataFrame:
    rows = [
        {
            "stage": name,
            **{key: value for key, value in setting.items() if key not in ("d", "never_bred")},
            "run": run,
            "d": d,
        }
        for name, stage in zip(("rates", "fill"), stages, strict=True)
        for setting in stage["settings"]
        for run, d in enumerate(setting["d"], 1)
    ]
    return pd.DataFrame(rows)


def tuning_table(stages: list[Record]) -> Table:
    rows = []
    for name, stage in zip(("rates", "s"), stages, strict=True):
        for setting in stage["settings"]:
            notes = ["chosen"] * (stage["winner"].items() <= setting.items())
            if setting["never_bred"]:
                notes.append(f"{setting['never_bred']} stayed a random search: s cells never filled")
            figures = [text.number(figure(setting["d"])) for figure in (np.mean, np.std)]
            rows.append(
                [name, setting["crossover_rate"], setting["mutation_rate"], setting["fill"], *figures, "; ".join(notes)]
            )
    caption = (
        f"Tuning: the best d of {len(stages[0]['settings'][0]['d'])} GP runs at each setting. Shuffling the settings "
        f"within each seed spreads the means as widely with p = {text.p_text(stages[0]['p_value'])} for the rates, and "
        f"p = {text.p_text(stages[1]['p_value'])} for s."
    )
    return Table(caption, ["Stage", "Crossover", "Mutation", "s", "Mean d", "Std.", "Note"], rows)
