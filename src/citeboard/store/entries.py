"""Entries, with the text that each rests on and the signals that they open."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, LargeBinary, and_, func, select

from citeboard.documents.places import leans_on
from citeboard.records.content import Content
from citeboard.records.documents import Span
from citeboard.records.entries import ClaimDetail, Detail, EntryKind, NoteDetail, Posting, Status
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key, short_id
from citeboard.store import documents, relations, runs, schema
from citeboard.store.jobs import in_batches
from citeboard.store.journal import Transaction
from citeboard.store.runs import StoredRun

_entries, _states, _grounds, _signals = schema.entries, schema.entry_states, schema.grounds, schema.signals
CITED = "cited"
OPERAND = "operand"
NEW_TEXT = "new_text"
RULING = "ruling"
WHOLE_BOARD = 0
_RULING_NUMBER = 1 << 30
STANDING = ("active", "disputed")
_SERIAL_BITS = 24  # a serial is the position of the posting, then the place in it: never given twice


class Ground(Struct, frozen=True):
    """Text that an entry rests on, where it was last seen unchanged; or new text that may overturn the entry."""

    entry: int
    number: int
    role: str  # CITED, OPERAND, NEW_TEXT, RULING, or how the cited text leans on it
    document: int
    version: int
    start: int
    end: int
    quote_hash: str
    stale: bool = False
    new_version: int | None = None  # with the next two, the likely new wording
    new_start: int | None = None
    new_end: int | None = None


class Entry(Struct, frozen=True):
    serial: int  # runs post their own entries, so an id can recur; a serial cannot
    id: str
    inquiry: str
    run: int | None
    kind: EntryKind
    author: str
    text: str
    detail: Detail
    recorded_status: Status
    confidence: float
    grounds: list[Ground]

    @property
    def stale(self) -> bool:
        return any(ground.stale for ground in self.grounds)

    @property
    def status(self) -> Status:
        return "stale" if self.stale and self.recorded_status in STANDING else self.recorded_status

    @property
    def cited(self) -> list[Ground]:
        return [ground for ground in self.grounds if ground.role == CITED]


def quote_hash(content: Content, start: int, end: int) -> str:
    return content_key(content.text[start:end])[:16]


def fingerprint(id: str, text: str, detail: bytes) -> str:
    """What the journal keeps of an entry."""
    return content_key(id, text, detail)[:24]


def post(
    tx: Transaction,
    postings: Sequence[Posting],
    versions: Mapping[int, int],
    inquiry: str,
    run: int | None,
    position: int,
    content: Callable[[int], Content] | None = None,
) -> range:
    """Put entries on the board, and give their serials. Their author saw `versions`, the documents as of `position`.

    A caller that has versions in memory can give `content`, which saves loading them again.
    """
    if not postings:
        return range(0)
    first = tx.next_position << _SERIAL_BITS
    details = [msgspec.json.encode(_without_places(posting.detail)) for posting in postings]
    marks = [fingerprint(one.id, one.text, detail) for one, detail in zip(postings, details, strict=True)]
    tx.record("posted", run=run, first=first, entries=marks)
    content = content or lru_cache(8)(partial(documents.content, tx.db))
    rows: dict[str, list[dict[str, object]]] = defaultdict(list)
    for serial, (posting, detail) in enumerate(zip(postings, details, strict=True), first):
        this, about = {"entry": serial}, {"inquiry": inquiry, "text": posting.text}
        identity = {"serial": serial, "id": posting.id, "run": run, "kind": posting.kind, "author": posting.author}
        rows["entries"].append(identity | about | {"detail": detail})
        rows["entry_states"].append(this | {"status": "active", "confidence": posting.confidence})
        rows["grounds"] += map(msgspec.structs.asdict, _grounds_of(serial, posting, versions, content))
        exposed = {*posting.shown, *(span.document for span in (*posting.citations, *_operands(posting)))}
        rows["entry_exposures"] += (this | {"document": document} for document in exposed)
        if sought := posting.sought:
            search = this | {"position": position, "words": sought.words}
            rows["searches"] += (search | {"document": document} for document in sought.documents or [WHOLE_BOARD])
        if posting.signal:
            kind = posting.signal_kind or ("source_gap" if posting.kind == "gap" else "contradiction_resolution")
            signal = {"id": short_id("s", serial, tx.position), "kind": kind, "priority": posting.signal}
            rows["signals"].append(this | about | signal | {"status": "open"})
    for table, added in rows.items():
        tx.add(schema.metadata.tables[table], *added)
    _link(tx, postings, first, of_run(run) if run else and_(of_run(None), _entries.c.inquiry == inquiry))
    return range(first, first + len(postings))


def serials_of(db: Connection, ids: Collection[str], *where: ColumnElement[bool]) -> dict[str, int]:
    """The latest entry with each of these ids."""
    found: dict[str, int] = {}
    for batch in in_batches(ids):
        query = select(*_entries.c["id", "serial"]).where(_entries.c.id.in_(batch), *where)
        found.update(db.execute(query.order_by(_entries.c.serial)).all())
    return found


def _link(tx: Transaction, postings: Sequence[Posting], first: int, among: ColumnElement[bool]) -> None:
    targets = serials_of(tx.db, {link.target for posting in postings for link in posting.links}, among)
    for serial, posting in enumerate(postings, first):
        for link in posting.links:
            if link.target in targets:
                relations.relate(tx, serial, link.relation, targets[link.target])


def _operands(posting: Posting) -> list[Span]:
    calculations = posting.detail.calculations if isinstance(posting.detail, ClaimDetail | NoteDetail) else ()
    return [span for one in calculations for span in one.operands]


def _without_places(detail: Detail) -> Detail:
    """Offsets move with each edit, so only grounds may hold them."""
    if not isinstance(detail, ClaimDetail | NoteDetail) or not detail.calculations:
        return detail
    calculations = dict.fromkeys(replace(one, operands=()) for one in detail.calculations)
    return replace(detail, calculations=tuple(calculations))


def _grounds_of(
    serial: int, posting: Posting, versions: Mapping[int, int], content: Callable[[int], Content]
) -> list[Ground]:
    roles = dict.fromkeys(map(tuple, posting.citations), CITED)
    for span in _operands(posting):
        roles.setdefault(tuple(span), OPERAND)
    for document, start, end in list(roles):
        for role, *support in leans_on(content(versions[document]), start, end):
            roles.setdefault((document, *support), role)
    return [
        Ground(serial, number, role, id, versions[id], start, end, quote_hash(content(versions[id]), start, end))
        for number, ((id, start, end), role) in enumerate(roles.items())
    ]


def listed(db: Connection, *where: ColumnElement[bool], at: int | None = None) -> list[Entry]:
    """Entries as of a journal position, or now, in the order posted."""
    joined = _entries.join(_states, and_(_states.c.entry == _entries.c.serial, schema.true_at(_states, at)))
    serials = select(_entries.c.serial).select_from(joined).where(*where).correlate(None)
    resting = defaultdict(list)
    for ground in grounds(db, _grounds.c.entry.in_(serials), at=at):
        resting[ground.entry].append(ground)
    query = select(_entries, _states.c.status, _states.c.confidence).select_from(joined).where(*where)
    decode = msgspec.json.Decoder(Detail).decode
    return [
        Entry(
            row.serial,
            row.id,
            row.inquiry,
            row.run,
            row.kind,
            row.author,
            row.text,
            decode(row.detail),
            row.status,
            row.confidence,
            resting[row.serial],
        )
        for row in db.execute(query.order_by(_entries.c.serial))
    ]


def named(db: Connection, id: str) -> Entry:
    """The entry that now speaks for an id, or for the start of one."""
    start = id.strip().lower()
    found = listed(db, _entries.c.id.between(start, f"{start}~")) if len(start) >= 4 and start.isalnum() else []
    if len({entry.id for entry in found}) > 1:
        raise Error(f"Several ids start with {id}. Give more of it.")
    if not found:
        raise Error(f"Nothing on the board has the id {id}. `citeboard show RUN` prints the ids of a run's results.")
    return max(found, key=lambda entry: (entry.recorded_status in STANDING, not entry.stale, entry.serial))


def grounds(db: Connection, *where: ColumnElement[bool], at: int | None = None) -> list[Ground]:
    query = select(*_grounds.c[Ground.__struct_fields__]).where(schema.true_at(_grounds, at), *where)
    return [Ground(*row) for row in db.execute(query.order_by(_grounds.c.entry, _grounds.c.number))]


def exposed(db: Connection, serial: int) -> tuple[int, ...]:
    table = schema.entry_exposures
    return tuple(db.scalars(select(table.c.document).where(table.c.entry == serial).order_by(table.c.document)))


def of_run(run: int | None) -> ColumnElement[bool]:
    return _entries.c.run == run


def is_runless() -> ColumnElement[bool]:
    """As `of_run(None)`, but the database will not go through all such entries to find a few."""
    return func.coalesce(_entries.c.run, 0) == 0


def of_blackboards() -> ColumnElement[bool]:
    return _entries.c.inquiry.in_(select(schema.blackboards.c.id))


def has_detail(kind: type[Detail]) -> ColumnElement[bool]:
    opening = f'{{"type":"{kind.__struct_config__.tag}"'.encode()
    return func.substr(_entries.c.detail, 1, len(opening), type_=LargeBinary) == opening


def is_unrefreshable() -> ColumnElement[bool]:
    """Stale, with no run to redo it and no agent to mend it: a note of a first read, or a conflict seen in a sync."""
    return and_(is_stale(), is_runless(), ~of_blackboards())


def first_position(db: Connection) -> int | None:
    """Of the earliest entry."""
    serial = db.scalar(select(func.min(_entries.c.serial)))
    return None if serial is None else int(serial) >> _SERIAL_BITS


def is_standing() -> ColumnElement[bool]:
    """Neither superseded nor retracted."""
    return _states.c.status.in_(STANDING)


def is_stale(at: int | None = None) -> ColumnElement[bool]:
    return _entries.c.serial.in_(select(_grounds.c.entry).where(_grounds.c.stale, schema.true_at(_grounds, at)))


def count(db: Connection, *where: ColumnElement[bool], at: int | None = None) -> int:
    joined = _entries.join(_states, and_(_states.c.entry == _entries.c.serial, schema.true_at(_states, at)))
    return db.execute(select(func.count()).select_from(joined).where(*where)).scalar_one()


def stale_runs(db: Connection) -> set[int]:
    """What a run took back itself, or had retracted, is no part of its result."""
    replaced = select(schema.links.c.target).where(schema.links.c.kind == "supersedes")
    query = select(_entries.c.run).join(_states, and_(_states.c.entry == _entries.c.serial, schema.true_at(_states)))
    query = query.where(is_stale(), _states.c.status != "retracted", _entries.c.serial.not_in(replaced))
    return set(db.scalars(query.distinct())) - {None}


def mark_overruled(tx: Transaction, overruled: Sequence[Entry]) -> None:
    """Make entries stale because it has changed which of their documents prevails."""
    for entry in overruled:
        if all(ground.role != RULING for ground in entry.grounds):
            mark = replace(entry.cited[0], number=_RULING_NUMBER, role=RULING, stale=True)
            tx.add(_grounds, msgspec.structs.asdict(mark))


def retract(tx: Transaction, run: StoredRun) -> None:
    """Withdraw a run's entries. Those that it had superseded stand again."""
    _set_status(tx, "retracted", (*STANDING, "superseded"), of_run(run.id))
    supersede_outrun(tx, run)


