from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from workflow_tools import sample

from evolvebench.study.evolve.records import GpOutcome, GpSettings
from evolvebench.study.stored import Layout
from evolvebench.study.tuning.choice import choose
from evolvebench.study.tuning.records import Choice
from evolvebench.study.tuning.tables import tuning_frame


def test_files_of_format_1_give_their_table():
    choice, run = sample("choose_setting", Layout, Choice), sample("tune", GpSettings, GpOutcome)
    assert tuning_frame([choice] * 2)["d"][0] == run.best.score


def runs(lead, seed=0):
    generator = np.random.default_rng(seed)
    return [
        SimpleNamespace(
            crossover_rate=0.9,
            fill=200,
            generation=9,
            mutation_rate=rate,
            run=run,
            random_generations=9 if rate else 2,
            best=SimpleNamespace(score=run + lead * rate + generator.normal()),
        )
        for rate in (0, 1, 2)
        for run in range(0, 80, 10)
    ]


def test_tuning_finds_a_real_difference_and_no_other():
    for seed in range(40):  # On normal scores, it has to agree with a two-way analysis of variance.
        scores = np.reshape([run.best.score for run in runs(0, seed)], (3, 8))
        residuals = scores - scores.mean(axis=0) - scores.mean(axis=1)[:, None] + scores.mean()
        ratio = 8 * scores.mean(axis=1).var(ddof=1) / ((residuals**2).sum() / 14)
        assert choose(runs(0, seed)).p_value == pytest.approx(stats.f.sf(ratio, 2, 14), abs=0.05)
    choice = choose(runs(3))
    assert (choice.winner.mutation_rate, choice.p_value < 0.01) == (2, True)
    assert [setting.never_bred for setting in choice.settings] == [0, 8, 8]
