"""Take the pipelines of one `evolve` through their steps, within the time limit and from a checkpoint."""

from dataclasses import dataclass
from functools import partial

from evolvebench.api.folder import Folder
from evolvebench.api.progress import Console, Progress
from evolvebench.api.sizing import Schedule
from evolvebench.core.errors import InputError, NonFiniteError, OptimizerError
from evolvebench.core.seeds import Seeds
from evolvebench.experiment.assess import decide, permutations_for, too_few_runs
from evolvebench.experiment.conduct import conduct_notes
from evolvebench.optimizers.runner import Runner
from evolvebench.optimizers.trace import OutOfTime
from evolvebench.pipeline.baselines import best_baseline
from evolvebench.pipeline.confirm import fragile, rests_on
from evolvebench.pipeline.findings import Baseline, Finalist
from evolvebench.pipeline.pictures import pictures
from evolvebench.pipeline.reasons import reason_for
from evolvebench.pipeline.result import Checkpoint, SearchResult
from evolvebench.pipeline.sentences import reason_text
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
        self._rescored = bool(stored and stored.rescored)
        if stored:
            self.states = [State.restored(state, self._space.parse) for state in stored.states]
            self._update_scores(stored.format_version)
        self._count = min(self.settings.finalists, max(self.pipelines[0].work // 150, 1))
        self._permutations = permutations_for(tests := self._count * len(self.pipelines))
        smallest_p = partial(self.pipelines[0].goal.smallest_p, permutations=self._permutations)
        self.console.warn(*too_few_runs(self.seeds.count, tests, smallest_p))
        self._baselines: list[Baseline | None] = [None] * len(self.pipelines)
        self._save()

    def _update_scores(self, format_version: int) -> None:
        for pipeline, state in zip(self.pipelines, self.states, strict=True):
            if format_version < pipeline.goal.scored_since and len(state.archive):
                pipeline.searcher.score_afresh(state)
                self._rescored = True
        if self._rescored:
            self.console.warn("The search began under an earlier win score, so its elites were scored again.")

    def _save(self) -> None:
        states, work = [state.stored(self._space.text) for state in self.states], self.pipelines[0].work
        self.folder.save(
            Checkpoint(settings=self.settings, work=work, runs=self.seeds.count, states=states, rescored=self._rescored)
        )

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
                try:
                    trees = pipeline.choose(state, self._count)
                except OutOfTime:
                    self._out_of_time("left the finalists unpruned")
                    trees = pipeline.choose_without_runs(state, self._count)
                chosen += [(rank, index, tree) for rank, tree in enumerate(trees)]
                progress.step()
        return sorted(chosen, key=lambda item: item[:2])

    def _finalist(self, index: int, tree: Candidate) -> Finalist:
        settings, pipeline = self.settings, self.pipelines[index]
        task, problem = pipeline.task, pipeline.problem(tree)
        found = pipeline.confirm(tree, self.seeds, self._permutations)
        finalist = Finalist(
            case=" vs ".join(settings.optimizers),
            name="",
            **settings.model_dump(include={"space", "protocol", "goal", "seed", "dim", "budget"}),
            **pipeline.describe(tree, settings.seed).model_dump(),
            variables=problem.smallest_dim,
            lower=task.bounds[0],
            upper=task.bounds[1],
            shift=task.shift,
            **found.model_dump(),
            rivals=len(task.optimizers) - 1,
            search=index,
            checks=[],
            winner=pipeline.goal.favoured(task),
            rival=found.second,
            fragile=False,
            rests_on="",
            reason="",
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
        found.sort(key=lambda row: row.search)  # Within a search, the order is that of the seeds that chose.
        for number, (row, decision) in enumerate(zip(found, decide([row.p for row in found]), strict=True), 1):
            row.name, (row.p_value, row.different), row.confirmed = f"f{number}", decision, decision.significant
        return found

    def _check(self, row: Finalist) -> None:
        for check in self.pipelines[row.search].explain(self._space.parse(row.expression), row, self.seeds):
            if check.error and not any(check.error[:20] in note for note in self.console.notes):
                self.console.warn(f"The check '{check.check}' could not be made. {check.error}")
            row.checks.append(check)
            row.fragile, row.rests_on = fragile(row.checks), rests_on(row.checks)

    def _add_reason(self, row: Finalist, leading: bool) -> None:
        pipeline, tree = self.pipelines[row.search], self._space.parse(row.expression)
        try:
            explanation = reason_for(pipeline, tree, row, self.seeds, thorough=leading or pipeline.task.compiled)
        except OptimizerError as error:
            return self.console.warn(f"The reason for {row.name} is left out. {error}")
        if explanation:
            row.explanation, row.reason = explanation, reason_text(pipeline.goal, row, explanation, row.budget)

    def _add_baseline(self, index: int) -> None:
        pipeline = self.pipelines[index]
        try:
            self._baselines[index] = best_baseline(
                pipeline.task, pipeline.space, pipeline.goal, self.seeds, self.runner
            )
        except OptimizerError as error:
            self.console.warn(f"The standard functions are left out. {error}")

    def _explain(self, found: list[Finalist]) -> None:
        """In the order of their worth, since the time may run out."""
        confirmed = [row for row in found if row.different]
        leading = [row for i, row in enumerate(confirmed) if not i or row.search != confirmed[i - 1].search]
        steps = [partial(self._check, row) for row in leading] + [
            partial(self._add_reason, row, True) for row in leading
        ]
        steps += [partial(self._add_baseline, index) for index in range(len(self.pipelines)) if found]
        for row in confirmed:
            steps += [] if row in leading else [partial(self._check, row), partial(self._add_reason, row, False)]
        with self.console.progress("Checking", len(steps)) as progress:
            try:
                for step in steps:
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
