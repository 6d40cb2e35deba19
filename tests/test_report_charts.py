"""Charts, as both back ends draw them."""

import logging
import re
import sys
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from pydantic import TypeAdapter

from evolvebench.core.chart import Axis, Chart, Series, share_axis
from evolvebench.report import canvas, plots, svg


@pytest.mark.parametrize("log", [False, True])
def test_every_axis_has_a_few_distinct_ticks_within_its_range(log):
    generator = np.random.default_rng(0)
    for _ in range(500):
        centre, spread = 10.0 ** generator.uniform((-12, -12), (12, 9))
        axis = Axis.around("", [centre, centre * (1 + spread), None, np.inf, np.nan], log)
        values, texts = zip(*axis.ticks(), strict=True)
        assert 2 <= len(set(values)) == len(set(texts)) <= 7
        assert axis.low * (1 - 1e-8) <= min(values) < max(values) <= axis.high * (1 + 1e-8)


def test_a_chart_puts_points_where_its_ticks_say_and_keeps_text_as_text():
    x, y = Axis("<b>", 1, 100, log=True), share_axis("solved")
    chart = ElementTree.fromstring(
        svg.drawn(Chart('"a"', x, y, [Series(0, [1, 10, 100], [0, None, 1])], marks={"&": 10}))
    )
    labels = {text.text: text.attrib for text in chart.iter("text")}
    (left, bottom), (right, top) = (map(float, at.split(",")) for at in chart.find(".//polyline").get("points").split())
    assert [left, (left + right) / 2, right] == pytest.approx([float(labels[at]["x"]) for at in ("1", "&", "100")])
    assert bottom - top == pytest.approx(float(labels["0%"]["y"]) - float(labels["100%"]["y"]))
    assert "<b>" in labels
    assert chart.get("aria-label") == '"a": solved against <b>'


def lines(names, values=(3.0, 2.0, 1.0), log=False):
    series = [Series(side, [1, 2, 3], values, values, values, label=name) for side, name in enumerate(names)]
    return Chart("A title", Axis("evaluations"), Axis("f", log=log), series)


def test_24_long_names_each_have_their_own_label_and_line():
    chart = lines([f"a_folder/with/a/very/long/name/and/another/folder/in/it/mine.py:optimize_{i}" for i in range(24)])
    for width, inches in plots.WIDTHS.items():
        figure = plots.figure([chart], width)
        figure.draw_without_rendering()
        (legend,) = figure.legends
        assert len({text.get_text() for text in legend.texts}) == 24
        assert len({(line.get_color(), str(line._unscaled_dash_pattern)) for line in legend.get_lines()}) == 24
        assert figure.get_figwidth() == inches
        assert 0 <= legend.get_window_extent().x0 < legend.get_window_extent().x1 <= figure.bbox.width
        assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7
    groups = ElementTree.fromstring(svg.drawn(chart)).findall("g")
    assert len({(group.get("class"), group.get("style")) for group in groups}) == 24


@pytest.mark.parametrize("columns", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("title", ["cec2017:26 in 10-D", "x0**2+100*x1**2+1000*x2**2+10000*x3**2+100000*x4**2"])
def test_no_title_runs_off_the_figure_or_into_the_next(title, columns):
    chart = Chart(title, Axis("evaluations"), share_axis("solved"), [Series(0, [1, 2], [0, 1])])
    figure = plots.figure([chart] * columns, "page" if columns > 1 else "column", columns)
    figure.draw_without_rendering()
    edges = [0, *(x for axes in figure.axes for x in axes.title.get_window_extent().intervalx), figure.bbox.width]
    assert edges == sorted(edges)


def test_a_name_without_glyphs_gives_one_plain_warning(caplog):
    canvas._warn_of_missing_glyphs.cache_clear()
    with warnings.catch_warnings(action="error"), caplog.at_level(logging.WARNING):
        figure = plots.figure([lines(["差分", "进化", "π $a$", "_b"])])
        canvas.rendered(figure, "pdf")
    assert [record.name for record in caplog.records] == ["evolvebench"]
    shown = [text.get_text() for text in figure.legends[0].texts]
    assert shown == ["(U+5DEE)(U+5206)", "(U+8FDB)(U+5316)", r"π \$a\$", "_b"]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    "values", [(sys.float_info.max, 2, 1), (3e-12, 2e-12, 1e-12), (5e8 + 0.2, 5e8 + 0.1, 5e8), (np.inf, 9e299, 1e-290)]
)
def test_extreme_values_are_drawn_apart_and_without_warnings(values, log):
    chart = lines(["a"], values, log)
    with warnings.catch_warnings(action="error"):
        canvas.rendered(plots.figure([chart], "column"))
        points = ElementTree.fromstring(svg.drawn(chart)).find(".//polyline").get("points").split()
    middle, last = (float(point.split(",")[1]) for point in points[-2:])
    assert last - middle > 70


def test_a_stored_chart_reads_back():
    stored, chart = TypeAdapter(Chart), lines(["a"], (np.nan, 2.0, 1.0))
    assert svg.drawn(stored.validate_json(stored.dump_json(chart))) == svg.drawn(chart)


def test_both_back_ends_put_a_box_at_its_five_numbers():
    box = Series(0, [0], [0, 1, 2, 3, 8], kind="box")
    chart = Chart("", Axis(names=["a"]), Axis(), [box])
    heights = {y for line in plots.figure([chart]).axes[0].lines for y in line.get_ydata()}
    assert heights == {0, 1, 2, 3, 8}
    whiskers = ElementTree.fromstring(svg.drawn(chart)).find(".//path[@class='whiskers']").get("d")
    assert re.findall(r"[,V](\d+)", whiskers) == ["176", "156", "116", "16", "136"]


@pytest.mark.parametrize(("dashes", "legends"), [(1, (1, 0)), (None, (0, 2))])
def test_panels_share_their_legend_unless_one_style_has_two_meanings(dashes, legends):
    series = Series(0, [1, 2], [1, 2], label="a"), Series(0, [1, 2], [1, 2], label="b", dashes=dashes)
    figure = plots.figure([Chart("", Axis(), Axis(), [each]) for each in series])
    assert (len(figure.legends), sum(axes.get_legend() is not None for axes in figure.axes)) == legends
