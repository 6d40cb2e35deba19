"""Evolve benchmark functions that tell optimizers apart."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evolvebench.api.benchmarks.command import benchmark
    from evolvebench.api.benchmarks.result import Benchmark
    from evolvebench.api.comparison import compare
    from evolvebench.api.diagnosis import Diagnosis, diagnose
    from evolvebench.api.evolution import duel, evolve
    from evolvebench.api.results import Comparison, Evolution
    from evolvebench.core.errors import GuardError, InputError, OptimizerError
    from evolvebench.problems.catalog import problem

__version__ = "0.1.0"
__all__ = [
    "Benchmark",
    "Comparison",
    "Diagnosis",
    "Evolution",
    "GuardError",
    "InputError",
    "OptimizerError",
    "benchmark",
    "compare",
    "diagnose",
    "duel",
    "evolve",
    "problem",
]

# Names load on first use, so that importing one module does not import them all.
_HOMES = {
    "benchmark": "api.benchmarks.command",
    "Benchmark": "api.benchmarks.result",
    "compare": "api.comparison",
    "diagnose": "api.diagnosis",
    "Diagnosis": "api.diagnosis",
    "duel": "api.evolution",
    "evolve": "api.evolution",
    "Comparison": "api.results",
    "Evolution": "api.results",
    "problem": "problems.catalog",
    "GuardError": "core.errors",
    "InputError": "core.errors",
    "OptimizerError": "core.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evolvebench' has no attribute {name!r}")
    return getattr(importlib.import_module(f"evolvebench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
