"""One GP run of the `paper` protocol, for tuning, for a case or for the control."""

from collections.abc import Callable

from evolvebench.core.errors import InputError
from evolvebench.core.files import Record
from evolvebench.experiment.task import Task
from evolvebench.measures.descriptors import Probe
from evolvebench.optimizers.naming import optimizer
from evolvebench.problems.base import BOUNDS
from evolvebench.search.map_elites import State
from evolvebench.search.paper import PaperSearch, training_seeds
from evolvebench.search.variation import Variation


def gp_run(settings: Record, tuned: list[Record], progress: Callable[[float, str], None]) -> Record:
    """`tuned` holds the result of the tuning stage before this run, if there is one."""
    gp, seed, dim = settings["gp"], settings["seed"], settings["dim"]
    rates = (tuned[0]["winner"] if tuned else {}) | settings["rates"]
    search = PaperSearch(
        task=Task([optimizer(spec) for spec in settings["optimizers"]], dim, settings["budget"]),
        seeds=training_seeds(seed, gp["repetitions"], gp["streams"]),
        probe=Probe(dim, BOUNDS, seed, **settings["landscape"]),
        variation=Variation(
            **settings["trees"], crossover_rate=rates["crossover_rate"], mutation_rate=rates["mutation_rate"]
        ),
        seed=seed,
        population=gp["population"],
        fill=rates["fill"],
        bins=gp["bins"],
        pooled=gp["pooled"],
    )

    def share(state: State) -> float:
        return float(state.generation / gp["generations"])

    state = search.run(share, lambda state: progress(share(state), f"{len(state.archive)} cells"))
    if not (ranked := search.ranked(state.archive)):
        raise InputError(
            f"{' and '.join(settings['optimizers'])} reached the same best value on every formula, so the run "
            "has no function. Use two different optimizers, more generations or `streams: independent`."
        )
    about = {key: settings[key] for key in ("case", "run", "seed", "dim", "budget", "optimizers")}
    return {
        **about,
        **rates,
        "bins": gp["bins"],
        "best": ranked[0].stored().model_dump(),
        **state.stored().model_dump(),
    }
