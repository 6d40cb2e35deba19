"""Formulas as files that work without this package."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from evolvebench.core.errors import InputError
from evolvebench.problems.base import BOUNDS
from evolvebench.problems.expression import variable_count
from evolvebench.problems.parser import parse
from evolvebench.report.notation import latex, numpy_code, typed
from evolvebench.report.text import csv_table, latex_text

FUNCTION_COLUMNS = ("case", "protocol", "goal", "name", "seed", "dim", "budget", "expression", "fdc", "neutrality")


@dataclass(frozen=True)
class Export:
    """A function to write out."""

    name: str
    expression: str
    dim: int
    lower: float = BOUNDS[0]
    upper: float = BOUNDS[1]
    columns: Mapping[str, object] = field(default_factory=dict)  # What else a CSV file says of it.

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Export":
        return cls(row["name"], row["expression"], row["dim"], row["lower"], row["upper"], row)

    @property
    def row(self) -> dict[str, object]:
        return {**self.columns, **{name: value for name, value in vars(self).items() if name != "columns"}}


def _python(rows: Sequence[Export], command: str, with_ioh: bool) -> str:
    functions = []
    for row in rows:
        expression = parse(row.expression)
        functions.append({**row.row, "k": variable_count(expression), "code": numpy_code(expression)})
    environment = Environment(undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True)
    environment.filters["repr"] = ascii
    template = environment.from_string((files(__package__) / "templates/functions.py.j2").read_text("utf-8"))
    code = template.render(functions=functions, command=command, with_ioh=with_ioh)
    try:
        ast.parse(code)
    except (SyntaxError, MemoryError):
        raise InputError("The formula is too deep for a Python file: the limit is 200 nested brackets.") from None
    return code


def python_file(rows: Sequence[Export], command: str) -> str:
    return _python(rows, command, False)


def ioh_file(rows: Sequence[Export], command: str) -> str:
    return _python(rows, command, True)


def latex_file(rows: Sequence[Export], command: str) -> str:
    lines = [f"% {' '.join(command.split())}", r"% Needs \usepackage{amsmath}"]
    for row in rows:
        expression = parse(row.expression)
        k, name = variable_count(expression), rf"\text{{{latex_text(row.name)}}}"
        arguments = ", ".join(f"x_{{{i}}}" for i in range(k))
        lines += [r"\[", f"{name}({arguments}) = {latex(expression)}", r"\]"]
        if row.dim > k:
            lines.append(f"In {row.dim} dimensions, take the mean over all windows of {k} neighbouring coordinates.")
    return "\n".join([*lines, ""])


def csv_file(rows: Sequence[Export], command: str = "") -> str:
    return csv_table([{**row.row, "formula": typed(parse(row.expression))} for row in rows], FUNCTION_COLUMNS)


# format: (the name of its file in an output folder, its writer)
EXPORTS: dict[str, tuple[str, Callable[[Sequence[Export], str], str]]] = {
    "csv": ("functions.csv", csv_file),
    "python": ("functions.py", python_file),
    "ioh": ("ioh_problems.py", ioh_file),
    "latex": ("functions.tex", latex_file),
}
