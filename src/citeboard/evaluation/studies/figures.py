"""Whether a line gives an expected figure or date, however either is spelt."""

import re
from fractions import Fraction

from citeboard.text.folding import fold
from citeboard.text.quantities import Quantity, comparable, find_quantities, same_value

_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:e[-+]?\d{1,2})?")


def figures(text: str) -> list[Quantity]:
    """A year on its own is a number."""
    if _PLAIN_NUMBER.fullmatch(plain := fold(text).strip("\"'*! ").rstrip(".")):
        return [Quantity(0, len(text), plain, "number", Fraction(plain))]
    found = find_quantities(text)
    return [figures(one.text)[0] if one.kind == "date" and one.text.isdecimal() else one for one in found]


def as_date(text: str) -> Quantity | None:
    """If the text is a date, and no more."""
    bare = text.strip("\"'“”*.! ")
    return next((one for one in figures(bare) if one.kind == "date" and one.text == bare), None)


def is_same_date(given: Quantity, expected: Quantity) -> bool:
    """An answer may say more than "May 2025", and may quote its source's 09/05/2025: either reading will do."""
    wanted = expected.dates[0]
    return any(map(wanted.covers, given.dates)) if wanted.month else same_value(given, expected) is True


def is_near(expected: Quantity, question: str, line: str, tolerance: float) -> bool:
    """The figure meant is the first of a fitting kind that does not merely repeat the question's."""

    def fits(figure: Quantity) -> bool:
        kinds = {figure.kind, expected.kind}
        return comparable(figure, expected) or ("number" in kinds and kinds.isdisjoint(("date", "time")))

    asked = {figure.value for figure in figures(question)}
    given = min(
        filter(fits, figures(line)),
        key=lambda figure: (figure.value in asked, figure.kind == "number" and expected.kind != "number"),
        default=None,
    )
    if given is None:
        return False
    if expected.kind == "date":
        return is_same_date(given, expected)
    measures = (given.unit, expected.unit), (given.per, expected.per)
    if expected.kind == "time" or any(ours and theirs and ours != theirs for ours, theirs in measures):
        return same_value(given, expected) is True
    values = [given.value]
    if {given.kind, expected.kind} == {"percent", "number"}:  # a spreadsheet holds 4% as 0.04
        values.append(given.value / 100 if given.kind == "percent" else given.value * 100)
    reach = Fraction(str(tolerance)) * abs(expected.value)
    return any(abs(value - expected.value) <= reach for value in values)
