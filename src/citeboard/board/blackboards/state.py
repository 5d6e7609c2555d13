"""Blackboards begun, listed, shown and moved on."""

import json
from collections import Counter
from typing import Literal

from sqlalchemy import ColumnElement, func

from citeboard.board.blackboards import signals
from citeboard.board.blackboards.desk import Desk, doc_id
from citeboard.board.blackboards.reading import Progress
from citeboard.board.blackboards.replies import Page, Reply, clipped, filled
from citeboard.board.blackboards.showing import show
from citeboard.board.blackboards.sight import Sight, is_decided, is_live, is_sound, looking
from citeboard.board.tasks import checked_question
from citeboard.records.errors import Error
from citeboard.store import blackboards, entries, moments, schema
from citeboard.store.blackboards import Blackboard, has_role
from citeboard.store.documents import Filed

Shown = Literal["current", "active", "disputed", "stale", "ungrounded", "superseded", "retracted", "all"]
MOST_IN_A_PAGE = 200  # more would not fit a reply
MOST_SIGNALS = 20
_MOST_DOCUMENTS = 30
_LONGEST_METADATA = 2000
_LONGEST_TASK = 1000
_entries, _members = schema.entries, schema.blackboard_entries


def create(desk: Desk, task: str, metadata: object = None) -> Reply:
    """The same task again gives the same blackboard."""
    task, written = checked_question(task, "task"), json.dumps(metadata, ensure_ascii=False)
    if len(written) > _LONGEST_METADATA:
        raise Error(f"The metadata is longer than {_LONGEST_METADATA:,} characters. Add long text as a document.")
    with desk.store.write() as tx:
        id, is_new = blackboards.create(tx, task, json.loads(written.encode(errors="replace")))
        present = len(desk.shelf(tx.db).documents)
    note = "" if is_new else "This task already has a blackboard. bb_get_state shows its work."
    return {"blackboard_id": id, "documents_on_board": present} | filled(note=note)


def list_all(desk: Desk, offset: int = 0) -> Reply:
    with looking(desk) as sight:
        found = blackboards.listed(sight.db)
        page = (summary(sight, blackboard) for blackboard in found[offset : offset + MOST_SIGNALS])
        return {"blackboards": Page(page, offset, len(found))}


def summary(sight: Sight, blackboard: Blackboard) -> Reply:
    return {
        "blackboard_id": blackboard.id,
        "task": clipped(blackboard.task, _LONGEST_TASK),
        "iteration": blackboard.iteration,
        "counts": {
            **tally(sight, blackboard),
            "open_signals": len(signals.open_on(sight, blackboard)),
            "documents": len(sight.scope(blackboard)),
        },
    } | filled(metadata=blackboard.metadata)


def tally(sight: Sight, blackboard: Blackboard) -> dict[str, int]:
    """Of the entries that stand."""
    query = sight.select(_members.c.role, func.count()).join(_members, _members.c.entry == _entries.c.serial)
    query = query.where(_members.c.blackboard == blackboard.id, is_live()).group_by(_members.c.role)
    roles = Counter[str](dict(sight.db.execute(query).all()))
    stale = sight.db.scalar(query.with_only_columns(func.count()).group_by(None).where(entries.is_stale()))
    return {"entries": roles["grounded"] + roles["ungrounded"]} | filled(
        ungrounded=roles["ungrounded"], stale=stale, disputed=len(sight.disputes(blackboard))
    )


def having_status(sight: Sight, blackboard: Blackboard, status: Shown) -> list[ColumnElement[bool]]:
    ours = [blackboards.holds(blackboard.id, "grounded", "ungrounded")]
    match status:
        case "current":
            return [*ours, is_live()]
        case "active" | "disputed":
            is_disputed = _entries.c.serial.in_(sight.disputes(blackboard))
            return [*ours, is_disputed if status == "disputed" else is_sound() & ~is_disputed]
        case "stale":
            return [*ours, is_live(), entries.is_stale()]
        case "ungrounded":
            return [*ours, is_live(), has_role("ungrounded")]
        case "superseded":
            return [*ours, ~entries.is_standing(), ~is_decided("reject")]
        case "retracted":
            return [*ours, is_decided("reject")]
        case "all":
            return ours


def get_state(desk: Desk, blackboard_id: str, status: Shown = "current", most: int = 50, offset: int = 0) -> Reply:
    """Its entries, the newest first. Only the first page has the signals and documents."""
    desk.sync()
    with looking(desk) as sight:
        blackboard = sight.blackboard(blackboard_id)
        where = having_status(sight, blackboard, status)
        query = sight.select(_entries.c.serial).where(*where).order_by(_entries.c.serial.desc())
        serials = sight.db.scalars(query.offset(offset).limit(min(most, MOST_IN_A_PAGE))).all()
        page = {"entries": Page(show(sight, serials), offset, sight.count(*where))}
        if offset:
            return page
        return {
            **summary(sight, blackboard),
            "signals": [signal.shown() for signal in signals.open_on(sight, blackboard)[:MOST_SIGNALS]],
            "documents": documents_of(sight, sight.scope(blackboard)),
            **page,
        }


def documents_of(sight: Sight, scope: list[Filed]) -> list[Reply]:
    """The first few, starting with those that are not yet read."""
    progress = Progress(sight)
    rows = [
        {"doc_id": doc_id(document), "name": document.name, "reading": progress.state(document)} for document in scope
    ]
    return sorted(rows, key=lambda row: row["reading"] == "read")[:_MOST_DOCUMENTS]


def iterate(desk: Desk, blackboard_id: str, expire: bool = True) -> Reply:
    with desk.store.write() as tx:
        sight = Sight(desk, tx.db)
        blackboard = sight.blackboard(blackboard_id)
        iteration = blackboards.iterate(tx, blackboard)
        expired = signals.expire_old(tx, sight, blackboard, iteration) if expire else []
        still_open = signals.open_on(sight, blackboard)
    shown = [signal.shown() for signal in still_open[:MOST_SIGNALS]]
    return {"iteration": iteration, "open_signals": len(still_open)} | filled(signals=shown, expired_signals=expired)


def snapshot(desk: Desk, blackboard_id: str, label: str = "") -> Reply:
    """Snapshots are the whole board's, so a label that is taken gets a number."""
    desk.sync()
    with looking(desk) as sight:
        blackboard, taken = sight.blackboard(blackboard_id), moments.snapshots(sight.db)
    label = clipped(" ".join(label.split()), _LONGEST_TASK) or f"{blackboard.id} iteration {blackboard.iteration}"
    choices = (label, *(f"{label} ({number})" for number in range(2, len(taken) + 2)))
    return moments.take_snapshot(desk.store, next(one for one in choices if one not in taken)).model_dump()
