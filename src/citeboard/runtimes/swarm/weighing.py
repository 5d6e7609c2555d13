"""Keeps the board honest as findings arrive: merges duplicates, links them, and opens a question on a contradiction."""

from collections.abc import Iterator, Sequence

from citeboard.continuity.coherence import contradiction
from citeboard.records.entries import Basis, EntryKind, Link, NoteDetail, Severity, Sought
from citeboard.records.hashing import short_id
from citeboard.runtimes.claims import confidence, documents_of
from citeboard.runtimes.step import Result
from citeboard.runtimes.swarm.desk import Desk
from citeboard.runtimes.swarm.state import Errand, Finding, Question, weight
from citeboard.search import terms
from citeboard.store.notes import StoredNote
from citeboard.text.support import unsupported
from citeboard.workers.examining import ExaminationReply, ExaminationRequest, Found
from citeboard.workers.sources import cited_spans, identity
from citeboard.workers.statements import Checked, tidy, with_workings

_MOST_MERGED = 3  # citations that a repeat adds
_MOST_NOTES = 4
_SAME_WORDS = 0.75
_SAME_WORDS_ON_SAME_PASSAGES = 0.5


def take_in(desk: Desk, errand: Errand, result: Result, questions: Sequence[Question]) -> list[Finding]:
    """Posts one reply's findings, and gives those that are new."""
    state, request, reply = desk.state, result.request, result.reply
    assert isinstance(request, ExaminationRequest) and isinstance(reply, ExaminationReply)
    visible = {one.number for one in request.findings}
    being_mended = {question.mends for question in questions}
    ledger = desk.ledger(errand.documents)
    news = []
    earlier = {one.number: one.calculations for one in desk.findings(visible)}
    for found, checked in request.checked(reply):
        finding = _finding(desk, errand, request, found, checked, result.author)
        taken_up = (one for number in sorted(found.builds_on()) for one in earlier.get(number, ()))
        finding.calculations = with_workings(finding.calculations, finding.text, taken_up)
        replaced = desk.findings(visible.intersection(found.replaces))
        if not finding.text or any(one.id == finding.id for one in state.findings):
            continue
        answered = (id for number, id in enumerate(errand.about, 1) if number in found.answers)
        links = [Link("addresses", id) for id in answered] + [Link("supersedes", one.id) for one in replaced]
        state.findings = [one for one in state.findings if one not in replaced]
        links += [Link("rests_on", one.id) for one in desk.findings(visible.intersection(found.uses))]
        if twin := next((one for one in state.findings if _says_the_same(one, finding)), None):
            _merge(desk, twin, finding, links, ledger)
            continue
        state.numbered = finding.number
        finding.swept |= any(one.swept for one in replaced)
        opposed = [
            one for one in state.findings if one.number in visible & set(found.contradicts) or _clash(one, finding)
        ]
        links += [Link("supports", one.id) for one in desk.findings(visible.intersection(found.supports))]
        _post(desk, finding, [*links, *(Link("contradicts", one.id) for one in opposed)], ledger)
        state.findings.append(finding)
        is_mend = not being_mended.isdisjoint(found.replaces)
        news += [] if is_mend else [finding]
        for other in opposed:
            text = (
                f"F{other.number} and F{finding.number} disagree. Correct the wrong one, or replace both by a conflict."
            )
            desk.open(text, "critical", kind="contradiction_resolution", spans=[*other.spans, *finding.spans])
        if finding.unsupported and not is_mend:
            text = (
                f"F{finding.number} failed its check. Replace it by one that cites the right passages, or withdraw it."
            )
            priority: Severity = "low" if finding.severity == "low" else "high"
            desk.open(text, priority, spans=finding.spans, searches=[finding.text], mends=finding.number)
    for finding in desk.findings(visible.intersection(reply.withdrawn)):
        desk.withdraw(finding, result.author)
    return news


