"""Walk a text once and read each date, time and amount in it."""

import re
from collections.abc import Iterator

from citeboard.text.folding import fold
from citeboard.text.patterns import compiled
from citeboard.text.quantities import dates, labels, numerals
from citeboard.text.quantities.amounts import read_amount
from citeboard.text.quantities.qualifiers import qualified
from citeboard.text.quantities.quantity import Date, Quantity
from citeboard.text.quantities.ranges import as_range
from citeboard.text.quantities.scales import read_scale, scaled
from citeboard.text.quantities.units import CURRENCY_PREFIXES

_START = compiled(
    rf"""
      (?P<figures> [0-9{numerals.VULGAR}] | \.(?<![\w.)]\.)(?=[0-9]) )
    | (?<![a-zà-ÿ]) (?: (?P<words> {numerals.FIRST_WORD} \b ) | (?P<calendar> {dates.FIRST_WORD} ) )
    """,
    re.VERBOSE,
)
_NOT_A_COUNT = compiled(
    r"-(?!to\b)[a-z]|\s(?:another|for|that|which|whose|where|with|of\s(?:the|its|these|those|them|which|whom|our|such))\b"
)
_CURRENCY_PREFIXES = tuple(CURRENCY_PREFIXES)
_PRONOUN_LEAD = compiled(r"\b(?:no|any|which|each|every|(?:the|this|that|an?)(?:\s(?![a-z]*s\s|had|of)[a-z]+)?)\s\Z")
_YEAR = compiled(r"(?:19|20)[0-9]{2}")
_YEAR_OVER_COLUMN = compiled(rf"{_YEAR.pattern}(?:\s(?:%|(?:us)?[$£]|(?:€|usd|eur|gbp|rmb)\s?(?:'?000|m))|\([0-9]\))")
_FIGURE_BEFORE = compiled(r"(?<![0-9.,])[0-9][0-9,]*+(?P<decimals>\.[0-9]++)?[ ]?\Z")
_COUNT_FOLLOWS = compiled(r"\s(?:shares|units|pieces|copies|cartons|bags|users|employees|patients)\b")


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
        if found:
            found[-1], quantity = as_range(folded, found[-1], quantity)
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
            at = start + 1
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
    return (last == "_" or last.islower()) and not before.endswith(_CURRENCY_PREFIXES)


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
    return amount.value != 1 or not _is_pronoun(folded, amount)


def _is_pronoun(folded: str, one: Quantity) -> bool:
    lead = _PRONOUN_LEAD.search(folded, max(0, one.start - 24), one.start)
    return bool(lead or _NOT_A_COUNT.match(folded, one.end))


def _read_figures(
    text: str, folded: str, start: int, floor: int, *, labelled: bool, in_table: bool
) -> tuple[Quantity | None, int]:
    date = dates.read_date(text, folded, start) or dates.read_time(text, folded, start)
    if date and not (labelled and not date.value // 10_000):
        return date, date.end
    if _YEAR_OVER_COLUMN.match(folded, start) and folded[start - 1 : start] not in ("$", "£", "€"):
        return _year(text, start), start + 4
    amount = read_amount(text, folded, start, floor)
    if amount and not _is_bare(amount) and (not labelled or _outweighs_label(amount)):
        return _signed(text, folded, amount, floor, in_table=in_table), amount.end
    if end := labels.phone_end(folded, start):
        return None, end
    if amount is None or (labelled and "," not in amount.text) or labels.is_label(text, folded, amount):
        return None, labels.code_end(folded, start)
    if _YEAR.fullmatch(amount.text) and not _COUNT_FOLLOWS.match(folded, amount.end):
        return _year(text, start), amount.end
    brackets = len(amount.text) <= 2 and not in_table and _brackets(folded, amount, floor)
    if brackets and not _has_own_cell(text, *brackets):
        return None, amount.end  # "(2)" marks a list item or a footnote
    return _signed(text, folded, amount, floor, in_table=in_table), amount.end


def _is_bare(amount: Quantity) -> bool:
    """A number with no unit or scale, which may yet prove to be a label."""
    return amount.kind == "number" and (amount.ordinal or not amount.text[-1].isalpha())


def _year(text: str, start: int) -> Quantity:
    return dates.date_quantity(text, start, start + 4, (Date(int(text[start : start + 4])),))


def _outweighs_label(amount: Quantity) -> bool:
    """There is a duration in "under Section 4, 30 days", and none in "Section 4.2 Business Days"."""
    unit_word = amount.text.split()[-1]
    return amount.kind in ("money", "percent") or unit_word[0].islower()


def _brackets(folded: str, amount: Quantity, floor: int) -> tuple[int, int] | None:
    """Where the brackets round the amount start and end. A layout may pad the closing one: "(3,110 )"."""
    opening = folded[amount.start - 1] if amount.start > floor else ""
    end = amount.end + 1 + folded.startswith(" ", amount.end)
    return (amount.start - 1, end) if opening + folded[end - 1 : end] in ("()", "[]") else None


def _has_own_cell(text: str, start: int, end: int) -> bool:
    """Whether the stretch has a table cell, or the whole text, to itself."""
    before = text[max(0, start - 3) : start].rstrip(" ")[-1:]
    after = text[end : end + 3].lstrip(" ")[:1]
    return before in ("|", "\t", "") and after in ("|", "\t", "\n", "")


def _signed(text: str, folded: str, amount: Quantity, floor: int, *, in_table: bool) -> Quantity:
    """Accounts put a loss in brackets. Prose puts an aside in them: "the fee ($5,000)" is no loss."""
    brackets = _brackets(folded, amount, floor)
    if not brackets or amount.ordinal or amount.kind not in ("number", "money", "percent") or "/" in amount.text:
        return amount
    start, end = brackets
    may_be_loss = folded[start] == "(" and (_is_bare(amount) or in_table or _has_own_cell(text, start, end))
    if not may_be_loss or _glosses_a_figure(text, amount, start, end):
        return amount
    return amount.times(-amount.sign)._replace(start=start, end=end, text=text[start:end])


def _glosses_a_figure(text: str, amount: Quantity, start: int, end: int) -> bool:
    """A share or a spread, as in "14 (6.5)". Two columns of an account share no cell, and are rounded alike."""
    before = _FIGURE_BEFORE.search(text, max(0, start - 24), start)
    if before is None:
        return False
    is_count_and_share = not before["decimals"] and "." in amount.text and amount.value <= 100
    return is_count_and_share or (_has_own_cell(text, before.start(), end) and "," not in amount.text)
