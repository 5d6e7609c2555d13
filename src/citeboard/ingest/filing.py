"""Writes one file's documents to the board, each file in a transaction of its own."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from citeboard.documents.parsed import Parsed
from citeboard.documents.reading import PARSER_VERSION
from citeboard.ingest.staleness import follow_document
from citeboard.ingest.survey import Seen, display_name
from citeboard.records.hashing import sha256
from citeboard.records.results import DocumentReport, DocumentState
from citeboard.search import index_units
from citeboard.store import documents
from citeboard.store.database import Store
from citeboard.store.documents import Draft, Filed
from citeboard.store.journal import Transaction
from citeboard.store.roots import Withdrawals

_PLACES_NAMED = 8


def report(document: Filed, event: DocumentState) -> DocumentReport:
    """What could not be read matters more than what happened."""
    state = event if document.state == "read" else document.state
    return DocumentReport(name=document.name, state=state, reason=document.reason or None)


def file_parsed(
    store: Store, seen: Seen, data: bytes | None, members: Sequence[Parsed]
) -> list[tuple[Filed, DocumentState]]:
    """Bring the board in line with what a file now holds. Gives each document and what became of it.

    `data` is None for a file that could not be opened.
    """
    drafts = [_draft(parsed, data or b"") for parsed in members]
    file_hash = "" if data is None else sha256(data)
    outcomes = []
    with store.write() as tx:
        earlier = {document.member: document for document in documents.in_file(tx.db, seen.path)}
        present = [document for document in earlier.values() if document.state != "removed"]
        file_name = _file_name(present[0]) if present else _free_name(tx.db, seen, seen.path)
        withdrawals = Withdrawals(tx.db)
        local_only = seen.local_only or any(document.local_only for document in earlier.values())
        arriving = {parsed.member for parsed in members} - {document.member for document in present}
        kept_off = {one.member for one in members if one.member in arriving and _is_withdrawn(withdrawals, seen, one)}
        holders = {holder for member in kept_off for holder in lineage(member)}
        for parsed, draft in zip(members, drafts, strict=True):
            if parsed.member in kept_off:
                continue
            if draft and parsed.member in holders:  # its bytes hold those of a withdrawn attachment
                draft = replace(draft, source=b"")
            old = earlier.pop(parsed.member, None)
            new = Filed(
                id=old.id if old else 0,
                name=_joined(file_name, parsed.member),
                path=seen.path,
                member=parsed.member,
                file_hash=file_hash,
                parser=PARSER_VERSION,
                version=None,
                state="partial" if parsed.content and parsed.content.unread else parsed.state,
                reason=_reason(parsed),
                local_only=local_only,
            )
            outcomes.append(_put(tx, old, new, draft))
        outcomes += [(document, "removed") for document in remove(tx, earlier.values())]
    return outcomes


def move(store: Store, origin: Path, seen: Seen) -> list[tuple[Filed, DocumentState]]:
    """Let the documents of a file follow it to its new path."""
    outcomes: list[tuple[Filed, DocumentState]] = []
    with store.write() as tx:
        file_name, withdrawals = _free_name(tx.db, seen, origin), Withdrawals(tx.db)
        for old in documents.in_file(tx.db, origin):
            local_only = old.local_only or seen.local_only
            new = replace(old, path=seen.path, name=_joined(file_name, old.member), local_only=local_only)
            documents.put(tx, "renamed", new)
            if withdrawals.holds(origin, old.member):
                withdrawals.add(tx, new, ())
            if old.state != "removed":
                outcomes.append((new, "unchanged" if new.name == old.name else "renamed"))
    return outcomes


def remove(tx: Transaction, gone: Iterable[Filed]) -> list[Filed]:
    """Take documents off the board. Their versions stay, for the runs that cited them."""
    removed = []
    for document in gone:
        if document.state != "removed":
            removed.append(documents.put(tx, "removed", replace(document, state="removed", version=None, reason="")))
            follow_document(tx, removed[-1])
    return removed


def _put(tx: Transaction, old: Filed | None, new: Filed, draft: Draft | None) -> tuple[Filed, DocumentState]:
    if old and old.version and draft and documents.content_hash(tx.db, old.version) == draft.hash:
        new, draft = replace(new, version=old.version), None
    if new == old and draft is None:
        return new, "unchanged"
    event: DocumentState = "changed"
    if old is None or old.version is None:
        event = "added"
    elif new.version == old.version:
        event = "unchanged"
    new = documents.put(tx, "resaved" if event == "unchanged" else event, new, draft)
    if new.version != (old and old.version):
        follow_document(tx, new, draft.content if draft else None)
    if draft and not new.reason and (copies := documents.copies(tx.db, new)):
        return replace(new, reason=f"It has the same text as {copies[0].name}."), event
    return new, event


def _draft(parsed: Parsed, data: bytes) -> Draft | None:
    if parsed.content is None:
        return None
    source = parsed.source if parsed.member else data
    return Draft(parsed.content, msgspec.json.encode(parsed.content), source, index_units(parsed.content))


def _reason(parsed: Parsed) -> str:
    if parsed.content is None or not parsed.content.unread:
        return parsed.reason
    unread = parsed.content.unread
    places = ", ".join(part.place for part in unread[:_PLACES_NAMED])
    more = f" and {len(unread) - _PLACES_NAMED} more" if len(unread) > _PLACES_NAMED else ""
    return f"Not read: {places}{more}. {unread[0].reason}"


def lineage(member: str) -> list[str]:
    """A member of a file and all that hold it, the file itself ("") first."""
    steps = member.split("/") if member else []
    return ["/".join(steps[:depth]) for depth in range(len(steps) + 1)]


def _is_withdrawn(withdrawals: Withdrawals, seen: Seen, parsed: Parsed) -> bool:
    source_hash = sha256(parsed.source) if parsed.source else ""
    return any(withdrawals.holds(seen.path, holder, source_hash) for holder in lineage(parsed.member))


def _joined(file_name: str, member: str) -> str:
    return f"{file_name}/{member}" if member else file_name


def _file_name(document: Filed) -> str:
    return document.name.removesuffix(f"/{document.member}") if document.member else document.name


def _free_name(db: Connection, seen: Seen, owner: Path) -> str:
    """The file's name, with as many of its folders' names in front as it takes to be the only one."""
    name = seen.name
    folders = list(seen.path.parts[1 : -len(Path(seen.name).parts)])
    while documents.name_is_taken(db, name, but_for=owner):
        name = f"{display_name(folders.pop()) if folders else '_'}/{name}"
    return name
