"""Walk a text once and read each date, time and amount in it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from citeboard.text.folding import fold
from citeboard.text.quantities import dates, labels, numerals
from citeboard.text.quantities.amounts import read_amount
from citeboard.text.quantities.qualifiers import qualified
from citeboard.text.quantities.quantity import Date, Quantity
from citeboard.text.quantities.scales import read_scale, scaled
from citeboard.text.quantities.units import CURRENCY_PREFIXES

_START = re.compile(
    rf"""
      (?P<figures> [0-9{numerals.VULGAR}] | \.(?<![\w.)]\.)(?=[0-9]) )
    | (?<![a-zà-ÿ]) (?: (?P<words> {numerals.FIRST_WORD} \b ) | (?P<calendar> {dates.FIRST_WORD} ) )
    """,
    re.VERBOSE,
)
_RANGE_JOINT = re.compile(r"[ ]?-[ ]?|-?\s(?:to|and|or|through)\s")
_NOT_A_COUNT = re.compile(r"-(?!to\b)[a-z]|\s(?:another|of\s(?:the|its|these|those|them|which|whom|our|such))\b")
_PRONOUN_LEADS = ("no ", "any ", "the ", "this ", "that ", "which ", "each ", "every ")
_YEARS = range(1900, 2100)


def find_quantities(text: str, *, scale: str = "") -> list[Quantity]:
    """Every amount, date and time in the text, in order and not overlapping.

    `scale` is the note of the table that the text comes from, such as "in thousands" or "USD '000".
    A range gives two quantities, bounded "at least" and "at most", that share the unit.
    """
    folded = fold(text)
    found: list[Quantity] = []
    for quantity in _walk(text, folded, in_table=bool(scale)):
        if quantity.kind not in ("date", "time"):
            quantity = qualified(folded, quantity)
        if found and quantity.start - found[-1].end <= 10:
            found[-1], quantity = _as_range(folded, found[-1], quantity)
        found.append(quantity)
    return [scaled(folded, quantity, read_scale(scale)) for quantity in found] if scale else found


def find_dates(text: str) -> list[Quantity]:
    """The dates among the text's quantities, from whole dates down to bare years."""
    return [quantity for quantity in find_quantities(text) if quantity.kind == "date"]


def _walk(text: str, folded: str, *, in_table: bool) -> Iterator[Quantity]:
    at = floor = listed_label = 0
    while match := _START.search(folded, at):
        start = match.start()
        quantity = None
        if match.lastgroup == "calendar":
            quantity = dates.read_date(text, folded, start) or dates.read_time(text, folded, start)
            at = match.end()
        elif match.lastgroup == "words":
            quantity, at = _read_words(text, folded, start, floor)
        elif _inside_code(folded, start, floor):
            at = labels.code_end(folded, start)
        else:
            labelled = 0 < start == listed_label or labels.follows_label(text, folded, start)
            quantity, at = _read_figures(text, folded, start, floor, labelled=labelled, in_table=in_table)
            if labelled and quantity is None:
                listed_label = labels.next_label(folded, at)
        if quantity:
            at = floor = quantity.end
            yield quantity


def _inside_code(folded: str, start: int, floor: int) -> bool:
    """Whether the digits continue something like "A1" or "COVID-19"."""
    before = folded[max(floor, start - 6) : start]
    if before[-1:] in ("-", "/", "."):
        before = before[:-1]
        if before.endswith(("-to", "mid", "pre", "post", "rs")):
            return False
    elif before == "t":  # "2024-01-02T10:00"
        return False
    last = before[-1:]
    return (last == "_" or "a" <= last <= "z") and not before.endswith(tuple(CURRENCY_PREFIXES))


def _read_words(text: str, folded: str, start: int, floor: int) -> tuple[Quantity | None, int]:
    if date := dates.read_date(text, folded, start):
        return date, date.end
    amount = read_amount(text, folded, start, floor)
    if amount is None:
        return None, start + 1
    if amount.in_words and not _counts(text, folded, amount):
        return None, amount.end
    return amount, amount.end


def _counts(text: str, folded: str, amount: Quantity) -> bool:
    """Number words are often just words: "third party", "no one", "one-time", "in millions"."""
    first = folded[amount.start : amount.end].split()[0]
    if first in ("hundred", *numerals.SCALES) and not folded.endswith("a ", 0, amount.start):
        return False
    if amount.ordinal:
        return amount.kind == "duration" and (amount.value > 4 or amount.text.lower().endswith(("day", "anniversary")))
    if amount.kind != "number":
        return True
    if first == "half":
        return amount.value > 1 or folded.startswith(" of", amount.end)
    if labels.follows_label(text, folded, amount.start):
        return False
    if amount.value == 1:
        return not (_NOT_A_COUNT.match(folded, amount.end) or folded.endswith(_PRONOUN_LEADS, 0, amount.start))
    return True


