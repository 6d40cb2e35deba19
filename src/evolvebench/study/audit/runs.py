"""Judge functions on the seeds that no search has seen."""

from evolvebench.core.seeds import Seeds
from evolvebench.experiment.assess import assess
from evolvebench.experiment.figures import Figures
from evolvebench.experiment.observe import REPORT, observe
from evolvebench.optimizers.runner import Runner
from evolvebench.problems.catalog import problem
from evolvebench.study.audit.records import Audited, AuditRow, AuditSettings, BaselineRow, Baselines, BaselineSettings
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.stored import Progress


def _judged(settings: AuditSettings, spec: str, shift: float, null: bool = True) -> Figures:
    seeds = Seeds(settings.seed, REPORT, settings.runs)
    return assess(observe(settings.task(), problem(spec, settings.dim, shift=shift), seeds, Runner(), null=null))


def audit_evolved(settings: AuditSettings, runs: list[GpRun], progress: Progress) -> Audited:
    """With and without the shift. The control's functions are also tried on the pair that it stands in for."""
    rows = []
    for done, run in enumerate(runs, 1):
        spec = run.best.expression
        row = AuditRow(
            run=run.run, shifted=_judged(settings, spec, settings.shift), unshifted=_judged(settings, spec, 0)
        )
        if settings.other_optimizers:
            other = settings.model_copy(update={"optimizers": settings.other_optimizers})
            row.other_pair = _judged(other, spec, settings.shift)
        rows.append(row)
        progress(done / len(runs), f"run {run.run}")
    return Audited(case=settings.case, rows=rows)


def judge_baselines(settings: BaselineSettings, progress: Progress) -> Baselines:
    """They have their own shifts, and get no other."""
    rows = []
    for done, spec in enumerate(settings.problems, 1):
        rows.append(BaselineRow(problem=spec, **_judged(settings, spec, 0, settings.null).model_dump()))
        progress(done / len(settings.problems), spec)
    return Baselines(**settings.model_dump(include={"case", "dim", "budget", "boundary"}), rows=rows)
