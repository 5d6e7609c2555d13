"""Checks a room in one round: code finds what it can, and a model, if there is one, judges the conflicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from citeboard.checks.conflicts import Candidate, with_precedence
from citeboard.checks.phrasing import MOST_CITATIONS
from citeboard.checks.room import Matter, check_room, rank
from citeboard.documents.places import leans_on, passages_in
from citeboard.records.content import Content
from citeboard.records.documents import Document, Span
from citeboard.records.findings import Spotted
from citeboard.records.runs import Outcome, Reach
from citeboard.runtimes import evidence
from citeboard.runtimes.postings import distinct, finding_posting
from citeboard.runtimes.step import Conclusion, Job, Result, Round, Runtime, RunView, outcome_of
from citeboard.workers.conflicts import Conflict, ConflictsReply, ConflictsRequest, Suspect
from citeboard.workers.requests import LOCAL
from citeboard.workers.sources import cited_spans

WHOLE_CHARACTERS = 300_000  # about 75,000 tokens
_BATCH_CHARACTERS = 40_000
_MOST_SUSPECTS = 40  # in one job
_MOST_DOUBTFUL = 400  # in one matter, besides those that code would report
_LONGEST_CLAUSE = 5000
_LONGEST_DEFINITION = 1200


class _Hearing(Struct):
    """What one job was shown."""

    spans: list[Span]  # of each numbered passage
    suspects: list[Candidate]
    whole: bool


class _Checkpoint(Struct):
    findings: list[Spotted]  # those that no model is asked about
    hearings: list[_Hearing]
    reach: Reach


class _Found(Struct):
    finding: Spotted
    author: str = LOCAL
    shown: tuple[int, ...] = ()


def advance(run: RunView) -> Round | Conclusion:
    if run.checkpoint is not None:
        checkpoint = msgspec.json.decode(run.checkpoint, type=_Checkpoint)
        found = [_Found(one) for one in checkpoint.findings]
        for hearing, result in zip(checkpoint.hearings, run.results, strict=True):
            found += _judged(run, hearing, result)
        outcome, reason = outcome_of(run.results)
        # Code's findings stand even if no job was answered.
        return _conclusion(run, found, checkpoint.reach, "incomplete" if outcome == "failed" else outcome, reason)
    sizes: list[int] = []
    matters = list(check_room(_documents(run, sizes), run.rulings))
    findings = [one for matter in matters for one in matter.mechanical]
    reach = Reach(passages=sum(sizes), whole=True)
    heard = [] if run.local else list(_hearings(run, matters))
    judged = {id(one) for _, hearing in heard for one in hearing.suspects}
    findings += [
        one.finding for matter in matters for one in matter.candidates if one.is_likely and id(one) not in judged
    ]
    if not heard:
        return _conclusion(run, [_Found(one) for one in findings], reach, "completed", "")
    hearings = [hearing for _, hearing in heard]
    shown = len({span for hearing in hearings for span in hearing.spans})
    is_whole = sum(len(job.shown) for job, hearing in heard if hearing.whole) == len(run.scope)
    checkpoint = _Checkpoint(findings, hearings, Reach(passages=shown, whole=is_whole))
    return Round([job for job, _ in heard], msgspec.json.encode(checkpoint))


RUNTIME = Runtime(advance, contract=1)


def _documents(run: RunView, sizes: list[int]) -> Iterator[Document]:
    """Also notes how many passages each has."""
    for done, id in enumerate(run.scope, 1):
        document = run.corpus.document(id)
        sizes.append(len(document.content.passages))
        yield document
        run.observer.progress("Checking", done, len(run.scope))


def _hearings(run: RunView, matters: Sequence[Matter]) -> Iterator[tuple[Job, _Hearing]]:
    """A room that fits is shown as one, in case code was wrong to keep two of its documents apart."""
    most = run.room(evidence.ROOM_CHARACTERS if run.admission.effort == "quick" else WHOLE_CHARACTERS)
    most = run.room() if run.admission.effort == "thorough" else most
    if sum(one.characters for matter in matters for one in matter.documents) <= most:
        documents = [one for matter in matters for one in matter.documents]
        groups = [(documents, [one for matter in matters for one in matter.candidates])] if documents else []
    else:
        groups = [(matter.documents, matter.candidates) for matter in matters if len(matter.documents) > 1]
    for documents, candidates in groups:
        suspects = [one for one in candidates if one.is_likely]
        doubtful = [one for one in candidates if not one.is_likely][:_MOST_DOUBTFUL]
        if sum(one.characters for one in documents) <= most:
            everything = evidence.everything(run, (one.id for one in documents))
            yield _hearing(run, everything, suspects + doubtful[: max(0, _MOST_SUSPECTS - len(suspects))], whole=True)
        else:
            yield from _batches(run, suspects + doubtful)


def _batches(run: RunView, suspects: Sequence[Candidate]) -> Iterator[tuple[Job, _Hearing]]:
    """In the order of the text, so that suspects in one clause share a job."""
    picked: evidence.Picked = defaultdict(set)
    batch: list[Candidate] = []
    size = 0
    for place, suspect in enumerate(sorted(suspects, key=lambda one: one.finding.citations[:2]), 1):
        batch.append(suspect)
        for span in suspect.finding.citations[:2]:
            content = _content(run, span.document)
            fresh = _whole_clause(content, span) - picked[span.document]
            size += sum(content.passages[index].end - content.passages[index].start for index in fresh)
            picked[span.document] |= fresh
        if size >= min(_BATCH_CHARACTERS, run.room() // 2) or len(batch) == _MOST_SUSPECTS or place == len(suspects):
            yield _hearing(run, picked, batch, whole=False)
            picked, batch, size = defaultdict(set), [], 0


def _whole_clause(content: Content, span: Span) -> set[int]:
    """The passage's paragraph, the widest clause around it that is not too long, and what it leans on."""
    index = passages_in(content, span.start, span.end)[0]
    passage = content.passages[index]
    block = content.blocks[passage.block]
    stretches = [(max(block.start, span.start - _LONGEST_CLAUSE), min(block.end, span.end + _LONGEST_CLAUSE))]
    section = passage.section
    while section is not None and (clause := content.sections[section]).end - clause.start <= _LONGEST_CLAUSE:
        stretches.append((clause.start, clause.end))
        section = clause.parent
    leaned_on = leans_on(content, span.start, span.end)
    stretches += [(start, end) for _, start, end in leaned_on if end - start <= _LONGEST_DEFINITION]
    neighbours = range(max(index - 1, 0), min(index + 3, len(content.passages)))
    return set(neighbours).union(*(passages_in(content, *stretch) for stretch in stretches))


