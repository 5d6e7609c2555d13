"""Joins the words of a page into runs, by where they stand."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from citeboard.documents.readers.notation import CURRENCIES
from citeboard.documents.readers.pdf.model import Face, Floats, Run

# Gaps, as shares of the height of a line.
_WIDE = 0.8
_WIDE_BETWEEN_FIGURES = 0.36
_WIDEST_JUSTIFIED = 2.5

_FIGURE_ENDS = frozenset("0123456789)%—–-")
_FIGURE_STARTS = frozenset("0123456789(—–-−+" + CURRENCIES)

Style = Callable[[int, int], tuple[float, float, Face]]  # words from and to -> baseline, size, face


def runs_of(words: list[str], boxes: Floats, style: Style, walls: Floats | None = None) -> list[Run]:
    """Words come in the order in which they were drawn. No run crosses a wall, which is a vertical rule."""
    if not words:
        return []
    starts = [0, *(np.flatnonzero(_breaks(words, boxes, walls)) + 1).tolist()]
    ends = [*starts[1:], len(words)]
    lefts, rights = boxes[starts, 0].tolist(), np.maximum.reduceat(boxes[:, 2], starts).tolist()
    return [
        Run(" ".join(words[start:end]), left, right, *style(start, end), range(start, end))
        for start, end, left, right in zip(starts, ends, lefts, rights, strict=True)
    ]


def _breaks(words: list[str], boxes: Floats, walls: Floats | None) -> NDArray[np.bool_]:
    """For each word but the last, whether a new run follows it."""
    left, top, right, bottom = boxes.T
    heights = np.maximum(bottom - top, 0.1)
    lower, higher = np.minimum(heights[:-1], heights[1:]), np.maximum(heights[:-1], heights[1:])
    gaps = (left[1:] - right[:-1]) / np.minimum(higher, 1.5 * lower)
    shared = np.minimum(bottom[:-1], bottom[1:]) - np.maximum(top[:-1], top[1:])
    breaks: NDArray[np.bool_] = (shared < 0.5 * lower) | (gaps < -1) | (gaps > _WIDEST_JUSTIFIED)
    doubtful = np.flatnonzero(~breaks & (gaps > _WIDE_BETWEEN_FIGURES)).tolist()
    widths = [0.0, *gaps.tolist(), 0.0] if doubtful else []
    for index in doubtful:
        word, following, gap = words[index], words[index + 1], widths[index + 1]
        if gap > _WIDE:
            justified = min(abs(widths[index] - gap), abs(widths[index + 2] - gap)) < 0.03 * gap
            breaks[index] = not (justified and (word[0].islower() or following[0].islower()))
        elif word[-1] in _FIGURE_ENDS and following[0] in _FIGURE_STARTS:
            breaks[index] = len(word) + len(following) > 2 or word.isdigit()
    # A currency sign stands at the left of its column, nearer to the figure before it than to its own.
    for sign in set(CURRENCIES).intersection(words):
        for index in [index for index, word in enumerate(words[1:-1], 1) if word == sign]:
            if words[index + 1][0] in _FIGURE_STARTS and (breaks[index] or words[index - 1][-1] in _FIGURE_ENDS):
                breaks[index - 1] = True
    if walls is not None:
        middle = (top[1:] + bottom[1:]) / 2
        for x, start, end in walls.tolist():
            breaks |= (right[:-1] <= x + 1) & (x - 1 <= left[1:]) & (start < middle) & (middle < end)
    return breaks
