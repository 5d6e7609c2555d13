"""Takes documents off the board at the user's word, and purges them if asked."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection, select

from citeboard.ingest import filing
from citeboard.ingest.survey import display_name
from citeboard.records.results import DocumentReport, Removed
from citeboard.search import terms
from citeboard.store import documents, entries, index, roots, schema
from citeboard.store.backups import backups_since
from citeboard.store.database import Store
from citeboard.store.documents import Filed
from citeboard.store.journal import Transaction
from citeboard.store.purge import UNSWEPT, Purge, sweep
from citeboard.store.roots import Withdrawals


def withdraw(store: Store, name: str, purge: bool) -> Removed:
    """`name` is a document's, or that of a folder or archive. A message goes with its attachments."""
    erased, out_of_reach = 0, []
    with store.write() as tx:
        doomed = _doomed(tx.db, name, purge)
        if purge:
            out_of_reach = _out_of_reach(tx.db, doomed)
        _keep_off(tx, doomed, name, purge)
        filing.remove(tx, doomed)
        entries.supersede(tx, entries.of_run(None), entries.is_stale())
        if purge:
            own_words = _words_of(tx.db, doomed)
            erased = Purge(tx, doomed).run(
                lambda question: 0 in index.term_counts(tx.db, own_words.intersection(terms(question))).values()
            )
        stale = entries.count(tx.db, entries.is_standing(), entries.is_stale())
    if purge and not sweep(store):
        out_of_reach.append(UNSWEPT)
    reports = [DocumentReport(name=name, state="removed") for name in dict.fromkeys(one.name for one in doomed)]
    return Removed(documents=reports, purged=purge, stale=stale, erased=erased, out_of_reach=out_of_reach)


def _doomed(db: Connection, name: str, purge: bool) -> list[Filed]:
    """A purge also reaches documents that were removed earlier, and any that once had the same name."""
    filed = documents.filed(db, removed=purge)
    names = {document.name for document in documents.meant(filed, name)}
    chosen = [document for document in filed if document.name in names]
    holders = {(document.path, document.member) for document in chosen}
    return [
        document
        for document in filed
        if not holders.isdisjoint((document.path, holder) for holder in filing.lineage(document.member))
    ]


def _keep_off(tx: Transaction, doomed: Sequence[Filed], name: str, purge: bool) -> None:
    """Stop the next sync from bringing them back."""
    for root in roots.followed(tx.db):
        if root.folder and root.path == Path(name).resolve():
            roots.unfollow(tx, root.path)
    followed = roots.followed(tx.db)
    withdrawals, versions = Withdrawals(tx.db), schema.versions
    tx.record("withdrawn")
    for document in doomed:
        if purge or any(document.path.is_relative_to(root.path) for root in followed):
            sources = tx.db.scalars(select(versions.c.source).where(versions.c.document == document.id)).all()
            withdrawals.add(tx, document, sources if purge else ())


def _words_of(db: Connection, doomed: Sequence[Filed]) -> set[str]:
    words = {term for document in doomed for term in terms(document.name)}
    for document in doomed:
        for version in documents.version_numbers(db, schema.versions.c.document == document.id):
            words.update(terms(documents.content(db, version).text))
    return words


def _out_of_reach(db: Connection, doomed: Sequence[Filed]) -> list[str]:
    ids = {document.id for document in doomed}
    copies = {copy.name for document in doomed for copy in documents.copies(db, document) if copy.id not in ids}
    shown = select(schema.job_exposures.c.job).where(schema.job_exposures.c.document.in_(ids))
    sent_to = db.scalars(select(schema.calls.c.destination).where(schema.calls.c.job.in_(shown)).distinct())
    files = dict.fromkeys(document.path for document in doomed if document.path.exists())
    return [
        *(f"The backup {display_name(str(path))}" for path in backups_since(db, min(ids))),
        *(f"{name}, which is still on the board with the same text" for name in sorted(copies)),
        *(f"Whatever was kept by {'the agent' if place == 'agent' else place}, which was sent it" for place in sent_to),
        *(f"The file {display_name(str(path))}" for path in files),
    ]
