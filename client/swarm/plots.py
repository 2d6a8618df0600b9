"""Line plots over time, as inline SVG."""

import html
import math
from collections.abc import Iterator, Mapping, Sequence

import attrs

from portalspace.swarm.report import Report
from portalspace.swarm.wording import number

Points = Sequence[tuple[float, float]]

_WIDTH, _HEIGHT = 540, 210
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, 516, 10, 184
_COLOURS = 8
_MOST_DOTTED = 90


@attrs.frozen
class Axis:
    """From 0 to a round number, in about four round steps."""

    step: float
    steps: int

    @classmethod
    def reaching(cls, highest: float) -> "Axis":
        highest = highest or 1.0
        power = 10.0 ** math.floor(math.log10(highest / 5))
        step = next(power * each for each in (1, 2, 5, 10) if power * each * 5 >= highest)
        return cls(step, math.ceil(highest / step))

    @property
    def ticks(self) -> list[float]:
        return [self.step * each for each in range(self.steps + 1)]

    def place(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * value / (self.step * self.steps), 1)


def plot(title: str, note: str, series: Mapping[str, Points], report: Report) -> str:
    """The ramp and the stalls are shaded. With nothing to draw, the result is empty."""
    series = {name: points for name, points in series.items() if points}
    if not series:
        return ""
    time = Axis.reaching(report.ramp_seconds + report.held_seconds)
    values = Axis.reaching(max(value for points in series.values() for _, value in points))
    parts = [
        _band("ramp", 0, report.ramp_seconds, time),
        *(_band(stall.cause, stall.start, stall.end, time) for stall in report.stalls),
        *_grid(time, values),
        *(_line(index, points, time, values) for index, points in enumerate(series.values())),
    ]
    legend = "".join(
        f'<span class="{_colour(index)}">{html.escape(name)}</span>'
        for index, name in enumerate(series)
    )
    return (
        f"<figure><figcaption>{html.escape(title)}<small>{html.escape(note)}</small></figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{html.escape(title)}">'
        f'{"".join(parts)}</svg><p class="legend">{legend}</p></figure>'
    )


def _band(style: str, start: float, end: float, time: Axis) -> str:
    left, right = (min(time.place(each, _LEFT, _RIGHT), _RIGHT) for each in (start, end))
    width, height = max(round(right - left, 1), 1), _BOTTOM - _TOP
    return f'<rect class="{style}" x="{left}" y="{_TOP}" width="{width}" height="{height}"/>'


def _grid(time: Axis, values: Axis) -> Iterator[str]:
    for tick in values.ticks:
        y = values.place(tick, _BOTTOM, _TOP)
        yield f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y}" y2="{y}"/>'
        yield f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{number(tick)}</text>'
    for tick in time.ticks:
        x = time.place(tick, _LEFT, _RIGHT)
        yield f'<text x="{x}" y="{_BOTTOM + 21}" text-anchor="middle">{number(tick)} s</text>'


def _line(index: int, points: Points, time: Axis, values: Axis) -> str:
    placed = [(time.place(x, _LEFT, _RIGHT), values.place(y, _BOTTOM, _TOP)) for x, y in points]
    path = " ".join(f"{x},{y}" for x, y in placed)
    dotted = placed if len(placed) <= _MOST_DOTTED else []
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="1.8"/>' for x, y in dotted)
    return f'<g class="{_colour(index)}"><polyline points="{path}"/>{dots}</g>'


def _colour(index: int) -> str:
    return f"c{index % _COLOURS}"
