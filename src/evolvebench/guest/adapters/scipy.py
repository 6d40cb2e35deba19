"""The methods of `scipy.optimize`."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..calling import Array, Function
from ..refusals import Refusal, require_known
from .base import Library, first_step, parameter_names, uniform_start

_DETERMINISTIC = ("direct", "shgo")
_GLOBAL = ("differential_evolution", "dual_annealing", "basinhopping", *_DETERMINISTIC)
_LOCAL = ("nelder-mead", "powell", "l-bfgs-b", "tnc", "slsqp", "cobyla", "cobyqa", "trust-constr")


class _Hop:
    """SciPy's own step, clipped to the box. `basinhopping` adapts `stepsize`."""

    def __init__(self, lower: Array, upper: Array, stepsize: float, generator: np.random.Generator) -> None:
        self._lower, self._upper, self.stepsize, self._generator = lower, upper, stepsize, generator

    def __call__(self, x: Array) -> Array:
        return np.clip(x + self._generator.uniform(-self.stepsize, self.stepsize, len(x)), self._lower, self._upper)


class Adapter(Library):
    package, about = "scipy", "a method of scipy.optimize, with its arguments"
    example, methods = "differential_evolution", _GLOBAL + _LOCAL

    def __init__(self, method: str) -> None:
        super().__init__(method)
        self._optimize = importlib.import_module("scipy.optimize")
        self.restarts = self.method not in _DETERMINISTIC

    @staticmethod
    def corrected(method: str, settings: Mapping[str, Any]) -> bool:
        return method.lower() in _DETERMINISTIC or (method.lower() == "basinhopping" and bool(settings))

    def check(self, settings: Mapping[str, Any]) -> None:
        if self.method in _GLOBAL and not hasattr(self._optimize, self.method):
            raise Refusal(f"This release of SciPy has no {self.method}.")
        if self.method == "basinhopping":
            local = str(settings.get("minimizer_kwargs", {}).get("method", "l-bfgs-b")).lower()
            require_known("The local method of basinhopping, which has to keep to bounds,", [local], _LOCAL)

    def once(self, f: Function, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
        box, start = self._optimize.Bounds(lower, upper), uniform_start(lower, upper, seed)
        if self.method in _LOCAL:
            with warnings.catch_warnings():
                warnings.filterwarnings("error", "Unknown solver options")
                self._optimize.minimize(f, start, method=self.method, bounds=box, options=settings)
            return
        method, pairs = getattr(self._optimize, self.method), np.column_stack([lower, upper]).tolist()
        seeded = {"rng" if "rng" in parameter_names([method]) else "seed": seed}  # It is `rng` from SciPy 1.15 on.
        if self.method == "differential_evolution":
            settings = {"polish": False, "maxiter": budget} | seeded | settings
            method((lambda x: f(x.T)) if settings.get("vectorized") else f, box, **settings)
        elif self.method == "dual_annealing":
            method(f, pairs, **seeded | settings)
        elif self.method == "basinhopping":
            local = settings.pop("minimizer_kwargs", {}) | {"bounds": box}
            step = settings.pop("stepsize", first_step(lower, upper) / 4)  # In [-5, 5], SciPy's default of 0.5.
            hop = _Hop(lower, upper, step, generator := np.random.default_rng(seed))
            method(f, start, minimizer_kwargs=local, take_step=hop, **dict.fromkeys(seeded, generator) | settings)
        elif self.method == "direct":
            method(f, box, **{"maxfun": budget, "maxiter": budget, "vol_tol": 0.0, "len_tol": 0.0} | settings)
        else:
            # The default, simplicial sampling, makes 2^dim corners before it looks at a limit. Halton's sequence is
            # scrambled with a fixed seed. Each iteration adds n points and searches from the new local minima.
            size = settings.get("n", min(100, max(budget // 4, len(lower) + 2)))
            method(f, pairs, **{"sampling_method": "halton", "n": size, "iters": budget} | settings)
