"""The keyword index of the entries that belong to no run. Only a cache.

Each term carries its inquiry, so that a small blackboard is searched without reading a large one's lists.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from sqlalchemy import Connection

from citeboard.store import full_text

_INQUIRY_DIGITS = 8
_MOST_TERMS = 12
_COMMON = 64  # of a term that this many entries hold, only the latest are read
_MOST_WEIGHED = 64


def last(db: Connection) -> int:
    """The serial up to which entries have been indexed."""
    return db.exec_driver_sql("SELECT rowid FROM entry_terms ORDER BY rowid DESC LIMIT 1").scalar() or 0


def add(db: Connection, entries: Iterable[tuple[int, str, Iterable[str]]]) -> None:
    """Each is a serial, an inquiry and terms."""
    if rows := [(serial, " ".join(_scoped(inquiry, terms))) for serial, inquiry, terms in entries]:
        full_text.of(db).add_entries(db, rows)


def clear(db: Connection) -> None:
    db.exec_driver_sql("DELETE FROM entry_terms")


def erase(db: Connection, serials: Collection[int]) -> None:
    if serials:
        full_text.of(db).erase_entries(db, serials)
    full_text.of(db).forget_dropped(db, "entry_terms")


class Finder:
    """Searches one inquiry's entries.

    Ranking every match would take longer with each entry, so no list is read to its end: the candidates are the
    holders of the rare terms, and those that hold many of the common ones together.
    """

    def __init__(self, db: Connection, inquiry: str) -> None:
        self._db, self._inquiry, self._index = db, inquiry, full_text.of(db)
        self._holding = cache(self._latest_holding)
        self._terms: dict[int, list[str]] = {}

    def nearest(self, terms: Sequence[str]) -> dict[int, float]:
        """The entries that share most with the terms, best first, each with the share of their weight that it holds."""
        telling = sorted(terms, key=lambda term: (term.isalpha(), -len(term)))  # figures and long words are rarer
        holders = {term: self._holding(term) for term in _scoped(self._inquiry, telling)[:_MOST_TERMS]}
        weights = {term: math.log(1 + 2 * _COMMON / max(len(serials), 1)) for term, serials in holders.items()}
        if not any(holders.values()):
            return {}
        known = defaultdict[int, float](float)
        for term, serials in holders.items():
            for serial in serials:
                known[serial] += weights[term]
        candidates = {serial for _, serial in sorted(zip(known.values(), known, strict=True))[-_MOST_WEIGHED:]}
        candidates.update(self._holding_most([term for term, serials in holders.items() if len(serials) == _COMMON]))
        self._terms |= self._index.entry_terms(self._db, candidates - self._terms.keys())
        whole, held = sum(weights.values()), self._terms
        scored = [
            (math.fsum(map(weights.__getitem__, weights.keys() & held[serial])) / whole, -len(held[serial]), serial)
            for serial in candidates
        ]
        return {serial: share for share, _, serial in sorted(scored, reverse=True)}

    def _holding_most(self, common: Sequence[str]) -> list[int]:
        """Narrow by one term after another: the rarest first, and figures last, since those may be what differs."""
        together: list[str] = []
        found: list[int] = []
        for term in sorted(common, key=lambda term: (term[_INQUIRY_DIGITS].isdigit(), self._holding(term)[-1])):
            if narrower := self._holding(*together, term):
                together.append(term)
                found = narrower
                if len(found) < _COMMON:
                    break
        return found

    def _latest_holding(self, *terms: str) -> list[int]:
        return self._index.entries_holding(self._db, terms, _COMMON)


def _scoped(inquiry: str, terms: Iterable[str]) -> list[str]:
    return [inquiry[:_INQUIRY_DIGITS] + term for term in dict.fromkeys(terms)]
