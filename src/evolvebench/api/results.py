"""What `evolve` and `compare` return. pandas and Matplotlib load only when a table or a plot is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evolvebench.core.errors import InputError, shorten
from evolvebench.core.files import PathLike
from evolvebench.pipeline.findings import Compared, Finalist
from evolvebench.pipeline.result import Result
from evolvebench.report import text, wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

_NESTED = {"checks", "pictures", "search"}


def _frame(rows: list[dict[str, Any]]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(rows)


def _showable(figure: "Figure") -> "Figure":
    """A notebook shows a figure that pyplot did not make only if it can draw itself."""
    from evolvebench.report.canvas import rendered

    vars(figure)["_repr_png_"] = lambda: rendered(figure)
    return figure


def _aligned(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in (header, *rows))


def _figures(rows: Sequence[Compared | Finalist]) -> str:
    header = ["function", "d", "null d", "win rate", "gap", "p", "different"]
    lines = [
        [
            shorten(row.name, 40),
            text.with_interval(vars(row), "distance"),
            text.number(row.null_distance),
            text.with_interval(vars(row), "win_rate"),
            text.number(row.gap),
            text.p_text(row.p_value),
            "yes" if row.different else "no",
        ]
        for row in rows
    ]
    return _aligned(header, lines)


@dataclass(frozen=True, repr=False)
class Comparison:
    rows: list[dict[str, Any]]  # One for each problem, as `compare --json` prints them.
    notes: list[str]

    @cached_property
    def _typed(self) -> list[Compared]:
        return [Compared(**row) for row in self.rows]

    @property
    def table(self) -> "DataFrame":
        return _frame(self.rows).drop(columns=["command", "versions"])

    def plot(self) -> "Figure":
        from evolvebench.report.canvas import styled
        from evolvebench.report.findings import comparison_figure

        with styled():
            return _showable(comparison_figure(self._typed))

    def __repr__(self) -> str:
        row, count = self._typed[0], sum(row.different for row in self._typed)
        verdict = f"They differ on {count} of {len(self.rows)}." if count else "No difference found."
        starts = "shared" if row.shared_starts else "not shared"
        about = f"Wins are those of {row.first} against {row.second}, over {row.runs:,} runs with starts {starts}."
        return f"{_figures(self._typed)}\n\n{about} Brackets hold 95% intervals.\n{verdict}"

    def _repr_html_(self) -> str:
        columns = [
            "name",
            "distance",
            "distance_low",
            "distance_high",
            "null_distance",
            "win_rate",
            "gap",
            "p_value",
            "different",
        ]
        return str(self.table[columns].to_html(index=False))


@dataclass(frozen=True, repr=False)
class Evolution:
    record: dict[str, Any]  # The content of result.json.
    out: Path | None = None

    @classmethod
    def load(cls, folder: PathLike) -> "Evolution":
        """Open what `evolve` wrote to its `out`."""
        return cls(Result.load(Path(folder, "result.json")).model_dump(mode="json"), Path(folder))

    @cached_property
    def _result(self) -> Result:
        return Result(**self.record)

    @property
    def finding(self) -> str:
        return "\n".join(wording.findings(self._result))

    @property
    def different(self) -> bool:
        return any(row.different for row in self._result.finalists)

    @property
    def notes(self) -> list[str]:
        return list(self._result.notes)

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [row.model_dump(exclude=_NESTED) for row in self._result.finalists]

    @property
    def check_rows(self) -> list[dict[str, Any]]:
        finalists = self._result.finalists
        return [{"name": row.name, **check.model_dump(exclude={"error"})} for row in finalists for check in row.checks]

    @property
    def archive_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "winner": search.winner,
                "expression": elite.expression,
                **dict(zip(self._result.settings.descriptors, elite.features, strict=True)),
                "search_effect": elite.effect,
                "search_runs": elite.runs,
            }
            for search in self._result.searches
            for elite in sorted(search.archive, key=lambda elite: -elite.score)
        ]

    @property
    def table(self) -> "DataFrame":
        """The finalists, best first."""
        return _frame(self.rows)

    @property
    def checks(self) -> "DataFrame":
        return _frame(self.check_rows)

    @property
    def archive(self) -> "DataFrame":
        return _frame(self.archive_rows)

    def plot(self, finalist: int = 0) -> "Figure":
        from evolvebench.report.canvas import styled
        from evolvebench.report.findings import finalist_figure

        if not 0 <= finalist < len(self.rows):
            raise InputError(f"There are {len(self.rows)} finalists, so none has the index {finalist}.")
        with styled():
            return _showable(finalist_figure(self._result, self._result.finalists[finalist]))

    def html(self) -> str:
        from evolvebench.report.html import html_report

        return html_report(self._result)

    def __repr__(self) -> str:
        from evolvebench.problems.parser import parse
        from evolvebench.report.notation import typed

        rows = self._result.finalists
        formulas = "\n".join(f"{row.name} = {typed(parse(row.expression))}" for row in rows)
        return f"{self.finding}\n\n{_figures(rows)}\n\n{formulas}" if rows else self.finding

    def _repr_html_(self) -> Any:
        from html import escape

        return f'<iframe srcdoc="{escape(self.html())}" style="width: 100%; height: 50rem; border: 0"></iframe>'
