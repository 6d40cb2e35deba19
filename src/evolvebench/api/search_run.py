"""Take the pipelines of one `evolve` through their steps, within the time limit and from a checkpoint."""

from dataclasses import dataclass
from functools import partial

from evolvebench.api.folder import Folder
from evolvebench.api.progress import Console, Progress
from evolvebench.api.sizing import Schedule
from evolvebench.core.errors import InputError, NonFiniteError, OptimizerError
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.assess import decide
from evolvebench.experiment.conduct import conduct_notes
from evolvebench.optimizers.runner import Runner
from evolvebench.optimizers.trace import OutOfTime
from evolvebench.pipeline.baselines import best_baseline
from evolvebench.pipeline.confirm import fragile
from evolvebench.pipeline.findings import Baseline, Finalist
from evolvebench.pipeline.pictures import pictures
from evolvebench.pipeline.result import Checkpoint, SearchResult
from evolvebench.pipeline.settings import SearchSettings
from evolvebench.pipeline.steps import Pipeline
from evolvebench.search.archive import Candidate
from evolvebench.search.map_elites import State


@dataclass(kw_only=True)
class SearchRun:
    settings: SearchSettings
    pipelines: list[Pipeline]
    seeds: Seeds  # Those that report.
    folder: Folder
    schedule: Schedule
    runner: Runner
    console: Console

    def __post_init__(self) -> None:
        self._space, stored = self.pipelines[0].space, self.folder.checkpoint
        self.states = [State() for _ in self.pipelines]
        if stored:
            self.states = [State.restored(state, self._space.parse) for state in stored.states]
        self._baselines: list[Baseline | None] = [None] * len(self.pipelines)
        self._save()

    def _save(self) -> None:
        states, work = [state.stored(self._space.text) for state in self.states], self.pipelines[0].work
        self.folder.save(Checkpoint(settings=self.settings, work=work, runs=self.seeds.count, states=states))

    def _out_of_time(self, what: str) -> None:
        self.console.warn(f"The time limit {what}. The recorded command has no limit, so its result may differ.")

    def _watch(self, index: int, progress: Progress, state: State) -> None:
        pipeline = self.pipelines[index]
        best = [
            f"best {pipeline.goal.measure.label} {e.effect:.2f}" for e in pipeline.searcher.ranked(state.archive)[:1]
        ]
        progress.reach(index + min(pipeline.progress(state), 1), *best)
        if self.folder.due():
            self._save()

    def _search(self) -> None:
        with self.console.progress("Searching", len(self.pipelines)) as progress:
            for index, (pipeline, state) in enumerate(zip(self.pipelines, self.states, strict=True)):
                self.runner.deadline = self.schedule.search_ends(index, len(self.pipelines))
                try:
                    pipeline.search(partial(self._watch, index, progress), state)
                except OutOfTime:
                    if not len(state.archive):
                        raise InputError("The time limit ran out in the first generation. Allow more time.") from None
                    self._out_of_time(f"ended a search after {state.generation} generations")
        self._save()

    def _choose(self) -> list[tuple[int, int, Candidate]]:
        """Each finalist after its rank and its search, so that every search's best comes first."""
        self.runner.deadline, chosen = self.schedule.choice_ends, []
        with self.console.progress("Choosing", len(self.pipelines)) as progress:
            for index, (pipeline, state) in enumerate(zip(self.pipelines, self.states, strict=True)):
                count = min(self.settings.finalists, max(pipeline.work // 150, 1))
                try:
                    trees = pipeline.choose(state, count)
                except OutOfTime:
                    self._out_of_time("left the finalists unpruned")
                    trees = pipeline.choose_without_runs(state, count)
                chosen += [(rank, index, tree) for rank, tree in enumerate(trees)]
                progress.step()
        return sorted(chosen, key=lambda item: item[:2])

    def _finalist(self, index: int, tree: Candidate) -> Finalist:
        settings, pipeline = self.settings, self.pipelines[index]
        task, problem = pipeline.task, pipeline.problem(tree)
        finalist = Finalist(
            case=" vs ".join(settings.optimizers),
            name="",
            **settings.model_dump(include={"protocol", "goal", "seed", "dim", "budget"}),
            **pipeline.describe(tree, settings.seed).model_dump(),
            variables=problem.smallest_dim,
            lower=task.bounds[0],
            upper=task.bounds[1],
            shift=task.shift,
            **pipeline.confirm(tree, self.seeds).model_dump(),
            rivals=len(task.optimizers) - 1,
            search=index,
            checks=[],
            pictures=pictures(task, problem, self.seeds, self.runner),
        )
        if (training_d := pipeline.training_d(self.states[index], tree)) is not None:
            finalist.training_d = training_d
        return finalist

    def _confirm(self, chosen: list[tuple[int, int, Candidate]]) -> list[Finalist]:
        self.runner.deadline, found = self.schedule.end, []
        with self.console.progress("Confirming", len(chosen)) as progress:
            for rank, index, tree in chosen:
                try:
                    found.append(self._finalist(index, tree))
                except NonFiniteError:
                    text = self._space.text(tree)
                    self.console.warn(f"The finalist {text} was dropped: it is not finite in the whole box.")
                except OutOfTime:
                    if not rank:
                        raise InputError(
                            "The time limit ran out before confirmation. The same command goes on from here."
                        ) from None
                    self._out_of_time("left out some finalists")
                    break
                progress.step()
        found.sort(key=lambda row: (row.search, -(row.training_d or self.pipelines[row.search].goal.strength(row))))
        for number, (row, decision) in enumerate(zip(found, decide([row.p for row in found]), strict=True), 1):
            row.name, (row.p_value, row.different), row.fragile = f"f{number}", decision, False
        return found

    def _check(self, row: Finalist) -> None:
        for check in self.pipelines[row.search].explain(self._space.parse(row.expression), row, self.seeds):
            if check.error and not any(check.error[:20] in note for note in self.console.notes):
                self.console.warn(f"The check '{check.check}' could not be made. {check.error}")
            row.checks.append(check)
            row.fragile = fragile(row.checks)

    def _add_baseline(self, index: int) -> None:
        pipeline = self.pipelines[index]
        try:
            self._baselines[index] = best_baseline(pipeline.task, pipeline.goal, self.seeds, self.runner)
        except OptimizerError as error:
            self.console.warn(f"The standard functions are left out. {error}")

    def _explain(self, found: list[Finalist]) -> None:
        """In the order of their worth, since the time may run out."""
        checks = [partial(self._check, row) for row in found if row.different]
        standards = [partial(self._add_baseline, index) for index in range(len(self.pipelines)) if found]
        with self.console.progress("Checking", len(checks) + len(standards)) as progress:
            try:
                for step in (*checks[:1], *standards, *checks[1:]):
                    step()
                    progress.step()
            except OutOfTime:
                self._out_of_time("left out some checks")

    def run(self) -> tuple[list[Finalist], list[SearchResult]]:
        self._search()
        found = self._confirm(self._choose())
        self._explain(found)
        self.console.warn(*conduct_notes(found))
        return found, [
            SearchResult(
                winner=pipeline.goal.favoured(pipeline.task),
                baseline=baseline,
                bins=pipeline.searcher.bins,
                **dict(state.stored(self._space.text)),
            )
            for pipeline, baseline, state in zip(self.pipelines, self._baselines, self.states, strict=True)
        ]
