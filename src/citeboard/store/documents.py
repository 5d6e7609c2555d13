"""Documents and their versions."""

import difflib
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from citeboard.records.content import Content, Unread
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.store import index, schema
from citeboard.store.journal import Transaction

_documents, _versions = schema.documents, schema.versions


class Filed(Struct, frozen=True, kw_only=True):
    """A document's standing on the board at one moment."""

    id: int
    name: str
    path: Path  # of the file that it is, or lies inside
    member: str
    file_hash: str
    parser: int
    version: int | None  # None unless it has text
    state: Literal["read", "partial", "failed", "skipped", "removed"]
    reason: str
    local_only: bool


class Draft(Struct, frozen=True):
    """A version ready to be stored: the slow work is done before the write lock is taken."""

    content: Content
    body: bytes
    source: bytes
    units: Sequence[str]

    @property
    def hash(self) -> str:
        return sha256(self.body)


def filed(db: Connection, *where: ColumnElement[bool], at: int | None = None, removed: bool = False) -> list[Filed]:
    """The documents as of a journal position, or now, in order of name."""
    query = select(*(_documents.c[field] for field in Filed.__struct_fields__))
    query = query.where(schema.true_at(_documents, at), *where)
    if not removed:
        query = query.where(_documents.c.state != "removed")
    found = [Filed(**row) for row in db.execute(query).mappings()]
    return sorted(found, key=lambda document: (document.name, document.id))


def in_file(db: Connection, path: Path) -> list[Filed]:
    """The documents that a file gives or once gave."""
    return filed(db, _documents.c.path == path, removed=True)


def filed_paths(db: Connection, among: Collection[Path]) -> set[Path]:
    """Those of the files that give or once gave a document."""
    query = select(_documents.c.path).where(schema.true_at(_documents))
    return set(db.scalars(query.where(_documents.c.path.in_(among)) if len(among) <= 500 else query)) & set(among)


def name_is_taken(db: Connection, name: str, but_for: Path) -> bool:
    """Whether another file's document has the name, or lies inside a file of that name."""
    column = _documents.c.name
    named = (column == name) | column.between(f"{name}/", f"{name}/\U0010ffff")
    return bool(filed(db, named, _documents.c.path != but_for))


def named(documents: Sequence[Filed], wanted: str, *, exactly: bool = False) -> Filed:
    """The document that a person means: by its name, its file's path or, unless `exactly`, a unique ending."""
    name, path = unicodedata.normalize("NFC", wanted), real_path(wanted)
    for matches in (
        [document for document in documents if document.name == name],
        [document for document in documents if document.path == path and not document.member],
        [one for one in documents if not exactly and f"/{one.name}".casefold().endswith(f"/{name}".casefold())],
    ):
        matches = [document for document in matches if document.state != "removed"] or matches[-1:]
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = ", ".join(document.name for document in matches[:5])
            raise Error(f"{wanted} could mean several documents ({choices}). Give the whole name.")
    nearest = difflib.get_close_matches(name, [document.name for document in documents], 1)
    remedy = f"Did you mean {nearest[0]}?" if nearest else "`citeboard status` lists those there are."
    raise Error(f"No document on the board is named {wanted}. {remedy}")


def inside(documents: Sequence[Filed], wanted: str) -> list[Filed]:
    """The documents in a folder or archive of that name or path; none if it is a document's."""
    name, path = unicodedata.normalize("NFC", wanted).rstrip("/"), real_path(wanted)
    if any(document.name == name or (document.path == path and not document.member) for document in documents):
        return []
    by_name = [document for document in documents if document.name.startswith(f"{name}/")]
    return by_name or [document for document in documents if path and document.path.is_relative_to(path)]


def real_path(given: str | Path) -> Path | None:
    """As the board keeps it: a link to a file keeps the name by which the user knows it. None if it is no path."""
    try:
        path = Path(given)
        return (path.resolve() if path.is_dir() else path.parent.resolve() / path.name) if given else None
    except (OSError, RuntimeError, ValueError):
        return None


def any_ever(db: Connection) -> bool:
    """Whether a folder or file has ever been added, though it may be empty or gone."""
    return bool(db.scalar(select(exists().where(schema.journal.c.kind == "followed"))))


