"""pymoo's algorithms for one objective."""

from __future__ import annotations

import importlib
from collections.abc import Collection
from typing import Any

from ..calling import Array, Function
from .base import Library, constructor_names


class Adapter(Library):
    package, about = "pymoo", "an algorithm, with its arguments"
    example, methods = "de", ("de", "ga", "pso", "es", "g3pcx", "cmaes")

    def __init__(self, method: str) -> None:
        super().__init__(method)
        self._module = importlib.import_module(f"pymoo.algorithms.soo.nonconvex.{self.method}")
        self._algorithm = getattr(self._module, self.method.upper())

    def setting_names(self) -> Collection[str]:
        """Its DE hands settings on to `Variant`, and its CMAES to `cma`."""
        names = constructor_names(self._algorithm)
        if self.method == "cmaes":
            return names.union(importlib.import_module("cma").CMAOptions())
        return names | (constructor_names(self._module.Variant) if self.method == "de" else set())

    def once(self, f: Function, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
        from pymoo.core.problem import Problem
        from pymoo.optimize import minimize

        class Wrapped(Problem):
            def _evaluate(self, x: Array, out: dict[str, Array], *args: Any, **kwargs: Any) -> None:
                out["F"] = f(x)

        problem = Wrapped(n_var=len(lower), n_obj=1, xl=lower, xu=upper)
        minimize(problem, self._algorithm(**settings), ("n_eval", budget), seed=seed, copy_algorithm=False)
