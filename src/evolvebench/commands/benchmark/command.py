"""`benchmark`: run every optimizer on every function, and rank them."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import JsonValue

from evolvebench.commands.benchmark import plan as plans
from evolvebench.commands.benchmark.columns import MAX_OPTIMIZERS, ToImport, checked_vary, columns, variants
from evolvebench.commands.benchmark.estimate import evaluation_seconds
from evolvebench.commands.benchmark.making import Making
from evolvebench.commands.benchmark.result import Benchmark
from evolvebench.commands.benchmark.scoring import benchmark_result, imported_note
from evolvebench.commands.identities import command_word, function_code, optimizer_code, with_kept_settings
from evolvebench.commands.options import Execution, FunctionSettings, Output
from evolvebench.commands.planning import Planned, ProblemLike, given_problems, planned, problem_flags
from evolvebench.commands.progress import Console
from evolvebench.commands.publishing import shared_out
from evolvebench.core.errors import InputError, whole
from evolvebench.core.options import checked_by
from evolvebench.core.user_code import digest
from evolvebench.external.naming import OptimizerLike
from evolvebench.optimizers.trace import Optimizer
from evolvebench.problems import catalog
from evolvebench.problems.base import MAX_DIM
from evolvebench.report.benchmark.files import files
from evolvebench.results.benchmark import BenchmarkResult
from evolvebench.results.plan import ColumnSource, Plan
from evolvebench.running.importing import results as importing
from evolvebench.running.runner import Runner
from evolvebench.running.runs import Runs
from evolvebench.running.task import PRECISION
from evolvebench.storage.files import PathLike
from evolvebench.storage.folder import Folder, opened
from evolvebench.storage.manifest import Work

_OUTPUTS = ["result.json", "report.html", "runs.csv", "scores.csv", "pairs.csv", "ranking.csv", "comparison.csv"]


def _dims(name: str, given: Any) -> list[int]:
    dims = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return list(dict.fromkeys(whole(name, dim, 1, MAX_DIM) for dim in dims))


class BenchmarkSettings(FunctionSettings):
    dim: Annotated[list[int], checked_by(_dims)] = []
    vary: Annotated[list[str], checked_by(checked_vary)] = []


def benchmark(
    *optimizers: OptimizerLike,
    problem: ProblemLike | Iterable[ProblemLike] | None = None,
    dim: int | Sequence[int] | None = None,
    budget: int | None = None,
    runs: int | None = None,
    vary: str | Sequence[str] | Mapping[str, Sequence[Any]] | None = None,
    seed: int = 0,
    bounds: Any = None,
    shift: float | None = None,
    instance: int | None = None,
    precision: float = PRECISION,
    out: PathLike | bool | None = None,
    overwrite: bool = False,
    no_report: bool = False,
    jobs: int | None = None,
    quiet: bool = False,
    run_timeout: float | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Benchmark:
    """Rank optimizers on a suite, with the tables and figures for a paper.

    Args:
        optimizers: Up to 24, with your own first, such as "MyDE=mine.py:optimize", "lshade", or
            "Other=results:other.csv" for runs that were made elsewhere. In Python, a function will do.
        problem: One or more of: a suite (cec2017, cec2022, bbob, real), bbob:3, a formula, a landscape, a
            functions.csv, or your own, as sim.py:beam. The default is the suite evolved.
        dim: One or more dimensions. The default is a problem's own, a suite's smallest official one, or 2.
        budget: Evaluations in one run. The default is a suite's official one, or 200 x dim and at least 500.
        runs: Runs on each function. The default is a suite's official number, or 51, or 25 with code of your own.
        vary: Also run the first optimizer with each of these values, as in F=0.3,0.5,0.7. One for each setting.

    Other Parameters:
        seed: All random numbers follow from it.
        bounds: The box. Give one for each coordinate, if they differ. The default is a problem's own, or -5 to 5.
        shift: Each run sees a formula moved by up to this. The default is 1% of the box.
        instance: Run only this instance of a function that has many. Otherwise each run has its own.
        precision: Errors up to this count as 0.
        out: The folder to write to. The command line picks one in evolvebench-out/. In Python, True does that.
        overwrite: Start afresh, and replace what the folder holds.
        no_report: Write the data files alone.
        jobs: Processes. The default is all cores. It changes no result.
        quiet: No progress or warnings.
        run_timeout: Give up on an optimizer that does not call f for this many seconds.
        scheduler: Make the runs on the Dask cluster at this address.
        executor: Make the runs with this `concurrent.futures` executor.

    Examples:
        >>> benchmark("random_search", "cma_es", problem="bbob:1", runs=10, quiet=True).ranking.optimizer.tolist()
        ['cma_es', 'random_search']
    """
    keywords = locals()
    settings, output, execution = BenchmarkSettings.of(keywords), Output.of(keywords), Execution.of(keywords)
    if not (1 if settings.vary else 2) <= len(optimizers) <= MAX_OPTIMIZERS:
        raise InputError(f"Give from 2 to {MAX_OPTIMIZERS} optimizers, not {len(optimizers)}.")
    with execution.runner() as runner:
        command = _Command(columns(optimizers, runner.limits), problem, settings, runner, Console(execution.quiet))
        with opened(output.out, command.work(), output.overwrite, command.names) as folder:
            return Benchmark(command.result(folder, not output.no_report), folder.path if folder else None)


class _Command:
    def __init__(
        self,
        ranked: list[Optimizer | ToImport],
        problem: ProblemLike | Iterable[ProblemLike] | None,
        settings: BenchmarkSettings,
        runner: Runner,
        console: Console,
    ) -> None:
        self._ranked = ranked
        self._settings = settings
        self._runner = runner
        self._console = console
        self._variants = variants(ranked[0], settings.vary)
        self._problems = None if problem is None else given_problems(problem)
        self._planned = self._plan_functions()
        self._codes = [function_code(function) for function in self._planned]
        count = len(ranked) + len(self._variants)
        self._functions = plans.plan_functions(self._planned, self._codes, settings.runs, count)
        wanted = [
            importing.Wanted(function.name, each.spec, each.problem, function.budget)
            for each, function in zip(self._planned, self._functions, strict=True)
        ]
        self._imported = {each: importing.imported(each.spec, wanted) for each in ranked if isinstance(each, ToImport)}
        names = [each.name or self._imported[each].name if isinstance(each, ToImport) else each.name for each in ranked]
        self.names = plans.distinct(names, [each.spec for each in ranked])

    @property
    def _optimizers(self) -> list[Optimizer]:
        """Those that are run."""
        ranked = [each for each in self._ranked if isinstance(each, Optimizer)]
        return ranked + [optimizer for _, optimizer in self._variants]

    def _plan_functions(self) -> list[Planned]:
        settings = self._settings
        dims: list[int | None] = [*settings.dim] or [None]
        budgets = partial(plans.default_budget, settings.runs)
        if self._optimizers:
            return planned(self._problems or ["evolved"], self._optimizers, settings, dims, budgets)
        # Imported results alone bring the functions, dimensions and budgets that the user leaves open.
        asked = planned(self._problems, [], settings, dims, budgets) if self._problems else []
        specs = {each.name: each.spec for each in asked}
        given = {each.spec: each.entry or each.own for each in asked}
        held: dict[tuple[str, int], importing.Held] = {}
        for source in self._ranked:
            held |= {(each.spec, each.dim): each for each in importing.held(source.spec, specs, settings.dim)}
        functions = []
        for spec, dim, budget in held.values():
            functions += planned([given.get(spec) or spec], [], settings, [dim], partial(_held_budget, budget, budgets))
        return functions

    def work(self) -> Work:
        code = optimizer_code(self._optimizers)
        code |= {function.name: each for function, each in zip(self._functions, self._codes, strict=True) if each}
        sizes: list[JsonValue] = [[function.name, function.dim, function.runs] for function in self._functions]
        more: list[JsonValue] = [*self._settings.vary, *map(_imported_digest, self._imported.values())]
        more += [each.spec for each, name in zip(self._ranked, self.names, strict=True) if each.spec != name]
        identity = plans.folder_identity(self._functions, self._settings)
        return Work(
            command="benchmark", outputs=_OUTPUTS, identity=identity, code=code, request=[[*self.names], sizes, more]
        )

    def result(self, folder: Folder | None, report: bool) -> BenchmarkResult:
        console = self._console
        self._keep_defaults(folder)
        console.warn(*plans.departures(self._planned, self._functions, self._settings.precision))
        for name, column in zip(self.names, self._ranked, strict=True):
            if isinstance(column, ToImport):
                source = self._imported[column]
                _refuse_to_replace(source.path, folder)
                console.warn(imported_note(name, source.sentence), *(f"{name}: {each}" for each in source.warnings))
        console.warn(*(note for function in self._planned for note in function.notes))
        runs = self._runs(folder)
        if folder and folder.finished:
            console.tell(folder.finished_note)
            result = BenchmarkResult.load(folder.path / _OUTPUTS[0])
            if not folder.work.earlier_release:
                folder.restore(files(result, runs, report, self._timings()))
            return result
        result = benchmark_result(self._plan(), runs, self._command(), console.notes)
        console.warn(*result.notes)
        if folder:
            folder.publish(shared_out(files(result, runs, report, self._timings()), self._runner))
        return result

    def _keep_defaults(self, folder: Folder | None) -> None:
        """Those of the release that began the folder's work."""
        if folder is None:
            return
        self._ranked = [
            each if isinstance(each, ToImport) else with_kept_settings([each], folder)[0] for each in self._ranked
        ]
        for place, each in enumerate(self._planned):
            if each.problem.name in folder.work.on_first_instance:
                self._planned[place] = replace(each, problem=catalog.problem(each.spec, each.task.dim))

    def _runs(self, folder: Folder | None) -> list[list[Runs | None]]:
        """For each function, those of each column."""
        making = Making(
            optimizers=self._optimizers,
            planned=self._planned,
            functions=self._functions,
            codes=self._codes,
            seed=self._settings.seed,
            folder=folder,
            runner=self._runner,
            console=self._console,
        )
        table: list[list[Runs | None]] = [list(row) for row in making.runs()]
        for place, column in enumerate(self._ranked):
            if isinstance(column, ToImport):
                for row, runs in zip(table, self._imported[column].runs, strict=True):
                    row.insert(place, runs)
        return table

    def _plan(self) -> Plan:
        every = [*self._ranked, *(optimizer for _, optimizer in self._variants)]
        return Plan(
            optimizers=self.names,
            variants=[variant for variant, _ in self._variants],
            sources=[self._source(column) for column in every],
            functions=self._functions,
            seed=self._settings.seed,
            precision=self._settings.precision,
            departures=plans.departures(self._planned, self._functions, self._settings.precision),
        )

    def _source(self, column: Optimizer | ToImport) -> ColumnSource:
        if isinstance(column, ToImport):
            return ColumnSource(spec=column.spec, imported=self._imported[column].sentence)
        tasks = {each.task.dim: each.task for each in self._planned}
        settings = {dim: column.all_settings(dim, task.bounds, task.budget) for dim, task in tasks.items()}
        return ColumnSource(spec=column.spec, settings=settings)

    def _command(self) -> str:
        words = [
            (f"{each.name}={each.spec}" if each.name else each.spec)
            if isinstance(each, ToImport)
            else command_word(each)
            for each in self._ranked
        ]
        return shlex.join(
            ["evolvebench", "benchmark", *words, *problem_flags(self._problems or []), *self._settings.flags()]
        )

    def _timings(self) -> list[float | None]:
        """The seconds of one evaluation, where a competition asks for them."""
        if not self._optimizers:
            return [None] * len(self._planned)
        return [
            evaluation_seconds(each.problem) if each.of_suite and each.of_suite.suite.protocols else None
            for each in self._planned
        ]


def _refuse_to_replace(source: Path, folder: Folder | None) -> None:
    if folder and folder.would_replace(source):
        raise InputError(f"{source} is read as results, and this benchmark would replace it. Choose another --out.")


def _held_budget(held: int | None, usual: Any, function: Any, dim: int) -> int:
    return held or usual(function, dim)


def _imported_digest(source: importing.Imported) -> str:
    return digest(*(column.tobytes() for runs in source.runs if runs for column in runs.columns().values()))
