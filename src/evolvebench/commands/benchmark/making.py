"""Get a benchmark's runs: those that a folder holds and the code still makes, and then the missing ones."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evolvebench.commands import reuse
from evolvebench.commands.benchmark.estimate import built_in_seconds, duration, evaluation_seconds
from evolvebench.commands.calls import announce_calls, require_a_value
from evolvebench.commands.planning import Planned
from evolvebench.commands.progress import Console
from evolvebench.commands.trials import Trial, trial_warnings, trials
from evolvebench.core.errors import InputError, OptimizerError
from evolvebench.core.seeds import Seeds
from evolvebench.optimizers.trace import Optimizer
from evolvebench.results.plan import FunctionPlan
from evolvebench.running.requests import Request
from evolvebench.running.runner import Runner
from evolvebench.running.runs import Keep, Runs
from evolvebench.running.store import RunStore
from evolvebench.storage.folder import Folder
from evolvebench.storage.migrations.folders import earlier_runs

_TRIAL_BUDGET = 5000


@dataclass(kw_only=True)
class Making:
    optimizers: Sequence[Optimizer]
    planned: Sequence[Planned]
    functions: Sequence[FunctionPlan]
    codes: Sequence[str]  # Of the functions.
    seed: int
    folder: Folder | None
    runner: Runner
    console: Console

    def __post_init__(self) -> None:
        self._rows = [self._requests_on(*each) for each in zip(self.planned, self.functions, self.codes, strict=True)]
        self._requests = [request for row in self._rows for request in row]
        self._store = RunStore(self.folder.runs if self.folder else None)

    def _requests_on(self, planned: Planned, function: FunctionPlan, code: str) -> list[Request]:
        """A function's seeds follow from what it is. So no run depends on the other functions or optimizers."""
        seeds = Seeds(self.seed, f"benchmark/{function.problem}", function.runs)
        about = function.model_dump(include={"problem", "dim", "budget", "lower", "upper", "shift"})
        instances = planned.problem.instances(seeds.part(0, 2).keys())
        about |= {"code": code, "seed": self.seed, "instances": None if instances is None else instances.tolist()}
        requests = []
        for optimizer in self.optimizers:
            settings = optimizer.all_settings(function.dim, planned.task.bounds, function.budget)
            name = json.dumps([optimizer.identity(), settings, about], sort_keys=True, default=repr)
            requests.append(
                Request(optimizer, planned.problem, seeds, function.budget, Keep(improvements=True), name=name)
            )
        return requests

    def runs(self) -> list[list[Runs]]:
        """For each function, those of each optimizer."""
        folder = self.folder
        source = self._source()
        if folder and not folder.finished:
            folder.begin()
        sampled = reuse.samples(self._requests, source)
        seconds = self._announce(source, sampled)
        self._take_over(source, reuse.changed(sampled, source, self.runner))
        made = iter(self._made(seconds))
        table = [[next(made) for _ in row] for row in self._rows]
        for planned, function, row in zip(self.planned, self.functions, table, strict=True):
            try:
                require_a_value(planned, row)
            except InputError:
                if folder:
                    folder.release_code([function.name])  # Its runs are stored under its code, and of no use.
                raise
        return table

    def _source(self) -> RunStore:
        """Where there may be runs to reuse."""
        folder = self.folder
        if folder is None or any(self._store.count(request.name) for request in self._requests):
            return self._store
        if folder.work.earlier_release:
            return self._earlier_store(folder)
        stores = [self._store, *map(RunStore, folder.neighbouring_runs())]
        return max(stores, key=lambda store: sum(store.count(request.name) for request in self._requests))

    def _earlier_store(self, folder: Folder) -> RunStore:
        store = RunStore()
        earlier = dict(earlier_runs(folder.path, folder.resumed))
        for function, row in zip(self.functions, self._rows, strict=True):
            for request in row:
                columns = earlier.get((request.optimizer.name, function.name, function.dim))
                if columns:
                    store.save(request.name, Runs.of(function.dim, **columns))
        return store

    def _missing(self, request: Request, store: RunStore) -> int:
        return max(request.runs - store.count(request.name), 0)

    def _announce(self, source: RunStore, sampled: Sequence[Request]) -> list[float]:
        """Gives the seconds of one call of each function of the user's."""
        seconds = []
        for planned, function, row in zip(self.planned, self.functions, self._rows, strict=True):
            runs = sum(self._missing(request, source) for request in row)
            again = sum(request.problem is planned.problem for request in sampled)
            seconds.append(announce_calls(planned, runs + again, self.console))
            function.noisy = planned.own is not None and planned.problem.is_noisy
        return seconds

    def _take_over(self, source: RunStore, changed: Sequence[Request]) -> None:
        """Keep the stored runs if they all still hold."""
        folder = self.folder
        if folder is None:
            return
        if not changed:
            for request in self._requests if source is not self._store else ():
                runs = source.load(request.name)
                if runs and not folder.finished:
                    self._store.save(request.name, runs)
            if folder.finished:
                self._store = source
            return
        cause = f"{changed[0].optimizer.name} on {changed[0].problem.name}"
        if source.folder in (None, self._store.folder) and not folder.may_start_afresh:
            raise folder.refusal(
                f"runs that the code no longer makes: a run of {cause} came out otherwise. Something that one of "
                "them reads has changed, or the optimizer ignores its seed"
            )
        self.console.tell(f"A stored run of {cause} came out otherwise, so all runs are made afresh.")
        folder.start_afresh()
        folder.begin()
        self._store = RunStore(folder.runs)
        self._announce(self._store, [])

    def _trials(self) -> list[Trial]:
        """In the largest task. A folder remembers them."""
        task = max((planned.task for planned in self.planned), key=lambda task: task.budget * task.dim)
        task = replace(task, optimizers=[], budget=min(task.budget, _TRIAL_BUDGET))
        known = self.folder.work.trials if self.folder else {}
        for optimizer in self.optimizers:
            if optimizer.name not in known:
                (trial,) = trials(replace(task, optimizers=[optimizer]), self.runner)
                trial.seconds /= task.budget
                known[optimizer.name] = trial.model_dump()
        return [Trial.model_validate(known[optimizer.name]) for optimizer in self.optimizers]

    def _made(self, call_seconds: Sequence[float]) -> list[Runs]:
        missing = {request.name: self._missing(request, self._store) for request in self._requests}
        evaluations = sum(missing[request.name] * request.budget for request in self._requests)
        try:
            if evaluations or not (self.folder and self.folder.finished):
                tried = self._trials()
                self.console.warn(*trial_warnings(self.optimizers, tried))
            if evaluations:
                self._estimate(missing, evaluations, tried, call_seconds)
            with self.console.progress("Running", max(evaluations, 1)) as progress:
                return self.runner.make(
                    self._requests, self._store, lambda batch: progress.step(batch.runs * batch.budget)
                )
        except (InputError, OptimizerError):
            self._release_unused_code()
            raise

    def _estimate(
        self, missing: dict[str, int], evaluations: int, tried: Sequence[Trial], call_seconds: Sequence[float]
    ) -> None:
        seconds = 0.0
        own: dict[tuple[str, int], float] = {}  # Of one evaluation, for each optimizer and dimension.
        for row, call in zip(self._rows, call_seconds, strict=True):
            problem = row[0].problem
            due = [(request, trial) for request, trial in zip(row, tried, strict=True) if missing[request.name]]
            if due:
                call = call or evaluation_seconds(problem, 0.05)
            for request, trial in due:
                key = request.optimizer.name, problem.dim
                if key not in own:
                    own[key] = built_in_seconds(request) if request.optimizer.compiled else trial.seconds
                seconds += missing[request.name] * request.budget * (call + own[key])
        runs = sum(missing.values())
        total = sum(request.runs for request in self._requests)
        if self.folder and self.folder.resumed:
            self.console.tell(f"Resuming the benchmark in {self.folder.path}.")
        stored = f" The other {total - runs:,} are stored." if runs < total else ""
        expected = duration(seconds / self.runner.width)
        self.console.tell(f"Making {runs:,} runs, with {evaluations:,} evaluations. Expected time: {expected}.{stored}")

    def _release_unused_code(self) -> None:
        """Code of which no run is stored can be mended, and the same command then goes on."""
        if self.folder and not self.folder.finished:
            stored = {request.name for request in self._requests if self._store.count(request.name)}
            used = {request.optimizer.name for request in self._requests if request.name in stored}
            for function, row in zip(self.functions, self._rows, strict=True):
                if any(request.name in stored for request in row):
                    used.add(function.name)
            given = {*(each.name for each in self.optimizers), *(each.name for each in self.functions)}
            self.folder.release_code(given - used)
