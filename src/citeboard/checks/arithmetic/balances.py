"""A running balance that does not follow from the one above it and the row's movements."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product

from citeboard.checks.arithmetic.ledgers import Ledger, Line
from citeboard.checks.arithmetic.slips import Slip, sum_slack
from citeboard.checks.phrasing import written

_RUNNING = re.compile(r"\b(?:balance|cumulative|running)\b", re.IGNORECASE)
_MOST_MOVEMENTS = 3

_Signs = dict[int, int]  # how each column moves the balance: up, down or not at all


def wrong_balances(ledger: Ledger) -> Iterator[Slip]:
    for column, header in enumerate(ledger.headers):
        steps = list(pairwise(line for line in ledger.lines if column in line.amounts and not line.is_total))
        if not _RUNNING.search(header) or len(steps) < 3:
            continue
        movements = range(max(0, column - _MOST_MOVEMENTS), column)
        readings = [dict(zip(movements, signs, strict=True)) for signs in product((0, 1, -1), repeat=len(movements))]
        signs = min(
            readings[1:], key=lambda one: sum(bool(_gap(*step, column, one)) for step in steps[:20]), default={}
        )
        gaps = [_gap(*step, column, signs) for step in steps]
        # One wrong balance spoils the next step too, by as much the other way.
        faults = [index for index, gap in enumerate(gaps) if gap and not (index and gap == -gaps[index - 1])]
        if signs and gaps.count(Fraction(0)) >= 2 and len(faults) <= max(1, len(steps) // 5):
            for index in faults:
                before, stated = (line.amounts[column] for line in steps[index])
                working = f"The balance of {written(before)} with this row's movements comes to"
                yield Slip(ledger.topic(steps[index][1], column), stated, stated.value - gaps[index], working, [before])


def _gap(before: Line, line: Line, column: int, signs: _Signs) -> Fraction:
    """Zero if it is within rounding."""
    moved = {other: line.amounts[other] for other in signs if signs[other] and other in line.amounts}
    stated, opening = line.amounts[column], before.amounts[column]
    gap = stated.value - opening.value - sum(signs[other] * figure.value for other, figure in moved.items())
    return gap if abs(gap) > sum_slack(stated, [opening, *moved.values()]) else Fraction(0)
