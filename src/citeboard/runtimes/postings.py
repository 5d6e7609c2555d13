"""From findings to entries."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from citeboard.records.entries import FindingDetail, Posting
from citeboard.records.findings import Spotted
from citeboard.records.hashing import short_id
from citeboard.runtimes.step import RunView
from citeboard.workers.requests import LOCAL
from citeboard.workers.sources import identity


def finding_posting(run: RunView, spotted: Spotted, author: str = LOCAL, shown: tuple[int, ...] = ()) -> Posting:
    """Its id comes from its kind and the words it cites, so a decision on it holds whoever finds it next."""
    cited = []
    for span in spotted.citations:
        document = run.corpus.document(span.document)
        cited.append((identity(document, span), document.content.text[span.start : span.end].split()))
    return Posting(
        id=short_id("f", spotted.kind, run.task.documents if run.task.command == "compare" else (), cited),
        kind="gap" if spotted.sought else "analysis",
        text=spotted.message,
        detail=FindingDetail(spotted.kind, spotted.topic, spotted.severity, spotted.facts),
        author=author,
        citations=spotted.citations,
        shown=(*shown, *(spotted.sought.documents if spotted.sought else ())),
        sought=spotted.sought,
        signal=None if spotted.kind == "conforming" else spotted.severity,
    )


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
