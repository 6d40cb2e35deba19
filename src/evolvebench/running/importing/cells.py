"""A text file as rows of cells, and cells as numbers."""

import csv
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evolvebench.core.errors import InputError, shorten
from evolvebench.storage.files import read_text

MAX_FILE = 100 * 2**20
MAX_LINES = 1_000_000
MAX_CELLS = 10_000_000
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".mat", ".npy", ".npz", ".pkl", ".parquet")
_MISSING = ("", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


def text_of(path: Path) -> str:
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(f"{path} is not a text file. Save the results as CSV.")
    if path.suffix.lower() in (".zip", ".gz", ".7z", ".rar"):
        raise InputError(f"{path} is an archive. Unpack it, and name what it holds.")
    if not path.is_file():
        raise InputError(f"{path} is missing, or is not a plain file.")
    text = read_text(path, MAX_FILE)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} is too long: the limit is {MAX_LINES:,} lines.")
    return text


def read_rows(path: Path) -> list[Row]:
    """The rows that hold anything, but for comments. Decimal commas become points."""
    text = text_of(path)
    lines = ["" if line.startswith(("# ", "%")) else line for line in text.split("\n")]
    delimiter = _delimiter([line for line in lines if line.strip()][:50])
    if text.count(delimiter) > MAX_CELLS:
        raise InputError(f"{path} is too large: the limit is {MAX_CELLS:,} cells.")
    if delimiter == " ":
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from error
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise InputError(f"{path} is empty.")
    if "," in text and (delimiter != "," or '"' in text):
        _put_points(path, rows)
    return rows


def _delimiter(lines: Sequence[str]) -> str:
    """The first that half of the lines have, and that parts a number from the rest: a name may hold any of them.

    A comma comes late, since it may be a decimal mark.
    """
    common = [mark for mark in "\t;|," if 2 * sum(mark in line for line in lines) >= len(lines)]
    for mark in common:
        if any(_NUMBER.fullmatch(cell.strip(' "')) for line in lines for cell in line.split(mark)):
            return mark
    return common[0] if common else " "


def _put_points(path: Path, rows: Sequence[Row]) -> None:
    places = [(row, i) for row in rows for i, cell in enumerate(row.cells) if _DECIMAL_COMMA.fullmatch(cell)]
    doubtful = [(row, i) for row, i in places if _THOUSANDS.fullmatch(row.cells[i])]
    has_points = any(re.fullmatch(r"[-+]?[0-9]*\.[0-9]+([eE].*)?", cell) for row in rows for cell in row.cells)
    if places and (has_points or len(doubtful) == len(places)):
        row, i = (doubtful or places)[0]
        raise InputError(
            f"{path}, line {row.line}: {row.cells[i]} can be read in two ways. "
            "Write numbers with a decimal point, and with no mark for thousands."
        )
    for row, i in places:
        row.cells[i] = row.cells[i].replace(",", ".")


def as_number(cell: str) -> float | None:
    """NaN for a cell that says that there is no number, and None for any other text."""
    try:
        return float(cell.replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        return math.nan if cell.lower() in _MISSING else None


def number(cell: str, path: Path, line: int) -> float:
    value = as_number(cell)
    if value is None or value == -math.inf:
        raise InputError(f"{path}, line {line}: {shorten(cell, 40)!r} is not a plain number.")
    return value


def count(cell: str, path: Path, line: int) -> int | None:
    value = number(cell, path, line)
    if math.isnan(value):
        return None
    if not (value.is_integer() and 0 <= value < 2**63) or _THOUSANDS.fullmatch(cell):
        raise InputError(f"{path}, line {line}: {shorten(cell, 40)!r} has to be a whole number, in digits alone.")
    return int(value)
