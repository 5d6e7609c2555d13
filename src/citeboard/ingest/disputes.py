"""Checks newly arrived text against the answers that the board already holds."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from citeboard.records.documents import Span
from citeboard.records.entries import FindingDetail
from citeboard.records.findings import Spotted
from citeboard.records.observer import Observer
from citeboard.records.runs import Task
from citeboard.search import index_units, terms
from citeboard.store import decisions, documents, entries, journal, runs, schema
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.store.entries import Ground
from citeboard.store.journal import Transaction

_MOST_ARRIVALS = 50
_MOST_HELD = 20
_RUNLESS = entries.of_run(None)  # nothing would refresh these, so they are retired when they go stale


def cross_check(store: Store, observer: Observer) -> None:
    """Post each conflict between a new version and a cited passage, and link it to the entries that cite that."""
    with store.read() as db:
        position, checked = journal.head(db), _checked_up_to(db)
        is_new = schema.documents.c.version > checked
        arrivals = [] if checked == position else [document.id for document in documents.filed(db, is_new)]
        outdated = entries.count(db, _RUNLESS, entries.is_standing(), entries.is_stale())
        if not arrivals and not outdated:
            return
        corpus, rulings = StoredCorpus(store, documents.filed(db), index_units), decisions.rulings(db)
        held = _cited_by_answers(db)
    conflicts = []
    if len(arrivals) > _MOST_ARRIVALS:
        observer.notice(f"{len(arrivals):,} documents are too many to set against earlier answers: `citeboard check`.")
    elif arrivals and len(involved := {*arrivals, *_nearest(corpus, arrivals, set(held))}) > 1 and held:
        from citeboard.checks.conflicts import find_conflicts

        conflicts = find_conflicts((corpus.document(id) for id in corpus.versions if id in involved), rulings)
    with store.write() as tx:
        if not documents.filed(tx.db, schema.documents.c.since > position, removed=True):  # else the next sync does it
            tx.record("crosschecked")
            entries.supersede(tx, _RUNLESS, entries.is_stale())
            for conflict in conflicts:
                _post(tx, corpus, conflict, set(arrivals), _cited_by_answers(tx.db))


def _checked_up_to(db: Connection) -> int:
    """Versions from before the first entry need no check: its run saw them."""
    last = db.scalar(select(func.max(schema.journal.c.position)).where(schema.journal.c.kind == "crosschecked"))
    first_entry = db.scalar(select(func.min(schema.entries.c.since)))
    return int(max(last or 0, first_entry)) if first_entry else journal.head(db)


def _cited_by_answers(db: Connection) -> dict[int, list[Ground]]:
    held = defaultdict(list)
    for entry in entries.listed(db, entries.is_standing(), ~entries.is_stale()):
        for ground in entry.cited if not isinstance(entry.detail, FindingDetail) else ():
            held[ground.document].append(ground)
    return held


def _nearest(corpus: StoredCorpus, arrivals: Sequence[int], cited: set[int]) -> list[int]:
    """The cited documents that share most with the arrivals' titles and parties."""
    if len(cited) <= _MOST_HELD:
        return list(cited)
    about = " ".join(" ".join((card.title, *card.parties)) for card in corpus.cards() if card.id in arrivals)
    return list(dict.fromkeys(id for id, _ in corpus.matching(sorted(set(terms(about))), cited, 500)))[:_MOST_HELD]


def _post(
    tx: Transaction, corpus: StoredCorpus, conflict: Spotted, arrivals: set[int], held: dict[int, list[Ground]]
) -> None:
    from citeboard.workers.postings import posting_of

    def touches(ground: Ground, span: Span) -> bool:
        return ground.start < span.end and span.start < ground.end

    sides = conflict.citations
    disputed = {
        ground.entry
        for span in sides
        for ground in held.get(span.document, ())
        if touches(ground, span) and any(other.document in arrivals - {span.document} for other in sides)
    }
    posting = posting_of(conflict, corpus.document)
    if disputed:
        entries.supersede(tx, _RUNLESS, schema.entries.c.id == posting.id)
        inquiry = runs.open_inquiry(tx, Task("check"))
        (source,) = entries.post(tx, [posting], corpus.versions, inquiry, None, tx.position)
        tx.add(schema.links, *({"source": source, "target": target, "kind": "contradicts"} for target in disputed))
