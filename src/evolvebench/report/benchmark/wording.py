"""What a benchmark found about its first optimizer, in sentences."""

from collections.abc import Sequence

from evolvebench.core.formatting import counted, listed, p_phrase, percent, short_names, span
from evolvebench.external.specs import command_word
from evolvebench.report.terminal import runnable, why_it_loses
from evolvebench.results.benchmark import BenchmarkResult, Group, HeadToHead
from evolvebench.results.scores import Scored
from evolvebench.running.runs import RADIUS
from evolvebench.statistics.inference import ALPHA

NEAR = f"within {RADIUS:.0%} of the box's width of the optimum, in every coordinate"
RANK_SUM = f"Wilcoxon's rank-sum test at {ALPHA}"
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_MOST_RIVALS = 5  # That get a line of their own.


def some(names: Sequence[str], most: int = 4) -> str:
    return listed(short_names(names, 44), most)


def _labels(functions: Sequence[Scored]) -> str:
    return some([each.label for each in functions])


def short_labels(functions: Sequence[Scored]) -> list[str]:
    """For rows and panels. A dimension that all share is left to the caption."""
    one_dim = len({each.outcome.function.dim for each in functions}) == 1
    return short_names([each.outcome.function.name if one_dim else each.label for each in functions], 44)


def size_phrase(group: Group) -> str:
    runs = span(score.runs for each in group.functions for score in each.ranked)
    dims = sorted({each.outcome.function.dim for each in group.functions})
    where = listed([f"{dim}-D" for dim in dims]) if len(dims) <= 4 else f"{span(dims)} dimensions"
    budgets = [
        max(each.outcome.function.budget, *(count or 0 for count in made.evaluations))  # Imported runs may have more.
        for each in group.functions
        for made in each.outcome.runs.values()
    ]
    return f"{runs} runs of {span(budgets)} evaluations in {where}"


def compared(group: Group) -> str:
    """On how many functions a pair is compared."""
    total = len(group.functions)
    return f"{total:,}" if len(group.complete) == total else f"up to {total:,}"


def shared_phrase(group: Group) -> str:
    return f"the {counted(len(group.complete), 'function')} that all have runs on"


def measure(group: Group) -> str:
    return "final " + " or ".join(sorted({each.outcome.measure for each in group.functions}))


def holm_phrase(result: BenchmarkResult) -> str:
    which = "the functions of each dimension" if len(result.sections) > 1 else "the functions"
    return f", after Holm's correction over {which}" if len(result.outcomes) > 1 else ""


def _too_few_runs(tallies: Sequence[HeadToHead]) -> str:
    needed = max(tally.runs_needed for tally in tallies)
    remedy = f" It takes {needed} runs or more." if needed else ""
    return f"The runs are too few for any difference to be significant.{remedy}"


def _ordinal(place: int) -> str:
    if place <= len(_PLACES):
        return _PLACES[place - 1]
    return str(place) + {21: "st", 22: "nd", 23: "rd"}.get(place, "th")


def _standing(group: Group, name: str) -> str:
    ranks = {each.optimizer: each.mean_rank or 0 for each in group.standings.values()}
    level = [other for other, rank in ranks.items() if rank == ranks[name] and other != name]
    place = f"{_ordinal(1 + sum(rank < ranks[name] for rank in ranks.values()))} of {len(ranks)}"
    by = f"by mean rank over {len(group.complete):,} functions"
    if len(group.complete) == 1:
        by = f"by its median on {_labels(group.complete)}"
    elif len(group.complete) < len(group.functions):
        by = f"by mean rank over {shared_phrase(group)}"
    if len(level) == len(ranks) - 1:
        return f"{name} is level with {some(level)} {by}."
    return f"{name} is {place} {by}, level with {some(level)}." if level else f"{name} is {place} {by}."


