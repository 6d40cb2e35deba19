"""From observations to figures, with intervals and p-values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolvebench.experiment.figures import Figures
from evolvebench.experiment.observe import Observations
from evolvebench.measures import inference
from evolvebench.measures.profiles import profile_distance
from evolvebench.measures.wins import win_rates_and_gaps


def assess(seen: Observations, permutations: int = inference.PERMUTATIONS) -> Figures:
    one, two = seen.first, seen.second
    differences = one.profiles - two.profiles
    distance = inference.distance_estimate(differences, seen.width)
    win_rate, gap = inference.win_estimates(one.best, two.best, seen.typical)
    first_wins_p, second_wins_p = inference.win_p_values(one.best, two.best, seen.typical, permutations)
    figures = Figures(
        runs=len(one.best),
        distance=distance.value,
        distance_low=distance.low,
        distance_high=distance.high,
        win_rate=win_rate.value,
        win_rate_low=win_rate.low,
        win_rate_high=win_rate.high,
        gap=gap.value,
        gap_low=gap.low,
        gap_high=gap.high,
        distance_p=inference.distance_p_value(differences, permutations),
        first_wins_p=first_wins_p,
        second_wins_p=second_wins_p,
        infeasible_first=one.infeasible.mean(),
        overran_first=int(one.overran.sum()),
        stopped_early_first=int(one.stopped_early.sum()),
        left_the_box_first=int(one.left_the_box.sum()),
        never_feasible_first=int(one.never_feasible.sum()),
        infeasible_second=two.infeasible.mean(),
        overran_second=int(two.overran.sum()),
        stopped_early_second=int(two.stopped_early.sum()),
        left_the_box_second=int(two.left_the_box.sum()),
        never_feasible_second=int(two.never_feasible.sum()),
    )
    if seen.twins:
        pairs, typical = list(zip((one, two), seen.twins, strict=True)), np.array([seen.typical])
        nulls = [float(profile_distance((a.profiles - b.profiles).mean(axis=0), seen.width)) for a, b in pairs]
        figures.null_distance_first, figures.null_distance_second = nulls
        figures.null_win_rate_first, figures.null_win_rate_second = (
            win_rates_and_gaps(a.best[None], b.best[None], typical)[0][0] for a, b in pairs
        )
        figures.null_distance, figures.excess = sum(nulls) / 2, distance.value - sum(nulls) / 2
    return figures


class Decision(NamedTuple):
    p_value: float
    significant: bool


def decide(p_values: Sequence[float]) -> list[Decision]:
    """Holm's correction, for tests that are reported together."""
    return [Decision(round(p, 6), p < inference.ALPHA) for p in inference.holm(p_values).tolist()]
