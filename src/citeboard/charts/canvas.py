"""What every chart is drawn with: the frame, the colours and the axes."""

import math
from collections.abc import Iterable
from typing import TypeGuard

from citeboard.charts.markup import Html, element

WIDTH = 640
LETTER = 7  # about the width of a character
# Each has a contrast of at least 3 to 1 with both white and near-black.
COLOURS = ("#2f7fd6", "#d9690f", "#1a9a6c", "#c4519b", "#8c6fe0", "#a38a00", "#e04b4b", "#7d8794")


class Axis:
    """Maps values to pixels, between round numbers that hold them all."""

    def __init__(self, values: Iterable[float | None], start: float, end: float, *, percent: bool = False) -> None:
        known = [value for value in values if defined(value)] or [0.0, 1.0]
        low, high = min(known), max(known)
        whole = not percent and all(value == int(value) for value in known)
        if high - low <= 1e-9 * max(abs(high), 1e-3):
            low, high = min(low, 0), max(high, 0) if abs(high) > 1e-12 else 1
        rough = (high - low) / 6
        magnitude = 10.0 ** math.floor(math.log10(rough))
        step = next(magnitude * times for times in (1, 2, 5, 10) if magnitude * times >= rough)
        self._step = step = max(step, 1) if whole else step
        self.ticks = [n * step for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
        self._start, self._end, self._percent = start, end, percent

    def __call__(self, value: float) -> float:
        return self._start + (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]) * (self._end - self._start)

    def label(self, tick: float) -> str:
        times, unit = (100.0, "%") if self._percent else (1.0, "")
        if self._step >= 1e6:
            times, unit = (1e-9, "B") if self._step >= 1e9 else (1e-6, "M")
        places = max(0, -math.floor(math.log10(self._step * times) + 1e-9))
        return f"{tick * times:,.{places}f}{unit}"

    def draw_across(self, top: float, bottom: float, name: str) -> list[Html]:
        """As the horizontal axis, with its grid."""
        parts = [rule(self(tick), top, self(tick), bottom) for tick in self.ticks]
        parts += [text(self.label(tick), self(tick), bottom + 17, "middle") for tick in self.ticks]
        return [*parts, text(name, (self._start + self._end) / 2, bottom + 37, "middle")]


def defined(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def frame(title: str, height: float, parts: Iterable[Html]) -> Html:
    return element(
        "svg",
        element("title", title),
        text(shortened(title, 78), 0, 16, font_size=14, font_weight=600),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {height:g}",
        width=WIDTH,
        class_="chart",
        role="img",
        aria_label=title,
        fill="currentColor",
        font_family="system-ui, sans-serif",
        font_size=12,
    )


def text(words: str, x: float, y: float, anchor: str = "start", **more: str | float) -> Html:
    return element("text", words, x=x, y=y, text_anchor=anchor, **more)


def rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.15) -> Html:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", stroke_opacity=opacity)


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"
