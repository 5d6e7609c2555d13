"""How findings cite and repeat the documents' words."""

from collections.abc import Iterable

from citeboard.documents.passages import fold
from citeboard.records.documents import Span

LONGEST_CITATION = 1400


def clipped(words: str, length: int = 70) -> str:
    words = fold(words)
    return words if len(words) <= length else words[:length].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def joined(spans: Iterable[Span]) -> list[Span]:
    """Each span once, with those that touch made one for as long as the result is short enough to cite."""
    found: list[Span] = []
    for span in spans:
        for place, other in enumerate(found):
            start, end = min(span.start, other.start), max(span.end, other.end)
            touches = span.document == other.document and span.start <= other.end + 2 and other.start <= span.end + 2
            if touches and end - start <= LONGEST_CITATION:
                found[place] = Span(span.document, start, end)
                break
        else:
            found.append(span)
    return found


def overlap(a: Span, b: Span) -> bool:
    return a.document == b.document and a.start < b.end and b.start < a.end
