"""What `evolve` and `compare` return. pandas and Matplotlib load only when a table or a plot is asked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evolvebench.core.errors import InputError
from evolvebench.core.files import PathLike, Record, load
from evolvebench.report import text, wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

_NESTED = ("checks", "pictures", "search")


def _frame(rows: list[Record]) -> "DataFrame":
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


def _figures(rows: list[Record]) -> str:
    header = ["function", "d", "null d", "win rate", "gap", "p", "different"]
    lines = [
        [
            row["name"] if len(row["name"]) <= 40 else row["name"][:37] + "...",
            text.with_interval(row, "distance"),
            text.number(row["null_distance"]),
            text.with_interval(row, "win_rate"),
            text.number(row["gap"]),
            text.p_text(row["p_value"]),
            "yes" if row["different"] else "no",
        ]
        for row in rows
    ]
    return _aligned(header, lines)


@dataclass(frozen=True, repr=False)
class Comparison:
    rows: list[Record]  # One for each problem, as `compare --json` prints them.
    notes: list[str]

    @property
    def table(self) -> "DataFrame":
        return _frame(self.rows).drop(columns=["command", "versions"])

    def plot(self) -> "Figure":
        from evolvebench.report.canvas import styled
        from evolvebench.report.findings import comparison_figure

        with styled():
            return _showable(comparison_figure(self.rows))

    def __repr__(self) -> str:
        row, count = self.rows[0], sum(row["different"] for row in self.rows)
        verdict = f"They differ on {count} of {len(self.rows)}." if count else "No difference found."
        starts = "shared" if row["shared_starts"] else "not shared"
        about = (
            f"Wins are those of {row['first']} against {row['second']}, over {row['runs']:,} runs with starts {starts}."
        )
        return f"{_figures(self.rows)}\n\n{about} Brackets hold 95% intervals.\n{verdict}"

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
    record: Record  # The content of result.json.
    out: Path | None = None

    @classmethod
    def load(cls, folder: PathLike) -> "Evolution":
        """Open what `evolve` wrote to its `out`."""
        return cls(load(Path(folder, "result.json"), "evolution"), Path(folder))

    @property
    def finding(self) -> str:
        return "\n".join(wording.findings(self.record))

    @property
    def different(self) -> bool:
        return any(row["different"] for row in self.rows)

    @property
    def notes(self) -> list[str]:
        return list(self.record["notes"])

    @property
    def rows(self) -> list[Record]:
        return [{key: value for key, value in row.items() if key not in _NESTED} for row in self.record["finalists"]]

    @property
    def check_rows(self) -> list[Record]:
        return [{"name": row["name"], **check} for row in self.record["finalists"] for check in row["checks"]]

    @property
    def archive_rows(self) -> list[Record]:
        return [
            {
                "winner": search["winner"],
                "expression": elite["expression"],
                **dict(zip(self.record["settings"]["descriptors"], elite["features"], strict=True)),
                "search_effect": elite["notes"].get("effect", elite["score"]),
                "search_runs": elite["runs"],
            }
            for search in self.record["searches"]
            for elite in sorted(search["archive"], key=lambda elite: -elite["score"])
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
        row = self.record["finalists"][finalist]
        with styled():
            return _showable(finalist_figure(row, self.record["searches"][row["search"]]["baseline"], row["pictures"]))

    def html(self) -> str:
        from evolvebench.report.html import html_report

        return html_report(self.record)

    def __repr__(self) -> str:
        from evolvebench.problems.parser import parse
        from evolvebench.report.notation import typed

        formulas = "\n".join(f"{row['name']} = {typed(parse(row['expression']))}" for row in self.rows)
        return f"{self.finding}\n\n{_figures(self.rows)}\n\n{formulas}" if self.rows else self.finding

    def _repr_html_(self) -> Any:
        from html import escape

        return f'<iframe srcdoc="{escape(self.html())}" style="width: 100%; height: 50rem; border: 0"></iframe>'
