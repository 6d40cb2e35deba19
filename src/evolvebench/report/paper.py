"""The files behind a page's tables and figures: PDF, LaTeX and CSV for each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from markupsafe import Markup

from evolvebench.core.chart import Chart
from evolvebench.report.table import Table
from evolvebench.report.text import csv_lines, latex_text
from evolvebench.storage.folder import Files

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Width = Literal["column", "page"]


def _points(chart: Chart) -> Iterator[list[object]]:
    about = [chart.title, chart.x.label, chart.y.label]
    for number, series in enumerate(chart.series, 1):
        gaps = [None] * len(series.x)
        for x, y, low, high in zip(series.x, series.y, series.low or gaps, series.high or gaps, strict=True):
            place = chart.y.names[int(y)] if chart.y.names and y is not None else y
            yield [*about, series.label or number, x, place, low, high, None]
    for spot in chart.spots:
        if spot.side is not None:
            yield [*about, "best points", spot.x, spot.y, None, None, spot.share]


@dataclass(frozen=True)
class PaperFigure:
    """A figure at a width of a two-column journal. Matplotlib loads only when it is drawn."""

    caption: str
    charts: Sequence[Chart] = ()  # What a page shows for it.
    data: str = ""  # The CSV file that it is drawn from. Without one, the points of its charts are written.
    width: Width = "page"
    drawing: Callable[[], "Figure"] | None = None  # In place of its charts, three abreast.
    aspect: float | None = None  # A panel's height over its width.

    @classmethod
    def of(cls, caption: str, charts: Sequence[Chart], data: str = "") -> "PaperFigure":
        """Its caption takes in those of the charts."""
        own = [f"{chart.title}: {chart.caption}" for chart in charts if chart.caption]
        return cls(" ".join([caption, *own]), charts, data, "page" if charts[1:] else "column")

    def draw(self) -> "Figure":
        from evolvebench.report import canvas, plots

        with canvas.styled(plots.JOURNAL_STYLE):
            if self.drawing:
                return self.drawing()
            columns = min(len(self.charts), 3)
            return plots.figure(self.charts, self.width, columns, self.aspect or (0.9 if columns == 3 else 0.7))

    def pdf(self) -> bytes:
        from evolvebench.report import canvas

        with canvas.styled({"savefig.dpi": 200}):
            return canvas.rendered(self.draw(), "pdf")

    def csv(self) -> str:
        header = ["chart", "x_axis", "y_axis", "series", "x", "y", "low", "high", "share_of_runs"]
        return csv_lines(header, (row for chart in self.charts for row in _points(chart)))

    def latex(self, name: str) -> str:
        environment = "figure*" if self.width == "page" else "figure"
        height = 0.96 - len(self.caption) / 6000  # What the caption leaves of a page.
        lines = [
            r"% Needs \usepackage{graphicx}",
            rf"\begin{{{environment}}}",
            r"\centering",
            rf"\includegraphics[width=\linewidth,height={height:.2f}\textheight,keepaspectratio]{{figures/{name}.pdf}}",
            rf"\caption{{{latex_text(self.caption)}}}\label{{fig:{name}}}",
            rf"\end{{{environment}}}",
        ]
        return "\n".join([*lines, ""])


def printed_table(table: Table) -> bytes:
    from evolvebench.report.table_pdf import table_pdf

    return table_pdf(table)


@dataclass
class Paper:
    """A page enters each table and figure here as it shows it, so that no link lacks its file."""

    linked: bool = False  # Whether the page lies in a folder. One in a notebook has no links.
    files: dict[str, Callable[[], str | bytes]] = field(default_factory=dict)

    def links(self, paths: Mapping[str, str]) -> Markup:
        if not self.linked:
            return Markup()
        anchors = (Markup('<a href="{}">{}</a>').format(path, label) for label, path in paths.items())
        return Markup('<span class="files unprinted">{}</span>').format(Markup(" ").join(anchors))

    def _entered(self, stem: str, data: str, csv: Callable[[], str]) -> dict[str, str]:
        if not data:
            self.files[f"{stem}.csv"] = csv
        return {"PDF": f"{stem}.pdf", "LaTeX": f"{stem}.tex", "CSV": data or f"{stem}.csv"}

    def table(self, name: str, table: Table) -> Markup:
        self.files[f"tables/{name}.tex"] = replace(table, label=f"tab:{name}").latex
        self.files[f"tables/{name}.pdf"] = partial(printed_table, table)
        return table.html(self.links(self._entered(f"tables/{name}", table.data, table.csv)))

    def figure(self, name: str, figure: PaperFigure) -> Markup:
        """Its links alone. The page lays out its charts."""
        stem = f"figures/{name}"
        self.files |= {f"{stem}.pdf": figure.pdf, f"{stem}.tex": partial(figure.latex, name)}
        return self.links(self._entered(stem, figure.data, figure.csv))


def report_files(page: Callable[[Paper], str]) -> Files:
    """A report, and all that it links to but for the data files."""
    paper = Paper(linked=True)
    html = page(paper)
    yield from paper.files.items()
    yield "report.html", lambda: html
