"""The harness for a plain function `optimize(f, lower, upper, budget, seed)`."""

import contextlib
import hashlib
import importlib
import importlib.machinery
import inspect
import math
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from evolvebench.core.errors import InputError, OptimizerError, shorten
from evolvebench.core.lanes import Array
from evolvebench.core.seeds import Keys
from evolvebench.optimizers.trace import Optimizer, OutOfTime, Trace
from evolvebench.problems.base import Bounds, Objective, Problem

_ARGUMENTS = ("f", "lower", "upper", "budget", "seed")


class _Stop(BaseException):
    """Ends a run from inside its objective. It is no `Exception`, so that the optimizer lets it pass."""


class _Recorder:
    """The `f` of one run. It writes every evaluation into the run's rows of a trace."""

    def __init__(self, objective: Objective, points: Array, values: Array, bounds: Bounds, deadline: float) -> None:
        self._objective, self._points, self._values = objective, points, values
        self._bounds, self._deadline = bounds, deadline
        self.used, self.overran = 0, False

    def __call__(self, x: Any) -> Any:
        if time.time() > self._deadline:
            raise OutOfTime
        asked, (dim, budget) = np.asarray(x, dtype=np.float64), self._points.shape
        if asked.ndim not in (1, 2) or asked.shape[-1] != dim:
            raise ValueError(f"f takes one point of length {dim} or an (n, {dim}) array, not shape {asked.shape}.")
        rows, room = asked.reshape(-1, dim), budget - self.used
        columns = rows[:room].T.copy()
        values = self._objective(columns[:, None, :])[0]
        now = slice(self.used, self.used + len(values))
        self._points[:, now], self._values[now], self.used = columns, values, now.stop
        if not math.isfinite(sum(values.tolist(), sum(columns.ravel().tolist()))):
            if not np.isfinite(columns).all():
                raise ValueError("f was given a point that holds NaN or infinity.")
            inside = ((columns >= self._bounds[0]) & (columns <= self._bounds[1])).all(axis=0)
            if not np.isfinite(values[inside]).all():
                raise _Stop  # The function is at fault. The trace shows it.
            values[~np.isfinite(values)] = np.inf
        if len(rows) > room:
            self.overran = True
            raise _Stop
        return values if asked.ndim == 2 else float(values[0])


@cache
def _load_file(path: Path, source: bytes) -> ModuleType:
    name = f"_evolvebench_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # As for a script, its neighbours can be imported.
    importlib.machinery.SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _behaviour(thing: Any, depth: int = 0) -> str:
    """The code and plain values behind a callable that has no file, such as one in a notebook."""
    parts: list[Any]
    if inspect.isfunction(thing):
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        parts = [thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells]
    elif inspect.iscode(thing):
        parts = [thing.co_code, thing.co_names, thing.co_consts]
    elif isinstance(thing, partial):
        parts = [thing.func, thing.args, thing.keywords]
    elif isinstance(thing, tuple | list | dict):
        parts = list(thing.items() if isinstance(thing, dict) else thing)
    else:
        return repr(thing) if isinstance(thing, str | bytes | int | float) else type(thing).__name__
    return f"({','.join(_behaviour(part, depth + 1) for part in parts)})" if depth < 8 else ""


class Source:
    """A function in a file or a module. Workers load it for themselves."""

    def __init__(self, place: str, function: str) -> None:
        self.place: Path | str = Path(place).expanduser().resolve() if place.lower().endswith(".py") else place
        self.function = function

    def load(self) -> Callable[..., Any]:
        if isinstance(self.place, Path) and not self.place.is_file():
            raise InputError(f"There is no file {self.place}.")
        try:
            with contextlib.redirect_stdout(sys.stderr):
                if isinstance(self.place, Path):
                    module = _load_file(self.place, self.place.read_bytes())
                else:
                    module = importlib.import_module(self.place)
        except (Exception, SystemExit) as error:
            cause = "".join(traceback.format_exception(error, limit=-1, chain=False))
            raise InputError(f"Cannot load {self.place}:\n{cause}") from error
        if not callable(function := getattr(module, self.function, None)):
            found = ", ".join(name for name, value in vars(module).items() if inspect.isfunction(value))
            raise InputError(f"{self.place} has no function {self.function!r}. It has: {shorten(found) or 'none'}.")
        return function


class External(Optimizer):
    """An optimizer that makes its own start, and is run one run at a time."""

    compiled = False
    cut_off_is_normal = False

    def __init__(self, name: str, function: Source | Callable[..., Any], settings: Mapping[str, Any]) -> None:
        self.name, self._function, self.settings = name, function, dict(settings)
        try:
            inspect.signature(self.function).bind(*_ARGUMENTS, **settings)
        except TypeError as error:
            call = ", ".join([*_ARGUMENTS, *(f"{key}=..." for key in settings)])
            raise InputError(f"{name} cannot be called with ({call}): {error}.") from None

    @property
    def function(self) -> Callable[..., Any]:
        return self._function.load() if isinstance(self._function, Source) else self._function

    def identity(self) -> dict[str, Any]:
        source = self._function
        if isinstance(source, Source):
            path = getattr(inspect.getmodule(self.function), "__file__", None)
            code = Path(path).read_bytes() if path else b""
        else:
            code = _behaviour(source).encode()
        return {"kind": self.name, "code": hashlib.sha256(code).hexdigest()[:16]}

    def nudged(self, dim: int, bounds: Bounds, share: float) -> dict[str, Optimizer]:
        parameters = list(inspect.signature(self.function).parameters.values())[len(_ARGUMENTS) :]
        values = {parameter.name: parameter.default for parameter in parameters} | self.settings
        return {
            key: type(self)(self.name, self._function, {**self.settings, key: value * (1 - share)})
            for key, value in values.items()
            if isinstance(value, float) and value
        }

    def run(self, problem: Problem, keys: Keys, budget: int, deadline: float = math.inf) -> Trace:
        runs, function = len(keys), self.function
        points, values = np.full((problem.dim, runs, budget), np.nan), np.full((runs, budget), np.nan)
        used, overran = np.zeros(runs, np.int64), np.zeros(runs, bool)
        for run in range(runs):
            single = problem.part(run // (runs // problem.count), 1)
            f = _Recorder(single.objective(keys[run : run + 1]), points[:, run], values[run], problem.bounds, deadline)
            self._run_once(function, f, single, budget, int(keys.stream[run]) % (2**31 - 1) + 1)
            used[run], overran[run] = f.used, f.overran and not self.cut_off_is_normal
        trace = Trace(points, values, used, np.zeros(runs, np.int64), overran, problem.bounds)
        trace.infeasible = used - trace.inside.sum(axis=1)
        return trace

    def _run_once(self, function: Callable[..., Any], f: _Recorder, problem: Problem, budget: int, seed: int) -> None:
        lower, upper = (np.full(problem.dim, bound) for bound in problem.bounds)
        try:
            with contextlib.suppress(_Stop), contextlib.redirect_stdout(sys.stderr):
                function(f, lower, upper, budget, seed, **self.settings)
            if not f.used:
                raise RuntimeError("It returned without calling f.")
        except (Exception, SystemExit) as error:
            shift = problem.shift
            where = f"{problem.name} (shifted by up to {shift:g})" if shift else problem.name
            raise OptimizerError(
                f"{self.name} failed after {f.used} evaluations on {where}, with dim={problem.dim}, "
                f"budget={budget} and seed={seed}:\n{''.join(traceback.format_exception(error))}"
            ) from None
