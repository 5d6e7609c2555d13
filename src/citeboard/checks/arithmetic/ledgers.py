"""Tables and lists as rows of amounts."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from citeboard.checks.scan import Scan
from citeboard.documents.passages import words_start
from citeboard.records.content import Kind, Passage
from citeboard.text.quantities import Quantity

TOTAL = re.compile(
    r"^\W*(?:grand\s|sub-?\s?)?totals?\b|\b(?:sub-?)?totals?\W*(?:\(.{0,30}\))?$|^sum\W*$", re.IGNORECASE
)
_LETTER = re.compile(r"[^\W\d]")
_NIL = re.compile(r"[\s$€£*—–-]*(?:nil|none)?[\s*]*", re.IGNORECASE)
_REMARK = 30  # characters that may follow an amount in its cell
_LONGEST_LINE = 100


class Line(NamedTuple):
    label: str
    amounts: dict[int, Quantity]  # by column
    shares: dict[int, Quantity]  # the percentage in a cell such as "45 (37.5%)"
    rates: list[Quantity]  # the percentages among the row's words: "VAT at 20%"
    unread: frozenset[int]  # columns whose cell holds something other than one amount

    @property
    def is_total(self) -> bool:
        return TOTAL.search(self.label) is not None


class Ledger(NamedTuple):
    headers: tuple[str, ...]
    lines: list[Line]

    def header(self, column: int) -> str:
        return self.headers[column] if column < len(self.headers) else ""

    def topic(self, line: Line, column: int) -> str:
        return ", ".join(filter(None, (line.label, self.header(column))))


def read_ledgers(scan: Scan) -> Iterator[Ledger]:
    blocks = scan.content.blocks
    for table, group in groupby(scan.passages(), key=lambda pair: blocks[pair[0].block].table):
        if table is None:
            yield from _lists(scan, list(group))
        else:
            lines = [_row(scan, passage, figures) for passage, figures in group if scan.cells(passage)]
            yield Ledger(scan.content.tables[table].columns, lines)


def _row(scan: Scan, passage: Passage, figures: list[Quantity]) -> Line:
    labels, amounts, shares, rates, unread = [], {}, {}, [], set()
    for index, (cell, _) in enumerate(scan.cells(passage)):
        inside = [one for one in figures if cell.start <= one.start < cell.end]
        words = scan.words(cell.start, cell.end)
        if [one.kind for one in inside] == ["number", "percent"] and not _LETTER.search(words) and "(" in words:
            shares[cell.column] = inside.pop()
        if len(inside) == 1 and _fills(scan, inside[0], cell.start, cell.end, may_have_remark=index > 0):
            amounts[cell.column] = inside[0]
            rates += [one for one in inside if one.kind == "percent"]
        elif _NIL.fullmatch(words):
            continue
        else:
            labels.append(words)
            rates += [one for one in inside if one.kind == "percent"]
            unread.add(cell.column)
    label = next((words for words in labels[:2] if TOTAL.search(words)), labels[0] if labels else "")
    return Line(label.strip("*_ "), amounts, shares, rates, frozenset(unread))


def _fills(scan: Scan, figure: Quantity, start: int, end: int, *, may_have_remark: bool) -> bool:
    if figure.kind in ("date", "time") or figure.ordinal or _LETTER.search(scan.text, start, figure.start):
        return False
    if not _LETTER.search(scan.text, figure.end, end):
        return True
    return may_have_remark and figure.kind != "percent" and end - figure.end <= _REMARK


def _lists(scan: Scan, passages: list[tuple[Passage, list[Quantity]]]) -> Iterator[Ledger]:
    """Runs of short lines that each end in an amount, as an e-mail or a slide sets out a sum."""
    lines = (line for passage, figures in passages for line in _listed(scan, passage, figures))
    for is_listed, run in groupby(lines, key=lambda line: line is not None):
        if is_listed:
            yield Ledger((), [line for line in run if line])


def _listed(scan: Scan, passage: Passage, figures: list[Quantity]) -> Iterator[Line | None]:
    if not figures or passage.kind in (Kind.HEADING, Kind.TITLE):
        yield None
        return
    start = words_start(scan.content, passage)
    for words in scan.text[start : passage.end].split("\n"):
        end = start + len(words)
        inside = [one for one in figures if start <= one.start < end]
        last = inside[-1] if inside and len(words) <= _LONGEST_LINE else None
        if last and _fills(scan, last, last.start, end, may_have_remark=False) and last.value != Fraction(0):
            rates = [one for one in inside[:-1] if one.kind == "percent"]
            yield Line(scan.words(start, last.start).strip("-•*:.= "), {0: last}, {}, rates, frozenset())
        else:
            yield None
        start = end + 1
