"""Blackboards: the inquiries that outside agents fill, each with its documents, entries and iteration."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, exists, select, update

from citeboard.records.content import Content
from citeboard.records.entries import Posting
from citeboard.records.runs import Task
from citeboard.store import entries, runs, schema
from citeboard.store.jobs import in_batches
from citeboard.store.journal import Transaction

# A signal is an entry too, so that purge and local-only follow it as they follow any other.
Role = Literal["grounded", "ungrounded", "signal"]
DocumentRole = Literal["added", "cited"]
FIRST_READS = runs.inquiry_of(Task("read"))
_blackboards, _documents, _members = schema.blackboards, schema.blackboard_documents, schema.blackboard_entries
_PURGED_TASK = "(purged)"


class Blackboard(Struct, frozen=True):
    id: str
    task: str
    iteration: int
    metadata: Any


def listed(db: Connection, *where: ColumnElement[bool]) -> list[Blackboard]:
    """The newest first."""
    inquiries = schema.inquiries
    query = select(_blackboards.c.id, inquiries.c.task, *_blackboards.c["iteration", "metadata"])
    query = query.join(inquiries, inquiries.c.id == _blackboards.c.id).where(schema.true_at(_blackboards), *where)
    return [
        Blackboard(id, msgspec.json.decode(task, type=Task).question, iteration, msgspec.json.decode(metadata))
        for id, task, iteration, metadata in db.execute(query.order_by(inquiries.c.since.desc()))
    ]


def create(tx: Transaction, question: str, metadata: object) -> tuple[str, bool]:
    """The id of the task's blackboard, and whether it is new. The journal is told no words of either."""
    task = Task("blackboard", question)
    id = runs.inquiry_of(task)
    if known := listed(tx.db, _blackboards.c.id == id):
        if known[0].task == _PURGED_TASK:
            tx.record("blackboard_renamed", blackboard=id)
            _set_task(tx.db, id, question)
        return id, False
    tx.record("blackboard_created", blackboard=id)
    runs.open_inquiry(tx, task)
    tx.add(_blackboards, {"id": id, "iteration": 0, "metadata": msgspec.json.encode(metadata)})
    return id, True


def iterate(tx: Transaction, blackboard: Blackboard) -> int:
    tx.record("iterated", blackboard=blackboard.id)
    tx.revise(_blackboards, _blackboards.c.id == blackboard.id, iteration=blackboard.iteration + 1)
    return blackboard.iteration + 1


def scrub(db: Connection, gives_away: Callable[[str], bool]) -> None:
    """Erase the tasks and metadata that repeat a purged document. The blackboards themselves stay."""
    for blackboard in listed(db):
        if gives_away(blackboard.task):
            _set_task(db, blackboard.id, _PURGED_TASK)
        if gives_away(str(blackboard.metadata or "").replace("\\n", " ")):
            db.execute(update(_blackboards).where(_blackboards.c.id == blackboard.id).values(metadata=b"null"))


def _set_task(db: Connection, id: str, question: str) -> None:
    task = msgspec.json.encode(Task("blackboard", question))
    db.execute(update(schema.inquiries).where(schema.inquiries.c.id == id).values(task=task))


def attach(tx: Transaction, id: str, documents: Collection[int], role: DocumentRole) -> None:
    theirs = select(_documents.c.document).where(_documents.c.blackboard == id, _documents.c.role == role)
    new = set(documents)
    for batch in in_batches(documents):
        new -= set(tx.db.scalars(theirs.where(_documents.c.document.in_(batch))))
    if new:
        tx.record("attached", blackboard=id, documents=sorted(new))
        tx.add(_documents, *({"blackboard": id, "document": document, "role": role} for document in new))


def scope(db: Connection, id: str) -> set[int] | None:
    """The documents that were added to it or are cited on it. Until one is added: None, for the whole board."""
    rows = db.execute(select(*_documents.c["document", "role"]).where(_documents.c.blackboard == id)).all()
    return {document for document, _ in rows} if any(role == "added" for _, role in rows) else None


def post(
    tx: Transaction,
    id: str,
    postings: Sequence[tuple[Posting, Role]],
    versions: Mapping[int, int],
    content: Callable[[int], Content],
) -> range:
    """Gives their serials."""
    attach(tx, id, {span.document for posting, _ in postings for span in posting.citations}, "cited")
    serials = entries.post(tx, [posting for posting, _ in postings], versions, id, None, tx.next_position, content)
    rows = zip(serials, postings, strict=True)
    tx.add(_members, *({"entry": serial, "blackboard": id, "role": role} for serial, (_, role) in rows))
    return serials


def holds(id: str, *roles: Role) -> ColumnElement[bool]:
    """The condition by which to go through a blackboard's entries: it gives them in the order in which they lie."""
    theirs = select(_members.c.entry).where(_members.c.blackboard == id, _members.c.role.in_(roles))
    return schema.entries.c.serial.in_(theirs)


@cache
def has_role(*roles: Role) -> ColumnElement[bool]:
    """The condition by which to test a few entries."""
    return exists().where(_members.c.entry == schema.entries.c.serial, _members.c.role.in_(roles))
