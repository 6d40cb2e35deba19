"""Benchmark functions from evolvebench. Minimise them in their box. This file needs only NumPy.

    f = make(next(iter(FUNCTIONS)), instance=1)
    f(np.zeros(f.dim))
"""

import functools
import itertools

import numpy as np

COMMAND = 'snakemake'


def _landscape1(z, instance):
    v = skew(z, factor=120)
    v = stretch(v, condition=6.1)
    return largest(v)


def _landscape2(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = skew(v, factor=50)
    return largest(v)


def _landscape3(z, instance):
    v = ripple(z, depth=0.34, frequency=0.27)
    v = ripple(v, depth=3.3, frequency=0.23)
    v = ripple(v, depth=2.4, frequency=0.27)
    v = ripple(v, depth=21, frequency=0.31)
    return largest(v)


def _landscape4(z, instance):
    v = ripple(z, depth=0.16, frequency=1.7)
    v = bend(v, curvature=0.97)
    v = ripple(v, depth=1.6, frequency=0.93)
    return largest(v)


def _landscape5(z, instance):
    v = ripple(z, depth=0.32, frequency=0.62)
    v = ripple(v, depth=0.39, frequency=0.66)
    v = ripple(v, depth=2.2, frequency=0.73)
    return largest(v)


def _landscape6(z, instance):
    v = steps(z, size=0.5, slope=0.012)
    v = stretch(v, condition=140)
    h = bowl(v)
    return cap(h, level=1.9)


def _landscape7(z, instance):
    v = ripple(z, depth=5.6, frequency=0.34)
    v = steps(v, size=0.21, slope=0.01)
    v = ripple(v, depth=0.62, frequency=0.73)
    v = steps(v, size=1.1, slope=0.018)
    h = powers(v, first=0.75, last=0.55)
    return cap(h, level=2.3)


def _landscape8(z, instance):
    v = steps(z, size=0.94, slope=0.098)
    v = skew(v, factor=5.3)
    h = bowl(v)
    return cap(h, level=0.17)


def _landscape9(z, instance):
    v = stretch(z, condition=120)
    h = bowl(v)
    return cap(h, level=4.6)


def _landscape10(z, instance):
    v = steps(z, size=1.4, slope=0.29)
    v = stretch(v, condition=45)
    h = bowl(v)
    return cap(h, level=0.37)


def _landscape11(z, instance):
    h = bowl(z)
    return free(h, z, lambda x0, x1: 1.0 + (4.0 - x0), weight=3.5)


def _landscape12(z, instance):
    h = bowl(z)
    h = cap(h, level=0.15)
    return free(h, z, lambda x0, x1: x1 * 4.0 + (-x0), weight=0.0041)


def _landscape13(z, instance):
    return powers(z, first=1.2, last=1.3)


def _landscape14(z, instance):
    return powers(z, first=0.92, last=1.1)


def _landscape15(z, instance):
    h = powers(z, first=0.54, last=0.83)
    h2 = cone(z)
    return plus(h, h2, weight=4.9)


def _landscape16(z, instance):
    v = ripple(z, depth=7.9, frequency=0.59)
    v = ripple(v, depth=8, frequency=0.24)
    return bowl(v)


def _landscape17(z, instance):
    h = bowl(z)
    h = cap(h, level=0.23)
    return free(h, z, lambda x0, x1: np.cos(x1 * x1 * (-x0)), weight=0.056)


def _landscape18(z, instance):
    v = steps(z, size=1.3, slope=0.026)
    v = bend(v, curvature=2.5)
    v = stretch(v, condition=15)
    h = bowl(v)
    return decoy(h, width=0.97, floor=5.1, count=7, z=z, instance=instance, number=1)


def _landscape19(z, instance):
    v = ripple(z, depth=15, frequency=0.91)
    return bowl(v)


def _landscape20(z, instance):
    v = ripple(z, depth=13, frequency=1.4)
    return bowl(v)


def _landscape21(z, instance):
    v = ripple(z, depth=0.3, frequency=1.1)
    v = steps(v, size=1.4, slope=0.048)
    v = ripple(v, depth=210, frequency=0.39)
    return bowl(v)


def _landscape22(z, instance):
    v = ripple(z, depth=9.6, frequency=0.59)
    v = steps(v, size=0.87, slope=0.006)
    v = skew(v, factor=8.2)
    h = bowl(v)
    h2 = bowl(z)
    return plus(h, h2, weight=0.33)


def _landscape23(z, instance):
    v = ripple(z, depth=4.2, frequency=0.27)
    v = ripple(v, depth=13, frequency=0.31)
    v = steps(v, size=1.8, slope=0.04)
    v = skew(v, factor=2.9)
    return bowl(v)


def _landscape24(z, instance):
    v = steps(z, size=1.5, slope=0.005)
    v = ripple(v, depth=5.9, frequency=0.42)
    v = ripple(v, depth=510, frequency=0.43)
    return bowl(v)


def _landscape25(z, instance):
    v = steps(z, size=0.86, slope=0.014)
    v = ripple(v, depth=2.6, frequency=0.87)
    v = ripple(v, depth=210, frequency=0.87)
    return bowl(v)


def _landscape26(z, instance):
    v = rotate(z, share=0.82, instance=instance, number=1)
    v = ripple(v, depth=0.13, frequency=1.2)
    v = stretch(v, condition=600000)
    h = cone(v)
    v = steps(z, size=10, slope=0.014)
    return free(h, v, lambda x0, x1: (0.0 - x0) * x0, weight=1.5)


def _landscape27(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = ripple(v, depth=0.18, frequency=1.9)
    v = stretch(v, condition=33000)
    return largest(v)


def _landscape28(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = steps(v, size=10, slope=0.023)
    v = stretch(v, condition=1e6)
    return largest(v)


def _landscape29(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = steps(v, size=0.053, slope=0.083)
    v = ripple(v, depth=0.084, frequency=17)
    v = stretch(v, condition=220000)
    return largest(v)


def _landscape30(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = stretch(v, condition=430000)
    return largest(v)


def _landscape31(z, instance):
    v = stretch(z, condition=24000)
    return powers(v, first=1.1, last=1.5)


def _landscape32(z, instance):
    v = stretch(z, condition=23000)
    return powers(v, first=0.66, last=0.91)


def _landscape33(z, instance):
    v = stretch(groups(z, 0.67)[0], condition=120000)
    h = cone(v)
    h2 = powers(groups(z, 0.67)[1], first=1.1, last=0.63)
    h = sum_of_groups(h, h2, share=0.67)
    return free(h, z, lambda x0, x1: np.sqrt(np.abs(np.cos(x1 - (-5.0)))), weight=0.39)


def _landscape34(z, instance):
    v = ripple(z, depth=0.73, frequency=0.49)
    v = stretch(v, condition=2000)
    return powers(v, first=1, last=2)


def _landscape35(z, instance):
    v = ripple(z, depth=0.11, frequency=1)
    v = stretch(v, condition=22000)
    h = bowl(v)
    return free(h, z, lambda x0, x1: x1, weight=0.6)


def _landscape36(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = stretch(v, condition=340)
    return largest(v)


def _landscape37(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = stretch(v, condition=1900)
    return bowl(v)


def _landscape38(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = stretch(v, condition=1800)
    return bowl(v)


def _landscape39(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = stretch(v, condition=380)
    return largest(v)


def _landscape40(z, instance):
    v = rotate(z, share=1, instance=instance, number=1)
    v = stretch(v, condition=1600)
    return bowl(v)


# name: (function, its number of variables or None for a landscape, dimension, lower bound, upper bound)
FUNCTIONS = {
    'de/landscapes/first-wins/1': (_landscape1, None, 2, -5.0, 5.0),
    'de/landscapes/first-wins/2': (_landscape2, None, 2, -5.0, 5.0),
    'de/landscapes/first-wins/3': (_landscape3, None, 2, -5.0, 5.0),
    'de/landscapes/first-wins/4': (_landscape4, None, 2, -5.0, 5.0),
    'de/landscapes/first-wins/5': (_landscape5, None, 2, -5.0, 5.0),
    'de/landscapes/second-wins/1': (_landscape6, None, 2, -5.0, 5.0),
    'de/landscapes/second-wins/2': (_landscape7, None, 2, -5.0, 5.0),
    'de/landscapes/second-wins/3': (_landscape8, None, 2, -5.0, 5.0),
    'de/landscapes/second-wins/4': (_landscape9, None, 2, -5.0, 5.0),
    'de/landscapes/second-wins/5': (_landscape10, None, 2, -5.0, 5.0),
    'de/landscapes_10d/first-wins/1': (_landscape11, None, 10, -5.0, 5.0),
    'de/landscapes_10d/first-wins/2': (_landscape12, None, 10, -5.0, 5.0),
    'de/landscapes_10d/first-wins/3': (_landscape13, None, 10, -5.0, 5.0),
    'de/landscapes_10d/first-wins/4': (_landscape14, None, 10, -5.0, 5.0),
    'de/landscapes_10d/first-wins/5': (_landscape15, None, 10, -5.0, 5.0),
    'de/landscapes_10d/second-wins/1': (_landscape16, None, 10, -5.0, 5.0),
    'de/landscapes_10d/second-wins/2': (_landscape17, None, 10, -5.0, 5.0),  # not confirmed
    'de/landscapes_10d/second-wins/3': (_landscape18, None, 10, -5.0, 5.0),  # not confirmed
    'de/landscapes_10d/second-wins/4': (_landscape19, None, 10, -5.0, 5.0),  # not confirmed
    'de/landscapes_10d/second-wins/5': (_landscape20, None, 10, -5.0, 5.0),  # not confirmed
    'shade_cma_textbook/landscapes/first-wins/1': (_landscape21, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/first-wins/2': (_landscape22, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/first-wins/3': (_landscape23, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/first-wins/4': (_landscape24, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/first-wins/5': (_landscape25, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/second-wins/1': (_landscape26, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/second-wins/2': (_landscape27, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/second-wins/3': (_landscape28, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/second-wins/4': (_landscape29, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes/second-wins/5': (_landscape30, None, 2, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/first-wins/1': (_landscape31, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/first-wins/2': (_landscape32, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/first-wins/3': (_landscape33, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/first-wins/4': (_landscape34, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/first-wins/5': (_landscape35, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/second-wins/1': (_landscape36, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/second-wins/2': (_landscape37, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/second-wins/3': (_landscape38, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/second-wins/4': (_landscape39, None, 10, -5.0, 5.0),
    'shade_cma_textbook/landscapes_10d/second-wins/5': (_landscape40, None, 10, -5.0, 5.0),
}


def make(name, instance=0, dim=None, shift=None):
    """A function of one point or of an (n, dim) array, with the attributes dim, lower and upper.

    A landscape is 0 at f.optimum, and higher everywhere else. It takes no shift: the instance draws
    its optimum, its rotations and its decoys. Instance 0 has the optimum at the centre of the box.
    """
    function, k, own_dim, lower, upper = FUNCTIONS[name]
    dim = dim or own_dim
    if dim < (k or 2):
        raise ValueError(f"{name} needs at least {k or 2} dimensions.")

    def f(x):
        x = np.asarray(x, dtype=float)
        if x.shape[-1:] != (dim,):
            raise ValueError(f"Points need {dim} coordinates, not the shape {x.shape}.")
        return function((x - f.optimum) * (10 / (upper - lower)), instance)

    f.dim, f.lower, f.upper = dim, lower, upper
    f.optimum = (lower + upper) / 2 + optimum(instance, dim) * ((upper - lower) / 10)
    return f


def uniform(instance, stream, count, first=0):
    """Numbers in [0, 1) from SplitMix64. They are the same in every version of NumPy."""

    def split(key, counter):
        z = key + (counter + 1) * 0x9E3779B97F4A7C15
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB
        return z ^ (z >> 31)

    key = split(np.array([instance], np.uint64), np.array([stream], np.uint64))
    return (split(key, np.arange(first, first + count, dtype=np.uint64)) >> 12) / 2**52


def optimum(instance, dim):
    """x* in a box of [-5, 5]: uniform in the inner 80%, and the centre for instance 0."""
    return 8 * uniform(instance, 0, dim) - 4 if instance else np.zeros(dim)


@functools.lru_cache
def rotation(instance, number, n):
    """A uniformly random orthogonal matrix: the columns of a normal matrix, made orthonormal."""
    if n < 2:
        return np.eye(n)
    u = uniform(instance, 2 * number - 1, 2 * n * n)
    normal = np.sqrt(-2 * np.log(1 - u[0::2])) * np.cos(2 * np.pi * u[1::2])
    q, r = np.linalg.qr(normal.reshape(n, n).T)
    return q * np.sign(np.diag(r))


@functools.lru_cache
def places(instance, number, count, dim):
    """Values of z in the inner 80% of the box, at least a tenth of its width from x*."""
    drawn = (8 * uniform(instance, 2 * number, dim, i * dim) - 4 - optimum(instance, dim) for i in itertools.count())
    return list(itertools.islice((place for place in drawn if np.abs(place).max() >= 1), count))


def groups(v, share):
    """The first coordinates, and the rest. Both get one, if there are two."""
    cut = min(max(int(share * v.shape[-1] + 0.5), 1), max(v.shape[-1] - 1, 0))
    return v[..., :cut], v[..., cut:]


def rotate(v, share, instance, number):
    """Tests for separability."""
    k = int(share * v.shape[-1] + 0.5)
    return np.concatenate([v[..., :k] @ rotation(instance, number, k), v[..., k:]], axis=-1)


def stretch(v, condition):
    """Tests for conditioning."""
    return v * condition ** np.linspace(0, 0.5, v.shape[-1])


def skew(v, factor):
    """Tests for asymmetry."""
    return np.where(v > 0, factor * v, v)


def bend(v, curvature):
    """Tests for curved valleys."""
    before = np.concatenate([0 * v[..., :1], v[..., :-1]], axis=-1)
    return v + curvature * before**2 / (1 + np.sqrt(1 + before**2))


def ripple(v, depth, frequency):
    """Tests for many local optima in one funnel."""
    return np.sign(v) * np.sqrt(v**2 + 2 * depth * np.sin(np.pi * frequency * v) ** 2)


def steps(v, size, slope):
    """Tests for plateaus with sudden edges."""
    return slope * v + (1 - slope) * size * np.floor(v / size + 0.5)


def bowl(v):
    """Tests for convergence on a smooth minimum."""
    return np.sum(v**2, axis=-1)


def cone(v):
    """Tests for convergence on a sharp minimum."""
    return np.sqrt(np.sum(v**2, axis=-1))


def largest(v):
    """Tests for sharp ridges, where one coordinate counts at a time."""
    return np.max(np.abs(v), axis=-1, initial=0)


def powers(v, first, last):
    """Tests for cusps along the axes, and unequal sensitivity."""
    return np.sum(np.abs(v) ** np.linspace(first, last, v.shape[-1]), axis=-1)


def decoy(h, width, floor, count, z, instance, number):
    """Tests for other funnels, and deception."""
    for k, place in enumerate(places(instance, number, count, z.shape[-1]), 1):
        h = np.minimum(h, floor * np.sqrt(k) + np.sum((z - place) ** 2, axis=-1) / width**2)
    return h


def cap(h, level):
    """Tests for a plateau around the funnel."""
    return np.minimum(h, level)


def plus(a, b, weight):
    """Tests for one shape near the optimum and another far from it."""
    return a + weight * b


def sum_of_groups(a, b, share):
    """Tests for partial separability."""
    return a + b


def free(h, v, g, weight):
    """Tests for what nobody has named yet."""
    return h + weight * np.sum(np.abs(g(v, np.roll(v, -1, axis=-1)) - g(0.0, 0.0) + 0 * v), axis=-1)
