"""Charts as inline SVG. They take their colours from the page, and leave names to its legends, where they can wrap."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

Values = Sequence[float | None]

SIDES = 8  # How many styles of line the page has.
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _steps(low: float, high: float, least: float = 0.0) -> list[float]:
    """Three to six round numbers in the range."""
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = max(next(unit * size for size in (1, 2, 5, 10) if unit * size * 5.5 >= high - low), least)
    return [step * i for i in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    percent: bool = False

    @classmethod
    def around(cls, label: str, values: Iterable[float | None], log: bool = False) -> "Axis":
        """It holds all the values that it can show."""
        shown = [value for value in values if value is not None and abs(value) < 1e300 and (value > 1e-300 or not log)]
        low, high = min(shown, default=1.0), max(shown, default=1.0)
        if high - low <= 1e-9 * abs(high) + 1e-300:
            low, high = (low / 10, high * 10) if log else (low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1))
        return cls(label, low, high, log)

    def share(self, value: float) -> float:
        """How far along the axis a value lies. One beyond an end is at that end."""
        scaled = math.log if self.log else float
        return (scaled(min(max(value, self.low), self.high)) - scaled(self.low)) / (
            scaled(self.high) - scaled(self.low)
        )

    def ticks(self) -> list[tuple[float, str]]:
        if self.log and self.high > 8 * self.low:
            low, high = math.log10(self.low), math.log10(self.high)
            if len(powers := _steps(low, high, 1)) >= 2:
                if low > -3.5 and high < 4.5:
                    return [(10**power, self._text(10**power)) for power in powers]
                return [(10**power, "10" + str(round(power)).translate(_SUPERSCRIPTS)) for power in powers]
            ticks = (size * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for size in (1, 2, 5))
            return [(tick, self._text(tick)) for tick in ticks if self.low <= tick <= self.high]
        return [(tick, self._text(tick)) for tick in _steps(self.low, self.high)]

    def _text(self, tick: float) -> str:
        text = f"{100 * tick:.6g}%" if self.percent else f"{tick:,.14g}"
        if abs(tick) >= 1e6 and float(short := f"{tick:.2g}") == float(f"{tick:.14g}"):
            text = short
        return text.replace("-", "\N{MINUS SIGN}")


def share_axis(label: str) -> Axis:
    return Axis(label, 0, 1, percent=True)


class Line(NamedTuple):
    """`side` picks the colour and the dashes. `low` and `high` give a band. A point with None is left out."""

    side: int
    x: Sequence[float]
    y: Values
    low: Values = ()
    high: Values = ()
    dots: bool = False


@dataclass(frozen=True)
class Frame:
    """Two axes, and the rectangle that they span in a picture."""

    x: Axis
    y: Axis
    height: float = 160
    width: float = 300  # Of the whole picture.

    @property
    def left(self) -> float:
        return max(22 + 6.2 * max(len(text) for _, text in self.y.ticks()), 48)

    @property
    def span(self) -> float:
        return self.width - 16 - self.left

    def across(self, value: float) -> float:
        return round(self.left + self.span * self.x.share(value), 1)

    def up(self, value: float) -> float:
        return round(16 + self.height * (1 - self.y.share(value)), 1)

    def points(self, x: Sequence[float], y: Values) -> list[str]:
        left, span = self.left, self.span
        pairs = ((a, b) for a, b in zip(x, y, strict=False) if b is not None and b == b)
        return [f"{left + span * self.x.share(a):.1f},{self.up(b):g}" for a, b in pairs]

    def _axes(self, grid: bool) -> Iterator[Markup]:
        left, right, bottom = self.left, self.left + self.span, 16 + self.height
        tick = Markup('<path class="rule" d="M{:g},{:g}{}"/><text x="{:g}" y="{:g}" text-anchor="{}">{}</text>')
        for value, text in self.y.ticks():
            up = self.up(value)
            yield tick.format(left - 3, up, f"H{right if grid else left:g}", left - 5, up + 4, "end", text)
        ticks = self.x.ticks()
        for value, text in ticks[:: math.ceil(sum(len(text) + 1 for _, text in ticks) * 6.2 / self.span)]:
            yield tick.format(self.across(value), bottom, "v4", self.across(value), bottom + 16, "middle", text)
        label = Markup('<text transform="translate({:g},{:g}) rotate({})" text-anchor="middle">{}</text>')
        yield label.format((left + right) / 2, bottom + 33, 0, self.x.label)
        yield label.format(11, 16 + self.height / 2, -90, self.y.label)

    def picture(self, description: str, marks: Iterable[Markup], grid: bool = True) -> Markup:
        start = Markup('<svg class="chart" viewBox="0 0 {:g} {:g}" role="img" aria-label="{}">')
        parts = [start.format(self.width, self.height + 55, description), *self._axes(grid), *marks, Markup("</svg>")]
        return Markup().join(parts)


def _drawn(frame: Frame, line: Line) -> Iterator[Markup]:
    side, points = line.side % SIDES, frame.points(line.x, line.y)
    if band := frame.points(line.x, line.low) + frame.points(line.x, line.high)[::-1]:
        yield Markup('<polygon class="band s{}" points="{}"/>').format(side, " ".join(band))
    yield Markup('<polyline class="line s{}" points="{}"/>').format(side, " ".join(points))
    if line.dots:
        yield Markup('<path class="dots s{}" d="{}"/>').format(side, "".join(f"M{point}h0" for point in points))


def line_chart(
    description: str, x: Axis, y: Axis, lines: Iterable[Line], marks: Mapping[str, float] | None = None
) -> Markup:
    """`description` is for those who cannot see it. `marks` are named places on the first axis."""
    frame = Frame(x, y)
    rule = Markup('<path class="mark" d="M{0:g},14v{1:g}"/><text x="{0:g}" y="10" text-anchor="{2}">{3}</text>')
    rules = [
        rule.format(frame.across(at), frame.height + 2, ("start", "middle", "end")[round(2 * x.share(at))], name)
        for name, at in (marks or {}).items()
    ]
    return frame.picture(description, [*rules, *(part for line in lines for part in _drawn(frame, line))])


def key(side: int) -> Markup:
    """A piece of a side's line, to stand before its name."""
    line = Markup('<svg class="key" viewBox="0 0 26 10" aria-hidden="true"><path class="line s{}" d="M0,5h26"/></svg>')
    return line.format(side % SIDES)


def bar(
    value: float | None,
    low: float | None = None,
    high: float | None = None,
    side: int | None = None,
    ends: tuple[float, float] = (0, 1),
    origin: float = 0,
) -> Markup:
    """A bar from `origin` to a value, with its interval, for a table's cell. The figures belong beside it."""
    if value is None:
        return Markup()
    axis = Axis("", *ends)
    start, end = sorted(100 * axis.share(at) for at in (origin, value))
    parts = Markup(
        '<rect class="track" width="100%" height="12"/><rect class="fill {}" x="{:.1f}%" width="{:.1f}%" height="12"/>'
    ).format("" if side is None else f"s{side % SIDES}", start, end - start)
    line = Markup('<line class="{}" x1="{:.1f}%" x2="{:.1f}%" y1="{}" y2="{}"/>')
    if origin != ends[0]:
        parts += line.format("origin", 100 * axis.share(origin), 100 * axis.share(origin), 0, 12)
    if low is not None and high is not None:
        parts += line.format("whisker", 100 * axis.share(low), 100 * axis.share(high), 6, 6)
    return Markup('<svg class="bar" height="12" aria-hidden="true">{}</svg>').format(parts)
