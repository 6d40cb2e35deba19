"""Hansen's `cma` package."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling import Array, Function
from .base import Library, first_step, is_cube, stretched, uniform_start


class Adapter(Library):
    package, about = "cma", "CMA-ES of the cma package: sigma, and any of its options"

    def once(self, f: Function, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
        import cma

        scaled, lower, upper = stretched(f, lower, upper)
        sigma = settings.pop("sigma0", settings.pop("sigma", first_step(lower, upper)))
        if "population" in settings:
            settings["popsize"] = settings.pop("population")
        generator = np.random.default_rng([seed, 1])
        box = [lower[0], upper[0]] if is_cube(lower, upper) else [lower.tolist(), upper.tolist()]
        options = {"bounds": box, "verbose": -9, "seed": np.nan}
        options["randn"] = lambda *shape: generator.standard_normal(shape)
        strategy = cma.CMAEvolutionStrategy(uniform_start(lower, upper, seed), sigma, options | settings)
        while not strategy.stop():
            points = strategy.ask()
            strategy.tell(points, scaled(points).tolist())
