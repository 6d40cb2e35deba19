"""One call of `evolve`, from its checkpoint to its result: search, choose, confirm."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from tqdm import tqdm

from evolvebench.api.folder import Folder
from evolvebench.api.sizing import Schedule
from evolvebench.core.errors import InputError, NonFiniteError, OptimizerError
from evolvebench.core.files import Record
from evolvebench.core.seeds import Seeds, derive
from evolvebench.experiment.task import Task
from evolvebench.measures.descriptors import Probe
from evolvebench.optimizers.runner import Runner
from evolvebench.optimizers.trace import OutOfTime
from evolvebench.problems.expression import Expression, prefix, variable_count
from evolvebench.search import confirmed, probing
from evolvebench.search.finalists import distinct
from evolvebench.search.goals import Goal, Wins
from evolvebench.search.judging import REPORT, conduct_notes, decide
from evolvebench.search.map_elites import State
from evolvebench.search.paper import PaperSearch, training_seeds
from evolvebench.search.racing import RacingSearch
from evolvebench.search.stored import StoredState
from evolvebench.search.variation import Variation

_BAR = "{desc:<12}{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left{postfix}"
_PAPER_GENERATIONS = 1000


@dataclass(kw_only=True)
class Session:
    task: Task
    goals: list[Goal]
    settings: Record
    work: int
    runs: int
    folder: Folder
    schedule: Schedule
    runner: Runner
    quiet: bool
    notes: list[str]
    states: list[State] = field(init=False)

    def __post_init__(self) -> None:
        stored = self.folder.checkpoint
        self.states = (
            [State.restored(StoredState(**state)) for state in stored["states"]]
            if stored
            else [State() for _ in self.goals]
        )
        self._seeds = Seeds(self.settings["seed"], REPORT, self.runs)
        self._save()

    def _save(self) -> None:
        self.folder.save(
            {"work": self.work, "runs": self.runs, "states": [state.stored().model_dump() for state in self.states]}
        )

    def _bar(self, about: str, total: float) -> tqdm:
        return tqdm(
            desc=about, total=total, bar_format=_BAR, disable=self.quiet, leave=False, mininterval=0.5, smoothing=0.05
        )

    def _search_for(self, index: int) -> PaperSearch | RacingSearch:
        s, task = self.settings, self.task
        if s["protocol"] == "paper":
            return PaperSearch(
                task=replace(task, shift=0.0),
                seeds=training_seeds(s["seed"], 3, "shared"),
                seed=s["seed"],
                probe=Probe(task.dim, task.bounds, s["seed"], step_size=task.width / 100),
                descriptors=s["descriptors"],
                variation=Variation(primitives=s["primitives"], variables=s["variables"], max_nodes=s["max_nodes"]),
                population=50,
                fill=200 if len(s["descriptors"]) > 1 else 10,
                runner=self.runner,
            )
        shape = {key: s[key] for key in ("primitives", "variables", "descriptors", "max_nodes")}
        seed = derive(s["seed"], index) if index else s["seed"]
        return confirmed.racing_search(task, self.goals[index], seed=seed, work=self.work, runner=self.runner, **shape)

    def _progress(self) -> Callable[[State], float]:
        generations = self.settings["generations"] or (
            _PAPER_GENERATIONS if self.settings["protocol"] == "paper" else 0
        )
        return (lambda state: state.generation / generations) if generations else (lambda state: state.work / self.work)

    def _search(self, searches: list[PaperSearch | RacingSearch]) -> None:
        progress = self._progress()
        with self._bar("Searching", len(searches)) as bar:
            for index, (search, state) in enumerate(zip(searches, self.states, strict=True)):

                def watch(state: State, index: int = index, search: PaperSearch | RacingSearch = search) -> None:
                    if ranked := search.ranked(state.archive):
                        measure = "win rate" if isinstance(self.goals[index], Wins) else "d"
                        bar.set_postfix_str(
                            f"best {measure} {ranked[0].notes.get('effect', ranked[0].score):.2f}", False
                        )
                    bar.update(index + min(progress(state), 1) - bar.n)
                    if self.folder.due():
                        self._save()

                self.runner.deadline = self.schedule.search_ends(index, len(searches))
                try:
                    search.run(progress, watch, state)
                except OutOfTime:
                    if not len(state.archive):
                        raise InputError("The time limit ran out in the first generation. Allow more time.") from None
                    self._out_of_time(f"ended a search after {state.generation} generations")
        self._save()

    def _out_of_time(self, what: str) -> None:
        self.notes.append(f"The time limit {what}. The recorded command has no limit, so its result may differ.")

    def _choose(self, search: PaperSearch | RacingSearch, state: State) -> list[Expression]:
        count, ranked = self.settings["finalists"], [elite.expression for elite in search.ranked(state.archive)]
        count = min(count, max(self.work // 150, 1))
        self.runner.deadline = self.schedule.choice_ends
        if isinstance(search, RacingSearch):
            try:
                return confirmed.finalists(search, state, self.work, count)
            except OutOfTime:
                self._out_of_time("left the finalists unpruned")
        return distinct(self.task, ranked, count)

    def _confirm(self, index: int, tree: Expression, state: State) -> Record:
        s, task, goal = self.settings, self.task, self.goals[index]
        row = {
            "case": " vs ".join(s["optimizers"]),
            **{key: s[key] for key in ("protocol", "goal")},
            "name": "",
            **{key: s[key] for key in ("seed", "dim", "budget")},
            **confirmed.described(task, tree, s["seed"]),
            "variables": variable_count(tree),
            "lower": task.bounds[0],
            "upper": task.bounds[1],
            "shift": task.shift,
            **confirmed.judge_goal(task, goal, task.formulas([tree]), self._seeds, self.runner),
            "rivals": len(task.optimizers) - 1,
            "search": index,
            "checks": [],
            "pictures": probing.pictures(task, tree, self._seeds, self.runner),
        }
        if s["protocol"] == "paper":
            row["training_d"] = next(elite.score for elite in state.archive if elite.expression == tree)
        return row

    def _finalists(self, searches: list[PaperSearch | RacingSearch]) -> list[tuple[Expression, Record]]:
        with self._bar("Choosing", len(searches)) as bar:
            chosen = []
            for index, (search, state) in enumerate(zip(searches, self.states, strict=True)):
                chosen += [(rank, index, tree) for rank, tree in enumerate(self._choose(search, state))]
                bar.update()
        self.runner.deadline, found = self.schedule.end, []
        with self._bar("Confirming", len(chosen)) as bar:
            for rank, index, tree in sorted(chosen, key=lambda item: item[:2]):
                try:
                    found.append((tree, self._confirm(index, tree, self.states[index])))
                except NonFiniteError:
                    self.notes.append(f"The finalist {prefix(tree)} was dropped: it is not finite in the whole box.")
                except OutOfTime:
                    if not rank:
                        raise InputError(
                            "The time limit ran out before confirmation. The same command goes on from here."
                        ) from None
                    self._out_of_time("left out some finalists")
                    break
                bar.update()
        wins = self.settings["goal"] != "differ"
        found.sort(key=lambda item: (item[1]["search"], -item[1].get("training_d", confirmed.strength(item[1], wins))))
        for number, (_, row) in enumerate(found, 1):
            row["name"] = f"f{number}"
        decide([row for _, row in found], "p")
        return found

    def _check(self, tree: Expression, row: Record) -> None:
        for check in probing.survival(self.task, self.goals[row["search"]], tree, self._seeds, self.runner, row):
            if (error := check.pop("error", None)) and not any(error[:20] in note for note in self.notes):
                self.notes.append(f"The check '{check['check']}' could not be made. {error}")
            row["checks"].append(check)

    def _add_baseline(self, index: int, baselines: list[Record | None]) -> None:
        try:
            baselines[index] = probing.best_baseline(self.task, self.goals[index], self._seeds, self.runner)
        except OptimizerError as error:
            self.notes.append(f"The standard functions are left out. {error}")

    def _probe(self, found: list[tuple[Expression, Record]], baselines: list[Record | None]) -> None:
        """In the order of their worth, since the time may run out."""
        checks = [partial(self._check, tree, row) for tree, row in found if row["different"]]
        standards = [partial(self._add_baseline, index, baselines) for index in range(len(self.goals)) if found]
        with self._bar("Checking", len(checks) + len(standards)) as bar:
            for step in (*checks[:1], *standards, *checks[1:]):
                step()
                bar.update()

    def run(self) -> Record:
        searches = [self._search_for(index) for index in range(len(self.goals))]
        self._search(searches)
        found = self._finalists(searches)
        baselines: list[Record | None] = [None] * len(self.goals)
        try:
            self._probe(found, baselines)
        except OutOfTime:
            self._out_of_time("left out some checks")
        rows = [row for _, row in found]
        for row in rows:
            row["fragile"] = any(check["accident"] and check["verdict"] == "vanishes" for check in row["checks"])
        winners = [self.task.optimizers[goal.winner].name if isinstance(goal, Wins) else None for goal in self.goals]
        return {
            "notes": list(dict.fromkeys(self.notes + conduct_notes(rows))),
            "shared_starts": self.task.compiled,
            "finalists": rows,
            "searches": [
                {"winner": winner, "baseline": baseline, "bins": search.bins, **state.stored().model_dump()}
                for winner, baseline, search, state in zip(winners, baselines, searches, self.states, strict=True)
            ],
        }
