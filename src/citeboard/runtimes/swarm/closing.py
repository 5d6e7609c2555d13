"""Posts what was written as the run's claims, lists what is still open, and gives the outcome."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from citeboard.documents.places import locator
from citeboard.records.entries import ClaimDetail, GapDetail, Layout, Link, Posting, Sought, State, Style
from citeboard.records.runs import Outcome
from citeboard.runtimes.claims import claim_id, confidence, gap, with_peoples_word
from citeboard.runtimes.postings import distinct
from citeboard.runtimes.step import Conclusion
from citeboard.runtimes.swarm import sweeping, working
from citeboard.runtimes.swarm.desk import Desk
from citeboard.runtimes.swarm.reviewing import drafting_faults
from citeboard.runtimes.swarm.state import File, Question, Written
from citeboard.text.quantities import find_quantities
from citeboard.workers.requests import LOCAL
from citeboard.workers.statements import not_in

_MOST_UNREAD = 10
_HEADING_NUMBER = re.compile(r"^(?:(?:part|article|schedule|section|annex) )?\d+(?:\.\d+)*[.):]?\s", re.IGNORECASE)
_FINDING = re.compile(r"\bF(\d+)\b")


def conclusion(desk: Desk) -> Conclusion:
    result = _lookup(desk) if desk.state.is_lookup else _deliverables(desk)
    postings = [*desk.postings, *result, *_open_points(desk)]
    return Conclusion(postings, desk.reach(), *_outcome(desk), settled=desk.settled)


def _outcome(desk: Desk) -> tuple[Outcome, str]:
    state = desk.state
    if state.limit:
        return "incomplete", state.limit
    is_unanswered = any(one.detail == GapDetail("unread") for one in state.answer or ())
    if not state.answered or is_unanswered:
        return "failed", state.refusal or "unreadable"
    critical = [question for question in state.questions if question.priority == "critical"]
    if any(question.tries < working.MOST_TRIES for question in critical):
        return "incomplete", "rounds"
    return (
        ("incomplete", "stalled")
        if critical or state.unread or (state.questions and not state.findings)
        else ("completed", "")
    )


def _lookup(desk: Desk) -> list[Posting]:
    state, run = desk.state, desk.run
    answer = list(state.answer or ())
    if (
        sweeping.is_not_found(desk)
        and state.swept
        and len(state.focus) == len(run.scope)
        and not (run.unread or state.limit)
    ):
        answer[0] = gap(run, "absent", answer[0].author, shown=desk.shown)
    return with_peoples_word(run, answer)


def _deliverables(desk: Desk) -> list[Posting]:
    state, run = desk.state, desk.run
    postings = [posting for file in state.files for posting in _claims(desk, file)]
    if not postings:
        was_examined = state.rounds > 0 and not state.questions
        is_absent = was_examined and len(state.core) == len(run.scope) and not run.unread
        verdict: State = "absent" if is_absent else "not_found" if was_examined else "unread"
        return [gap(run, verdict, run.admission.crew.writer, shown=desk.shown)]
    return distinct(postings, "c")  # a sentence can stand in a summary and again below


def _claims(desk: Desk, file: File) -> Iterator[Posting]:
    if not any(part.lines for part in file.parts):
        return
    for _, line, message in drafting_faults(file):
        line.doubt = line.doubt or message.rstrip(".")
    if file.title:
        yield _claim(desk, file, _heading(desk, "title", file.title))
    rows = 0
    for part in file.parts:
        if not part.continues:
            rows = 0
            if part.heading and part.lines:
                yield _claim(desk, file, _heading(desk, "heading", part.heading))
        for line in part.lines or ():
            if line.style == "row":
                rows += 1
                line.renumber(part.columns, rows)
            yield _claim(desk, file, line, part.columns if line.style == "row" else ())


def _heading(desk: Desk, style: Style, words: str) -> Written:
    unsupported = tuple(strange_figures(words, _known(desk)))
    return Written(style, words, desk.run.admission.crew.writer, basis="judgement", unsupported=unsupported)


def _claim(desk: Desk, file: File, line: Written, columns: tuple[str, ...] = ()) -> Posting:
    findings = desk.findings(line.findings)
    if any(one.kind == "missing" and not (one.swept and _could_see_all(desk)) for one in findings):
        line.doubt = line.doubt or "what it calls missing was searched for, but not all the text was read"
    line.keep_workings(one for finding in findings for one in finding.calculations)
    detail = ClaimDetail(
        unsupported=line.unsupported,
        basis=line.basis,
        calculations=line.calculations,
        layout=Layout(line.style, file.name, columns, line.cells, file.source),
        doubt=line.doubt,
    )
    missing = [finding.topic for finding in findings if finding.kind == "missing"]
    return Posting(
        id=claim_id(desk.run, " ".join((file.name, line.text, *line.cells)), line.spans),
        kind="analysis",
        text=line.text,
        detail=detail,
        author=line.author,
        citations=line.spans,
        shown=desk.shown,
        sought=Sought(desk.run.task.gist.documents, " ".join(missing)) if missing else None,
        confidence=confidence(line.is_sound),
        links=tuple(Link("rests_on", finding.id) for finding in findings),
    )


def _open_points(desk: Desk) -> Iterator[Posting]:
    state, run = desk.state, desk.run
    points = [_in_readers_words(desk, question) for question in state.questions if question.priority != "low"]
    for span in state.unread[:_MOST_UNREAD]:
        document = run.corpus.document(span.document)
        state.shown.add(span.document)
        points.append(
            f"No notes were taken on {document.name}, from {locator(document.content, span.start, span.start + 1)}."
        )
    if state.queue or state.rereads or len(state.unread) > _MOST_UNREAD:
        points.append("The first read of the documents was not finished.")
    points += state.abstentions
    for point in filter(None, dict.fromkeys(points)):
        yield replace(gap(run, "found", LOCAL, point, desk.shown), signal=None)


def _in_readers_words(desk: Desk, question: Question) -> str:
    """Without our own numbering, and without a figure that a worker may have made up."""
    if question.given:
        return f"Not examined: {question.given}"
    if named := desk.findings(map(int, _FINDING.findall(question.text))):
        text = f"A doubt about this was not settled: {'; '.join(finding.topic for finding in named)}."
    else:
        text = question.text if question.searches else "A further check of the findings."
    for figure in strange_figures(text, _known(desk)):
        text = text.replace(figure, "[unverified figure]")
    return text


def _known(desk: Desk) -> list[str]:
    return [desk.task, *desk.directives, *(one.text for one in desk.state.findings if not one.unsupported)]


def strange_figures(words: str, known: Sequence[str]) -> list[str]:
    """In words that cite nothing, such as a heading, whose own number is no figure."""
    figures = find_quantities(_HEADING_NUMBER.sub("", words))
    return not_in((figure.text for figure in figures if not figure.in_words), known)


def _could_see_all(desk: Desk) -> bool:
    """Of the documents that bear on the task. One that could not be read at all may be among them."""
    run, state = desk.run, desk.state
    passed_over = set(run.scope).difference(state.core or state.focus)
    return not state.is_cut_short and run.unread <= passed_over
