"""Takes documents off the board at the user's word, and purges them if asked."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection, exists, select

from citeboard.ingest import filing
from citeboard.ingest.survey import display_name
from citeboard.records.errors import Error
from citeboard.records.results import DocumentReport, Removed
from citeboard.records.runs import run_name
from citeboard.search import terms
from citeboard.store import documents, entries, index, roots, schema
from citeboard.store.backups import backups_since
from citeboard.store.database import Store
from citeboard.store.documents import Filed
from citeboard.store.jobs import in_batches
from citeboard.store.journal import Transaction
from citeboard.store.purge import UNSWEPT, Erased, Purge, sweep
from citeboard.store.roots import Withdrawals
from citeboard.text.ordinary_words import COMMON_WORDS, FUNCTION_WORDS, ROLE_WORDS

_ENDING = re.compile(r"\.[A-Za-z]{2,4}(?=/|$)")  # "pdf" gives no document away

_SERVERS_COPIES = "Postgres's write-ahead log and its archives, the server's own log, its replicas and its backups"


def withdraw(store: Store, name: str, purge: bool) -> Removed:
    """`name` is a document's, or that of a folder or archive. A message goes with its attachments."""
    erased, out_of_reach = Erased(), []
    with store.write() as tx:
        doomed = _doomed(tx.db, name, purge)
        if purge:
            out_of_reach = _out_of_reach(tx.db, doomed)
        _keep_off(tx, doomed, name, purge)
        filing.remove(tx, doomed)
        entries.supersede(tx, entries.is_unrefreshable())
        if purge:
            own = _words_only_of(tx.db, doomed)
            telling = own.difference(terms(" ".join(COMMON_WORDS | ROLE_WORDS | FUNCTION_WORDS)))
            erased = Purge(tx, doomed).run(
                lambda question: not own.isdisjoint(terms(question)), lambda text: not telling.isdisjoint(terms(text))
            )
        stale = entries.count(tx.db, entries.is_standing(), entries.is_stale())
    if purge and store.folder is None:
        out_of_reach.append(_SERVERS_COPIES)
    if purge and not sweep(store):
        out_of_reach.append(UNSWEPT)
    reports = [DocumentReport(name=name, state="removed") for name in dict.fromkeys(one.name for one in doomed)]
    return Removed(
        documents=reports,
        purged=purge,
        stale=stale,
        erased=erased.entries,
        erased_runs=list(map(run_name, erased.runs)),
        erased_decisions=erased.decisions,
        out_of_reach=out_of_reach,
    )


def _doomed(db: Connection, name: str, purge: bool) -> list[Filed]:
    """A purge also reaches documents that were removed earlier, if they had the same name or the same text."""
    filed = documents.filed(db, removed=purge)
    held, path = documents.inside(filed, name), documents.real_path(name)
    is_added = path is not None and any(path.is_relative_to(root.path) for root in roots.followed(db))
    if held and not is_added and not held[0].name.startswith(name):
        raise Error(f"{name} is not a folder that was added, but lies above some. Name each of those.")
    names = {document.name for document in held or [documents.named(filed, name, exactly=True)]}
    chosen = [document for document in filed if document.name in names]
    if purge:
        twins = _with_same_text(db, chosen)
        chosen += [document for document in filed if document.state == "removed" and document.id in twins]
    holders = {(document.path, document.member) for document in chosen}
    return [
        document
        for document in filed
        if not holders.isdisjoint((document.path, holder) for holder in filing.lineage(document.member))
    ]


def _with_same_text(db: Connection, among: Sequence[Filed]) -> set[int]:
    """The documents of which some version has the text of some version of these."""
    versions = schema.versions
    digests = select(versions.c.digest).where(versions.c.document.in_([one.id for one in among])).correlate(None)
    return set(db.scalars(select(versions.c.document).where(versions.c.digest.in_(digests))))


def _like_them(db: Connection, doomed: Sequence[Filed]) -> list[Filed]:
    """The others that have or had the same text, and the removed ones that had half of its passages."""

    def passages(document: Filed) -> set[str]:
        own = documents.version_numbers(db, schema.versions.c.document == document.id)
        return {passage.hash for version in own for passage in documents.content(db, version).passages}

    twins, ours = _with_same_text(db, doomed), [hashes for hashes in map(passages, doomed) if hashes]
    found = []
    for other in documents.filed(db, schema.documents.c.id.not_in([one.id for one in doomed]), removed=True):
        theirs = passages(other) if other.state == "removed" else set()
        if other.id in twins or any(2 * len(hashes & theirs) >= len(hashes) for hashes in ours):
            found.append(other)
    return found


def _keep_off(tx: Transaction, doomed: Sequence[Filed], name: str, purge: bool) -> None:
    """Stop the next sync from bringing them back."""
    for root in roots.followed(tx.db):
        if root.folder and root.path == documents.real_path(name):
            roots.unfollow(tx, root.path)
    followed = roots.followed(tx.db)
    withdrawals, versions = Withdrawals(tx.db), schema.versions
    tx.record("withdrawn")
    for document in doomed:
        if purge or any(document.path.is_relative_to(root.path) for root in followed):
            sources = tx.db.scalars(select(versions.c.source).where(versions.c.document == document.id)).all()
            withdrawals.add(tx, document, sources if purge else ())


def _words_only_of(db: Connection, doomed: Sequence[Filed]) -> set[str]:
    """Their terms that no document left on the board has."""
    words = {term for document in doomed for term in terms(_ENDING.sub(" ", document.name))}
    for document in doomed:
        for version in documents.version_numbers(db, schema.versions.c.document == document.id):
            words.update(terms(documents.content(db, version).text))
    return {term for batch in in_batches(words) for term, count in index.term_counts(db, batch).items() if not count}


def _out_of_reach(db: Connection, doomed: Sequence[Filed]) -> list[str]:
    ids = {document.id for document in doomed}
    holders = {
        holder.name
        for document in doomed
        for holder in documents.in_file(db, document.path)
        if holder.id not in ids and holder.member in filing.lineage(document.member)
    }
    shown = select(schema.job_exposures.c.job).where(schema.job_exposures.c.document.in_(ids))
    sent_to = set(db.scalars(select(schema.calls.c.destination).where(schema.calls.c.job.in_(shown))))
    for table in (schema.readings, schema.blackboard_documents):
        sent_to |= {"agent"} if db.scalar(select(exists().where(table.c.document.in_(ids)))) else set()
    files = dict.fromkeys(document.path for document in doomed if os.path.lexists(document.path))
    return [
        *(
            f"The {'backup' if isinstance(place, Path) and not place.is_dir() else 'board'} {display_name(str(place))}"
            for place in backups_since(db, min(ids))
        ),
        *(f"{other.name}, which has or had much the same text: purge it too" for other in _like_them(db, doomed)),
        *(f"{name}, whose text names its attachments" for name in sorted(holders)),
        *(
            f"Whatever was kept by {'the agent' if place == 'agent' else place}, which was sent it"
            for place in sorted(sent_to)
        ),
        *(f"The file {display_name(str(path))}" for path in files),
    ]
