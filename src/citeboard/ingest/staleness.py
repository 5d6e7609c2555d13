"""Carries entries over to a document's new version, and marks exactly those whose grounds changed."""

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace
from sqlalchemy import bindparam, select

from citeboard.documents.places import reading
from citeboard.records.content import Content, Definition, Kind, Passage
from citeboard.search import terms
from citeboard.store import documents, entries, schema
from citeboard.store.documents import Filed
from citeboard.store.entries import NEW_TEXT, RULING, WHOLE_BOARD, Ground
from citeboard.store.journal import Transaction

if TYPE_CHECKING:
    from citeboard.documents.relocation import Relocation

_grounds = schema.grounds


def follow_document(tx: Transaction, document: Filed, content: Content | None = None) -> None:
    """Call when a document has a new version or has lost its text. A change that is undone clears its marks."""
    revision = _Revision(tx, document, content)
    resting = entries.grounds(tx.db, _grounds.c.document == document.id, _grounds.c.role != RULING)
    wanted = [revision.carried(ground) for ground in resting if ground.role != NEW_TEXT]
    wanted += revision.overturnings()
    before, after = set(resting), set(wanted)
    _close(tx, before - after)
    tx.add(_grounds, *(msgspec.structs.asdict(ground) for ground in wanted if ground not in before))


def _close(tx: Transaction, grounds: Collection[Ground]) -> None:
    """As `tx.close` of each, in two statements: a document can have a hundred thousand."""
    if keys := [{"its_entry": ground.entry, "its_number": ground.number} for ground in grounds]:
        this = _grounds.c.entry == bindparam("its_entry"), _grounds.c.number == bindparam("its_number")
        tx.db.execute(_grounds.delete().where(*this, _grounds.c.since == tx.position), keys)
        tx.db.execute(_grounds.update().where(*this, schema.true_at(_grounds)).values(until=tx.position), keys)


def catch_up(tx: Transaction, position: int) -> None:
    """Follow the documents that changed after a position: a run admitted then has just posted its entries."""
    for document in documents.filed(tx.db, schema.documents.c.since > position, removed=True):
        follow_document(tx, document)


class _Revision:
    """A document as it now is, beside any of its earlier versions."""

    def __init__(self, tx: Transaction, document: Filed, content: Content | None) -> None:
        self._db, self._document, self._content = tx.db, document, content
        self._from = cache(self._relocation)
        self._news_since = cache(self._news)

    def carried(self, ground: Ground) -> Ground:
        version = self._document.version
        stale = replace(ground, stale=True, new_version=None, new_start=None, new_end=None)
        if version is None:
            return stale
        if version == ground.version:
            return replace(stale, stale=False)
        if span := self._from(ground.version).follow(ground.start, ground.end):
            if ground.role == "definition" and (longer := self._lengthened(*span)):
                return replace(stale, new_version=version, new_start=longer.start, new_end=longer.end)
            return self._ground(ground.entry, ground.number, ground.role, *span, stale=False)
        if span := self._from(ground.version).successor(ground.start, ground.end):
            return replace(stale, new_version=version, new_start=span[0], new_end=span[1])
        return stale

    def overturnings(self) -> list[Ground]:
        """For each "not there" that has this document in scope, the new passage most likely to overturn it."""
        if self._document.version is None:
            return []
        searches, history = schema.searches, schema.documents
        in_scope = searches.c.document.in_([WHOLE_BOARD, self._document.id])
        then = select(history.c.version).where(
            history.c.id == self._document.id,
            history.c.since <= searches.c.position,
            history.c.until.is_(None) | (history.c.until > searches.c.position),
        )
        found = []
        query = select(searches.c.entry, searches.c.words, then.scalar_subquery()).where(in_scope)
        for entry, words, searched in self._db.execute(query).all():
            news = [] if searched == self._document.version else self._news_since(searched)
            sought = set(terms(words))
            best, its_terms = max(news, key=lambda new: len(sought & new[1]), default=(None, frozenset()))
            if best is not None and (not sought or sought & its_terms):
                # Cited grounds count up from 0, so minus the document's id is a number that none has.
                found.append(self._ground(entry, -self._document.id, NEW_TEXT, best.start, best.end, stale=True))
        return found

    def _lengthened(self, start: int, end: int) -> Definition | None:
        """The definition that starts with these words, if it now goes on beyond them."""
        starting = [definition for definition in self._current().definitions if definition.start == start]
        return None if any(one.end == end for one in starting) else next((d for d in starting if d.end > end), None)

    def _ground(self, entry: int, number: int, role: str, start: int, end: int, *, stale: bool) -> Ground:
        quoted = entries.quote_hash(self._current(), start, end)
        return Ground(entry, number, role, self._document.id, self._version(), start, end, quoted, stale)

    def _version(self) -> int:
        assert self._document.version is not None
        return self._document.version

    def _current(self) -> Content:
        if self._content is None:
            self._content = documents.content(self._db, self._version())
        return self._content

    def _relocation(self, version: int) -> "Relocation":
        from citeboard.documents.relocation import Relocation

        return Relocation(documents.content(self._db, version), self._current())

    def _news(self, version: int | None) -> list[tuple[Passage, frozenset[str]]]:
        content = self._current()
        passages = content.passages if version is None else self._from(version).new_passages()
        telling = (passage for passage in passages if passage.kind not in (Kind.CONTENTS, Kind.FURNITURE))
        return [(passage, frozenset(terms(reading(content, passage)))) for passage in telling]
