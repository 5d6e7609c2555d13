"""Lines up the figures of several filings by period, and finds those that a later filing restated."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from citeboard.checks.cells.periods import telling_words
from citeboard.checks.cells.values import same_figure
from citeboard.records.entries import LineItem
from citeboard.text.names import name_key


class Filing(NamedTuple):
    document: str
    line: LineItem


class Point(NamedTuple):
    period: str
    value: str
    filing: int  # an index into the filings given
    restates: bool


def line_up(filings: Sequence[Filing]) -> list[list[Point]]:
    """A series for each filer and label: other companies and other lines never restate each other."""
    groups = defaultdict(list)
    for index, (document, line) in enumerate(filings):
        filer = name_key(line.filer) if line.filer else re.sub(r"\d+", "", document)
        groups[filer, telling_words(line.label)].append(index)
    apart = []
    for group in groups.values():
        # Where a filing has the label twice, it is not known which line carries on from which.
        is_clear = len({filings[index].document for index in group}) == len(group)
        apart += [group] if is_clear else [[index] for index in group]
    return [_series({index: filings[index].line for index in group}) for group in apart]


def _series(lines: dict[int, LineItem]) -> list[Point]:
    stated = [figure for line in lines.values() for figure in line.figures]
    by_period: dict[str, list[Point]] = defaultdict(list)
    # The later filing is the one that reaches the later period.
    for index in sorted(lines, key=lambda index: max(lines[index].figures)[0]):
        for period, value in lines[index].figures:
            earlier = by_period[period := _in_full(period, value, stated)]
            earlier.append(Point(period, value, index, bool(earlier) and not same_figure(earlier[-1].value, value)))
    return [point for period in sorted(by_period) for point in by_period[period]]


def _in_full(period: str, value: str, stated: Sequence[tuple[str, str]]) -> str:
    """The day on which a bare year ends. One that ends early in 2024 may be called 2023: then figures must agree."""
    ends = [(day, figure) for day, figure in stated if re.fullmatch(rf"{re.escape(period)}-\d\d-\d\d", day)]
    days = {day for day, figure in ends if day[5:7] >= "06" or same_figure(value, figure)}
    return days.pop() if len(days) == 1 else period
