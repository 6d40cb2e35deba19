"""The measurements behind docs/built-in.md: whether the built-in optimizers are as strong as their names promise.

python tools/measure_rivals.py [population] [ranks] [pycma] [published] [--published RUNS.csv] [--jobs 2]

RUNS.csv has the columns optimizer, function, dim and error, and a row for each run of the authors' own programs.
"""

import argparse
import csv
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from evolvebench.core.seeds import Seeds
from evolvebench.external.naming import optimizer
from evolvebench.kernels.lanes import Array
from evolvebench.optimizers.parts.population import PUBLISHED_BUDGET, Sizing
from evolvebench.problems.base import BOUNDS, BaseProblem
from evolvebench.problems.catalog import for_runs
from evolvebench.problems.landscapes.problem import Landscapes
from evolvebench.problems.suites.cec_functions import Basic, CecFunction, Component
from evolvebench.report.table import Table
from evolvebench.running.runner import Runner
from evolvebench.search.landscapes.variation import LandscapeVariation
from evolvebench.search.variation import seeded

FAMILY = ("jade", "shade", "lshade", "jso", "lsrtde")
BBOB = [f"bbob:{number}" for number in range(1, 25)]
SOLVED = 1e-8
LEVEL = 0.002
Rows = Iterator[dict[str, Any]]


def errors(runner: Runner, specs: Sequence[str], problem: BaseProblem, runs: int, budget: int) -> Array:
    """(optimizers, runs). All errors below 1e-8 are 0, as in the competitions."""
    sides = {side: optimizer(spec) for side, spec in enumerate(specs)}
    found = np.array([made.error for made in runner.runs(sides, problem, Seeds(0, "rivals", runs), budget)])
    return np.where(found < SOLVED, 0.0, found)


def population(runner: Runner, given: argparse.Namespace) -> Rows:
    """The mean rank of each rule for the first population, on 48 random landscapes."""
    with seeded(0):
        trees = [LandscapeVariation().new_tree() for _ in range(48)]
    rules = [(4, 0.0), *itertools.product((6, 12, 24), (0.25, 0.4, 0.55, 0.7, 1.0))]
    budgets = (100, 300, 1000, 3000)
    ranks = defaultdict(list)
    for kind, dim, per_dim in itertools.product(FAMILY, (2, 5, 10, 20), budgets):
        if dim * per_dim > 30_000:
            continue
        published = optimizer(kind).all_settings(dim, BOUNDS, PUBLISHED_BUDGET * dim)["population"]
        sizes = [min(Sizing(*rule).population(published, per_dim), per_dim * dim) for rule in rules]
        tried = sorted(set(sizes))
        specs = [f"{kind}:population={size}" for size in tried]
        found = errors(runner, specs, Landscapes(trees, dim), 1, per_dim * dim)
        rank = stats.rankdata(found[[tried.index(size) for size in sizes]], axis=0).mean(axis=1)
        for group in (kind, f"{per_dim} n", "all"):
            ranks[group].append(rank)
    groups = [*FAMILY, *(f"{per_dim} n" for per_dim in budgets), "all"]
    for place, (smallest, exponent) in enumerate(rules):
        name = f"{smallest}, {exponent}" if exponent else "as published"
        yield {"rule": name} | {group: f"{np.mean(ranks[group], axis=0)[place]:.1f}" for group in groups}


def ranks(runner: Runner, given: argparse.Namespace) -> Rows:
    """Mean ranks on BBOB. Each of 8 instances of each function ranks the optimizers by their errors."""
    specs = ("de", *FAMILY)
    for dim, per_dim in itertools.product(given.dims, (100, 300, 1000, 3000, 10_000)):
        found = np.hstack([errors(runner, specs, for_runs(name, dim), 8, per_dim * dim) for name in BBOB])
        means = stats.rankdata(found, axis=0).mean(axis=1)
        yield {"dim": dim, "budget": f"{per_dim} n"} | dict(zip(specs, means.round(2).tolist(), strict=True))


