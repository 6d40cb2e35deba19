"""A table, and how it is written: for the terminal, and as Markdown, LaTeX, CSV and HTML."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from markupsafe import Markup

from evolvebench.report.text import breakable, csv_lines, csv_table, latex_text, markdown_text, one_line
from evolvebench.storage.files import write_file

if TYPE_CHECKING:
    import pandas as pd

_TERMINAL_WIDTH = 120
_PRINTED_WIDTH = 104  # Characters across a printed page.
_LONG_WORD = 16  # On a page, a longer one may break anywhere.
_SECOND_LINE = r"(?<=[\d%]) (?=±|\([-\d])"  # Where figures break on a phone and on paper.
_LATEX_WIDTHS = {"column": 68, "page": 132}  # Characters of 8 pt that fit a two-column journal.
_LATEX_ROWS = 56  # That fit a page.
_MOST_CELLS = 3000  # That a page shows, to stay small.
NO_RUNS, TOO_FEW, INFEASIBLE = "no runs", "too few runs", "infeasible"  # They stand in place of a figure.
_WORDS = re.compile(rf"(?!{NO_RUNS}|{TOO_FEW}|{INFEASIBLE})[^\W\d]")
WRAPPED = 44  # In print, a cell with more characters takes several lines.
_HTML_BLOCK = Markup(
    '<div class="scroll" tabindex="0" role="group" aria-label="Table"><table>\n'
    "<thead><tr>{}</tr></thead>\n<tbody>{}</tbody><tfoot>{}</tfoot></table></div>"
)


@dataclass(frozen=True)
class Cell:
    """A cell that is more than its text."""

    text: str
    bold: bool = False
    mark: str = ""  # It follows the text, such as the "+" of a significant win.
    value: float | None = None  # What the CSV file holds in place of the rounded text.
    ends: tuple[float | None, float | None] | None = None  # Of its interval, for the CSV file.
    html: Markup | None = None  # What a page shows in place of the text, such as a link or a bar.

    @property
    def sign(self) -> str:
        """The mark, as it is typeset."""
        return self.mark.replace("-", "\N{MINUS SIGN}")

    def __str__(self) -> str:
        return one_line(f"{self.text} {self.mark}")


class Part(NamedTuple):
    """As much of a table as fits a printed page."""

    rows: list[list[Cell]]  # The first is the header.
    numeric: list[bool]
    footer: int


def _cell(content: object) -> Cell:
    return content if isinstance(content, Cell) else Cell(str(content))


def _printed_width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.combining(character) > 0 for character in text)


def _blocks(widths: Sequence[int], room: int) -> list[list[int]]:
    """Columns in groups that fit the room. Each group starts with the first column, which names the rows."""
    blocks = [[0]]
    for column in range(1, len(widths)):
        taken = sum(widths[each] + 2 for each in blocks[-1])
        if len(blocks[-1]) > 1 and taken + widths[column] > room:
            blocks.append([0])
        blocks[-1].append(column)
    return blocks


def _narrowest(column: Sequence[Cell], numeric: bool) -> int:
    """Its width if each cell wraps. A long word breaks too."""
    header, *cells = column
    widths = [min(_printed_width(word), _LONG_WORD) for word in header.text.split()]
    for cell in cells:
        parts = re.split(_SECOND_LINE, str(cell)) if numeric else [word[:_LONG_WORD] for word in cell.text.split()]
        widths += map(_printed_width, parts)
    return max(widths, default=0)


def _markdown_cell(cell: Cell) -> str:
    text = markdown_text(cell.text)
    return f"{f'**{text}**' if cell.bold and text else text} {markdown_text(cell.mark)}".strip()


def _tight(cell: Cell) -> Cell:
    """Figures take less room in print: 2.00e+07 ± 7.50e-04 becomes 2.00e7±7.50e-4."""
    if not re.fullmatch(r"[-+\d.e±() ]+", cell.text):
        return cell
    return replace(cell, text=re.sub(r"e\+?(-?)0?(?=\d)", r"e\1", cell.text).replace(" ± ", "±"))


def _latex_width(cell: Cell) -> int:
    """A character that is given by its number takes about ten places."""
    return len(str(cell)) + 9 * latex_text(cell).count("(U+")


def _latex_cell(cell: Cell) -> str:
    text = latex_text(cell.text)
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    if cell.mark:
        text += rf"\,\makebox[0.8em]{{{latex_text(cell.sign)}}}"
    if _latex_width(cell) <= WRAPPED:
        return text
    text = re.sub(r"(,(?!\d)|[/:)]|\\_)(?=[\w(])", r"\1\\allowbreak{}", text)
    text = re.sub(r"-(?=\d)", r"\\mbox{-}", text)
    return rf"\parbox[t]{{{WRAPPED / 2:g}em}}{{\raggedright {text}\strut}}"


def _html_cell(cell: Cell) -> Markup:
    text = Markup(' <br class="narrow">').join(map(breakable, re.split(_SECOND_LINE, cell.text)))
    shown = Markup("<b>{}</b>" if cell.bold else "{}").format(text if cell.html is None else cell.html)
    if any(len(word) > _LONG_WORD for word in cell.text.split()):
        shown = Markup('<span class="long">{}</span>').format(shown)
    return Markup('{} <span class="sign">{}</span>').format(shown, cell.sign) if cell.mark else shown


@dataclass(frozen=True)
class Table:
    """Each row's first cell names it. A cell is a `Cell`, or anything that `str` shows."""

    caption: str
    header: Sequence[str | Cell]
    rows: Sequence[Sequence[object]]
    footer: int = 0  # How many of the last rows sum up the others.
    width: Literal["column", "page"] = "page"  # In a two-column journal.
    label: str = ""  # For LaTeX's \ref.
    data: str = ""  # The CSV file that has its figures in full, if there is one.

    @classmethod
    def of_records(cls, caption: str, records: Sequence[Mapping[str, object]], data: str = "") -> "Table":
        """The keys are the header. A column that is empty throughout is left out."""
        header = [name for name in records[0] if any(record[name] for record in records)]
        return cls(caption, header, [[record[name] or "-" for name in header] for record in records], data=data)

    @cached_property
    def _cells(self) -> list[list[Cell]]:
        """The header, and then the rows."""
        return [[_cell(content) for content in row] for row in (self.header, *self.rows)]

    @cached_property
    def _numeric(self) -> list[bool]:
        """For each column, whether none of its cells starts with words of its own. These are set flush right."""
        columns = zip(*self._cells, strict=True)
        return [not any(_WORDS.match(cell.text) for cell in column[1:]) for column in columns]

    @cached_property
    def _widths(self) -> list[int]:
        return [max(_printed_width(str(cell)) for cell in column) for column in zip(*self._cells, strict=True)]

    def terminal(self) -> str:
        """Without the caption. Columns that do not fit follow below, with the rows' names again."""
        widths = self._widths
        blocks = []
        for columns in _blocks(widths, _TERMINAL_WIDTH):
            lines = []
            for row in self._cells:
                texts = {column: str(row[column]) for column in columns}
                padded = [text + " " * (widths[column] - _printed_width(text)) for column, text in texts.items()]
                lines.append("  ".join(padded).rstrip())
            blocks.append("\n".join(lines))
        return "\n\n".join(blocks)

    def markdown(self) -> str:
        header, *rows = ([_markdown_cell(cell) for cell in row] for row in self._cells)
        rule = ["---:" if numeric else "---" for numeric in self._numeric]
        lines = "".join(f"| {' | '.join(line)} |\n" for line in (header, rule, *rows))
        return f"{markdown_text(self.caption)}\n\n{lines}" if self.caption else lines

    def csv(self) -> str:
        """The footer is left out. Marks and the ends of intervals get columns of their own."""
        header, *rows = self._cells[: len(self.rows) + 1 - self.footer]
        columns: list[list[object]] = []
        for name, *cells in zip(header, *rows, strict=True):
            columns.append([name.text, *(cell.text if cell.value is None else cell.value for cell in cells)])
            if any(cell.ends for cell in cells):
                for place, end in enumerate(("low", "high")):
                    columns.append([f"{name.text} {end}", *(cell.ends and cell.ends[place] for cell in cells)])
            if any(cell.mark for cell in cells):
                columns.append([f"{name.text} mark", *(cell.mark for cell in cells)])
        names, *lines = zip(*columns, strict=True)
        return csv_lines(names, lines)

    def parts(self) -> list[Part]:
        """A table too wide or too long for a page continues in further parts, so that its type stays legible."""
        header, *rows = self._cells
        cells = [header, *([name, *map(_tight, others)] for name, *others in rows)]
        widths = [min(max(map(_latex_width, column)), WRAPPED) for column in zip(*cells, strict=True)]
        body = len(rows) - self.footer
        pages = [[0]]
        height = 0
        for place, row in enumerate(cells[1:], 1):
            lines = max(map(_latex_width, row)) // WRAPPED + 1
            if height + lines > _LATEX_ROWS and place <= body:
                pages.append([0])
                height = 0
            pages[-1].append(place)
            height += lines
        return [
            Part(
                [[cells[place][column] for column in columns] for place in page],
                [self._numeric[column] for column in columns],
                sum(place > body for place in page),
            )
            for columns in _blocks(widths, _LATEX_WIDTHS[self.width])
            for page in pages
        ]

    def latex(self) -> str:
        written = [r"% Needs \usepackage{booktabs,graphicx}"]
        for number, part in enumerate(self.parts()):
            if number and number % 12 == 0:  # LaTeX holds only so many floats at a time.
                written.append(r"\clearpage")
            written += self._float(part, continued=number > 0)
        return "\n".join([*written, ""])

    def _float(self, part: Part, continued: bool) -> list[str]:
        layout = "".join("r" if numeric else "l" for numeric in part.numeric)
        lines = []
        for place, row in enumerate(part.rows):
            if place in (1, len(part.rows) - part.footer):
                lines.append(r"\midrule")
            lines.append(" & ".join(map(_latex_cell, row)) + r" \\")
        environment = "table*" if self.width == "page" else "table"
        caption = rf"\caption{{{latex_text(self.caption)}}}"
        if self.label:
            caption += rf"\label{{{self.label}}}"
        return [
            rf"\begin{{{environment}}}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\addtocounter{table}{-1}\caption[]{(continued)}" if continued else caption,
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth \linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{layout}}}",
            r"\toprule",
            *lines,
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\end{{{environment}}}",
        ]

    def html(self, links: Markup | str = "") -> Markup:
        """`links` follow the caption. Columns that would not fit on paper follow below, with the rows' names again."""
        caption, shown = self.caption, self._cells
        most = _MOST_CELLS // len(self.header)
        if len(self.rows) > most + self.footer:
            shown = [*shown[: most + 1], *shown[len(shown) - self.footer :]]
            caption += f" These are the first {most} rows."
        header, *rows = ([_html_cell(cell) for cell in row] for row in shown)
        kinds = ["words", *("number" if numeric else "words" for numeric in self._numeric[1:])]
        heading = Markup('<th scope="col" class="{}">{}</th>')
        body = len(rows) - self.footer
        blocks = []
        for columns in _blocks(list(map(_narrowest, zip(*shown, strict=True), self._numeric)), _PRINTED_WIDTH):
            lines = []
            for row in rows:
                cells = (Markup('<td class="{}">{}</td>').format(kinds[at], row[at]) for at in columns[1:])
                lines.append(Markup('<tr><th scope="row">{}</th>{}</tr>\n').format(row[0], Markup().join(cells)))
            head = [heading.format(kinds[at], header[at]) for at in columns]
            blocks.append(_HTML_BLOCK.format(*map(Markup().join, (head, lines[:body], lines[body:]))))
        figure = Markup('<figure class="table"><figcaption>{} {}</figcaption>{}</figure>')
        return figure.format(caption, links, Markup().join(blocks))

    def save(self, markdown: str, latex: str) -> None:
        write_file(markdown, self.markdown())
        write_file(latex, self.latex())


def save_csv(frame: "pd.DataFrame", path: str) -> None:
    """For the study's tables of means. Ten digits are the same on every machine."""
    records = [
        {name: float(f"{value:.10g}") if isinstance(value, float) else value for name, value in record.items()}
        for record in frame.to_dict("records")
    ]
    write_file(path, csv_table(records, frame.columns))
