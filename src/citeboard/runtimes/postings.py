"""A run's findings, as entries."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from citeboard.records.entries import Posting
from citeboard.records.findings import Spotted
from citeboard.records.hashing import short_id
from citeboard.runtimes.step import RunView
from citeboard.workers.postings import posting_of
from citeboard.workers.requests import LOCAL


def finding_posting(run: RunView, spotted: Spotted, author: str = LOCAL, shown: tuple[int, ...] = ()) -> Posting:
    pair = run.task.documents if run.task.command == "compare" else ()
    return posting_of(spotted, run.corpus.document, pair, author, shown)


def distinct(postings: Iterable[Posting]) -> list[Posting]:
    """Two findings of one kind on the very same words still need an id each."""
    seen: Counter[str] = Counter()
    told_apart = []
    for posting in postings:
        told_apart.append(
            replace(posting, id=short_id("f", posting.id, seen[posting.id])) if seen[posting.id] else posting
        )
        seen[posting.id] += 1
    return told_apart
