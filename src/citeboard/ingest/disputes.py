"""Checks newly arrived text against the answers that the board already holds."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, and_, func, select

from citeboard.records.documents import Span
from citeboard.records.entries import FindingDetail, NoteDetail
from citeboard.records.findings import Spotted
from citeboard.records.observer import Observer
from citeboard.records.runs import Task
from citeboard.search import index_units, terms
from citeboard.store import decisions, documents, entries, journal, runs, schema
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.store.journal import Transaction

_MOST_ARRIVALS = 50
_MOST_HELD = 20
_grounds = schema.grounds


def cross_check(store: Store, observer: Observer) -> None:
    """Post each conflict between a new version and a cited passage, and link it to the entries that cite that.

    Also retire the stale entries that nothing would refresh.
    """
    with store.read() as db:
        position, checked = journal.head(db), _checked_up_to(db)
        is_new = schema.documents.c.version > checked
        arrivals = [] if checked == position else [document.id for document in documents.filed(db, is_new)]
        outdated = entries.count(db, entries.is_standing(), entries.is_unrefreshable())
        if not arrivals and not outdated:
            return
        corpus, rulings = StoredCorpus(store, documents.filed(db), index_units), decisions.rulings(db)
        held = _cited_by_answers(db, _grounds.c.document) if arrivals else set()
    conflicts = []
    if len(arrivals) > _MOST_ARRIVALS:
        observer.notice(f"{len(arrivals):,} documents are too many to set against earlier answers: `citeboard check`.")
    elif arrivals and len(involved := {*arrivals, *_nearest(corpus, arrivals, held)}) > 1 and held:
        from citeboard.checks.conflicts import find_conflicts

        conflicts = find_conflicts((corpus.document(id) for id in corpus.versions if id in involved), rulings)
    with store.write() as tx:
        if not documents.filed(tx.db, schema.documents.c.since > position, removed=True):  # else the next sync does it
            tx.record("crosschecked")
            entries.supersede(tx, entries.is_unrefreshable())
            for conflict in conflicts:
                _post(tx, corpus, conflict, set(arrivals))


def _checked_up_to(db: Connection) -> int:
    """Versions from before the first entry need no check: its run saw them."""
    last = db.scalar(select(func.max(schema.journal.c.position)).where(schema.journal.c.kind == "crosschecked"))
    first_entry = entries.first_position(db)
    return int(max(last or 0, first_entry)) if first_entry else journal.head(db)


def _cited_by_answers(db: Connection, wanted: ColumnElement[int], *where: ColumnElement[bool]) -> set[int]:
    """A column of their citations. A blackboard's entries are answers; findings and the swarm's notes are not."""
    posted, states = schema.entries, schema.entry_states
    is_answer = entries.of_blackboards() | ~(entries.has_detail(FindingDetail) | entries.has_detail(NoteDetail))
    query = (
        select(wanted)
        .join_from(_grounds, posted, posted.c.serial == _grounds.c.entry)
        .join(states, and_(states.c.entry == posted.c.serial, schema.true_at(states)))
        .where(schema.true_at(_grounds), _grounds.c.role == entries.CITED, *where)
        .where(is_answer, entries.is_standing(), ~entries.is_stale())
    )
    return set(db.scalars(query.distinct()))


def _nearest(corpus: StoredCorpus, arrivals: Sequence[int], cited: set[int]) -> list[int]:
    """The cited documents that share most with the arrivals' titles and parties."""
    if len(cited) <= _MOST_HELD:
        return list(cited)
    about = " ".join(" ".join((card.title, *card.parties)) for card in corpus.cards() if card.id in arrivals)
    return list(dict.fromkeys(id for id, _ in corpus.matching(sorted(set(terms(about))), cited, 500)))[:_MOST_HELD]


def _post(tx: Transaction, corpus: StoredCorpus, conflict: Spotted, arrivals: set[int]) -> None:
    from citeboard.workers.postings import posting_of

    def touching(span: Span) -> ColumnElement[bool]:
        return and_(_grounds.c.document == span.document, _grounds.c.start < span.end, _grounds.c.end > span.start)

    sides = conflict.citations
    disputed = {
        serial
        for span in sides
        if any(other.document in arrivals - {span.document} for other in sides)
        for serial in _cited_by_answers(tx.db, _grounds.c.entry, touching(span))
    }
    posting = posting_of(conflict, corpus.document)
    if disputed:
        inquiry = runs.open_inquiry(tx, Task("check"))
        same = schema.entries.c.inquiry == inquiry, schema.entries.c.id == posting.id
        entries.supersede(tx, entries.of_run(None), *same)
        (source,) = entries.post(tx, [posting], corpus.versions, inquiry, None, tx.position)
        tx.add(schema.links, *({"source": source, "target": target, "kind": "contradicts"} for target in disputed))
