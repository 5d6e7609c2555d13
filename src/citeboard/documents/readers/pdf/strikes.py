"""Finds the words that have a line through them, as a redline's deletions do."""

import numpy as np

from citeboard.documents.readers.pdf.model import Floats, Page, Rectangle, Run

# How far above the baseline the line runs, as shares of the type size. An underline is below it.
_LOWEST, _HIGHEST = 0.17, 0.45
_OVERHANG = 0.5  # a line that reaches further past the text is a table's rule


def words_under_rules(page: Page, rules: Floats) -> set[int]:
    """`rules` are the page's level lines: position, from, to."""
    if not len(rules) or not page.runs:
        return set()
    baseline, size, left, right = np.array([(run.baseline, run.size, run.left, run.right) for run in page.runs]).T
    y, start, end = rules.T[:, :, np.newaxis]
    height, slack = (baseline - y) / size, _OVERHANG * size
    through = (height > _LOWEST) & (height < _HIGHEST) & (start > left - slack) & (end < right + slack)
    return {word for rule, run in np.argwhere(through).tolist() for word in _crossed(page, page.runs[run], rules[rule])}


def words_in(page: Page, area: Rectangle) -> set[int]:
    left, top, right, bottom = area
    x, y = page.boxes.reshape(-1, 2, 2).mean(axis=1).T
    return set(np.flatnonzero((left < x) & (x < right) & (top < y) & (y < bottom)).tolist())


def _crossed(page: Page, run: Run, rule: Floats) -> list[int]:
    return [word for word in run.words if page.boxes[word, 0] < rule[2] and rule[1] < page.boxes[word, 2]]
