"""The claims of the SBOX-COST paper."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from evolvebench.measures import infeasibility
from evolvebench.problems.ioh_suites import FUNCTIONS, ioh_problem
from evolvebench.study.boundary_frames import mean_with_margin
from evolvebench.study.claims.verdicts import Claim, reproduced, section

_ALIKE = 0.02  # Areas this close count as almost the same.


def _lower(claim: str, runs: pd.DataFrame, lower: str, higher: str, measure: str = "area") -> Claim:
    """Runs on one function and instance share their seed, so they are compared in pairs."""
    low, high = (runs.query(which).groupby(["function", "instance"])[measure].mean() for which in (lower, higher))
    difference, margin = mean_with_margin(high - low, high.index.to_frame()["function"])
    figures = f"{measure} {low.mean():.3f} against {high.mean():.3f} (difference {difference:.3f} ± {margin:.3f})"
    return Claim(claim, "by eye", figures, reproduced(difference > 0, difference > margin))


def _performance(dim: int, runs: pd.DataFrame) -> Iterator[Claim]:
    areas = (
        runs.query("suite == 'bbob' and strategy in ('none', 'saturate')").groupby(["start", "strategy"])["area"].mean()
    )
    claim = f"{dim}-D, BBOB: the start, and none or saturate, make almost no difference (under {_ALIKE})"
    yield Claim(
        claim, "by eye", f"areas from {areas.min():.3f} to {areas.max():.3f}", reproduced(np.ptp(areas) < _ALIKE)
    )
    sbox, none, saturate = runs.query("suite == 'sbox'"), "strategy == 'none'", "strategy == 'saturate'"
    for start in ("random", "center"):
        yield _lower(
            f"{dim}-D, SBOX-COST, {start} start: none is worse than saturate",
            sbox[sbox["start"] == start],
            none,
            saturate,
        )
    yield _lower(
        f"{dim}-D, SBOX-COST, none: a random start is worse than the centre",
        sbox.query(none),
        "start == 'random'",
        "start == 'center'",
    )
    unhandled = runs.query(f"{none} and start == 'random'")
    yield _lower(
        f"{dim}-D, none, random start: SBOX-COST is harder than BBOB", unhandled, "suite == 'sbox'", "suite == 'bbob'"
    )
    spread = unhandled.groupby(["suite", "function"])["area"].std().groupby("suite").mean()
    figures = f"deviation of the area on a function {spread['sbox']:.3f} against {spread['bbob']:.3f}"
    yield Claim(
        f"{dim}-D, none, random start: runs vary more on SBOX-COST",
        "by eye",
        figures,
        reproduced(spread["sbox"] > spread["bbob"]),
    )
    yield _lower(
        f"{dim}-D, SBOX-COST F13, from the centre: none is the worst",
        sbox.query("function == 13 and start == 'center'"),
        none,
        f"not {none}",
    )
    disruptive, gentle = "strategy in ('toroidal', 'unif_resample')", "strategy in ('saturate', 'cotn', 'mirror')"
    yield _lower(
        f"{dim}-D, SBOX-COST: toroidal and unif_resample are worse than the other repairs", sbox, disruptive, gentle
    )


def _slope(dim: int, runs: pd.DataFrame) -> Iterator[Claim]:
    slope = runs.query("function == 5 and start == 'center'")
    unhandled = slope.query("strategy == 'none'")
    times = {suite: np.array([hits[-1] for hits in group["hits"]]) for suite, group in unhandled.groupby("suite")}
    figures = "; ".join(
        f"{suite}: {np.isfinite(at).sum()} of {len(at)} solved"
        + (f", median {np.median(at):,.0f} evaluations" if np.isfinite(np.median(at)) else "")
        for suite, at in times.items()
    )
    yield Claim(
        f"{dim}-D, F5, none: easy on BBOB, not on SBOX-COST",
        "by eye",
        figures,
        reproduced(10 * np.median(times["bbob"]) < np.median(times["sbox"])),
    )
    peaks = slope.query("suite == 'sbox'").groupby("strategy")["largest_sigma"].median()
    figures = "median largest step size: " + ", ".join(f"{name} {peak:.2g}" for name, peak in peaks.items())
    grows = peaks[["toroidal", "unif_resample"]].min() > 10 * peaks["mirror"]
    claim = f"{dim}-D, F5: toroidal and unif_resample blow the step size up (to over ten times mirror's)"
    yield Claim(claim, "by eye", figures, reproduced(grows))


def _infeasible(dim: int, runs: pd.DataFrame) -> Iterator[Claim]:
    runs = runs.query("suite == 'sbox' and strategy == 'none'")
    early, whole = runs["early_share"].median(), runs["share"].median()
    figures = (
        f"median {early:.3f} in the first {runs['early_evaluations'].min():,} evaluations, {whole:.4f} over the budget"
    )
    near = [abs(np.log10(max(share, 1e-9)) + 1) <= 0.5 for share in (early, whole)]
    verdict = "depends on the window" if near[0] != near[1] else reproduced(near[0])
    yield Claim(
        f"{dim}-D: the share of infeasible samples is about 0.1 (within a factor of 3)", "0.1", figures, verdict
    )
    never = runs.groupby("start")["never_feasible"].sum()
    fewer = _lower(
        f"{dim}-D: the centre gives fewer infeasible samples than a random start",
        runs,
        "start == 'center'",
        "start == 'random'",
        "share",
    )
    yield fewer._replace(ours=f"{fewer.ours}; never feasible: {never['center']} runs against {never['random']}")
    size = infeasibility.default_population(dim)
    theirs, exact = infeasibility.as_independent(dim, 0.2, size), infeasibility.exact(dim, 0.2, size)
    verdict = (
        "agrees within 1%"
        if abs(theirs / exact - 1) < 0.01
        else f"the paper's formula is {1 - theirs / exact:.0%} too low"
    )
    yield Claim(
        f"{dim}-D: the chance that the whole first population is infeasible", f"{theirs:.4f}", f"{exact:.4f}", verdict
    )


def _suite_facts() -> Iterator[Claim]:
    kept = [n for n in FUNCTIONS if np.allclose(*(ioh_problem(suite, n, 5).optimum.x for suite in ("bbob", "sbox")))]
    paper, ours = (", ".join(f"F{n}" for n in numbers) for numbers in ([4, 5, 8, 9, 19, 20, 24], kept))
    yield Claim("These optima are the same in both suites (instance 1 in 5-D)", paper, ours, reproduced(paper == ours))
    slope = ioh_problem("bbob", 5, 5)
    beyond = slope(2 * np.array(slope.optimum.x)) - slope.optimum.y
    yield Claim(
        "Beyond its corner, BBOB F5 is better than its optimum",
        "lower",
        f"a difference of {beyond:g}",
        reproduced(beyond < 0),
    )


def sbox_section(runs: pd.DataFrame) -> str:
    claims = [
        claim
        for part in (_performance, _slope, _infeasible)
        for dim, group in runs.groupby("dim")
        for claim in part(dim, group)
    ]
    about = (
        '"Analysis of modular CMA-ES on strict box-constrained problems in the SBOX-COST benchmarking suite" '
        "(DOI 10.1145/3583133.3596419). It gives figures, not numbers. An area is that under the ECDF, and ± "
        "is a 95% interval."
    )
    return section("The SBOX-COST paper", about, [*claims, *_suite_facts()])
