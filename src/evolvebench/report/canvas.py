"""What all Matplotlib figures share: the style, the text of users' names, and how they are saved."""

import io
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from evolvebench.core.errors import InputError
from evolvebench.core.formatting import short_names
from evolvebench.report.styles import COLOURS as COLOURS
from evolvebench.report.text import one_line
from evolvebench.storage.files import write_file

_STYLE = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 130,
}
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
EMBEDDED: dict[Any, Any] = {"pdf.fonttype": 42}  # Publishers refuse Type 3 fonts.


@contextmanager
def styled(overrides: Mapping[str, Any] | None = None) -> Iterator[None]:
    style: Any = {**_STYLE, **(overrides or {})}
    with mpl.rc_context():
        try:
            mpl.rcParams.update(style)
        except (KeyError, ValueError) as error:
            raise InputError(f"style: {error}") from error
        yield


@cache
def _warn_of_missing_glyphs() -> None:
    logging.getLogger("evolvebench").warning(
        "The figures' font lacks some characters of a name, so they show their Unicode numbers, as in (U+5DEE). "
        "A name in Latin or Greek letters avoids that."
    )


def drawable(text: str) -> str:
    """Text that Matplotlib has the glyphs for."""
    if not text.isascii():
        fonts = [get_font(findfont(FontProperties(family=[family]))) for family in mpl.rcParams["font.family"]]
        missing = {code for code in map(ord, text) if code > 127 and not any(f.get_char_index(code) for f in fonts)}
        if missing:
            _warn_of_missing_glyphs()
            text = text.translate({code: f"(U+{code:04X})" for code in missing})
    return text


def plain(text: str) -> str:
    """Drawable text that Matplotlib does not read as mathematics."""
    return drawable(text).replace("$", r"\$")


def label(text: object, limit: int = 44) -> str:
    """A user's text, on one line. Matplotlib would leave it out of a legend if it began with an underscore."""
    (short,) = short_names([one_line(text)], limit)
    return plain(f" {short}" if short.startswith("_") else short)


def grid(rows: int, columns: int, width: float, height: float, **options: Any) -> tuple[Figure, Any]:
    """A figure with an array of axes. `width` and `height` are those of one panel, in inches."""
    figure = Figure(figsize=(width * columns, height * rows))
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def rendered(figure: Figure, kind: str = "png") -> bytes:
    known = ("png", "pdf", "svg")
    if kind not in known:
        raise InputError(f"A figure's file has to end in one of {', '.join(known)}, not {kind!r}.")
    out = io.BytesIO()
    with mpl.rc_context(EMBEDDED):
        figure.savefig(out, format=kind, metadata=UNDATED.get(kind))
    return out.getvalue()


def save(figure: Figure, paths: Sequence[str | Path]) -> None:
    for path in paths:
        write_file(path, rendered(figure, Path(path).suffix[1:].lower()))
