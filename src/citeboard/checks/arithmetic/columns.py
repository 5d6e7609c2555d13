"""Cells that break the rule by which their column follows from others: a product, a sum, a difference or a share.

The rule is learnt from the rows themselves, so it needs no knowledge of what the headers mean.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from citeboard.checks.arithmetic.ledgers import Ledger, Line
from citeboard.checks.arithmetic.slips import Slip, product_slack, rounding, sum_slack
from citeboard.checks.phrasing import written
from citeboard.text.quantities import Quantity

_QUANTITY = re.compile(r"\b(?:qty|quantity|units|hours)\b", re.IGNORECASE)
_PRICE = re.compile(r"\b(?:unit (?:price|cost)|rate|price per|each)\b", re.IGNORECASE)
_AMOUNT = re.compile(r"\b(?:amount|total|value|extension)\b", re.IGNORECASE)
_MOST_COLUMNS = 14
_SAMPLE = 12  # rows on which every rule is tried


class _Rule(NamedTuple):
    operation: Literal["×", "+", "−", "÷"]
    operands: tuple[int, ...]
    result: int


class _Trial(NamedTuple):
    line: Line
    operands: list[Quantity]
    computed: Fraction
    holds: bool
    is_telling: bool  # neither chance (anything times one) nor a misread sign accounts for it


def wrong_cells(ledger: Ledger) -> Iterator[Slip]:
    lines = [line for line in ledger.lines if len(line.amounts) >= 3]
    columns = sorted({column for line in lines[:_SAMPLE] for column in line.amounts})[-_MOST_COLUMNS:]
    rules = [rule for rule in _rules(columns) if _is_followed(rule, lines[:_SAMPLE])] or _named_rules(ledger, columns)
    trials = {rule: _trials(rule, lines) for rule in rules}
    # Of two rules for one column, the one that explains more rows is the table's.
    rules.sort(key=lambda rule: (-sum(trial.holds for trial in trials[rule]), rule.operation in "−÷", -rule.result))
    sound = {(id(trial.line), rule.result) for rule in rules for trial in trials[rule] if trial.holds}
    reported: set[int] = set()
    for rule in rules:
        broken = [trial for trial in trials[rule] if not trial.holds]
        if len(broken) > max(1, len(trials[rule]) // 5):
            continue
        for line, operands, computed, _, is_telling in broken:
            if is_telling and id(line) not in reported and (id(line), rule.result) not in sound:
                reported.add(id(line))
                working = f" {rule.operation} ".join(map(written, operands)) + " is"
                yield Slip(ledger.topic(line, rule.result), line.amounts[rule.result], computed, working, operands)


def _rules(columns: Sequence[int]) -> Iterator[_Rule]:
    for place, result in enumerate(columns):
        before, after = columns[:place], columns[place + 1 :]
        for pair in combinations(before, 2):
            yield _Rule("×", pair, result)
            yield _Rule("+", pair, result)
        for pair in permutations(before, 2):
            yield _Rule("−", pair, result)
            yield _Rule("÷", pair, result)
        for first, last in combinations(range(len(before) + 1), 2):
            if last - first > 2 and last >= len(before) - 1:
                yield _Rule("+", tuple(before[first:last]), result)
        if place >= 3:
            yield _Rule("×", tuple(before[-3:]), result)
            yield _Rule("−", tuple(before[-3:]), result)
        for count in range(2, len(after) + 1):
            yield _Rule("+", tuple(after[:count]), result)


def _named_rules(ledger: Ledger, columns: Sequence[int]) -> list[_Rule]:
    """An invoice of a line or two has too few rows to learn from, but its headers say what they are."""
    named = [[column for column in columns if words.search(ledger.header(column))] for words in (_QUANTITY, _PRICE)]
    if len(columns) > 4 or [len(found) for found in named] != [1, 1] or not _AMOUNT.search(ledger.header(columns[-1])):
        return []
    rule = _Rule("×", (named[0][0], named[1][0]), columns[-1])
    trials = _trials(rule, ledger.lines)
    is_near = all(abs(one.line.amounts[rule.result].value - one.computed) * 2 < abs(one.computed) for one in trials)
    return [rule] if is_near and min(rule.operands) >= columns[-3] and len({*rule.operands, rule.result}) == 3 else []


def _is_followed(rule: _Rule, lines: Sequence[Line]) -> bool:
    told = broken = 0
    for line in lines:
        if trial := _try(rule, line):
            told += trial.holds and trial.is_telling
            broken += not trial.holds
            if broken > 2:
                return False
    return told >= max(2, 2 * broken)


def _trials(rule: _Rule, lines: Sequence[Line]) -> list[_Trial]:
    return [trial for line in lines if (trial := _try(rule, line))]


def _try(rule: _Rule, line: Line) -> _Trial | None:
    """None where the rule does not apply to the row."""
    stated = line.amounts.get(rule.result)
    operands = [line.amounts[column] for column in rule.operands if column in line.amounts]
    if stated is None or len(operands) < 2 or not line.unread.isdisjoint(rule.operands):
        return None
    values = [one.value for one in operands]
    if rule.operation in "+−":
        if any(one.kind == "percent" for one in (stated, *operands)):
            return None
        computed = sum(values[1:], Fraction(0)) * (1 if rule.operation == "+" else -1) + values[0]
        slack = sum_slack(stated, operands)
        if abs(abs(computed) - abs(stated.value)) * 2 > max(map(abs, values)):
            return _Trial(line, operands, computed, holds=False, is_telling=False)
    elif rule.operation == "×":
        if line.is_total or len(operands) < len(rule.operands):
            return None
        computed = Fraction(100 if stated.kind == "percent" else 1)
        for one in operands:
            computed *= one.value / 100 if one.kind == "percent" else one.value
        slack = product_slack(stated, computed, operands)
    else:
        if min(values) <= 0:
            return None
        computed = values[0] / values[1] * (100 if stated.kind == "percent" else 1)
        slack = stated.precision + computed * sum(rounding(one) / one.value for one in operands)
    holds = abs(abs(computed) - abs(stated.value)) <= slack  # accounts show a fall, or a cost, with either sign
    is_trivial = sum(value not in (0, 1) for value in values) < 2 or abs(stated.value) <= 8 * slack
    return _Trial(line, operands, computed, holds, not (holds and is_trivial))
