"""A function of the Python API as a command. Its options follow from its settings."""

import inspect
import re
import types
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import evolvebench

if typing.TYPE_CHECKING:
    from evolvebench.core.options import Option


def _seconds(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d+\.?\d*)\s*(s|m|min|h|)", text.strip().lower())):
        raise click.BadParameter(f"{text!r} is not a time such as 90, 90s, 5m or 1h.")
    return float(match[1]) * {"m": 60, "h": 3600}.get(match[2][:1], 1)


def _flag(parameter: inspect.Parameter, option: "Option") -> click.Option:
    """It is None unless it is given, so the default stays with the setting."""
    kind, default = parameter.annotation, parameter.default
    if isinstance(kind, types.UnionType):
        kind = typing.get_args(kind)[0]
    by_metavar: dict[str | None, dict[str, Any]] = {
        "TIME": {"callback": _seconds},
        "PATH": {"type": click.Path(path_type=Path)},
        "LOW HIGH": {"type": (float, float)},
        "LOW HIGH ...": {
            "type": (float, float),
            "multiple": True,
            "callback": lambda _, __, pairs: list(pairs) or None,
        },
    }
    how = by_metavar.get(option.metavar) or {
        "type": kind if kind in (int, float, bool) else str,
        "is_flag": kind is bool,
    }
    if isinstance(default, tuple):
        default = ",".join(default) if isinstance(default[0], str) else " ".join(f"{value:g}" for value in default)
    about = option.help if default is None or default is False else f"{option.help}  [default: {default}]"
    names = [f"--{parameter.name.replace('_', '-')}", *filter(None, [option.short])]
    return click.Option(names, default=None, help=about, metavar=option.metavar, **how)


def flags_of(function: Callable[..., Any]) -> list[click.Parameter]:
    """`function` has the decorator `takes`."""
    parameters = inspect.signature(function).parameters
    return [_flag(parameters[name], option) for name, option in vars(function)["options"].items() if option.flag]


class Command(click.Command):
    """Has the options of the function of its name in `evolvebench`, which loads only when they are needed."""

    _complete = False

    def get_params(self, context: click.Context) -> list[click.Parameter]:
        if not self._complete:
            self.params, self._complete = [*self.params, *flags_of(getattr(evolvebench, str(self.name)))], True
        return super().get_params(context)