def _finding(
    desk: Desk, errand: Errand, request: ExaminationRequest, found: Found, checked: Checked, author: str
) -> Finding:
    spans = list(cited_spans(checked.passages, errand.spans))
    is_groundless = not spans and found.kind in ("fact", "conflict")
    cited = [identity(desk.run.corpus.document(span.document), span) for span in spans]
    return Finding(
        number=desk.state.numbered + 1,
        id=short_id("a", desk.task, checked.text, cited, checked.unsupported),
        kind=found.kind,
        severity=found.severity,
        topic=tidy(found.topic),
        text=checked.text,
        spans=spans,
        author=author,
        unsupported=checked.unsupported or (("anything: it cites no passage",) if is_groundless else ()),
        calculations=checked.calculations(errand.spans),
        swept=request.whole,
    )


def _likeness(one: str, other: str) -> float:
    ours, theirs = set(terms(one)), set(terms(other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _says_the_same(old: Finding, new: Finding) -> bool:
    """Erring towards two findings: a repeat costs a sentence, and a wrong merge loses a point."""
    needed = _SAME_WORDS_ON_SAME_PASSAGES if set(old.spans) == set(new.spans) else _SAME_WORDS
    return (
        (old.kind, old.unsupported) == (new.kind, new.unsupported)
        and _likeness(old.topic, new.topic) >= _SAME_WORDS_ON_SAME_PASSAGES
        and _likeness(old.text, new.text) >= needed
        and not unsupported(new.text, [old.text])
        and contradiction(old.text, new.text) is None
    )


def _clash(old: Finding, new: Finding) -> bool:
    is_one_subject = old.kind == new.kind == "fact" and _likeness(old.topic, new.topic) >= _SAME_WORDS
    return is_one_subject and contradiction(old.text, new.text) is not None


def _merge(desk: Desk, twin: Finding, repeat: Finding, links: list[Link], ledger: Sequence[StoredNote]) -> None:
    """A repeat goes on the board only if it brings another document, or takes the place of something."""
    if set(documents_of(repeat.spans)) - set(documents_of(twin.spans)) or any(
        one.relation == "supersedes" for one in links
    ):
        _post(desk, repeat, [*links, Link("supports", twin.id)], ledger)
    twin.spans = list(dict.fromkeys([*twin.spans, *repeat.spans[:_MOST_MERGED]]))
    twin.severity = max(twin.severity, repeat.severity, key=weight)


def _post(desk: Desk, finding: Finding, links: Sequence[Link], ledger: Sequence[StoredNote]) -> None:
    notes = [Link("rests_on", note.id) for note in ledger if note.spans[0] in finding.spans][:_MOST_NOTES]
    basis: Basis = "outside" if finding.kind == "outside" else "documents"
    kind: EntryKind = "gap" if finding.kind == "missing" else "analysis"
    desk.post(
        finding.id,
        kind,
        finding.text,
        NoteDetail(
            finding.topic,
            severity=finding.severity,
            basis=basis,
            unsupported=finding.unsupported,
            calculations=finding.calculations,
            tags=(finding.kind,),
        ),
        links=(*links, *notes, *_calculations(desk, finding)),
        author=finding.author,
        citations=tuple(finding.spans),
        sought=Sought(desk.run.task.gist.documents, finding.topic) if finding.kind == "missing" else None,
        confidence=0.5 if basis == "outside" else confidence(not finding.unsupported),
    )


def _calculations(desk: Desk, finding: Finding) -> Iterator[Link]:
    """Posts each as an entry of its own."""
    for calculation in finding.calculations:
        text = f"{calculation.expression} = {calculation.result}"
        id = short_id("k", finding.id, text)
        detail = NoteDetail(finding.topic, unsupported=finding.unsupported, calculations=(calculation,))
        desk.post(
            id,
            "calculation",
            text,
            detail,
            citations=calculation.operands,
            confidence=confidence(not finding.unsupported),
        )
        yield Link("rests_on", id)
