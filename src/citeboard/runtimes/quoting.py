"""The local worker's answer: the passages that decide a question, in their own words."""

import msgspec
from msgspec import Struct

from citeboard.documents.places import passages_in, reading
from citeboard.records.content import Kind
from citeboard.records.documents import Span
from citeboard.records.entries import ClaimDetail, Posting, Standing, prevailing_over
from citeboard.records.runs import Reach
from citeboard.runtimes import evidence
from citeboard.runtimes.claims import claim_id, documents_of, gap, overlaps, spans_of, with_peoples_word
from citeboard.runtimes.step import Conclusion, Job, Round, RunView
from citeboard.search import Ranking
from citeboard.workers.answering import ExtractRequest
from citeboard.workers.requests import LOCAL

_EXCERPTS = 12


class _Checkpoint(Struct):
    spans: list[list[Span]]  # for each job, the place of each numbered passage
    reach: Reach


def advance(run: RunView) -> Round | Conclusion:
    if run.checkpoint is None:
        return _extraction(run)
    checkpoint = msgspec.json.decode(run.checkpoint, type=_Checkpoint)
    return Conclusion(with_peoples_word(run, _quotations(run, checkpoint)), checkpoint.reach)


def _extraction(run: RunView) -> Round:
    """One job on the whole scope, and one on each document that a ruling ties to what was found."""
    question, scope = run.task.question, set(run.scope)
    rejected = [span for word, entry in run.decided if word.verdict == "reject" for span in spans_of(entry)]

    def search(within: set[int]) -> Ranking:
        ranking = run.searcher.search(question, within=evidence.narrowed(run, within), limit=_EXCERPTS)
        hits = [hit for hit in ranking.hits if not overlaps(Span(hit.document, hit.start, hit.end), rejected)]
        return msgspec.structs.replace(ranking, hits=hits)

    rankings = [search(scope)]
    rankings += [search({id}) for id in evidence.related(run, rankings[0].hits, scope)]
    spans = [[Span(hit.document, hit.start, hit.end) for hit in ranking.hits] for ranking in rankings]
    jobs = [
        Job(ExtractRequest(question, tuple(run.searcher.excerpts(ranking))), documents_of(shown))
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
        return [gap(run, "not_found", LOCAL)]
    above = {id: prevailing_over(id, run.rulings) for spans in checkpoint.spans for id in documents_of(spans)}
    chosen, found_in = dict(first), documents_of(list(first))
    for span, redacted in (next(iter(choice.items())) for choice in within_kin if choice):
        is_tied = any(span.document in above[id] or id in above[span.document] for id in found_in)
        if is_tied and span.document not in found_in:
            chosen[span] = redacted
    quoted = set(documents_of(list(chosen)))
    displaced = {id for id in quoted if above[id] & quoted}
    standing: dict[int, Standing] = {id: "current" for lower in displaced for id in above[lower]}
    standing |= dict.fromkeys(displaced, "displaced")
    ordered = sorted(chosen, key=lambda span: standing.get(span.document) != "current")
    return [_quotation(run, span, chosen[span], standing.get(span.document, "")) for span in ordered]


def _quotation(run: RunView, span: Span, redacted: bool, standing: Standing) -> Posting:
    content = run.corpus.document(span.document).content
    passages = (content.passages[index] for index in passages_in(content, span.start, span.end))
    return Posting(
        id=claim_id(run, "", [span]),
        kind="observation",
        text=" ".join(reading(content, passage) for passage in passages if passage.kind is not Kind.FURNITURE),
        detail=ClaimDetail(quoted=True, redacted=redacted, standing=standing),
        citations=(span,),
    )