def compared(ours: Array, theirs: Array) -> dict[str, Any]:
    test = stats.mannwhitneyu(ours, theirs) if np.ptp([*ours, *theirs]) else None
    verdict = "same"
    if test and test.pvalue < LEVEL:
        verdict = "behind" if test.statistic > len(ours) * len(theirs) / 2 else "ahead"
    return {
        "our mean": f"{np.mean(ours):.4g}",
        "their mean": f"{np.mean(theirs):.4g}",
        "our median": f"{np.median(ours):.4g}",
        "their median": f"{np.median(theirs):.4g}",
        "p": f"{test.pvalue if test else 1:.2g}",
        "ours is": verdict,
    }


def pycma(runner: Runner, given: argparse.Namespace) -> Rows:
    """`cma_es` against `pycma` on 12 instances of each function of BBOB."""
    for (dim, budget), name in itertools.product([(5, 5000), (20, 10_000)], BBOB):
        ours, theirs = errors(runner, ["cma_es", "pycma"], for_runs(name, dim), 12, budget)
        yield {"dim": dim, "function": name} | compared(ours, theirs)


def as_on_x87(problem: BaseProblem) -> BaseProblem | None:
    """A hybrid function as the organisers' code makes it if products have 80 bits, as under `gcc -O3 -mfpmath=387`.

    A part has ceil(share * dim) coordinates, and 0.2 * 30 is then a little over 6. There is none if the
    function is no hybrid, or if that leaves its last part under two coordinates.
    """
    if not isinstance(problem, CecFunction) or isinstance(hybrid := problem.components[0].function, Basic):
        return None
    sizes = [math.ceil(Fraction(share) * problem.dim) for _, share in hybrid]
    if len(problem.components) > 1 or problem.dim - sum(sizes[:-1]) < 2:
        return None
    parts = tuple((function, (size - 0.5) / problem.dim) for (function, _), size in zip(hybrid, sizes, strict=True))
    return replace(problem, components=(Component(parts),))


def published(runner: Runner, given: argparse.Namespace) -> Rows:
    """As many runs as the authors made, at 10,000 evaluations a dimension."""
    theirs = defaultdict(list)
    with given.published.open(newline="") as file:
        for row in csv.DictReader(file):
            theirs[row["optimizer"], int(row["dim"]), row["function"]].append(float(row["error"]))
    for (spec, dim, name), found in theirs.items():
        usual = for_runs(name, dim)
        for build, problem in (("usual", usual), ("x87", as_on_x87(usual))):
            if problem:
                (ours,) = errors(runner, [spec], problem, len(found), PUBLISHED_BUDGET * dim)
                rounded = np.array([float(f"{error:.6g}") for error in ours])  # The authors' programs print six digits.
                case = {"optimizer": spec, "dim": dim, "function": name, "build": build}
                yield case | compared(rounded, np.array(found))


MEASUREMENTS: dict[str, Callable[[Runner, argparse.Namespace], Rows]] = {
    measure.__name__: measure for measure in (population, ranks, pycma, published)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measurements", nargs="+", choices=[*MEASUREMENTS, "all"])
    parser.add_argument("--published", type=Path, metavar="RUNS.csv")
    parser.add_argument("--dims", type=int, nargs="+", default=[2, 5, 10, 20], help="of ranks")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("results/rivals"))
    given = parser.parse_args()
    names = given.measurements
    if "all" in names:
        names = [name for name in MEASUREMENTS if name != "published" or given.published]
    if "published" in names and not given.published:
        parser.error("published needs --published RUNS.csv")
    given.out.mkdir(parents=True, exist_ok=True)
    for name in names:
        rows = []
        for row in MEASUREMENTS[name](Runner(given.jobs), given):
            rows.append(row)
            (given.out / f"{name}.csv").write_text(Table.of_records(name, rows).csv())
        print(Table.of_records(name, rows).markdown(), flush=True)


if __name__ == "__main__":
    main()
