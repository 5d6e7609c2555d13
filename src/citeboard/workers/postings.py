"""From findings to entries."""

from collections.abc import Callable

from citeboard.records.documents import Document
from citeboard.records.entries import FindingDetail, Posting
from citeboard.records.findings import Spotted
from citeboard.records.hashing import short_id
from citeboard.workers.requests import LOCAL
from citeboard.workers.sources import identity


def posting_of(
    spotted: Spotted,
    document_of: Callable[[int], Document],
    pair: tuple[int, ...] = (),
    author: str = LOCAL,
    shown: tuple[int, ...] = (),
) -> Posting:
    """Its id comes from its kind, the words it cites and the `pair` compared, so a decision finds it again."""
    cited = []
    for span in spotted.citations:
        document = document_of(span.document)
        cited.append((identity(document, span), document.content.text[span.start : span.end].split()))
    return Posting(
        id=short_id("f", spotted.kind, pair, sorted(cited)),
        kind="gap" if spotted.sought else "analysis",
        text=spotted.message,
        detail=FindingDetail(spotted.kind, spotted.topic, spotted.severity, spotted.facts),
        author=author,
        citations=spotted.citations,
        shown=(*shown, *(spotted.sought.documents if spotted.sought else ())),
        sought=spotted.sought,
        signal=None if spotted.kind == "conforming" else spotted.severity,
    )
