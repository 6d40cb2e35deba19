"""From a benchmark's runs to the result that is stored."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from evolvebench.core.provenance import versions
from evolvebench.kernels.lanes import Array
from evolvebench.report.benchmark import competition
from evolvebench.results.benchmark import BenchmarkResult
from evolvebench.results.outcomes import Curves, Endings, Outcome, finite
from evolvebench.results.plan import FunctionPlan, Plan
from evolvebench.results.scores import quartiles
from evolvebench.running.runs import Runs
from evolvebench.statistics.ranking import u_scores
from evolvebench.statistics.run_notes import habit_notes
from evolvebench.statistics.wins import with_ties

TARGETS = np.logspace(2, -8, 51)  # COCO's, on the error.
_MOMENTS = 30  # On a logarithmic scale, and as many again on a linear one.


def _curves(so_far: Array, targets: Array) -> Curves:
    low, middle, high = map(finite, quartiles(so_far.T))
    reached = len(targets) - np.searchsorted(np.sort(with_ties(targets)), so_far)
    shares = np.where(np.isfinite(so_far), reached, 0).mean(axis=0) / len(targets)
    return Curves(lower_quartile=low, median=middle, upper_quartile=high, ecdf=shares.tolist())


def _counts(values: Array) -> list[int | None]:
    return [None if value < 0 else value for value in values.astype(int).tolist()]


def _endings(runs: Runs, imported: bool) -> Endings:
    known_points = not np.isnan(runs.best_points).all()
    return Endings(
        best=finite(runs.best),
        error=finite(runs.error),
        distance=finite(runs.distance) if runs.known_place else None,
        instance=_counts(runs.instance),
        evaluations=_counts(runs.evaluations),
        failed=[None] * len(runs) if imported else _counts(runs.failed),
        slack=None if runs.slack is None else runs.slack.tolist(),
        points=list(map(finite, runs.best_points)) if known_points else None,
        constraints=list(map(finite, runs.constraints)) if runs.constraints.size else None,
    )


def _times(runs: Runs, target: Array) -> Array:
    """The evaluations that each run needed to reach the target. It is infinite if it never did."""
    return np.array([min(at[to <= target][:1], default=np.inf) for at, to in runs.descents()])


def _on_one_clock(function: FunctionPlan, times: dict[str, Array], imported: set[str]) -> list[Array]:
    """If imported runs were recorded at a competition's checkpoints alone, all count from their next checkpoint."""
    theirs = [each[np.isfinite(each)] for name, each in times.items() if name in imported]
    for protocol in sorted(competition.protocols(function), key=lambda protocol: len(protocol.checkpoints)):
        checkpoints = protocol.checkpoints_for(function.budget)
        if any(each.size and np.isin(each, checkpoints).all() for each in theirs):
            return [np.where(np.isfinite(each), np.searchsorted(checkpoints, each), np.inf) for each in times.values()]
    return list(times.values())


def _slack_at(result: float, outcome: Outcome, precision: float) -> float:
    """How much higher a result can be, and still round to this one in an imported source."""
    written = [(outcome.results(name, precision), runs.slack) for name, runs in outcome.runs.items() if runs.slack]
    return max((np.max(slack, where=results == result, initial=0.0) for results, slack in written), default=0.0)


def _add_u_scores(outcome: Outcome, runs: dict[str, Runs], imported: set[str], precision: float) -> None:
    """The target is the median of all results. More runs would earn more points, so each side enters as many."""
    count = min(map(len, runs.values()))
    results = [each[:count] for each in outcome.comparable(list(runs), precision)]
    times = [np.full(count, np.inf)] * len(runs)
    if outcome.timed:
        target = np.median(np.concatenate(results) / 2) * 2  # Two penalties would overflow.
        target += _slack_at(target, outcome, precision)
        if outcome.known_value:
            target = max(target, precision)
        exact = {name: _times(each, with_ties(target))[:count] for name, each in runs.items()}
        times = _on_one_clock(outcome.function, exact, imported)
    for name, score in zip(runs, u_scores(results, times), strict=True):
        outcome.runs[name].u_score = score


def _outcome(plan: Plan, function: FunctionPlan, runs: dict[str, Runs], imported: set[str]) -> Outcome:
    known_value = all(each.known_value for each in runs.values())
    ranked = {name: runs[name] for name in plan.optimizers if name in runs}
    traced = [name for name, each in ranked.items() if each.improvements is not None]
    traced = [name for name in traced if runs[name].known_value == known_value]
    moments = np.unique(np.rint([space(1, function.budget, _MOMENTS) for space in (np.geomspace, np.linspace)]))
    outcome = Outcome(
        function=function,
        known_value=known_value,
        moments=moments.astype(int).tolist(),
        timed=len(traced) == len(ranked) and not function.noisy,
        runs={name: _endings(each, name in imported) for name, each in runs.items()},
    )
    targets = TARGETS
    if not known_value:
        results = np.concatenate([each.best for each in ranked.values()])
        feasible = results[np.isfinite(results)]
        targets = np.quantile(feasible if len(feasible) else [0.0], np.linspace(0, 1, len(TARGETS)), method="higher")
    for name in traced:
        outcome.runs[name].curves = _curves(runs[name].so_far(moments), targets)
    _add_u_scores(outcome, ranked, imported, plan.precision)
    return outcome


def _habits(runs: Sequence[dict[str, Runs]]) -> list[str]:
    totals: Counter[str] = Counter()
    counts: Counter[tuple[str, str]] = Counter()
    for on_function in runs:
        for name, each in on_function.items():
            totals[name] += len(each)
            # The findings speak of runs that were never feasible.
            counts.update({(name, habit): n for habit, n in each.habits().items() if habit != "never_feasible"})
    return habit_notes(counts, totals)


def imported_note(name: str, how: str) -> str:
    return f"{name} was not run here. {how}"


def benchmark_result(
    plan: Plan, runs: Sequence[Sequence[Runs | None]], command: str, notes: Sequence[str] = ()
) -> BenchmarkResult:
    """`runs` has, for each function, those of each optimizer and then those of each variant."""
    names = [*plan.optimizers, *(variant.name for variant in plan.variants)]
    imported = {name: source.imported for name, source in zip(names, plan.sources, strict=True) if source.imported}
    sources = [imported_note(name, how) for name, how in imported.items()]
    named = [{name: each for name, each in zip(names, row, strict=True) if each} for row in runs]
    return BenchmarkResult(
        command=command,
        versions=versions(),
        notes=list(dict.fromkeys([*plan.departures, *sources, *notes, *_habits(named)])),
        plan=plan,
        outcomes=[
            _outcome(plan, function, made, set(imported))
            for function, made in zip(plan.functions, named, strict=True)
            if made
        ],
    )
