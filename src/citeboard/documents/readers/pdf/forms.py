"""Reads what is ruled into boxes, and keeps the labels of a form with their values."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from citeboard.documents.readers.pdf.cells import tightened
from citeboard.documents.readers.pdf.grids import grid_of
from citeboard.documents.readers.pdf.headers import header_length
from citeboard.documents.readers.pdf.model import Cell, Face, Grid, Rectangle, Row, Rules, Run, cell_of, lines_of
from citeboard.documents.readers.pdf.patterns import is_amount, is_figure

_MOST_COMPARISONS = 4_000_000
_SLACK = 3.0


def ruled_grids(runs: list[Run], rules: Rules) -> tuple[list[Grid], list[Run]]:
    """The tables and forms whose cells are boxes, and the runs that are in none of them."""
    if len(runs) * (len(rules.horizontal) + len(rules.vertical)) > _MOST_COMPARISONS:
        return [], runs
    boxes = _boxes(runs, rules)
    grids, taken = [], set[int]()
    for group in _touching(sorted(boxes, key=lambda box: (box[1], box[0]))):
        inside = {id(run) for box in group for run in boxes[box]}
        top, bottom = group[0][1], max(box[3] for box in group)
        baselines = {round(run.baseline) for box in group for run in boxes[box]}
        # Boxes round the figures alone would part them from their labels.
        beside = [run for run in runs if top < run.baseline < bottom and id(run) not in inside]
        if 2 * sum(round(run.baseline) in baselines for run in beside) > len(beside):
            continue
        if grid := _grid({box: boxes[box] for box in group}):
            grids.append(grid)
            taken |= inside
    return grids, [run for run in runs if id(run) not in taken]


def _boxes(runs: list[Run], rules: Rules) -> dict[Rectangle, list[Run]]:
    """The runs in each box. A table may be open at its sides."""
    x = np.array([(run.left + run.right) / 2 for run in runs])[:, None]
    y = np.array([run.baseline - 0.3 * run.size for run in runs])[:, None]
    at, start, end = rules.vertical.T
    beside = (start <= y) & (y <= end)
    lefts = np.where(beside & (at < x), at, -np.inf).max(axis=1)
    rights = np.where(beside & (at > x), at, np.inf).min(axis=1)
    at, start, end = rules.horizontal.T
    reaches = (start <= lefts[:, None] + _SLACK) | (end >= rights[:, None] - _SLACK)  # an underline does not
    across = (start <= x) & (x <= end) & reaches
    above = np.where(across & (at < y), at, -np.inf)
    bottoms = np.where(across & (at > y), at, np.inf).min(axis=1)
    lid = above.argmax(axis=1)
    sides = np.column_stack([np.maximum(lefts, start[lid]), above.max(axis=1), np.minimum(rights, end[lid]), bottoms])
    boxes: dict[Rectangle, list[Run]] = defaultdict(list)
    for run, box, closed in zip(runs, sides.tolist(), np.isfinite(sides).all(axis=1), strict=True):
        if closed:
            boxes[round(box[0]), box[1], round(box[2]), box[3]].append(run)
    return boxes


def _touching(boxes: list[Rectangle]) -> list[list[Rectangle]]:
    groups: list[list[Rectangle]] = []
    bottom = -np.inf
    for box in boxes:
        if box[1] > bottom + 2 * _SLACK:
            groups.append([])
        groups[-1].append(box)
        bottom = max(bottom, box[3])
    return groups


def _grid(boxes: dict[Rectangle, list[Run]]) -> Grid | None:
    rows: list[Row] = []
    top = first_top = next(iter(boxes))[1]
    stacks = 0
    for box, runs in boxes.items():
        lines = lines_of(runs)
        stacks += sum(is_amount(line.runs[-1].text) for line in lines) > 1
        if len(lines) > 40 or any(sum(is_amount(run.text) for run in line.runs) > 1 for line in lines):
            return None  # a frame round a page, or round several columns
        if not rows or box[1] > top + _SLACK:
            rows.append([])
            top = box[1]
        cell = cell_of([run for line in lines for run in line.runs])
        cell.text = tightened(cell.text)
        cell.left, cell.right = box[0] + _SLACK, box[2] - _SLACK
        rows[-1].append(cell)
    for row in rows:
        row.sort(key=lambda cell: cell.left)
    if all(len(row) == 1 for row in rows):
        return None
    cells = [cell for row in rows for cell in row]
    fields = [_field(cell) for cell in cells]
    if 2 * sum(len(field) == 2 for field in fields) > len(fields):
        return _form(fields, first_top)
    if stacks > 1 or (stacks and len(rows) < 4):
        return None  # the rules part only groups of rows, so the lines must tell the rest
    length = header_length(rows)
    return grid_of(rows[:length], rows[length:], first_top, [])


def _field(cell: Cell) -> Row:
    """The label at the top of a box and the value under it, or else the whole box."""
    lines = lines_of(cell.runs)
    if len(lines) > 1:
        for count in range(1, min(len(lines), 3)):
            if _labels(lines[count - 1].runs[-1], lines[count].runs[0]):
                return [cell_of([run for line in part for run in line.runs]) for part in (lines[:count], lines[count:])]
    return [cell]


def _labels(label: Run, value: Run) -> bool:
    if is_figure(label.text) or len(label.text) > 80:
        return False
    return (
        (label.text.endswith(":") and not value.text.endswith(":"))
        or label.size < 0.9 * value.size
        or (label.face is Face.BOLD and value.face is not Face.BOLD)
    )


def labelled_lines(rows: list[Row], top: float) -> Grid | None:
    """A form without boxes: a line of labels, their values below, then more labels."""
    heads = [
        index
        for index, (row, below) in enumerate(pairwise(rows))
        if len(row) > 1
        and all(_labels(cell.runs[0], below[0].runs[0]) and not is_figure(cell.text) for cell in row)
        and all(any(abs(cell.left - label.left) < 8 for label in row) for cell in below)
    ]
    if not heads or heads[0] or (len(heads) < 2 and not all(cell.text.endswith(":") for cell in rows[0])):
        return None
    fields = []
    for start, end in zip(heads, [*heads[1:], len(rows)], strict=True):
        if end - start > 8:
            return None
        values: list[list[Run]] = [[] for _ in rows[start]]
        for cell in (cell for row in rows[start + 1 : end] for cell in row):
            values[max(sum(label.left < cell.left + 8 for label in rows[start]) - 1, 0)] += cell.runs
        fields += [[label, cell_of(runs)] if runs else [label] for label, runs in zip(rows[start], values, strict=True)]
    return _form(fields, top)


def _form(fields: list[Row], top: float) -> Grid:
    for field in fields:
        for column, cell in enumerate(field):
            cell.column = column
    return Grid([], fields, [], [], top)