def supersede(tx: Transaction, *where: ColumnElement[bool]) -> None:
    _set_status(tx, "superseded", STANDING, *where)


def contradictions(db: Connection, at: int | None = None) -> list[tuple[Entry, int]]:
    """Each standing, sound entry that contradicts another, with that one's serial."""
    links = schema.links
    query = select(links.c.source, links.c.target).where(links.c.kind == "contradicts", schema.true_at(links, at))
    sources = _entries.c.serial.in_(query.with_only_columns(links.c.source))
    sound = {entry.serial: entry for entry in listed(db, sources, is_standing(), at=at) if not entry.stale}
    pairs = db.execute(query.order_by(links.c.source, links.c.target))
    return [(sound[source], target) for source, target in pairs if source in sound]


def supersede_outrun(tx: Transaction, run: StoredRun) -> None:
    """Of the runs of one task by the same workers, only the entries of the latest with a result stand."""
    alike = runs.alike(run.admission)
    finished = runs.listed(tx.db, alike, schema.outcomes.c.outcome.in_(["completed", "incomplete"]))
    latest = next((one.id for one in reversed(finished) if not runs.was_undone(tx.db, one.id)), None)
    if latest is not None:
        earlier = select(schema.runs.c.id).where(alike, schema.runs.c.id < latest)
        supersede(tx, _entries.c.run.in_(earlier))
        replaced = select(schema.links.c.target).where(schema.links.c.kind == "supersedes")
        _set_status(tx, "active", ["superseded"], of_run(latest), _entries.c.serial.not_in(replaced))


def _set_status(tx: Transaction, status: Status, instead_of: Sequence[str], *where: ColumnElement[bool]) -> None:
    """An entry's signals are open only while it stands."""
    serials = select(_entries.c.serial).where(*where).correlate(None)
    changing = _states.c.entry.in_(serials), _states.c.status.in_(instead_of)
    theirs = _signals.c.entry.in_(select(_states.c.entry).where(*changing, schema.true_at(_states)))
    before, after = ("expired", "open") if status in STANDING else ("open", "expired")
    tx.revise(_signals, theirs, _signals.c.status == before, status=after)
    tx.revise(_states, *changing, status=status)
