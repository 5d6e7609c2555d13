"""People's word: on entries, and on which document prevails."""

from collections import defaultdict

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, exists, func, select

from citeboard.records.entries import Ruling, Verdict
from citeboard.store import entries, schema
from citeboard.store.entries import Entry
from citeboard.store.journal import Transaction, timestamp

_decisions, _rulings = schema.decisions, schema.rulings


class Word(Struct, frozen=True):
    """One decision. It applies to every entry with its target's id, for as long as the one decided is not stale."""

    target: str
    entry: int
    verdict: Verdict
    by: str
    at: str
    value: str | None
    note: str | None
    reopened: bool


class Said(Struct):
    """All that people have said of one id."""

    verdict: Word | None = None
    notes: list[Word] = []

    @property
    def standing(self) -> Word | None:
        return None if self.verdict is None or self.verdict.reopened else self.verdict


def decide(tx: Transaction, entry: Entry, verdict: Verdict, by: str, value: str | None, note: str | None) -> None:
    tx.record("decided", run=entry.run, entry=entry.id, verdict=verdict, by=by, value=value, note=note)
    if verdict != "annotate":
        tx.close(_decisions, _decisions.c.target == entry.id, _decisions.c.verdict != "annotate")
    row = {"target": entry.id, "entry": entry.serial, "verdict": verdict, "by": by, "at": timestamp(tx.now)}
    tx.add(_decisions, row | {"value": value, "note": note})


def said(db: Connection, *where: ColumnElement[bool], at: int | None = None) -> defaultdict[str, Said]:
    """By id, as of a journal position, or now."""
    grounds = schema.grounds
    reopened = exists().where(grounds.c.entry == _decisions.c.entry, grounds.c.stale, schema.true_at(grounds, at))
    query = select(*_decisions.c[Word.__struct_fields__[:-1]], reopened.label("reopened")).where(
        schema.true_at(_decisions, at), *where
    )
    found: defaultdict[str, Said] = defaultdict(Said)
    for row in db.execute(query.order_by(_decisions.c.since)):
        word = Word(**row._mapping)
        if word.verdict == "annotate":
            found[word.target].notes.append(word)
        else:
            found[word.target].verdict = word
    return found


def decided_in(db: Connection, inquiry: str, at: int | None = None) -> list[tuple[Word, Entry]]:
    """The verdicts that stand on an inquiry's entries, each with the entry that it was given on."""
    of_inquiry = select(schema.entries.c.serial).where(schema.entries.c.inquiry == inquiry)
    words = [one.standing for one in said(db, _decisions.c.entry.in_(of_inquiry), at=at).values()]
    standing = {word.entry: word for word in words if word is not None}
    decided = entries.listed(db, schema.entries.c.serial.in_(standing), at=at)
    return [(standing[entry.serial], entry) for entry in decided]


def decided_since_stale(db: Connection, entry: Entry, at: int | None = None) -> bool:
    """Whether someone has since given a verdict on what took a stale entry's place: its task, on its documents."""
    grounds, posted = schema.grounds, schema.entries
    marked = select(func.max(grounds.c.since)).where(
        grounds.c.entry == entry.serial, grounds.c.stale, schema.true_at(grounds, at)
    )
    successors = select(posted.c.serial).where(posted.c.inquiry == entry.inquiry, posted.c.serial > entry.serial)
    later = said(db, _decisions.c.entry.in_(successors), _decisions.c.since > marked.scalar_subquery(), at=at)
    decided = [one.standing.entry for one in later.values() if one.standing]
    ours = {ground.document for ground in entry.grounds}
    return any(ground.document in ours for ground in entries.grounds(db, grounds.c.entry.in_(decided), at=at))


def rule(tx: Transaction, ruling: Ruling, by: str) -> None:
    """It replaces any earlier ruling on the two documents, whichever way round."""
    withdraw_ruling(tx, ruling.document, ruling.other, by)
    tx.record("ruled", document=ruling.document, verb=ruling.verb, other=ruling.other, by=by)
    row = {"document": ruling.document, "verb": ruling.verb, "other": ruling.other}
    tx.add(_rulings, row | {"by": by, "at": timestamp(tx.now)})


def withdraw_ruling(tx: Transaction, document: int, other: int, by: str) -> bool:
    """Tells whether there was one."""
    pair = (_rulings.c.document.in_([document, other]), _rulings.c.other.in_([document, other]))
    if not tx.db.scalar(select(func.count()).where(schema.true_at(_rulings), *pair)):
        return False
    tx.record("unruled", document=document, other=other, by=by)
    tx.close(_rulings, *pair)
    return True


def rulings(db: Connection, at: int | None = None) -> list[Ruling]:
    query = select(*_rulings.c["document", "verb", "other"]).where(schema.true_at(_rulings, at))
    return [Ruling(*row) for row in db.execute(query.order_by(_rulings.c.since))]
