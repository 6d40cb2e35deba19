"""From the way that a user writes an optimizer to the optimizer."""

import ast
import importlib.util
import re
from collections.abc import Callable
from typing import Any, TypeAlias

from evolvebench.core.errors import InputError, choice, shorten
from evolvebench.optimizers.built_in import CLASSES, BuiltIn
from evolvebench.optimizers.trace import Optimizer

OptimizerLike: TypeAlias = str | Callable[..., Any] | Optimizer

LIBRARIES = ("pycma", "scipy", "modcma", "nevergrad", "pymoo")
_ALIASES = {"random": "random_search", "cma-es": "cma_es", "random-search": "random_search"}
_SETTING = r"[:,]\s*(\w+)\s*="


def split_name(text: str) -> tuple[str, str, dict[str, Any]]:
    """`head[:method][:key=value,...]` as its three parts. A head is a name, a module or a file."""
    if len(text) > 4000:
        raise InputError(f"The optimizer {shorten(text)!r} is too long: the limit is 4,000 characters.")
    front, *pairs = re.split(_SETTING, text.strip().rstrip(",:"))
    settings: dict[str, Any] = {}
    for key, value in zip(pairs[::2], pairs[1::2], strict=True):
        if key in settings:
            raise InputError(f"{key} is set twice in {text!r}.")
        settings[key] = _literal(value.strip())
    if file := re.fullmatch(r"(.*\.py)(?:\s*:\s*(\w+))?", front.strip(), re.IGNORECASE):
        return file[1], file[2] or "optimize", settings
    head, _, method = (part.strip() for part in front.partition(":"))
    known = _ALIASES.get(head.lower(), head.lower())
    return known if known in (*CLASSES, *LIBRARIES) else head, method, settings


def _literal(text: str) -> Any:
    if re.fullmatch(r"-?\d+,\d+", text):
        raise InputError(f"Write the number {text} with a decimal point.")
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def optimizer(spec: OptimizerLike) -> Optimizer:
    """`de:F=0.3,CR=0.9`, `scipy:differential_evolution`, `mine.py:optimize` or a function."""
    if isinstance(spec, Optimizer):
        return spec
    if callable(spec):
        from evolvebench.optimizers.external import External

        return External(getattr(spec, "__name__", type(spec).__name__), spec, {})
    if not isinstance(spec, str):
        raise InputError(f"An optimizer is a name or a function, not {shorten(repr(spec))}.")
    name, (head, method, settings) = spec.strip(), split_name(spec)
    if head in CLASSES:
        if method:
            raise InputError(f"Settings are written name=value, as in de:F=0.3,CR=0.9, not {method!r}.")
        return BuiltIn(name, head, settings)
    if head in LIBRARIES:
        from evolvebench.optimizers.adapters import adapter

        return adapter(name, head, method, settings)
    is_module = method and re.fullmatch(r"\w[\w.]*", head) and importlib.util.find_spec(head.partition(".")[0])
    if not (head.lower().endswith(".py") or is_module):
        choice("An optimizer", head, [*CLASSES, *LIBRARIES, "FILE.py:FUNCTION", "MODULE:FUNCTION"])
    from evolvebench.optimizers.external import External, Source

    return External(name, Source(head, method), settings)