def _read_figures(
    text: str, folded: str, start: int, floor: int, *, labelled: bool, in_table: bool
) -> tuple[Quantity | None, int]:
    date = dates.read_date(text, folded, start) or dates.read_time(text, folded, start)
    if date and not (labelled and not date.value // 10_000):
        return date, date.end
    amount = read_amount(text, folded, start, floor)
    if amount and amount.kind != "number" and (not labelled or _outweighs_label(amount)):
        return _signed(text, folded, amount, floor, in_table=in_table), amount.end
    if end := labels.phone_end(folded, start):
        return None, end
    if amount is None or (labelled and "," not in amount.text) or labels.is_label(text, folded, amount):
        return None, labels.code_end(folded, start)
    if len(amount.text) == 4 and amount.text.isdigit() and int(amount.text) in _YEARS:
        return dates.date_quantity(text, start, amount.end, (Date(int(amount.text)),)), amount.end
    if len(amount.text) <= 2 and not in_table and _is_bracketed(folded, amount, floor) and not _in_cell(text, amount):
        return None, amount.end  # "(2)" marks a list item or a footnote
    return _signed(text, folded, amount, floor, in_table=in_table), amount.end


def _outweighs_label(amount: Quantity) -> bool:
    """ "Under Section 4, 30 days" has a duration; "Section 4.2 Business Days" has none."""
    unit_word = amount.text.split()[-1]
    return amount.kind in ("money", "percent") or unit_word.islower()


def _is_bracketed(folded: str, amount: Quantity, floor: int) -> bool:
    return amount.start > floor and folded[amount.start - 1] + folded[amount.end : amount.end + 1] in ("()", "[]")


def _in_cell(text: str, amount: Quantity) -> bool:
    """Whether the bracketed amount has a table cell, or the whole text, to itself."""
    before = text[max(0, amount.start - 4) : amount.start - 1].rstrip(" ")[-1:]
    after = text[amount.end + 1 : amount.end + 4].lstrip(" ")[:1]
    return before in ("|", "\t", "") and after in ("|", "\t", "\n", "")


def _signed(text: str, folded: str, amount: Quantity, floor: int, *, in_table: bool) -> Quantity:
    """Accounts put a loss in brackets. Prose puts an aside in them: "the fee ($5,000)" is no loss."""
    if amount.kind not in ("number", "money", "percent") or not _is_bracketed(folded, amount, floor):
        return amount
    is_bare = amount.kind == "number" and amount.text[-1].isdigit()
    if folded[amount.end] != ")" or not (is_bare or in_table or _in_cell(text, amount)):
        return amount
    start, end = amount.start - 1, amount.end + 1
    return amount._replace(
        start=start,
        end=end,
        text=text[start:end],
        value=-abs(amount.value),
        alternative=amount.alternative and -abs(amount.alternative),
    )


def _as_range(folded: str, low: Quantity, high: Quantity) -> tuple[Quantity, Quantity]:
    """In "5-10%" and "between $5 and $10 million", give each end what is written only once."""
    joint = _RANGE_JOINT.fullmatch(folded, low.end, high.start)
    if joint is None or low.kind in ("date", "time"):
        return low, high
    word = joint[0].strip("- \n")
    lead = folded[max(0, low.start - 8) : low.start]
    if word == "and" and not lead.endswith("between "):
        return low, high
    if high.kind == "date":
        return _as_day_range(low, high), high
    if low.kind == "money" and high.kind == "number" and not word:
        high = high._replace(kind="money", unit=low.unit)
    if high.kind == "time" or low.kind not in ("number", high.kind):
        return low, high
    shares_ending = low.text[-1].isdigit() or (low.kind == "number" and low.words_value is None)
    if shares_ending and (factor := _written_factor(high)) != 1 and abs(low.value * factor) <= abs(high.value):
        low = low._replace(value=low.value * factor, precision=low.precision * factor)
    if low.kind == "number":
        low = low._replace(kind=high.kind, unit=high.unit)
    low = low._replace(per=low.per or high.per)
    if word == "or" or lead.endswith("from ") or low.bound or low.unit != high.unit or low.value >= high.value:
        return low, high
    return low._replace(bound="at least"), high._replace(bound="at most")


def _written_factor(amount: Quantity) -> Fraction:
    """What the scale and unit after the figures multiply them by: a million for "$10 million"."""
    folded = fold(amount.text)
    digit = re.search(r"\.?[0-9]", folded)
    numeral = digit and numerals.read_figures(folded, digit.start(), spaced=True)
    return abs(amount.value) / numeral.value if numeral and numeral.value else Fraction(1)


def _as_day_range(low: Quantity, high: Quantity) -> Quantity:
    """The "5" of "5-9 May 2025"."""
    last = high.dates[0]
    if low.kind != "number" or low.value not in range(1, last.day) or not high.text[0].isdigit():
        return low
    first = last._replace(day=int(low.value))
    return Quantity(low.start, low.end, low.text, "date", high.value - last.day + first.day, dates=(first,))
