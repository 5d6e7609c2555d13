"""Charts with one named row for each value. They lie on their side, so that long names can be read."""

from collections.abc import Sequence
from typing import NamedTuple

from citeboard.charts.canvas import COLOURS, LETTER, WIDTH, Axis, defined, frame, rule, shortened, text
from citeboard.charts.markup import Html, element, number

_TOP, _ROW, _LONGEST_NAME = 32, 24, 34


class Interval(NamedTuple):
    name: str
    value: float | None
    low: float | None = None
    high: float | None = None


def bar_chart(title: str, bars: Sequence[tuple[str, float | None]], label: str, *, percent: bool = False) -> Html:
    return _rows(title, [Interval(*bar) for bar in bars], label, 0, percent=percent, bars=True)


def interval_chart(
    title: str, rows: Sequence[Interval], label: str, *, reference: float | None = 0, percent: bool = False
) -> Html:
    """Estimates with their intervals, beside a line at `reference`."""
    return _rows(title, rows, label, reference, percent=percent, bars=False)


def _rows(
    title: str, rows: Sequence[Interval], label: str, reference: float | None, *, percent: bool, bars: bool
) -> Html:
    left = 24 + LETTER * min(max((len(row.name) for row in rows), default=0), _LONGEST_NAME)
    bottom = _TOP + _ROW * len(rows)
    axis = Axis([reference, *(end for row in rows for end in row[1:])], left, WIDTH - 76, percent=percent)
    parts = axis.draw_across(_TOP, bottom, label)
    if reference is not None:
        parts.append(rule(axis(reference), _TOP, axis(reference), bottom, 0.5))
    for index, (name, value, low, high) in enumerate(rows):
        y = _TOP + _ROW * (index + 0.5)
        shown = f"{number(100 * value)}%" if percent and defined(value) else number(value)
        marks = [text(shortened(name, _LONGEST_NAME), left - 10, y + 4, "end"), text(shown, WIDTH - 2, y + 4, "end")]
        if defined(low) and defined(high):
            whiskers = f"M{axis(low):.1f} {y - 4}v8m0 -4H{axis(high):.1f}m0 -4v8"
            marks.append(element("path", d=whiskers, fill="none", stroke=COLOURS[0], stroke_width=1.5))
        if defined(value) and bars:
            start, end = sorted((axis(0), axis(value)))
            marks.append(element("rect", x=start, y=y - 8, width=end - start, height=16, fill=COLOURS[0]))
        elif defined(value):
            marks.append(element("circle", cx=axis(value), cy=y, r=4, fill=COLOURS[0]))
        parts.append(element("g", element("title", f"{name}: {shown}"), *marks))
    return frame(title, bottom + 46, parts)
