"""The errors that a user can put right, and the checks that raise them."""

import difflib
import math
from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


class NonFiniteError(InputError):
    """A function gave NaN or infinity inside its box."""


class OptimizerError(RuntimeError):
    """An outside optimizer failed. The message says how to repeat the run."""


class GuardError(AssertionError):
    """What `fail_if` names was found. `result` is what the call would have returned."""

    def __init__(self, message: str, result: object = None) -> None:
        super().__init__(message)
        self.result = result
        self.add_note(f"\n{result}")


def shorten(text: str, limit: int = 80) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def choice(name: str, value: str, allowed: Collection[str]) -> str:
    if value not in allowed:
        close = difflib.get_close_matches(str(value).lower(), allowed, n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.{hint}")
    return value


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)


def real(name: str, value: object, low: float, high: float) -> float:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not low <= number <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return number