def rank_sentence(group: Group) -> str:
    test = group.rank_test
    if not test or test.too_few_functions:
        return "That order is untested: the functions are too few for a test of the ranks."
    name = "the sign test" if test.critical_difference is None else "Friedman's test"
    if test.p_value >= ALPHA:
        return f"That order may be chance: {name} finds no difference between the ranks ({p_phrase(test.p_value)})."
    return f"The ranks differ by {name} ({p_phrase(test.p_value)})."


def _nemenyi(group: Group) -> str:
    test = group.rank_test
    if not test or test.critical_difference is None or test.p_value >= ALPHA:
        return ""
    p_values = dict(zip(group.optimizers, test.pair_p_values[0], strict=True))
    order = list(group.standings)
    place = order.index(group.optimizers[0])
    sides = {"behind": order[:place], "ahead of": order[place + 1 :]}
    apart = {side: [name for name in names if p_values[name] < ALPHA] for side, names in sides.items()}
    found = [f"{side} {some(names)}" for side, names in apart.items() if names]
    if not found:
        return "Nemenyi's test cannot tell its rank from any other's."
    close = sum(map(len, apart.values())) < len(order) - 1
    return f"Nemenyi's test puts it {', and '.join(found)}{', but cannot tell it from the rest' if close else ''}."


def _against(subject: str, rival: str, tally: HeadToHead) -> str:
    if not tally.tested:
        return f"Against {rival}, the runs are too few for any difference to be significant."
    if tally.tested == 1 and not tally.untested:
        if tally.level:
            return f"{subject} is not told apart from {rival}."
        return f"{subject} beats {rival}." if tally.better else f"{subject} loses to {rival}."
    total = counted(tally.tested, "function")
    if tally.untested:
        total = f"the {total} with enough runs"
    if not (tally.better or tally.worse):
        return f"{subject} is not told apart from {rival} on any of {total}."
    wins, losses = len(tally.better), len(tally.worse)
    if losses > wins:
        return f"{subject} loses to {rival} on {losses} of {total}, and wins on {wins or 'none'}."
    return f"{subject} beats {rival} on {wins} of {total}, and loses on {losses or 'none'}."


def _where(group: Group, name: str) -> list[str]:
    """The functions on which it beats the most rivals, and those on which it loses to the most."""
    lines = []
    sides = (("wins", "best", "beats", Scored.beaten_by), ("loses", "worst", "loses to", Scored.beating))
    others = len(group.optimizers) - 1
    for with_one, extreme, verb, rivals in sides:
        most = max(len(rivals(each, name)) for each in group.functions)
        if most:
            where = _labels([each for each in group.functions if len(rivals(each, name)) == most])
            which = "every rival" if most == others else f"{most} of its {others} rivals"
            several = f"It does {extreme} on {where}, where it {verb} {which}."
            lines.append(f"It {with_one} on {where}." if others == 1 else several)
    return lines


def _pairs(result: BenchmarkResult, name: str) -> list[str]:
    group = result.overall
    tallies = {rival: group.tally(name, rival) for rival in group.standings if rival != name}
    tallies = {rival: tally for rival, tally in tallies.items() if tally.tested or tally.untested}
    if not tallies:
        return []
    if not any(tally.tested for tally in tallies.values()):
        return [_too_few_runs(list(tallies.values()))]
    rivals = list(tallies)
    if len(rivals) > _MOST_RIVALS:
        rivals = sorted(rivals, key=lambda rival: len(tallies[rival].better) - len(tallies[rival].worse))[:3]
    lines = [_against("It", rival, tallies[rival]) for rival in rivals]
    if len(rivals) < len(tallies):
        lines.append(
            f"Those are its hardest rivals. The ranking has its record against the other {len(tallies) - len(rivals)}."
        )
    if len(group.functions) > 1:
        lines += _where(group, name)
        if 0 < len(group.undecided) < len(group.tested):
            count = f"{len(group.undecided):,} of {counted(len(group.tested), 'function')}"
            lines.append(f"Nobody beats anybody on {count}: {_labels(group.undecided)}.")
    return lines


