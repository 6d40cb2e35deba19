"""A table as a PDF file, for those who write without LaTeX. Each of its parts is a page that is cut to its size."""

import io
import textwrap
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform

from evolvebench.report import canvas
from evolvebench.report.table import WRAPPED, Part, Table
from evolvebench.report.text import one_line

_FAMILY = "STIXGeneral"  # Like Times. It comes with Matplotlib, and is far quicker to embed than the usual font.
# In points.
_TYPE = 9
_LINE = 11
_GAP = 10
_NARROWEST = 252  # A journal's column.


def _font(bold: bool) -> FontProperties:
    return FontProperties(size=_TYPE, weight="bold" if bold else "normal")


@cache
def _letter_width(letter: str, bold: bool) -> float:
    """Between bars, a letter counts with the room around it."""
    bars, framed = (text_to_path.get_text_width_height_descent(x, _font(bold), False)[0] for x in ("||", f"|{letter}|"))
    return framed - bars


def _width(text: str, bold: bool = False) -> float:
    return sum(_letter_width(letter, bold) for letter in text)


def _lines(text: str, letters: int) -> list[str]:
    return textwrap.wrap(canvas.drawable(one_line(text)), letters) or [""]


class _Page(Artist):
    """It places each line itself, which is many times faster than a `Text` for each."""

    def __init__(self, caption: str, part: Part) -> None:
        super().__init__()
        self.part = part
        self.texts = [[_lines(f"{cell.text} {cell.sign}", WRAPPED) for cell in row] for row in part.rows]
        widths = [
            [max(_width(line, cell.bold) for line in lines) for cell, lines in zip(row, texts, strict=True)]
            for row, texts in zip(part.rows, self.texts, strict=True)
        ]
        self.edges = np.cumsum([0, *(np.max(widths, axis=0) + _GAP)])
        self.heading = _lines(caption, int(max(self.edges[-1], _NARROWEST) / (0.45 * _TYPE)))
        self.tops = _LINE * np.cumsum([len(self.heading) + 0.7, *(max(map(len, row)) + 0.15 for row in self.texts)])
        self.width = max(self.edges[-1], _GAP + max(map(_width, self.heading)))
        self.height = self.tops[-1] + _GAP / 2

    def draw(self, renderer: Any) -> None:
        pen = renderer.new_gc()
        pen.set_linewidth(0.5)

        def write(lines: list[str], x: float, top: float, bold: bool = False, right: bool = False) -> None:
            for place, line in enumerate(filter(None, lines), 1):
                left = x - _width(line, bold) if right else x
                renderer.draw_text(pen, left, self.height - top - place * _LINE + 2, line, _font(bold), 0)

        write(self.heading, _GAP / 2, 2)
        for cells, texts, top in zip(self.part.rows, self.texts, self.tops, strict=False):
            for column, (cell, lines, right) in enumerate(zip(cells, texts, self.part.numeric, strict=True)):
                x = self.edges[column + 1] - _GAP / 2 if right else self.edges[column] + _GAP / 2
                write(lines, x, top, cell.bold, right)
        for top in sorted({*self.tops[[0, 1, -1 - self.part.footer, -1]]}):
            rule = Path([(0, self.height - top), (self.edges[-1], self.height - top)])
            renderer.draw_path(pen, rule, IdentityTransform())


def table_pdf(table: Table) -> bytes:
    out = io.BytesIO()
    style = {"font.family": [_FAMILY, *mpl.rcParams["font.family"]], "savefig.bbox": "standard", **canvas.EMBEDDED}
    with (
        canvas.styled(style | {"figure.constrained_layout.use": False}),
        PdfPages(out, metadata=canvas.UNDATED["pdf"]) as pages,
    ):
        for number, part in enumerate(table.parts()):
            page = _Page("(continued)" if number else table.caption, part)
            figure = Figure(figsize=(page.width / 72, page.height / 72))
            figure.add_artist(page)
            pages.savefig(figure)
    return out.getvalue()
