"""NiaPy's algorithms."""

from __future__ import annotations

import inspect
from collections.abc import Collection
from functools import cached_property
from typing import Any

from ..calling import Array, Function
from .base import Library, constructor_names


class Adapter(Library):
    package, about, example = "niapy", "a class, with its arguments", "ParticleSwarmAlgorithm"

    @cached_property
    def _classes(self) -> dict[str, Any]:
        from niapy.algorithms import Algorithm, basic, modified, other

        members = [
            member for family in (basic, modified, other) for member in inspect.getmembers(family, inspect.isclass)
        ]
        return {name: value for name, value in members if issubclass(value, Algorithm)}

    def available(self) -> Collection[str]:
        return self._classes

    def setting_names(self) -> Collection[str]:
        return constructor_names(self._classes[self.method]) - {"seed"}

    def once(self, f: Function, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
        from niapy.problems import Problem
        from niapy.task import Task

        class Wrapped(Problem):
            def _evaluate(self, x: Array) -> float:
                return f(x)

        algorithm = self._classes[self.method](seed=seed, **settings)
        algorithm.run(Task(Wrapped(len(lower), lower, upper), max_evals=budget - f.used))
        if algorithm.bad_run():  # Outside the main thread, it keeps an error to itself.
            raise algorithm.exception
