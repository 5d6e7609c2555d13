"""Charts of one number against another."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from citeboard.charts.canvas import COLOURS, LETTER, WIDTH, Axis, defined, frame, rule, shortened, text
from citeboard.charts.markup import Html, element, number

_LEFT, _RIGHT, _PLOT_HEIGHT = 72, WIDTH - 24, 220
_DASHES = ("none", "7 4", "2 3", "9 3 2 3")  # so that colour is not the only thing that tells lines apart
_MOST_MARKERS = 40


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float | None]]  # None leaves a gap
    band: Sequence[tuple[float | None, float | None]] = ()  # each point's interval


def line_chart(
    title: str,
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    *,
    x_percent: bool = False,
    y_percent: bool = False,
) -> Html:
    return _plot(title, series, (x_label, y_label), (x_percent, y_percent), joined=True)


def scatter_chart(
    title: str,
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    *,
    x_percent: bool = False,
    y_percent: bool = False,
) -> Html:
    return _plot(title, series, (x_label, y_label), (x_percent, y_percent), joined=False)


def _plot(
    title: str, series: Sequence[Series], labels: tuple[str, str], percent: tuple[bool, bool], *, joined: bool
) -> Html:
    parts, top = _legend(series, joined)
    bottom = top + _PLOT_HEIGHT
    heights = [y for one in series for _, y in one.points] + [
        end for one in series for ends in one.band for end in ends
    ]
    across = Axis((x for one in series for x, _ in one.points), _LEFT, _RIGHT, percent=percent[0])
    up = Axis([*heights, 0] if joined else heights, bottom, top, percent=percent[1])
    parts += across.draw_across(top, bottom, labels[0])
    for tick in up.ticks:
        parts.append(rule(_LEFT, up(tick), _RIGHT, up(tick), 0.15 if tick else 0.5))
        parts.append(text(up.label(tick), _LEFT - 8, up(tick) + 4, "end"))
    parts.append(text(labels[1], -(top + bottom) / 2, 12, "middle", transform="rotate(-90)"))
    if not any(map(defined, heights)):
        parts.append(text("Nothing to show", (_LEFT + _RIGHT) / 2, (top + bottom) / 2 - 8, "middle"))
    for index, one in enumerate(series):
        parts += _intervals(one, index, across, up)
        for known, group in groupby(one.points, lambda point: defined(point[0]) and defined(point[1])):
            stretch = [(x, y) for x, y in group if known and y is not None]
            if joined and len(stretch) > 1:
                parts.append(_line([(across(x), up(y)) for x, y in stretch], index))
            if not joined or len(stretch) == 1 or len(one.points) <= _MOST_MARKERS:
                parts += [_dot(across(x), up(y), index, f"{one.name}: {number(x)}, {number(y)}") for x, y in stretch]
    return frame(title, bottom + 46, parts)


def _intervals(series: Series, index: int, across: Axis, up: Axis) -> list[Html]:
    return [
        element("path", d=f"M{across(x):.1f} {up(low):.1f}V{up(high):.1f}", stroke=_colour(index), stroke_width=1.5)
        for (x, _), (low, high) in zip(series.points, series.band, strict=False)
        if defined(x) and defined(low) and defined(high)
    ]


def _legend(series: Sequence[Series], joined: bool) -> tuple[list[Html], float]:
    """And where the plot may begin."""
    if len(series) < 2:
        return [], 36
    parts, x, y = [], _LEFT, 38
    for index, one in enumerate(series):
        name = shortened(one.name, 70)
        width = 44 + LETTER * len(name)
        if x > _LEFT and x + width > WIDTH:
            x, y = _LEFT, y + 18
        parts.append(_line([(x, y - 4), (x + 24, y - 4)], index) if joined else _dot(x + 18, y - 4, index, one.name))
        parts.append(text(name, x + 30, y))
        x += width
    return parts, y + 16


def _line(points: Sequence[tuple[float, float]], index: int) -> Html:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    dashes = _DASHES[(index + index // len(COLOURS)) % len(_DASHES)]
    return element("polyline", points=path, fill="none", stroke=_colour(index), stroke_width=2, stroke_dasharray=dashes)


def _dot(x: float, y: float, index: int, tip: str) -> Html:
    return element("circle", element("title", tip), cx=x, cy=y, r=3, fill=_colour(index))


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]
