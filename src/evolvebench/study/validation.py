"""Training d on the baseline functions, and the test phase."""

from collections.abc import Callable

import numpy as np

from evolvebench.core.errors import NonFiniteError
from evolvebench.core.files import Record
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.task import Task
from evolvebench.measures.solutions import delta_f, delta_x
from evolvebench.optimizers.naming import optimizer
from evolvebench.optimizers.runner import Runner, Summary
from evolvebench.optimizers.trace import Trace
from evolvebench.problems.base import Problem
from evolvebench.problems.catalog import problem
from evolvebench.search.paper import training_distances, training_seeds


def train_baselines(settings: Record, progress: Callable[[float, str], None]) -> Record:
    """Each function's d on the seeds of each GP run of the case."""
    task = Task([optimizer(spec) for spec in settings["optimizers"]], settings["dim"], settings["budget"])
    families = [training_seeds(seed, settings["repetitions"], settings["streams"]) for seed in settings["seeds"]]
    rows = []
    for done, spec in enumerate(settings["problems"], 1):
        function = problem(spec, task.dim)
        found = [training_distances(task, function, seeds, Runner(), settings["pooled"])[0] for seeds in families]
        rows.append({"problem": spec, "d": np.concatenate(found).tolist()})
        progress(done / len(settings["problems"]), spec)
    return {"case": settings["case"], "rows": rows}


def _solutions(trace: Trace, function: Problem) -> Summary:
    if not (trace.finite.all() and np.isfinite(trace.best).all()):
        raise NonFiniteError(f"A run on {function.name} met a value that is not finite, or was never feasible.")
    return {"points": trace.best_points[None], "values": trace.best[None]}


def test_phase(settings: Record, specs: list[str], progress: Callable[[float, str], None]) -> Record:
    """Delta x and delta f between the two optimizers, and within each."""
    task = Task([optimizer(spec) for spec in settings["optimizers"]], settings["dim"], settings["budget"])
    seeds, rows = Seeds(settings["seed"], "test", settings["runs"], shared=settings["streams"] == "shared"), []
    for done, spec in enumerate(specs, 1):
        sides = Runner().run(task.sides, problem(spec, task.dim), seeds, task.budget, _solutions)
        points, values = ([side[name][0] for side in sides] for name in ("points", "values"))
        spread = float(np.ptp(values))
        rows.append(
            {
                "problem": spec,
                "delta_x": delta_x(points[0], points[1], task.width),
                "delta_f": delta_f(values[0], values[1], spread),
                "delta_x_within": [delta_x(side, None, task.width) for side in points],
                "delta_f_within": [delta_f(side, None, spread) for side in values],
                "results": [side.tolist() for side in values],
            }
        )
        progress(done / len(specs), spec)
    return {"case": settings["case"], "run": settings.get("run"), "rows": rows}
