"""The documents of one moment, as search and the runtimes see them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import msgspec
from sqlalchemy import ColumnElement, Connection, select, true

from citeboard.records.content import Content
from citeboard.records.documents import Card, Document
from citeboard.records.errors import Error
from citeboard.store import documents, index, schema
from citeboard.store.database import Store
from citeboard.store.documents import Filed

_CONTENTS_IN_MEMORY = 64
_TERMS_IN_MEMORY = 5000
_FEW = 100


class StoredCorpus:
    """Implements `search.Corpus` for the documents given, at the versions given."""

    def __init__(self, store: Store, filed: Sequence[Filed], index_units: Callable[[Content], list[str]]) -> None:
        self._store = store
        self._index_units = index_units
        self._names = {document.id: document.name for document in filed}
        self.versions = {document.id: document.version for document in filed if document.version is not None}
        self._content = lru_cache(_CONTENTS_IN_MEMORY)(self._load)
        self._held: dict[str, tuple[int, ...]] = {}
        self._last_indexed = "", set[int]()

    def cards(self) -> Sequence[Card]:
        return self._cards

    def document(self, id: int) -> Document:
        return Document(id, self._names[id], self._content(self.versions[id]))

    def matching(self, terms: Sequence[str], within: Collection[int] | None, limit: int) -> list[tuple[int, int]]:
        if not terms:
            return []
        wanted = {self.versions[id]: id for id in (self.versions if within is None else within) if id in self.versions}
        with self._store.read() as db:
            # A table searches each document in turn, and must not list them all each time.
            is_few = len(wanted) < min(_FEW, len(self.versions))
            indexed = _current(db, schema.documents.c.id.in_(list(wanted.values()))) if is_few else self._indexed(db)
            is_all = not is_few and indexed == wanted.keys()
            found = index.matching(db, terms, None if is_all else indexed & wanted.keys(), limit)
        # A run keeps the versions that it was admitted with, though the index has moved on.
        outdated = [
            (version, unit) for version in sorted(wanted.keys() - indexed) for unit in self._scan(version, terms, limit)
        ]
        return [(wanted[version], unit) for version, unit in outdated + found]

    def holders(self, terms: Collection[str]) -> Mapping[str, Collection[int]]:
        known = self._held if len(self._held) < _TERMS_IN_MEMORY else {}
        if fresh := set(terms).difference(known):
            self._held = known = known | self._look_up(fresh)
        return {term: known[term] for term in terms}

    def _look_up(self, terms: Collection[str]) -> dict[str, tuple[int, ...]]:
        owners = self._owners
        with self._store.read() as db:
            outdated = owners.keys() - self._indexed(db)
            holding = index.holders(db, terms)
        found = {term: {owners[one] for one in holding[term] if one in owners} for term in terms}
        for version in outdated:
            for term in found.keys() & " ".join(self._index_units(self._content(version))).split():
                found[term].add(owners[version])
        return {term: tuple(ids) for term, ids in found.items()}

    def vectors(self, among: Collection[int], keys: Collection[str]) -> Mapping[str, bytes]:
        table = schema.vectors
        with self._store.read() as db:
            wanted = table.c.document.in_(among), table.c.key.in_(keys)
            return dict(db.execute(select(table.c.key, table.c.vector).where(*wanted)).all())

    def keep_vectors(self, vectors: Mapping[int, Mapping[str, bytes]]) -> None:
        table = schema.vectors
        # A board that cannot be written can still be searched.
        with suppress(Error), self._store.write_cache() as db:
            kept = set(db.execute(select(*table.c["document", "key"]).where(table.c.document.in_(vectors))).all())
            rows = [
                {"document": document.id, "key": key, "vector": vector}
                for document in documents.filed(db, schema.documents.c.id.in_(vectors))
                for key, vector in vectors[document.id].items()
                if (document.id, key) not in kept
            ]
            if rows:
                db.execute(table.insert(), rows)

    @cached_property
    def _cards(self) -> list[Card]:
        table, owners = schema.versions, self._owners
        columns = ("id", "digest", "characters", "title", "date", "parties")
        cards = []
        with self._store.read() as db:
            for version, digest, characters, title, date, parties in db.execute(select(*table.c[columns])):
                if (id := owners.get(version)) is not None:
                    names = msgspec.json.decode(parties, type=tuple[str, ...])
                    cards.append(Card(id, self._names[id], digest, characters, title, date, names))
        return sorted(cards, key=lambda card: card.name)

    @cached_property
    def _owners(self) -> dict[int, int]:
        return {version: id for id, version in self.versions.items()}

    def _indexed(self, db: Connection) -> set[int]:
        """The versions in the index, which cannot change while the journal stands still."""
        known, head = self._last_indexed, db.execute(select(schema.board.c.head)).scalar_one()
        if known[0] != head:
            self._last_indexed = known = head, _current(db, true())
        return known[1]

    def _load(self, version: int) -> Content:
        with self._store.read() as db:
            return documents.content(db, version)

    def _scan(self, version: int, terms: Sequence[str], limit: int) -> list[int]:
        shared = [len(set(terms).intersection(unit.split())) for unit in self._index_units(self._content(version))]
        return sorted((unit for unit, count in enumerate(shared) if count), key=lambda unit: -shared[unit])[:limit]


def _current(db: Connection, among: ColumnElement[bool]) -> set[int]:
    current = select(schema.documents.c.version).where(schema.true_at(schema.documents), among)
    return set(db.scalars(current).all()) - {None}
