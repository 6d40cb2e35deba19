from workflow_tools import sample

from evolvebench.study.evolve.records import GpRun, GpSettings
from evolvebench.study.validate.records import Phase, PhaseSettings, Trained, TrainSettings
from evolvebench.study.validate.tables import phase_frame, train_frame


def test_files_of_format_1_give_their_tables():
    run, trained = sample("evolve", GpSettings, GpRun), sample("train_baselines", TrainSettings, Trained)
    train = train_frame([run], [trained], {"de": 1})
    assert train["function"].tolist() == ["h1", "F9", "F17", "F3"]
    assert train["d"][0] == run.best.score
    parts = [sample(rule, PhaseSettings, Phase) for rule in ("test_evolved", "test_baselines")]
    test = phase_frame(parts, {"de": 1})
    assert test["suite"].tolist() == ["evolved", "cec2005", "cec2005", "sbox"]
    assert test["delta_f_within_second"][0] == parts[0].rows[0].delta_f_within[1]