def _hearing(run: RunView, picked: evidence.Picked, suspects: list[Candidate], *, whole: bool) -> tuple[Job, _Hearing]:
    sources, spans, order, *_ = evidence.laid_out(run, picked, "")
    number = {span: place for place, span in enumerate(spans, 1)}
    shown = tuple(
        Suspect((number[one.citations[0]], one.facts["first"]), (number[one.citations[1]], one.facts["second"]))
        for one, _ in suspects
    )
    rulings = evidence.rulings_among(run, order)
    return Job(ConflictsRequest(sources, whole, shown, rulings), tuple(order)), _Hearing(spans, suspects, whole)


def _judged(run: RunView, hearing: _Hearing, result: Result) -> Iterator[_Found]:
    """The model's conflicts, and those of code that it did not rule on."""
    request: ConflictsRequest = result.request
    reply: ConflictsReply = result.reply or ConflictsReply(conflicts=[])
    conflicts = [one for one in reply.conflicts if request.has_two_sides(one)]
    shown = tuple(dict.fromkeys(span.document for span in hearing.spans))
    settled = set(reply.dismissed)
    for conflict in conflicts:
        citations = cited_spans(conflict.passages, hearing.spans)[:MOST_CITATIONS]
        same = {
            n: one.finding
            for n, one in enumerate(hearing.suspects, 1)
            if set(one.finding.citations[:2]) <= set(citations)
        }
        settled |= same.keys() | set(conflict.suspects)
        borne_out = next((same[number] for number in conflict.suspects if number in same), None)
        yield _Found(_in_its_words(run, request, conflict, citations, borne_out), result.author, shown)
    for number, suspect in enumerate(hearing.suspects, 1):
        if suspect.is_likely and number not in settled:
            yield _Found(suspect.finding)


def _in_its_words(
    run: RunView, request: ConflictsRequest, conflict: Conflict, citations: tuple[Span, ...], suspect: Spotted | None
) -> Spotted:
    message = " ".join(conflict.message.split())
    facts = {name: value for name, value in (suspect.facts if suspect else {}).items() if name != "governs"}
    if "difference" in facts:
        message += f" Against {facts['first']}, {facts['second']} is {facts['difference']}."
    if unsupported := request.sources.unsupported(conflict.statement, conflict.passages[:MOST_CITATIONS]):
        facts["unverified"] = ", ".join(unsupported)
        message = f"Unverified (not in the text cited: {facts['unverified']}). {message}"
    finding = Spotted("conflict", " ".join(conflict.topic.split()), message, conflict.severity, citations, facts=facts)
    names = {span.document: run.corpus.document(span.document).name for span in citations}
    return with_precedence(finding, names, run.rulings)


def _conclusion(run: RunView, found: Sequence[_Found], reach: Reach, outcome: Outcome, reason: str) -> Conclusion:
    # Two jobs that were shown the same clauses may report the same conflict.
    once = {
        (frozenset(one.finding.citations), one.finding.topic if one.shown else one.finding.message): one
        for one in found
    }
    # Posted in the order found, which reads each document once, and ranked afterwards.
    postings = distinct(finding_posting(run, one.finding, one.author, one.shown) for one in once.values())
    ranked = sorted(zip(once.values(), postings, strict=True), key=lambda pair: rank(pair[0].finding))
    return Conclusion([posting for _, posting in ranked], reach, outcome, reason)


def _content(run: RunView, id: int) -> Content:
    return run.corpus.document(id).content
