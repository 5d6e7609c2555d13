"""A run's findings, as entries."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from citeboard.records.entries import FindingDetail, Posting
from citeboard.records.findings import Spotted
from citeboard.records.hashing import short_id
from citeboard.runtimes.claims import spans_of
from citeboard.runtimes.step import RunView
from citeboard.store.entries import Entry
from citeboard.workers.postings import posting_of
from citeboard.workers.requests import LOCAL


def finding_posting(run: RunView, spotted: Spotted, author: str = LOCAL, shown: tuple[int, ...] = ()) -> Posting:
    pair = run.task.documents if run.task.command == "compare" else ()
    posting = posting_of(spotted, run.corpus.document, pair, author, shown)
    decided = (entry.id for _, entry in run.decided if _is_same_finding(entry, spotted))
    return replace(posting, id=next(decided, posting.id))


def _is_same_finding(entry: Entry, spotted: Spotted) -> bool:
    """One more document that repeats a side of a conflict does not make it another conflict."""
    if not (isinstance(entry.detail, FindingDetail) and entry.detail.kind == spotted.kind == "conflict"):
        return False
    values = [{facts.get("first"), facts.get("second")} for facts in (entry.detail.facts, spotted.facts)]
    return values[0] == values[1] and set(spans_of(entry)) <= set(spotted.citations)


def distinct(postings: Iterable[Posting], prefix: str = "f") -> list[Posting]:
    """Two entries of one kind on the very same words still need an id each."""
    seen: Counter[str] = Counter()
    told_apart = []
    for posting in postings:
        told_apart.append(
            replace(posting, id=short_id(prefix, posting.id, seen[posting.id])) if seen[posting.id] else posting
        )
        seen[posting.id] += 1
    return told_apart
