"""The function of every search for a formula."""

from evolvebench.report.exports import Export
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.evolve.records import GpRun
from evolvebench.study.names import function_name
from evolvebench.study.stored import Labels

_COLUMNS = {"case", "goal", "seed", "budget", "run", "candidates", "dropped"}


def paper_function(run: GpRun, labels: Labels) -> Export:
    columns = {
        "protocol": "paper" if run.case in labels else "control",
        "goal": "differ",
        **dict(zip(("fdc", "neutrality"), run.best.features, strict=True)),
        "run": run.run,
        "training_d": run.best.score,
        **run.model_dump(include=_COLUMNS),
        "random_generations": run.random_generations,
        "cells": len(run.archive),
    }
    return Export(function_name(labels, run.case, run.run), run.best.expression, run.dim, columns=columns)


def confirmed_function(search: Confirmed) -> Export:
    found = search.function
    columns = {"protocol": "confirmed", "fdc": found.fdc, "neutrality": found.neutrality, "cells": len(search.archive)}
    return Export(search.name, found.expression, search.dim, columns=search.model_dump(include=_COLUMNS) | columns)
