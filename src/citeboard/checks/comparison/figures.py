"""Sets a term's figures beside those of the clauses that answer to it."""

from collections.abc import Collection, Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from citeboard.checks.comparison.values import (
    Difference,
    Value,
    agree,
    alike,
    is_firm,
    is_small_number,
    nearness,
    spelled,
)
from citeboard.documents.passages import passages_in
from citeboard.records.content import Content
from citeboard.search import terms

_CONTEXT = 60  # characters on each side of a figure that say what it is
_BESIDE = 16  # and those that say what a bare number counts
_SAME_ORDER = 0.4


class Tally(NamedTuple):
    same: list[tuple[Value, Value]]
    different: list[Difference]
    unmet: list[Value]  # the term's, with nothing certain to set beside them
    extra: list[Value]  # the draft's, which answer to none of the term's

    def described(self) -> str:
        parts = [f"{spelled(ours)} {_relation(ours, theirs)} {spelled(theirs)}" for ours, theirs in self.same]
        parts += [f"{spelled(was)} is not {spelled(now)}" for was, now in self.different]
        return "; ".join(parts + [f"nothing there equals {spelled(value)}" for value in self.unmet])


def tally(
    baseline: Content,
    ours: Sequence[Value],
    draft: Content,
    theirs: Sequence[Value],
    spoken_for: Collection[Value] = (),
) -> Tally:
    """Equal figures pair first, then those of one kind by the words around them.

    A figure that equals one of `spoken_for`, which are other terms', is not taken for a changed one.
    """
    free, same, unequal = list(theirs), [], []
    for value in ours:
        if equal := [other for other in free if alike(value, other) and agree(value, other)]:
            same.append((value, match := max(equal, key=lambda other: _kinship(baseline, value, draft, other))))
            free.remove(match)
        elif repeated := [other for _, other in same if alike(value, other) and agree(value, other)]:
            same.append((value, repeated[0]))
        else:
            unequal.append(value)
    free = [one for one in free if one.kind != "date" or not any(one.dates == other.dates for _, other in same)]
    free = [other for other in free if not any(alike(one, other) and agree(one, other) for one in spoken_for)]
    different, unmet = [], []
    for value in unequal:
        # A bare year is met by any date in it, so it has no hold on that date.
        loose = [other for ours, other in same if ours.kind == "date" and not is_firm(ours)]
        anchor = min(same, key=lambda pair: abs(pair[0].start - value.start), default=None)
        # "Immediately" stands for a period only in a clause that states none.
        is_stated = any(is_firm(other) and alike(value, other) for other in theirs)
        rivals = {
            other: _kinship(baseline, value, draft, other) + nearness(value, other) + _closeness(draft, other, anchor)
            for other in (*free, *loose)
            if _could_replace(value, other)
            and (other.value or is_firm(other) or not is_stated)
            and (not is_small_number(value) or _around(baseline, value, _BESIDE) & _around(draft, other, _BESIDE))
        }
        rival = max(rivals, key=rivals.__getitem__, default=None)
        if rival and agree(value, rival) is False:
            different.append(Difference(value, rival))
            free = [other for other in free if other != rival]
        else:
            unmet.append(value)
    return Tally(same, different, unmet, free)


def is_total(change: Difference, others: Collection[Value]) -> bool:
    """Whether the draft's figure is the term's plus another of the baseline's: an increase, stated as a new total."""
    was, now = change
    addends = (
        one for one in others if one.kind == was.kind == now.kind == "money" and one.unit == was.unit == now.unit
    )
    return any(was.value + one.value == now.value != 2 * was.value for one in addends)


def period_until(end: Value, draft: Content) -> Value | None:
    """A date as a period from the draft's own date, if it falls a whole number of months later, give or take a day."""
    if end.kind != "date" or end.ambiguous or not all(end.dates[0][:3]) or len(draft.date) != len("2000-01-01"):
        return None
    start, last = date.fromisoformat(draft.date), date(*end.dates[0][:3])
    months = (last.year - start.year) * 12 + last.month - start.month
    if months <= 0 or start.day - last.day not in (0, 1):
        return None
    return end._replace(kind="duration", value=Fraction(months), unit="month", dates=(), bound="")


def _relation(ours: Value, theirs: Value) -> str:
    """A year or a month only takes in a day."""
    return "overlaps" if ours.kind == "date" and ours.dates != theirs.dates else "equals"


def _could_replace(value: Value, other: Value) -> bool:
    is_vague = value.kind == "date" and not (is_firm(value) and is_firm(other))
    return alike(value, other) and not is_vague and nearness(value, other) >= _SAME_ORDER


def _closeness(draft: Content, other: Value, anchor: tuple[Value, Value] | None) -> float:
    """Figures that stand together in the term, as a rate and its date do, share a sentence or row in the draft."""
    return float(anchor is not None and len(passages_in(draft, *sorted((other.start, anchor[1].start)))) == 1)


def _kinship(baseline: Content, ours: Value, draft: Content, theirs: Value) -> float:
    """How alike two figures are in form and in the words around them."""
    a, b = _around(baseline, ours, _CONTEXT), _around(draft, theirs, _CONTEXT)
    form = (ours.unit == theirs.unit) + (ours.per == theirs.per) + (ours.bound == theirs.bound)
    return 3 * len(a & b) / (len(a) or 1) + 0.2 * form


def _around(content: Content, value: Value, reach: int) -> set[str]:
    text = content.text
    return set(terms(f"{text[max(value.start - reach, 0) : value.start]} {text[value.end : value.end + reach]}"))
