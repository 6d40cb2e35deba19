"""One (1+1) evolution strategy in three forms: a function, the same compiled, and an ask-and-tell class."""

import numba
import numpy as np


def optimize(f, lower, upper, budget, seed, step=0.2):
    np.random.seed(seed)  # Under Numba, this seeds Numba's generator, which gives the same numbers.
    x = lower + np.random.random(len(lower)) * (upper - lower)
    y, best = x.copy(), f(x)
    for _ in range(budget - 1):
        for j in range(len(x)):
            y[j] = min(max(x[j] + step * (upper[j] - lower[j]) * np.random.standard_normal(), lower[j]), upper[j])
        value = f(y)
        if value <= best:
            x, y, best, step = y, x, value, min(step * 1.5, 1.0)
        else:
            step *= 0.9


compiled = numba.njit(optimize)


class Strategy:
    def __init__(self, lower, upper, budget, seed, step=0.2):
        self.lower, self.upper, self.step, self.generator = lower, upper, step, np.random.RandomState(seed)
        self.x, self.best = None, np.inf

    def ask(self):
        width = self.upper - self.lower
        if self.x is None:
            return self.lower + self.generator.random(len(width)) * width
        return np.clip(self.x + self.step * width * self.generator.standard_normal(len(width)), self.lower, self.upper)

    def tell(self, point, value):
        if self.x is not None:
            self.step = min(self.step * 1.5, 1.0) if value <= self.best else self.step * 0.9
        if value <= self.best:
            self.x, self.best = point, value
