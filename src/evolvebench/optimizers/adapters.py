"""Other libraries' optimizers as plain functions. Settings pass through to the library.

Each starts from a uniform point. When a library stops of its own accord, it starts again, so that
it spends the budget as the built-in optimizers do.
"""

import importlib.util
import inspect
import itertools
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any

import numpy as np

from evolvebench.core.errors import InputError, choice
from evolvebench.core.lanes import Array
from evolvebench.optimizers.external import External

_SCIPY_GLOBAL = ("differential_evolution", "dual_annealing", "basinhopping", "direct", "shgo")
_SCIPY_LOCAL = ("nelder-mead", "powell", "l-bfgs-b", "tnc", "slsqp", "cobyla", "cobyqa", "trust-constr")
_PYMOO = ("de", "ga", "pso", "es", "g3pcx", "cmaes")


@contextmanager
def global_seed(seed: int) -> Iterator[None]:
    """Seed NumPy's global generator for a library that draws from it, and put it back after."""
    state = np.random.get_state()
    np.random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(state)


def restarting(once: Callable[..., None]) -> Callable[..., None]:
    @wraps(once)
    def optimize(f: Any, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
        with warnings.catch_warnings(action="ignore"):
            for restart in itertools.count():
                before = f.used
                once(f, lower, upper, budget, (seed + 1_000_003 * restart) % 2**31 or 1, **settings)
                if f.used in (before, budget):
                    return

    return optimize


def _start(lower: Array, upper: Array, seed: int) -> Array:
    return np.random.default_rng(seed).uniform(lower, upper)


def pycma(f: Any, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
    import cma

    sigma = settings.pop("sigma0", settings.pop("sigma", 0.2 * (upper - lower).max()))
    if "population" in settings:
        settings["popsize"] = settings.pop("population")
    generator = np.random.default_rng([seed, 1])
    options = {"bounds": [lower[0], upper[0]], "verbose": -9, "seed": np.nan}
    options["randn"] = lambda *shape: generator.standard_normal(shape)
    strategy = cma.CMAEvolutionStrategy(_start(lower, upper, seed), sigma, options | settings)
    while not strategy.stop():
        points = strategy.ask()
        strategy.tell(points, f(points).tolist())


def scipy(method: str, f: Any, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
    from scipy import optimize

    box, start = optimize.Bounds(lower, upper), _start(lower, upper, seed)
    if method == "differential_evolution":
        settings = {"polish": False, "maxiter": budget, "rng": seed} | settings
        optimize.differential_evolution((lambda x: f(x.T)) if settings.get("vectorized") else f, box, **settings)
    elif method == "dual_annealing":
        optimize.dual_annealing(f, box, **{"rng": seed} | settings)
    elif method == "basinhopping":
        optimize.basinhopping(f, start, **{"rng": seed, "minimizer_kwargs": {"bounds": box}} | settings)
    elif method in _SCIPY_GLOBAL:
        getattr(optimize, method)(f, box, **settings)
    else:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Unknown solver options")
            optimize.minimize(f, start, method=method, bounds=box, options=settings)


def modcma(f: Any, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
    from modcma import ModularCMAES, Parameters

    for key in settings:
        choice("A setting of modcma", key, list(Parameters.__annotations__))
    box = {"lb": lower[:, None], "ub": upper[:, None], "sigma0": 0.2 * float((upper - lower).max())}
    defaults = {"budget": budget, "bound_correction": "saturate", "vectorized_fitness": True}
    with global_seed(seed):
        ModularCMAES(f, len(lower), **box | defaults | settings).run()


def nevergrad(method: str, f: Any, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
    import nevergrad as ng

    if settings:
        maker = getattr(ng.families, choice("With settings, a Nevergrad family", method, ng.families.__all__))(
            **settings
        )
    else:
        maker = ng.optimizers.registry.get(method)
        if maker is None:
            raise InputError(f"Nevergrad has no optimizer {method!r}. Try OnePlusOne, TwoPointsDE or CMA.")
    space = ng.p.Array(init=_start(lower, upper, seed), lower=lower, upper=upper)
    space.random_state = np.random.RandomState(seed)
    with global_seed(seed):
        optimizer = maker(space, budget=budget)
        for _ in range(budget):
            candidate = optimizer.ask()
            optimizer.tell(candidate, f(candidate.value))


def _pymoo_algorithm(method: str) -> type:
    module = importlib.import_module(f"pymoo.algorithms.soo.nonconvex.{method}")
    return getattr(module, method.upper())


def _pymoo_settings(method: str) -> list[str]:
    """pymoo passes over a name that it does not know. Its DE hands settings on to `Variant`, and its CMAES to `cma`."""
    from cma import CMAOptions
    from pymoo.algorithms.soo.nonconvex.de import Variant

    takers = [*_pymoo_algorithm(method).__mro__, *([Variant] if method == "de" else [])]
    names = {name for taker in takers for name in inspect.signature(taker).parameters} - {"args", "kwargs"}
    return sorted(names.union(CMAOptions() if method == "cmaes" else ()))


def pymoo(method: str, f: Any, lower: Array, upper: Array, budget: int, seed: int, **settings: Any) -> None:
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Wrapped(Problem):
        def _evaluate(self, x: Array, out: dict[str, Array], *args: Any, **kwargs: Any) -> None:
            out["F"] = f(x)

    algorithm = _pymoo_algorithm(method)
    problem = Wrapped(n_var=len(lower), n_obj=1, xl=lower, xu=upper)
    with global_seed(seed):
        minimize(problem, algorithm(**settings), ("n_eval", budget), seed=seed, copy_algorithm=False)


# name: (the adapter, the package that it needs, its methods, what it is)
ADAPTERS: dict[str, tuple[Callable[..., None], str, tuple[str, ...] | None, str]] = {
    "pycma": (pycma, "cma", (), "CMA-ES of the cma package: sigma, and any of its options"),
    "scipy": (scipy, "scipy", _SCIPY_GLOBAL + _SCIPY_LOCAL, "a method of scipy.optimize, with its arguments"),
    "modcma": (modcma, "modcma", (), "ModularCMAES, with its parameters"),
    "nevergrad": (nevergrad, "nevergrad", None, "an optimizer by name, or a family with its arguments"),
    "pymoo": (pymoo, "pymoo", _PYMOO, "an algorithm, with its arguments"),
}


def require(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise InputError(f"{package} is not installed. Install it with: pip install {package}")


class Adapter(External):
    cut_off_is_normal = True


def adapter(name: str, library: str, method: str, settings: Mapping[str, Any]) -> Adapter:
    function, package, methods, _ = ADAPTERS[library]
    require(package)
    if methods == ():
        if method:
            raise InputError(f"{library} takes settings such as name=value, not {method!r}.")
        return Adapter(name, restarting(function), settings)
    if methods:
        method = choice(f"The method of {library}", method.lower(), methods)
    elif not method:
        raise InputError(f"Name the optimizer too, as in {library}:OnePlusOne.")
    for setting in settings if library == "pymoo" else ():
        choice(f"A setting of pymoo:{method}", setting, _pymoo_settings(method))
    return Adapter(name, restarting(partial(function, method)), settings)
