"""The claims of the GP paper."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from evolvebench.core.files import Record
from evolvebench.measures.inference import ALPHA, rank_sum
from evolvebench.report.text import p_text
from evolvebench.study.claims.verdicts import Claim, reproduced, section
from evolvebench.study.frames import SUITE_TITLES, cell_frame, published

_SYMBOLS = {"d": "training d", "delta_x": "Δx", "delta_f": "Δf"}
_PAPER_SETTING = {"crossover_rate": 0.9, "mutation_rate": 0.3, "fill": 200}


def _tuning(stages: list[Record]) -> Iterator[Claim]:
    for stage, about, keys in zip(
        stages, ("the crossover and mutation rates", "s"), (["crossover_rate", "mutation_rate"], ["fill"]), strict=False
    ):
        paper, ours = (", ".join(str(setting[key]) for key in keys) for setting in (_PAPER_SETTING, stage["winner"]))
        noise = (
            "the settings differ beyond noise" if stage["p_value"] < ALPHA else "the settings differ no more than noise"
        )
        verdict = f"{'the same' if ours == paper else 'another'} winner; {noise}"
        yield Claim(f"Tuning chooses {about}", paper, f"{ours} (p = {p_text(stage['p_value'])})", verdict)


def _contrast(first: pd.Series, second: pd.Series) -> tuple[str, bool, bool]:
    p = rank_sum(first, second)
    return f"{first.mean():.3f} against {second.mean():.3f} (p = {p_text(p)})", first.mean() > second.mean(), p < ALPHA


def _tables(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[Claim]:
    for (table, case, measure), theirs in published().groupby(["table", "case", "measure"], sort=False):
        frame = train if measure == "d" else test
        if case not in set(frame.get("case", ())):
            continue
        ours = {suite: group[measure] for suite, group in frame[frame["case"] == case].groupby("suite")}
        paper = {suite: group["value"] for suite, group in theirs.groupby("suite")}
        about = f"Table {table}, {case}: {_SYMBOLS[measure]}"
        paper_text, paper_larger, paper_significant = _contrast(paper["evolved"], paper["cec2005"])
        our_text, larger, significant = _contrast(ours["evolved"], ours["cec2005"])
        if paper_significant:
            claim, verdict = (
                "is larger on evolved functions than on CEC2005",
                reproduced(larger == paper_larger, significant),
            )
        else:
            claim, verdict = "on evolved functions is comparable to CEC2005's", reproduced(not significant)
        yield Claim(f"{about} {claim}", paper_text, our_text, verdict)
        for suite in ("evolved", "cec2005"):
            p = rank_sum(ours[suite], paper[suite])
            verdict = (
                "agrees"
                if p >= ALPHA
                else "ours is higher"
                if ours[suite].mean() > paper[suite].mean()
                else "ours is lower"
            )
            yield Claim(
                f"{about}, mean on {SUITE_TITLES[suite]}",
                f"{paper[suite].mean():.3f}",
                f"{ours[suite].mean():.3f} (p = {p_text(p)})",
                verdict,
            )


def _archives(runs: list[Record]) -> Iterator[Claim]:
    """A GP run is the unit: each gives its mean d over some cells."""
    cells = {case: cell_frame([run for run in runs if run["case"] == case]) for case in ("de", "shade_cma")}
    regions = {
        "de": (
            "Figure 3: d is larger where FDC and neutrality are near 0 (within 0.2)",
            "abs(fdc) <= 0.2 and neutrality <= 0.2",
        ),
        "shade_cma": ("Figure 4: d is larger where FDC is above -0.2", "fdc > -0.2"),
    }
    for case, (claim, condition) in regions.items():
        inside = cells[case].eval(condition) if len(cells[case]) else pd.Series()
        if inside.any() and not inside.all():
            figures, larger, significant = _contrast(
                *(cells[case][part].groupby("run")["d"].mean() for part in (inside, ~inside))
            )
            yield Claim(claim, "by eye", figures, reproduced(larger, significant))
    if all(map(len, cells.values())):
        figures, larger, significant = _contrast(
            *(cells[case].groupby("run")["d"].mean() for case in ("shade_cma", "de"))
        )
        yield Claim(
            "SHADE and CMA-ES are easier to separate than the two DEs (mean d of an archive)",
            "by eye",
            figures,
            reproduced(larger, significant),
        )


def _which_shade(train: pd.DataFrame) -> Iterator[Claim]:
    paper = published().query("table == 'III' and suite == 'cec2005'").set_index("function")["value"]
    fits = {}
    for name, case in (("released", "shade_cma"), ("textbook", "shade_cma_textbook")):
        ours = train[(train["case"] == case) & (train["suite"] == "cec2005")].set_index("function")["d"]
        if len(ours) < len(paper):  # A few of the twelve say nothing.
            return
        fits[name] = ours.mean(), np.corrcoef(ours, paper[ours.index])[0, 1], (ours - paper[ours.index]).abs().mean()
    figures = "; ".join(
        f"{name}: mean {mean:.2f}, correlation {r:.2f}, mean error {error:.2f}"
        for name, (mean, r, error) in fits.items()
    )
    closest, likest = min(fits, key=lambda name: fits[name][2]), max(fits, key=lambda name: fits[name][1])
    verdict = (
        f"the {closest} SHADE fits better: evidence, not proof, of what the authors ran"
        if closest == likest
        else "undecided"
    )
    yield Claim("Which SHADE gives Table III's CEC2005 column", f"mean {paper.mean():.2f}", figures, verdict)


def gp_section(tuning: list[Record], runs: list[Record], train: pd.DataFrame, test: pd.DataFrame) -> str:
    about = (
        '"Evolving Benchmark Functions to Compare Evolutionary Algorithms via Genetic Programming" (arXiv 2403.14146), '
        "under its own protocol. p-values are those of rank-sum tests, also for the paper's figures, and the "
        "level is 0.05."
    )
    return section(
        "The GP paper", about, [*_tuning(tuning), *_tables(train, test), *_archives(runs), *_which_shade(train)]
    )
