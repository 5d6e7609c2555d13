"""Answers a question in one round: find the evidence, have it read, and post the claims with their citations."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from citeboard.documents.places import passages_in, reading
from citeboard.records.content import Kind
from citeboard.records.documents import Span
from citeboard.records.entries import ClaimDetail, GapDetail, Posting, Sought, Standing, State, prevailing_over
from citeboard.records.hashing import short_id
from citeboard.records.runs import Reach
from citeboard.runtimes import evidence
from citeboard.runtimes.step import Conclusion, Job, Result, Round, Runtime, RunView, outcome_of
from citeboard.search import Ranking
from citeboard.store.entries import Entry
from citeboard.workers.answering import AnswerReply, AnswerRequest, ExtractRequest, Prevailing
from citeboard.workers.requests import LOCAL
from citeboard.workers.sources import cited_spans, identity

_EXCERPTS = 12


class _Checkpoint(Struct):
    spans: list[list[Span]]  # for each job, the place of each numbered passage
    reach: Reach


def advance(run: RunView) -> Round | Conclusion:
    if not run.scope:
        return Conclusion([_gap(run, "unread", LOCAL)], Reach())
    if run.checkpoint is None:
        return _extraction(run) if run.local else _reading(run)
    checkpoint = msgspec.json.decode(run.checkpoint, type=_Checkpoint)
    postings = _quotations(run, checkpoint) if run.local else _statements(run, run.results[0], checkpoint)
    return Conclusion(_with_peoples_word(run, postings), checkpoint.reach, *outcome_of(run.results))


RUNTIME = Runtime(advance, contract=1)


def _reading(run: RunView) -> Round:
    question = run.task.question
    found = evidence.gather(run, question, set(run.scope))
    place = {id: index for index, id in enumerate(found.documents)}
    rulings = tuple(
        Prevailing(place[ruling.document], ruling.verb, place[ruling.other])
        for ruling in run.rulings
        if ruling.document in place and ruling.other in place
    )
    job = Job(AnswerRequest(question, found.sources, found.whole, rulings), tuple(found.documents))
    reach = Reach(found.chosen, len(found.spans), found.whole)
    return Round([job], msgspec.json.encode(_Checkpoint([found.spans], reach)))


def _extraction(run: RunView) -> Round:
    """One job on the whole scope, and one on each document that a ruling ties to what was found."""
    question, scope = run.task.question, set(run.scope)
    rejected = [span for word, entry in run.decided if word.verdict == "reject" for span in _spans(entry)]

    def search(within: set[int]) -> Ranking:
        ranking = run.searcher.search(question, within=evidence.narrowed(run, within), limit=_EXCERPTS)
        hits = [hit for hit in ranking.hits if not _overlaps(Span(hit.document, hit.start, hit.end), rejected)]
        return msgspec.structs.replace(ranking, hits=hits)

    rankings = [search(scope)]
    rankings += [search({id}) for id in evidence.related(run, rankings[0].hits, scope)]
    spans = [[Span(hit.document, hit.start, hit.end) for hit in ranking.hits] for ranking in rankings]
    jobs = [
        Job(ExtractRequest(question, tuple(run.searcher.excerpts(ranking))), _documents(shown))
        for ranking, shown in zip(rankings, spans, strict=True)
    ]
    reach = Reach(rankings[0].documents, len({span for shown in spans for span in shown}))
    return Round(jobs, msgspec.json.encode(_Checkpoint(spans, reach)))


def _quotations(run: RunView, checkpoint: _Checkpoint) -> list[Posting]:
    """The chosen passages. Where the user has said which document prevails, its words come first."""
    first, *within_kin = (
        {spans[claim.passages[0] - 1]: result.reply.state == "redacted" for claim in result.reply.claims}
        for result, spans in zip(run.results, checkpoint.spans, strict=True)
    )
    if not first:
        return [_gap(run, "not_found", LOCAL)]
    above = {id: prevailing_over(id, run.rulings) for spans in checkpoint.spans for id in _documents(spans)}
    chosen, found_in = dict(first), _documents(list(first))
    for span, redacted in (next(iter(choice.items())) for choice in within_kin if choice):
        is_tied = any(span.document in above[id] or id in above[span.document] for id in found_in)
        if is_tied and span.document not in found_in:
            chosen[span] = redacted
    quoted = set(_documents(list(chosen)))
    displaced = {id for id in quoted if above[id] & quoted}
    standing: dict[int, Standing] = {id: "current" for lower in displaced for id in above[lower]}
    standing |= dict.fromkeys(displaced, "displaced")
    ordered = sorted(chosen, key=lambda span: standing.get(span.document) != "current")
    return [_quotation(run, span, chosen[span], standing.get(span.document, "")) for span in ordered]


def _quotation(run: RunView, span: Span, redacted: bool, standing: Standing) -> Posting:
    content = run.corpus.document(span.document).content
    passages = (content.passages[index] for index in passages_in(content, span.start, span.end))
    return Posting(
        id=_claim_id(run, "", [span]),
        kind="observation",
        text=" ".join(reading(content, passage) for passage in passages if passage.kind is not Kind.FURNITURE),
        detail=ClaimDetail(quoted=True, redacted=redacted, standing=standing),
        citations=(span,),
    )


def _statements(run: RunView, result: Result, checkpoint: _Checkpoint) -> list[Posting]:
    if result.reply is None:
        return [_gap(run, "unread", result.author)]
    request: AnswerRequest = result.request
    reply: AnswerReply = result.reply
    shown = _documents(checkpoint.spans[0])
    postings = list(_claims(run, request, reply, checkpoint.spans[0], result.author))
    if reply.state == "not_found" or not postings:
        is_absent = request.whole and reply.state == "not_found" and not run.unread
        postings.insert(0, _gap(run, "absent" if is_absent else "not_found", result.author, shown=shown))
    else:
        for gap in dict.fromkeys(" ".join(gap.split()) for gap in reply.gaps):
            if gap and not request.strange_in(gap):
                postings.append(_gap(run, "found", result.author, gap, shown))
    return postings


def _claims(
    run: RunView, request: AnswerRequest, reply: AnswerReply, spans: list[Span], author: str
) -> Iterator[Posting]:
    for claim in reply.claims:
        text, citations = " ".join(claim.text.split()), cited_spans(claim.passages, spans)
        unsupported = request.sources.unsupported(text, claim.passages)
        unsupported += [f"passage {number}" for number in claim.passages if not request.sources.has(number)]
        if text:
            yield Posting(
                id=_claim_id(run, text, citations),
                kind="analysis",
                text=text,
                detail=ClaimDetail(unsupported=tuple(unsupported), redacted=reply.state == "redacted"),
                author=author,
                citations=citations,
                shown=_documents(spans),
                confidence=0.8 if citations and not unsupported else 0.2,
            )


def _gap(run: RunView, state: State, author: str, open_part: str = "", shown: tuple[int, ...] = ()) -> Posting:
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


def _with_peoples_word(run: RunView, postings: list[Posting]) -> list[Posting]:
    """What a person confirmed or corrected comes first, and stands in for a worker's claim on the same passages."""
    kept = [
        Posting(
            id=entry.id,
            kind=entry.kind,
            text=entry.text,
            detail=entry.detail,
            author=entry.author,
            citations=_spans(entry),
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
        if not (posting.citations and all(_overlaps(span, covered) for span in posting.citations))
    ]
    if kept:
        others = [one for one in others if not isinstance(one.detail, GapDetail) or one.detail.state == "found"]
    return [fresh.get(posting.id, posting) for posting in kept] + others


def _claim_id(run: RunView, text: str, citations: Sequence[Span]) -> str:
    cited = [identity(run.corpus.document(span.document), span) for span in citations]
    return short_id("c", run.task.gist.question, text, cited)


def _spans(entry: Entry) -> tuple[Span, ...]:
    return tuple(Span(ground.document, ground.start, ground.end) for ground in entry.cited)


def _documents(spans: Sequence[Span]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(span.document for span in spans))


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(
        span.document == other.document and span.start < other.end and other.start < span.end for other in others
    )
