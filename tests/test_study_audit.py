from workflow_tools import sample

from evolvebench.study.audit.records import Audited, AuditSettings, Baselines, BaselineSettings
from evolvebench.study.audit.tables import audit_frame
from evolvebench.study.evolve.records import GpRun, GpSettings
from evolvebench.study.validate.records import Trained, TrainSettings


def test_files_of_format_1_give_their_table():
    audit, baselines = (
        sample("audit_evolved", AuditSettings, Audited),
        sample("judge_baselines", BaselineSettings, Baselines),
    )
    run, trained = sample("evolve", GpSettings, GpRun), sample("train_baselines", TrainSettings, Trained)
    del audit.rows[1:]
    frame = audit_frame([audit], [run], [baselines], [trained], {"de": 1})
    assert frame["function"].tolist() == ["h1", "F9", "F17"]
    assert frame["distance"].tolist()[:2] == [0.467457, 0.204581]
