"""A table's note on scale and currency, such as "in thousands, except per share data" or "USD '000"."""

from functools import lru_cache
from typing import NamedTuple

from citeboard.text.folding import fold
from citeboard.text.patterns import any_of, compiled
from citeboard.text.quantities.numerals import SCALES
from citeboard.text.quantities.quantity import Quantity
from citeboard.text.quantities.units import CURRENCY_PREFIXES, UNITS

_MARKS = SCALES | {"000": 10**3, "k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mio": 10**6, "bn": 10**9}
_CURRENCIES = CURRENCY_PREFIXES | {
    spelling: unit.name for spelling, unit in UNITS.items() if unit.kind == "money" and unit.factor == 1
}
_MARK = compiled(rf"(?:(?<![a-z0-9,.])|(?<=usd|eur|gbp|rmb))({any_of(_MARKS)})'?s?(?![a-z0-9])")
_CURRENCY = compiled(rf"(?<![a-z])({any_of(_CURRENCIES)})(?:(?<![a-z])|(?![a-jln-z]))")
_PER_SHARE = compiled(r"per[\s-](?:\w+\s){0,3}(?:share|unit|ads)\b|\beps\b|par value")
_OWN_SCALE = compiled(rf"[0-9][\s)-]*(?:{any_of(SCALES)}|(?:[kmbt]|m[mn]|mio|mln|bn|cents?|pence)\b|[¢万亿])")
_NOTE = compiled(
    r"(?:[$€£]|\b[A-Z]{3}\b)?[ ]?(?:(?i:\bin (?:thousand|million|billion|lakh|crore)s\b)[^)\n|.]{0,60}|['’]000)"
    r"|(?:[$€£]|\b(?:USD|EUR|GBP))[ ]?(?:000|[mM]|million|bn)s?\b"
)
_EXCEPTION = compiled(r"\bexcept\b[^)|:]*[)|:]")  # of the note itself, where it heads the row
_ROW_LABEL_REACH = 200


class Scale(NamedTuple):
    factor: int
    currency: str
    spares_share_counts: bool


@lru_cache(maxsize=256)
def read_scale(note: str) -> Scale:
    rule, _, exceptions = fold(note).partition("except")
    mark, currency = _MARK.search(rule), _CURRENCY.search(rule)
    return Scale(
        _MARKS[mark[1]] if mark else 1,
        _CURRENCIES[" ".join(currency[1].split())] if currency else "",
        "share" in _PER_SHARE.sub("", exceptions),
    )


def find_scale_note(text: str) -> str:
    """The text's own note on the scale of its figures, or ""."""
    match = _NOTE.search(text)
    return match[0] if match else ""


def scaled(folded: str, amount: Quantity, scale: Scale) -> Quantity:
    """Apply the note to a bare number or sum of money, unless it has a scale of its own or is a per-share figure."""
    if amount.kind not in ("number", "money") or amount.in_words or amount.ordinal:
        return amount
    if _OWN_SCALE.search(amount.text.lower()):
        return amount
    row = folded[max(0, amount.start - _ROW_LABEL_REACH) : amount.start].rpartition("\n")[2]
    row = _EXCEPTION.sub("", row)
    counts_shares = "shares" in row and amount.kind == "number"
    if amount.per == "share" or (scale.spares_share_counts if counts_shares else _PER_SHARE.search(row)):
        factor = 1
    else:
        factor = scale.factor
    if scale.currency and not counts_shares and (amount.kind == "number" or amount.text.lstrip("(-")[0] == "$"):
        amount = amount._replace(kind="money", unit=scale.currency)
    return amount.times(factor)