def put(tx: Transaction, event: str, document: Filed, draft: Draft | None = None) -> Filed:
    """Record a document's new standing, with a new version if there is a draft. An id of 0 is a new document."""
    document = msgspec.structs.replace(document, id=document.id or tx.next_position)
    position = tx.record(
        event, document=document.id, name=document.name, state=document.state, content=draft and draft.hash
    )
    if draft is not None:
        document = msgspec.structs.replace(document, version=position)
        _add_version(tx, document.id, draft)
    this = _documents.c.id == document.id
    indexed = tx.db.scalar(select(_documents.c.version).where(schema.true_at(_documents), this))
    if indexed is not None and indexed != document.version:
        index.drop(tx.db, indexed)
    tx.close(_documents, this)
    tx.add(_documents, msgspec.structs.asdict(document))
    return document


def _add_version(tx: Transaction, document: int, draft: Draft) -> None:
    content, source = draft.content, sha256(draft.source)
    earlier = tx.db.execute(select(func.count()).where(_versions.c.document == document)).scalar_one()
    parties = dict.fromkeys(name for party in content.parties for name in (party.name, *party.aliases))
    version = {
        "id": tx.position,
        "document": document,
        "number": earlier + 1,
        "source": source,
        "content_hash": draft.hash,
        "digest": sha256(content.text.encode()),
        "characters": len(content.text),
        "title": content.title,
        "date": content.date,
        "parties": msgspec.json.encode(list(parties)),
        "unread": msgspec.json.encode(content.unread),
    }
    tx.add(_versions, version)
    tx.add(schema.contents, {"version": tx.position, "body": draft.body})
    if not tx.db.scalar(select(exists().where(schema.sources.c.hash == source))):
        tx.add(schema.sources, {"hash": source, "data": draft.source})
    index.add(tx.db, tx.position, draft.units)


def content(db: Connection, version: int) -> Content:
    body = db.scalar(select(schema.contents.c.body).where(schema.contents.c.version == version))
    if body is None:
        raise Error("A document was purged while it was in use. Try again.")
    return msgspec.json.decode(body, type=Content)


def content_hash(db: Connection, version: int) -> str:
    found: str = db.execute(select(_versions.c.content_hash).where(_versions.c.id == version)).scalar_one()
    return found


def version_numbers(db: Connection, *where: ColumnElement[bool]) -> dict[int, int]:
    """Each version's place in its document's history, from 1."""
    return dict(db.execute(select(_versions.c.id, _versions.c.number).where(*where)).all())


def unread_parts(db: Connection, version: int) -> list[Unread]:
    stored = db.execute(select(_versions.c.unread).where(_versions.c.id == version)).scalar_one()
    return msgspec.json.decode(stored, type=list[Unread])


def copies(db: Connection, document: Filed) -> list[Filed]:
    """The other documents with the very same text."""
    digest = select(_versions.c.digest).where(_versions.c.id == document.version).scalar_subquery()
    twins = db.execute(select(_versions.c.document, _versions.c.id).where(_versions.c.digest == digest)).all()
    others = filed(db, _documents.c.id.in_(sorted(id for id, _ in twins if id != document.id)[:100]))
    return [other for other in others if (other.id, other.version) in twins]


def last_change(db: Connection, at: int | None = None) -> tuple[int, int]:
    """Equal for two moments only if the documents were the same. A purge lowers the count."""
    query = select(func.coalesce(func.max(_documents.c.since), 0), func.count())
    latest, rows = db.execute(query if at is None else query.where(_documents.c.since <= at)).one()
    return latest, rows


def within(scope: Sequence[int]) -> ColumnElement[bool]:
    """An empty scope is the whole board."""
    return _documents.c.id.in_(scope) if scope else true()


def lacking(withheld: Sequence[int]) -> ColumnElement[bool]:
    """The documents of which a run sees less than all."""
    return (_documents.c.state != "read") | _documents.c.id.in_(withheld)


def count_with_text(db: Connection, scope: ColumnElement[bool], *, at: int, but_for: Sequence[int]) -> int:
    counted = select(func.count(_documents.c.version)).where(schema.true_at(_documents, at), scope)
    return db.execute(counted.where(_documents.c.id.not_in(but_for))).scalar_one()


def changed_since(db: Connection, scope: Sequence[int], position: int) -> bool:
    """Whether text in a scope has come, changed or gone since a journal position."""
    later = select(_documents.c.id).where(_documents.c.since > position, within(scope)).correlate(None)
    then, now = (
        {one.version for one in filed(db, _documents.c.id.in_(later), at=at)} - {None} for at in (position, None)
    )
    return then != now


def source_bytes(db: Connection, version: int | None) -> bytes | None:
    """The file that a version was read from, unless a purge took it."""
    versions, sources = schema.versions, schema.sources
    stored = select(sources.c.data).join(versions, versions.c.source == sources.c.hash)
    data: bytes | None = db.scalar(stored.where(versions.c.id == version))
    return data