def _variants(result: BenchmarkResult) -> list[str]:
    """Those that gain the most come first."""
    plan = result.plan
    tallies = {each.name: result.overall.tally(each.name, plan.optimizers[0]) for each in plan.variants}
    if not any(tally.tested for tally in tallies.values()):
        return [_too_few_runs(list(tallies.values()))] if tallies else []
    apart = [name for name, tally in tallies.items() if tally.better or tally.worse]
    apart.sort(key=lambda name: len(tallies[name].worse) - len(tallies[name].better))
    lines = [_against(name, f"{plan.optimizers[0]} as given", tallies[name]) for name in apart[:3]]
    if len(apart) > 3:
        lines.append(f"The tables have {counted(len(apart) - 3, 'more variant')} with wins or losses.")
    level = [name for name in tallies if name not in apart]
    if level:
        lines.append(f"Not told apart from {plan.optimizers[0]} as given: {some(level)}.")
    return lines


def _failed_evaluations(result: BenchmarkResult) -> list[str]:
    shares = {}
    for each in result.overall.functions:
        made = [runs for runs in each.outcome.runs.values() if None not in runs.failed + runs.evaluations]
        failed = sum(count or 0 for runs in made for count in runs.failed)
        if failed:
            shares[each.label] = failed / sum(count or 0 for runs in made for count in runs.evaluations)
    if not shares:
        return []
    worst = sorted(shares, key=lambda label: -shares[label])
    parts = [f"{percent(shares[label])} on {some([label])}" for label in worst[:3]]
    if len(worst) > 3:
        parts.append(f"fewer on {counted(len(worst) - 3, 'other function')}")
    return [f"Evaluations that failed, and count as worse than any value: {listed(parts)}."]


def _failures(result: BenchmarkResult) -> list[str]:
    lines = _failed_evaluations(result)
    shares = [
        f"{percent(1 - each.feasible)} of the runs of {name}"
        for name, each in result.overall.standings.items()
        if each.feasible < 1
    ]
    if shares:
        shown = listed(shares) if len(shares) <= 3 else f"some runs of {len(shares)} optimizers"
        lines.append(f"No feasible point was found in {shown}. Such runs count as the worst.")
    return lines


def findings(result: BenchmarkResult) -> list[str]:
    group = result.overall
    name = group.optimizers[0]
    if len(group.optimizers) == 1:
        lines = [] if result.plan.variants else [f"{name} has no rival here, so nothing is ranked."]
    elif not group.complete:
        lines = ["No function has runs of every optimizer, so there are no mean ranks.", f"These are {name}'s results."]
    elif len(group.functions) == 1:
        lines = [_standing(group, name)]
    else:
        lines = [_standing(group, name), f"{rank_sentence(group)} {_nemenyi(group)}".strip()]
    lines += [*_pairs(result, name), *_variants(result)]
    return list(dict.fromkeys(filter(None, [*lines, *_failures(result)])))


def method(result: BenchmarkResult) -> str:
    group = result.overall
    if not any(test.possible() for each in group.functions for test in each.tests.values()):
        return ""
    return f"A win is a lower {measure(group)} by {RANK_SUM}{holm_phrase(result)}."


def next_step(result: BenchmarkResult) -> tuple[str, str] | None:
    """What to run next, and its command: a duel with the rival that it loses to most often."""
    group, plan = result.overall, result.plan
    words = {
        name: command_word(name, source.spec)
        for name, source in zip(plan.optimizers, plan.sources, strict=False)
        if not source.imported and runnable(source.spec)
    }
    first = plan.optimizers[0]
    losses = {rival: len(group.tally(first, rival).worse) for rival in words if rival != first}
    if first not in words or not any(losses.values()):
        return None
    rival = max(losses, key=lambda name: losses[name])
    return why_it_loses(first, rival, [words[first], words[rival]])
