"""What the board holds, for browsing: documents with their versions, parties and entries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, and_, or_, select

from citeboard.outputs.citing import Presenter
from citeboard.outputs.marked import TOPIC, labels_of
from citeboard.records.content import Unread
from citeboard.records.entries import EntryKind, Status
from citeboard.records.results import UnreadPart
from citeboard.records.workspace import Documents, Entries, ListedDocument, ListedParty, Parties, Version
from citeboard.store import documents, entries, schema
from citeboard.store.database import Store
from citeboard.store.uploads import is_uploaded

_MOST_WORDS = 20


def documents_of(store: Store, missing: Sequence[str]) -> Documents:
    table, journal = schema.versions, schema.journal
    query = select(*table.c["id", "document", "number", "characters", "title", "unread"], journal.c.at)
    with store.read() as db:
        filed = documents.filed(db)
        rows = db.execute(query.join(journal, journal.c.position == table.c.id).order_by(table.c.id)).all()
    by_id, history = {row.id: row for row in rows}, defaultdict(list)
    for row in rows:
        history[row.document].append(Version(version=row.number, added=row.at, characters=row.characters))
    listed = []
    for document in filed:
        assert document.state != "removed"
        now = by_id.get(document.version)
        parts = msgspec.json.decode(now.unread, type=list[Unread]) if now else []
        listed.append(
            ListedDocument(
                name=document.name,
                state=document.state,
                reason=document.reason or None,
                version=now and now.number,
                local_only=document.local_only,
                title=now.title if now else "",
                uploaded=is_uploaded(document),
                versions=history[document.id],
                unread=[UnreadPart(document=document.name, place=part.place, reason=part.reason) for part in parts],
            )
        )
    return Documents(documents=listed, missing=list(missing))


def parties_of(store: Store) -> Parties:
    """Those that documents introduce, each under its commonest spelling, the most often named first."""
    from citeboard.text.names import name_key

    spellings: dict[object, Counter[str]] = defaultdict(Counter)
    with store.read() as db:
        naming = select(schema.versions.c.id).where(schema.versions.c.parties != b"[]")
        for document in documents.filed(db, schema.documents.c.version.in_(naming)):
            for name in {
                " ".join(party.name.split()) for party in documents.content(db, document.version or 0).parties
            }:
                spellings[name_key(name)][name] += 1
    parties = [
        ListedParty(name=min(seen, key=lambda name: (name.isupper(), -seen[name], name)), documents=seen.total())
        for seen in spellings.values()
    ]
    return Parties(parties=sorted(parties, key=lambda party: (-party.documents, party.name)))


def entries_of(
    store: Store, query: str, status: Status | None, kind: EntryKind | None, offset: int, limit: int
) -> Entries:
    """Those that hold every word of the query, the latest first. Without a status, all that stand."""
    table = schema.entries
    with store.read() as db:
        presenter = Presenter(db)
        where = [table.c.text != "", _having(presenter, status)]
        where += [table.c.kind == kind] if kind else []
        where += [_holding(word) for word in query.split()[:_MOST_WORDS]]
        return latest(presenter, where, offset, limit)


def latest(presenter: Presenter, where: Sequence[ColumnElement[bool]], offset: int, limit: int) -> Entries:
    table, states, db = schema.entries, schema.entry_states, presenter.db
    joined = table.join(states, and_(states.c.entry == table.c.serial, schema.true_at(states)))
    matching = select(table.c.serial).select_from(joined).where(*where)
    serials = db.scalars(matching.order_by(table.c.serial.desc()).offset(offset).limit(limit)).all()
    page = [presenter.entry(entry) for entry in reversed(entries.listed(db, table.c.serial.in_(serials)))]
    return Entries(entries=page, total=entries.count(db, *where), **labels_of(db, page))


def _holding(word: str) -> ColumnElement[bool]:
    """In its text, its topic or a person's correction. SQLite folds the case of ASCII letters only."""
    table, words = schema.entries, schema.decisions
    spellings = {word.lower(), word.upper(), word.capitalize()} if not word.isascii() else {word}

    def held_by(column: ColumnElement[Any]) -> ColumnElement[bool]:
        return or_(*(column.icontains(spelling, autoescape=True) for spelling in spellings))

    corrected = select(words.c.target).where(schema.true_at(words), held_by(words.c.value))
    return held_by(table.c.text) | held_by(TOPIC) | table.c.id.in_(corrected)


def _having(presenter: Presenter, status: Status | None) -> ColumnElement[bool]:
    standing, serial = entries.is_standing(), schema.entries.c.serial
    match status:
        case None:
            return standing
        case "stale":
            return standing & entries.is_stale()
        case "active" | "disputed":
            contradicted = entries.listed(presenter.db, serial.in_(presenter.contradicting))
            disputed = serial.in_([entry.serial for entry in contradicted if presenter.is_disputed(entry)])
            return standing & ~entries.is_stale() & (disputed if status == "disputed" else ~disputed)
        case _:
            return schema.entry_states.c.status == status
