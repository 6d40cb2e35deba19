"""The report of `evolve`: one HTML file that needs nothing else."""

import base64
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import colormaps
from matplotlib.colors import Normalize, to_hex

from evolvebench.measures.descriptors import FEATURES
from evolvebench.pipeline.result import Result, SearchResult
from evolvebench.report import text, wording
from evolvebench.report.canvas import rendered, styled
from evolvebench.report.findings import finalist_figure
from evolvebench.report.notation import readable


def _heat_map(search: SearchResult, descriptors: Sequence[str]) -> dict[str, object]:
    """The best elite at each place on the first two descriptors."""
    axes, best = descriptors[:2], {}
    for elite in sorted(search.archive, key=lambda elite: elite.score):
        best[tuple(elite.cell[: len(axes)])] = elite
    effects = {place: elite.effect for place, elite in best.items()}
    scale, colours = Normalize(min(effects.values(), default=0), max(effects.values(), default=1)), colormaps["viridis"]
    cells = [
        {
            "column": place[0] + 1,
            "row": search.bins - place[1] if place[1:] else 1,
            "colour": to_hex(colours(scale(effects[place]))),
            "formula": readable(elite.expression),
            "figures": f"{effects[place]:.2f} on {elite.runs:,} search runs; "
            + ", ".join(f"{name} {value:.2f}" for name, value in zip(descriptors, elite.features, strict=True)),
        }
        for place, elite in sorted(best.items())
    ]
    return {
        "cells": cells,
        "axes": [(name, *FEATURES[name][1:]) for name in axes],
        "low": scale.vmin,
        "high": scale.vmax,
        "ramp": ", ".join(to_hex(colours(step / 8)) for step in range(9)),
    }


def html_report(result: Result) -> str:
    figures = []
    with styled({"savefig.dpi": 110}):
        for row in result.finalists:
            figure = finalist_figure(result, row)
            figures.append(base64.b64encode(rendered(figure)).decode())
    environment = Environment(
        loader=PackageLoader("evolvebench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": text.number, "p": text.p_text, "interval": text.with_interval}
    return environment.get_template("report.html.j2").render(
        **result.model_dump(),
        findings=wording.findings(result),
        formulas=[readable(row.expression) for row in result.finalists],
        figures=figures,
        maps=[_heat_map(search, result.settings.descriptors) for search in result.searches],
    )
