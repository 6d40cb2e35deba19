"""Random search that narrows around its best point."""

import numpy as np


def optimize(f, lower, upper, budget, seed):
    generator = np.random.default_rng(seed)
    points = generator.uniform(lower, upper, (budget // 2, len(lower)))
    best = points[f(points).argmin()]
    f(np.clip(best + generator.normal(0, 0.3, (budget - len(points), len(lower))), lower, upper))
