"""The tables of a benchmark."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from evolvebench.core.formatting import counted, percent, short_names, told_apart
from evolvebench.kernels.lanes import Array
from evolvebench.problems.catalog import REGISTRY
from evolvebench.report.benchmark import wording
from evolvebench.report.benchmark.wording import NEAR, RANK_SUM, measure, size_phrase
from evolvebench.report.table import INFEASIBLE, NO_RUNS, TOO_FEW, Cell, Table
from evolvebench.report.terms import defined
from evolvebench.results.benchmark import BenchmarkResult, Group, HeadToHead
from evolvebench.results.plan import Variant
from evolvebench.results.scores import Scored
from evolvebench.statistics.ranking import ranks

_MOST_VARIABLES = 15  # Of a design that is printed.


def _ranks(values: Sequence[float | None]) -> Array:
    return ranks(np.array([np.inf if value is None else value for value in values]))


def _texts(values: Sequence[float | None], digits: int, style: Literal["e", "f", "g", "%"]) -> list[str]:
    """Each with the digits that tell it from its neighbours. Those that are equal up to rounding look the same."""
    places = _ranks(values).tolist()
    shown = dict(sorted(dict(zip(places, values, strict=True)).items()))
    padded = [None, *shown.values(), None]
    texts = {place: told_apart(padded[i : i + 3], digits, style)[1] for i, place in enumerate(shown)}
    return [texts[place] for place in places]


def _results(each: Scored, values: Sequence[float | None]) -> list[str]:
    return _texts(values, 2, "e") if each.outcome.known_value else _texts(values, 6, "g")


def _lowest(values: Sequence[float | None]) -> list[bool]:
    """Where all are equal, none is the lowest."""
    places = _ranks(values)
    return ((places == places.min()) & (places < places.max())).tolist()


def _by_function(
    functions: Sequence[Scored], names: Sequence[str], cells: Callable[[Scored, list[str]], list[Cell]]
) -> list[list[object]]:
    """`cells` gets those of the names that have runs on the function."""
    rows: list[list[object]] = []
    for label, each in zip(wording.short_labels(functions), functions, strict=True):
        present = [name for name in names if name in each.scores]
        made = dict(zip(present, cells(each, present), strict=True)) if present else {}
        rows.append([label, *(made.get(name, NO_RUNS) for name in names)])
    return rows


def _means(each: Scored, names: list[str], against: str | None = None) -> list[Cell]:
    scores = [each.scores[name] for name in names]
    means = [score.mean for score in scores]
    if each.outcome.known_value:  # Runs that end in one local optimum would otherwise print a dozen digits.
        means = [mean and float(f"{mean:.6g}") for mean in means]
    cells = []
    for score, mean, bold in zip(scores, _results(each, means), _lowest(means), strict=True):
        test = each.tests.get((against or "", score.optimizer))
        mark = test.mark(holm=False) if test and test.possible(holm=False) else ""
        if score.mean is None:
            cells.append(Cell(f"{percent(score.feasible)} feasible", mark=mark))
        else:
            (std,) = told_apart([score.std])
            cells.append(Cell(f"{mean} ± {std}", bold, mark))
    return cells


def _medians(each: Scored, names: list[str]) -> list[Cell]:
    scores = [each.scores[name] for name in names]
    medians = [score.median for score in scores]
    lowest = _lowest([score.rank for score in scores])
    return [
        Cell(f"{INFEASIBLE if score.median is None else text} ({score.rank:g})", bold)
        for score, text, bold in zip(scores, _results(each, medians), lowest, strict=True)
    ]


def _solved(each: Scored, names: list[str]) -> list[Cell]:
    scores = [each.scores[name] for name in names]
    shares = told_apart([score.solved for score in scores], 0, "%")
    return [
        Cell(share if score.solved is None else f"{share} ({score.solved_rank:g})")
        for score, share in zip(scores, shares, strict=True)
    ]


def _mean_ranks(group: Group, names: Sequence[str]) -> list[str]:
    return _texts([group.standings[name].mean_rank for name in names], 2, "f")


def _totals(tally: HeadToHead) -> str:
    if not tally.tested:
        return TOO_FEW if tally.untested else NO_RUNS
    return f"{len(tally.better)}/{len(tally.level)}/{len(tally.worse)}"


def _caption(what: str, group: Group) -> str:
    sentences = [f"{what} of the {measure(group)}, over {size_phrase(group)}."]
    known = [each.outcome.known_value for each in group.functions]
    if any(known):
        sentences.append(f"Errors up to {group.plan.precision:g} count as 0.")
    if any(known) and not all(known):
        sentences.append("Values stand in where no optimal value is known.")
    if any(each.outcome.function.noisy for each in group.functions):
        sentences.append("On a noisy function, a run's result is the mean of new evaluations at its best point.")
    return " ".join(sentences)


def _means_caption(group: Group) -> str:
    caption = f"{_caption('Mean ± standard deviation', group)} The best mean of each row is in bold."
    if any(score.feasible < 1 for each in group.functions for score in each.scores.values()):
        caption += " Where some runs were never feasible, the share of feasible runs stands in place of the mean."
    return caption


def journal_table(group: Group, others: Sequence[str], ranked: bool = True) -> Table:
    """The first optimizer against rivals, or against its own variants."""
    first = group.optimizers[0]
    names = [first, *others]
    rows = _by_function(group.functions, names, lambda each, present: _means(each, present, first))
    footer = [
        [label, "", *(_totals(group.tally(first, other, holm)) for other in others)]
        for label, holm in (("+/=/\N{MINUS SIGN}", False), ("After Holm", True))
    ]
    caption = (
        f"{_means_caption(group)} A mark says that {first} is better than that column (+), is not told apart from it "
        f"(=), or is worse (\N{MINUS SIGN}), by {RANK_SUM}. Each mark stands alone. The wins and losses that are "
        "counted elsewhere are those left after Holm's correction over the functions."
    )
    if ranked:
        footer.append(["Mean rank", *_mean_ranks(group, names)])
        caption += " The mean rank is that of the medians, with 1 for the best."
        if len(group.complete) < len(group.functions):
            caption += f" It is over {wording.shared_phrase(group)}."
        sources = zip(group.plan.optimizers, group.plan.sources, strict=False)
        imported = [name for name, source in sources if source.imported and name in names]
        if imported:
            caption += f" The runs of {wording.some(imported, 24)} were made elsewhere."
    else:
        caption = f"{first} as given, and with one setting changed. {caption}"
    return Table(caption, ["Function", *names], [*rows, *footer], len(footer))


def _u_score_caption(group: Group) -> str:
    caption = (
        f"{defined('U-score')} Runs that reach the median {measure(group)} of all runs go by how soon they do, and "
        "the others by where they end."
    )
    untimed = sum(not each.outcome.timed for each in group.complete)
    if untimed:
        caption += f" On {counted(untimed, 'function')} with noise or without curves, all go by where they end."
    if any(len({score.runs for score in each.ranked}) > 1 for each in group.complete):
        caption += " Each optimizer enters as many runs as the one with the fewest."
    return caption


def ranking_table(result: BenchmarkResult) -> Table:
    group = result.overall
    first = group.optimizers[0]
    names = list(group.standings)
    standings = list(group.standings.values())
    columns = {"Optimizer": names, "Mean rank": _mean_ranks(group, names)}
    caption = [f"The ranking, over {size_phrase(group)}. On each function, the lowest median has rank 1."]
    if 0 < len(group.complete) < len(group.functions):
        caption.append(
            f"Mean ranks and U-scores are over {wording.shared_phrase(group)}, and the rest over each one's own."
        )
    if group.tested:
        columns["Best on"] = [str(each.first_on) for each in standings]
        record = f"{short_names([first], 20)[0]} wins/ties/loses"
        columns[record] = ["" if name == first else _totals(group.tally(first, name)) for name in names]
        caption.append(
            f"{first} wins on the functions where it is better than that row, ties where it is not told apart, and "
            f"loses where it is worse, by {RANK_SUM}{wording.holm_phrase(result)}. {defined('best on')}"
        )
    if len(names) > 1 and standings[0].u_score is not None:
        columns["U-score"] = [f"{each.u_score:,.1f}" for each in standings]
        caption.append(_u_score_caption(group))
    if any(each.feasible < 1 for each in standings) or _designed(group):
        columns["Feasible"] = [percent(each.feasible) for each in standings]
        caption.append("Feasible is the share of runs that found a feasible point.")
    if group.placed:
        columns["Within 1% of optimum"] = [percent(each.solved) for each in standings]
        caption.append(f"The last column is the share of runs that end {NEAR}.")
    return Table(" ".join(caption), list(columns), list(zip(*columns.values(), strict=True)))


def _by_name(result: BenchmarkResult) -> Table:
    group = result.overall
    first = group.optimizers[0]
    rows = []
    for rival in group.standings:
        tally = group.tally(first, rival)
        if tally.tested:
            sides = [[each.label for each in side] or ["none"] for side in (tally.better, tally.worse)]
            rows.append([rival, *(wording.some(labels, 60) for labels in sides)])
    caption = f"The functions on which {first} wins and loses, by {RANK_SUM}{wording.holm_phrase(result)}."
    return Table(caption, ["Against", "Wins on", "Loses on"], rows)


def _errors_table(group: Group) -> Table:
    names = group.optimizers
    rows = _by_function(group.functions, names, _medians)
    rows.append(["Mean rank", *_mean_ranks(group, names)])
    caption = f"{_caption('Median (and its rank)', group)} The lowest median of each row is in bold."
    if 0 < len(group.complete) < len(group.functions):
        caption += f" The mean rank is over {wording.shared_phrase(group)}."
    return Table(caption, ["Function", *names], rows, footer=1)


def _solved_table(group: Group) -> Table:
    names = group.optimizers
    standings = [group.standings[name] for name in names]
    rows = _by_function(group.placed, names, _solved)
    rows.append(["Mean", *(percent(each.solved) for each in standings)])
    rows.append(["Mean rank", *_texts([each.mean_solved_rank for each in standings], 2, "f")])
    caption = f"The share of runs that end {NEAR} (and its rank), over {size_phrase(group)}."
    return Table(caption, ["Function", *names], rows, footer=2)


def wins_caption(result: BenchmarkResult, solved: bool = False) -> str:
    group = result.overall
    total = f"{len(group.placed):,}" if solved else wording.compared(group)
    verdict = f"has a lower {measure(group)} than the column, by {RANK_SUM}"
    if solved:
        verdict = "ends near the optimum more often than the column, by McNemar's exact test at 0.05"
    return f"The number of functions, of {total}, on which the row {verdict}{wording.holm_phrase(result)}."


def _wins_table(result: BenchmarkResult, solved: bool) -> Table:
    names = result.overall.optimizers

    def wins(one: str, other: str) -> object:
        tally = result.overall.tally(one, other, solved=solved)
        if tally.tested:
            return len(tally.better)
        return TOO_FEW if tally.untested else "-"

    rows = [[one, *(wins(one, other) for other in names)] for one in names]
    return Table(wins_caption(result, solved), ["Optimizer", *names], rows)


def _designed(group: Group) -> list[Scored]:
    """The functions that have constraints, or a best known value."""
    return [
        each
        for each in group.functions
        if each.outcome.function.best_known is not None or any(runs.constraints for runs in each.outcome.runs.values())
    ]


def _design_rows(each: Scored, precision: float) -> list[list[object]]:
    known = each.outcome.function.best_known
    scores = each.ranked
    values = [score.best for score in scores]
    *texts, known_text = _texts([*values, known], 7, "g")
    rows: list[list[object]] = []
    for score, text, bold in zip(scores, texts, _lowest(values), strict=True):
        runs = each.outcome.runs[score.optimizer]
        run = int(each.outcome.results(score.optimizer, precision).argmin())
        constraints = [value for value in runs.constraints[run] if value is not None] if runs.constraints else []
        largest = f"{max(constraints):.2g}" if constraints else "-"
        point = runs.points[run] if runs.points else []
        design = "See best_points.csv" if len(point) > _MOST_VARIABLES else ", ".join(f"{x or 0:.7g}" for x in point)
        if score.best is None:
            text, largest, design = INFEASIBLE, "-", ""
        rows.append([each.label, score.optimizer, Cell(text, bold), percent(score.feasible), largest, design or "-"])
    return rows if known is None else [*rows, [each.label, "best known", known_text, "", "", ""]]


def _designs_table(group: Group, functions: Sequence[Scored]) -> Table:
    caption = (
        f"The best design of each optimizer, over {size_phrase(group)}, with the lowest value in bold. Feasible is the "
        "share of runs that found a feasible point. Max g is the design's largest constraint value, which has to be "
        "at most 0. Variables are rounded to 7 digits."
    )
    rows = [row for each in functions for row in _design_rows(each, group.plan.precision)]
    return Table(caption, ["Problem", "Optimizer", "Value", "Feasible", "Max g", "Variables"], rows)


def _summary_table(group: Group) -> Table:
    """The one that the competitions ask of an entry."""
    first = group.optimizers[0]
    figures = {"Best": "best", "Worst": "worst", "Median": "median", "Mean": "mean", "Std": "std"}
    rows = [
        [each.outcome.function.name, *(told_apart([getattr(each.scores[first], name)])[0] for name in figures.values())]
        for each in group.functions
        if first in each.scores
    ]
    return Table(f"Results of {first}. {_caption('Statistics', group)}", ["Function", *figures], rows, width="column")


def _settings_table(result: BenchmarkResult) -> Table:
    rows = []
    for name, source in zip(result.plan.optimizers, result.plan.sources, strict=False):
        dims: dict[str, list[int]] = {}
        for dim, settings in sorted(source.settings.items()):
            values = {key: value if isinstance(value, str) else json.dumps(value) for key, value in settings.items()}
            dims.setdefault(", ".join(f"{key}={value}" for key, value in values.items()), []).append(dim)
        for text, some in (dims or {"": []}).items():
            which = ", ".join(map(str, some)) if len(dims) > 1 else "all"
            rows.append([name, source.spec, which, text or "-"])
    return Table("The optimizers and their settings.", ["Optimizer", "Given as", "Dimensions", "Settings"], rows)


def is_number(variant: Variant) -> bool:
    return isinstance(variant.value, int | float) and not isinstance(variant.value, bool)


def tables(result: BenchmarkResult) -> dict[str, Table]:
    """By the names of their files."""
    group = result.overall
    made = {"ranking": (ranking_table(result), "ranking.csv")}
    variants = {
        "sensitivity": [each.name for each in result.plan.variants if is_number(each)],
        "ablation": [each.name for each in result.plan.variants if not is_number(each)],
    }
    for dim, section in result.sections.items():
        ending = f"_{dim}d" if dim else ""
        made[f"comparison{ending}"] = (journal_table(section, section.optimizers[1:]), "comparison.csv")
        for kind, names in variants.items():
            if names:
                made[kind + ending] = (journal_table(section, names, ranked=False), "variants.csv")
        suites = {each.outcome.function.suite for each in section.functions}
        if any(REGISTRY[suite].protocols for suite in suites if suite in REGISTRY):
            made[f"summary{ending}"] = (_summary_table(section), "scores.csv")
    # A shifted formula has its values at other points in each run, so a point is no design.
    unknown = [each for each in group.functions if not (each.outcome.known_value or each.outcome.function.shift)]
    if any(runs.points for each in unknown for runs in each.outcome.runs.values()):
        made["designs"] = (_designs_table(group, unknown), "best_points.csv")
    means = _by_function(group.functions, group.optimizers, _means)
    made["means"] = (Table(_means_caption(group), ["Function", *group.optimizers], means), "scores.csv")
    made["errors"] = (_errors_table(group), "scores.csv")
    made["ends_lower"] = (_wins_table(result, solved=False), "pairs.csv")
    if group.placed:
        made["solved"] = (_solved_table(group), "scores.csv")
        made["solves_more"] = (_wins_table(result, solved=True), "pairs.csv")
    if any(any(source.settings.values()) for source in result.plan.sources):
        made["settings"] = (_settings_table(result), "")
    by_name = _by_name(result)
    if by_name.rows:
        made["wins_and_losses"] = (by_name, "")
    return {name: replace(table, label=f"tab:{name}", data=data) for name, (table, data) in made.items()}
