"""The claims and gaps of an answer, as entries."""

from collections.abc import Iterator, Sequence

from citeboard.records.documents import Span
from citeboard.records.entries import ClaimDetail, GapDetail, Posting, Sought, State
from citeboard.records.hashing import short_id
from citeboard.runtimes.step import Result, RunView
from citeboard.store.entries import Entry
from citeboard.workers.answering import AnswerReply, AnswerRequest
from citeboard.workers.sources import cited_spans, identity


def statements(run: RunView, result: Result, spans: Sequence[Span]) -> list[Posting]:
    """A model's answer. `spans` are the places of the passages that it was shown."""
    if result.reply is None:
        return [gap(run, "unread", result.author)]
    request: AnswerRequest = result.request
    reply: AnswerReply = result.reply
    shown = documents_of(spans)
    postings = list(_claims(run, request, reply, spans, result.author))
    if reply.state == "not_found" or not postings:
        is_absent = request.whole and reply.state == "not_found" and not run.unread
        postings.insert(0, gap(run, "absent" if is_absent else "not_found", result.author, shown=shown))
    else:
        for part in dict.fromkeys(" ".join(part.split()) for part in reply.gaps):
            if part and not request.strange_in(part):
                postings.append(gap(run, "found", result.author, part, shown))
    return postings


def _claims(
    run: RunView, request: AnswerRequest, reply: AnswerReply, spans: Sequence[Span], author: str
) -> Iterator[Posting]:
    for checked in request.checked(reply):
        citations = cited_spans(checked.passages, spans)
        if checked.text:
            yield Posting(
                id=claim_id(run, checked.text, citations),
                kind="calculation" if checked.workings else "analysis",
                text=checked.text,
                detail=ClaimDetail(
                    unsupported=checked.unsupported,
                    redacted=reply.state == "redacted",
                    calculations=checked.calculations(spans),
                ),
                author=author,
                citations=citations,
                shown=documents_of(spans),
                confidence=confidence(bool(citations) and not checked.unsupported),
            )


def confidence(is_verified: bool) -> float:
    return 0.8 if is_verified else 0.2


def gap(run: RunView, state: State, author: str, open_part: str = "", shown: tuple[int, ...] = ()) -> Posting:
    """The whole question unanswered or, in the state "found", one part of it."""
    words = open_part or run.task.question
    return Posting(
        id=short_id("g", run.task.gist, open_part),
        kind="gap",
        text=words,
        detail=GapDetail(state),
        author=author,
        shown=shown,
        # "Absent" is a claim about all the text, so any new text may overturn it.
        sought=Sought(run.task.gist.documents, words if state in ("not_found", "found") else ""),
        signal="low",
    )


def with_peoples_word(run: RunView, postings: list[Posting]) -> list[Posting]:
    """What a person confirmed or corrected comes first, and stands in for a worker's claim on the same passages."""
    kept = [
        Posting(
            id=entry.id,
            kind=entry.kind,
            text=entry.text,
            detail=entry.detail,
            author=entry.author,
            citations=spans_of(entry),
            shown=run.shown_to(entry),
        )
        for word, entry in run.decided
        if word.verdict in ("confirm", "correct") and isinstance(entry.detail, ClaimDetail)
    ]
    fresh = {posting.id: posting for posting in postings}
    covered = [span for posting in kept for span in posting.citations]
    others = [
        posting
        for posting in fresh.values()
        if not (posting.citations and all(overlaps(span, covered) for span in posting.citations))
    ]
    if kept:
        others = [one for one in others if not isinstance(one.detail, GapDetail) or one.detail.state == "found"]
    return [fresh.get(posting.id, posting) for posting in kept] + others


def claim_id(run: RunView, text: str, citations: Sequence[Span]) -> str:
    cited = [identity(run.corpus.document(span.document), span) for span in citations]
    return short_id("c", run.task.gist.question, text, cited)


def spans_of(entry: Entry) -> tuple[Span, ...]:
    return tuple(Span(ground.document, ground.start, ground.end) for ground in entry.cited)


def documents_of(spans: Sequence[Span]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(span.document for span in spans))


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(
        span.document == other.document and span.start < other.end and other.start < span.end for other in others
    )
