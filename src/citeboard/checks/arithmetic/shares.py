"""Percentages in a table that are not the share they claim to be of a whole that the table states."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from citeboard.checks.arithmetic.ledgers import Ledger, Line
from citeboard.checks.arithmetic.slips import Slip, rounding
from citeboard.checks.phrasing import like, written
from citeboard.text.quantities import Quantity

_GROUP_SIZE = re.compile(r"\b[Nn]\s?=\s?(\d[\d,]*)")
_CHARGED_ON_SUM = re.compile(
    r"\b(?:vat|gst|tax|retention|retainage|discount|contingency|overheads?|profit|mark-?up|depreciation)\b",
    re.IGNORECASE,
)

_Pair = tuple[Line, Quantity, Quantity]  # a part and its percentage


def wrong_shares(ledger: Ledger) -> Iterator[Slip]:
    for column in sorted({column for line in ledger.lines for column in line.amounts}):
        lines = [line for line in ledger.lines if column in line.amounts]
        within = [(line, line.amounts[column], line.shares[column]) for line in lines if column in line.shares]
        beside = [
            (line, line.amounts[column], share)
            for line in lines
            if (share := line.amounts.get(column + 1)) and share.kind == "percent"
        ]
        for pairs in (within, beside):
            yield from _odd_ones(ledger, column, [pair for pair in pairs if pair[1].kind != "percent"])
        yield from _charges(ledger, column, lines)


def _odd_ones(ledger: Ledger, column: int, pairs: Sequence[_Pair]) -> Iterator[Slip]:
    """The whole is the header's "N=120", a total row or the column's sum: whichever most of the rows bear out."""
    wholes = [Fraction(size.replace(",", "")) for size in _GROUP_SIZE.findall(ledger.header(column))]
    is_declared = bool(wholes)
    wholes += [line.amounts[column].value for line in ledger.lines if line.is_total and column in line.amounts][-3:]
    wholes.append(sum((part.value for line, part, _ in pairs if not line.is_total), Fraction(0)))
    verdicts = [(whole, [pair for pair in pairs if not _is_share(*pair[1:], whole)]) for whole in wholes if whole > 0]
    if not verdicts:
        return
    whole, odd = min(verdicts, key=lambda verdict: len(verdict[1]))
    if len(pairs) - len(odd) < (1 if is_declared else 2) or len(odd) > max(1, len(pairs) // 5):
        return
    for line, part, share in odd:
        computed = part.value / whole * 100
        # A row may be a share of another row instead, or a rate of some other kind.
        others = (other.amounts[column].value for other in ledger.lines if column in other.amounts)
        if abs(computed - share.value) * 2 < computed and not any(_is_share(part, share, one) for one in others if one):
            working = f"{written(part)} out of {like(whole, part)} is"
            yield Slip(ledger.topic(line, column), share, computed, working, [part])


def _is_share(part: Quantity, share: Quantity, whole: Fraction) -> bool:
    return abs(abs(part.value / whole * 100) - abs(share.value)) <= share.precision + rounding(part) / abs(whole) * 200


def _charges(ledger: Ledger, column: int, lines: Sequence[Line]) -> Iterator[Slip]:
    """A row such as "VAT at 20%" straight after a total or a gross sum is that share of the total."""
    for index, line in enumerate(lines[1:], 1):
        stated, base = line.amounts[column], lines[index - 1].amounts[column]
        if len(line.rates) != 1 or stated.kind not in ("money", "number") or not _CHARGED_ON_SUM.search(line.label):
            continue
        rate, above = (
            line.rates[0].value / 100,
            [one.amounts[column].value for one in lines[max(0, index - 50) : index]],
        )
        bases = [*above, *(sum(above[first:], Fraction(0)) for first in range(len(above)))]
        computed = abs(base.value) * rate
        is_near = abs(computed - abs(stated.value)) * 4 < computed
        is_explained = any(
            abs(abs(one) * rate - abs(stated.value)) <= max(stated.precision, Fraction(1)) for one in bases
        )
        follows_total = lines[index - 1].is_total or lines[index - 1].label.lower().startswith("gross")
        if follows_total and not line.is_total and is_near and not is_explained:
            working = f"{written(line.rates[0])} of {written(base)} is"
            yield Slip(ledger.topic(line, column), stated, computed * stated.sign, working, [base])
