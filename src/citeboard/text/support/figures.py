"""Whether a source holds a claim's amounts and dates, in whatever spelling."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from citeboard.text.folding import fold
from citeboard.text.quantities import Quantity, find_scale_note, rounds_to, same_value
from citeboard.text.quantities.units import units_named_in
from citeboard.text.support.source import Source, Span, counted_thing

_WORD_BEFORE = re.compile(r"\b([A-Z]\w*)[ ]\Z")
_CLAUSE = re.compile(r"\d{1,2}\.\d{1,2}")
_YEAR_SPAN = re.compile(r"\b(19|20)(\d\d)[/-](?:\1)?(\d\d)\b(?![/-]\d)")
_DAYS_BEFORE = re.compile(r"(?<![\w.,$€£])(?:\d\d?(?:, | and | to |[-–]))+(?=\d\d? [A-Z])")  # "1, 8 and 29 May"
_ROUGHEST = Fraction(1, 10)  # "about" forgives rounding, but never by more than this share of the figure


def unsupported_figures(claim: str, quantities: Sequence[Quantity], sources: Sequence[Source]) -> Iterator[Span]:
    for stated in quantities:
        if stated.kind == "date":
            is_held = any(_holds_date(source, stated) for source in sources)
        else:
            is_held = all(_is_held(claim, spelling, sources) for spelling in _spellings(stated))
        if not is_held and not any(_holds_as_label(source, claim, stated) for source in sources):
            yield stated.start, stated.end


def _spellings(quantity: Quantity) -> list[Quantity]:
    """One quantity, or two where its words and figures disagree."""
    if quantity.words_disagree and quantity.words_value is not None:
        return [quantity, quantity._replace(value=quantity.words_value)]
    return [quantity]


def _holds_as_label(source: Source, claim: str, stated: Quantity) -> bool:
    """What reads as a number in "SSAE 18" is a label in "(SSAE) No. 18". The word before it ties the two."""
    is_bare = _CLAUSE.fullmatch(stated.text) and not counted_thing(claim, stated).endswith("s")
    if is_bare and re.search(rf"(?<![\d.]){re.escape(stated.text)}\([a-z]", source.labels):
        return True  # "2.7" for the clause that holds "2.7(a)"
    before = _WORD_BEFORE.search(claim, max(0, stated.start - 30), stated.start)
    if not before or not stated.text.replace(".", "").isdigit() or counted_thing(claim, stated).endswith("s"):
        return False
    label = rf"\b{re.escape(fold(before[1]))}\W{{1,3}}(?:no\.?\s|number\s)?{re.escape(stated.text)}(?![.,]?\d)"
    return re.search(label, source.labels) is not None


def _holds_date(source: Source, stated: Quantity) -> bool:
    held = [date for quantity in source.quantities for date in quantity.dates]
    years = {int(q.text) for q in source.quantities if len(q.text) == 4 and q.text.isdecimal()}
    for century, first, last in _YEAR_SPAN.findall(source.folded):
        if int(last) == int(first) + 1:
            years |= {int(century + first), int(century + last)}
    for days in _DAYS_BEFORE.finditer(source.text):
        last = [date for quantity in source.quantities if quantity.start == days.end() for date in quantity.dates]
        held += (date._replace(day=int(day)) for date in last if date.day for day in re.findall(r"\d+", days[0]))
    # A table's heading gives "June 30," once and the years beside it.
    held += [date._replace(year=year) for date in held if not date.year for year in years]
    return any(
        (ours.year in years and not any(ours[1:5])) or any(ours.covers(theirs) for theirs in held)
        for ours in stated.dates
    )


def _is_held(claim: str, stated: Quantity, sources: Sequence[Source]) -> bool:
    texts = [text for source in sources for text in (source.folded, *map(fold, source.scales))]
    may_lend_unit = _may_be_in(stated, frozenset().union(*map(units_named_in, texts)))
    counted = counted_thing(claim, stated)
    if stated.text.lower() == "one" and counted and not any(_may_count(source, counted) for source in sources):
        return True  # it says no more than "a"
    for source in sources:
        for held in _candidates(claim, stated, source):
            readings = [held]
            if stated.kind == "number" and held.kind != "time":
                # A bare figure may repeat any amount, but "30 containers" is not "30 days".
                if counted in ("", counted_thing(source.text, held)):
                    readings.append(_as_number(held))
            elif held.kind == "number" and may_lend_unit and not counted_thing(source.text, held):
                readings.append(held._replace(kind=stated.kind, unit=stated.unit))
            if any(_equal(reading, stated) for reading in readings):
                return True
    return False


def _may_count(source: Source, thing: str) -> bool:
    return thing.removesuffix("y") in source.folded and any(one.kind == "number" for one in source.quantities)


def _candidates(claim: str, stated: Quantity, source: Source) -> Iterator[Quantity]:
    yield from source.scaled_quantities
    rescaled = {q.end: q.value for q in source.scaled_quantities} if _drops_scale(claim, stated, source) else {}
    for quantity in source.quantities:
        if abs(rescaled.get(quantity.end, quantity.value)) == abs(quantity.value):
            yield from _spellings(quantity)


def _drops_scale(claim: str, stated: Quantity, source: Source) -> bool:
    """Whether the claim would turn a table's "1,577", in millions, into a plain "$1,577"."""
    is_price = stated.precision <= Fraction(1, 100) or bool(stated.per)  # tables do not scale per-share figures
    is_quotation = " ".join(claim.split()) in " ".join(source.text.split())
    return stated.kind == "money" and bool(source.scales) and not (is_price or is_quotation or find_scale_note(claim))


def _as_number(quantity: Quantity) -> Quantity:
    value = Fraction(quantity.text) if quantity.dates and quantity.text.isdecimal() else quantity.value
    return quantity._replace(kind="number", unit="", per="", value=value)


def _may_be_in(stated: Quantity, named: frozenset[tuple[str, str]]) -> bool:
    """A table's bare figure takes its unit from a heading. Money needs only that no other currency is named."""
    if (stated.kind, stated.unit) in named or stated.kind == "ratio":
        return True
    return stated.kind == "money" and not any(kind == "money" for kind, _ in named)


def _equal(held: Quantity, stated: Quantity) -> bool:
    if stated.value >= 0:  # "a loss of 5" restates "(5)"; "-5" does not restate "5"
        held = held.times(held.sign)
    elif "(" in stated.text and not stated.text.startswith("-") and held.value > 0 and stated.kind == "number":
        held = held.times(-1)  # brackets in a sentence may be an aside
    # Only a currency makes it likely enough that "1.234" is a thousand and more.
    values = held.readings if held.kind == "money" else [held.value]
    readings = [held._replace(value=value, alternative=None) for value in values]
    stated = stated._replace(alternative=None)
    if any(same_value(reading, stated) for reading in readings):
        return True
    return stated.bound == "about" and rounds_to(held, stated._replace(precision=_rounding(stated)))


def _rounding(stated: Quantity) -> Fraction:
    """What a figure was rounded to, taking trailing zeros as rounded off: 100,000 for "about 600,000"."""
    step = stated.precision or Fraction(1)
    while stated.value and stated.value % (step * 10) == 0:
        step *= 10
    return min(step, abs(stated.value) * _ROUGHEST * 2)
