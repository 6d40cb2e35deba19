"""Choose a search's function, report it on unseen seeds, and check it, by the steps that `evolve` takes."""

from evolvebench.core.errors import InputError
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.checks import CHECKS
from evolvebench.experiment.observe import REPORT
from evolvebench.optimizers.runner import Runner
from evolvebench.pipeline.steps import Pipeline
from evolvebench.search.map_elites import State
from evolvebench.search.spaces.base import Space
from evolvebench.study.confirm.records import Confirmed, ConfirmSettings, Function, Searched
from evolvebench.study.confirm.search import space_and_goal


def confirmed(settings: ConfirmSettings, kind: type[Space], searched: Searched) -> Confirmed:
    space, goal = space_and_goal(settings, kind)
    steps = Pipeline(
        task=settings.task(settings.shift),
        space=space,
        goal=goal,
        seed=settings.seed,
        work=settings.work,
        checks=list(CHECKS.values()),
        runner=Runner(),
    )
    state, seeds = State.restored(searched, space.parse), Seeds(settings.report_seed, REPORT, settings.runs)
    if not (chosen := steps.choose(state, 1)):
        raise InputError(f"The search found no {space.noun} that is finite in the box. Change the primitives.")
    found = steps.confirm(chosen[0], seeds)
    function = Function(
        **steps.describe(chosen[0], settings.seed).model_dump(),
        **found.model_dump(),
        checks=list(steps.explain(chosen[0], found, seeds)),
        search_effect=steps.searcher.ranked(state.archive)[0].notes["effect"],
    )
    return Confirmed(**dict(searched), function=function)
