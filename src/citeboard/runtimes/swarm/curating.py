"""Ends the research, and arranges its findings into files and sections so that none that matters is dropped."""

from collections.abc import Iterator, Sequence

from citeboard.documents.passages import fold
from citeboard.runtimes import evidence
from citeboard.runtimes.swarm import planning, working
from citeboard.runtimes.swarm.desk import Desk, Returned, held
from citeboard.runtimes.swarm.lookup import best_notes
from citeboard.runtimes.swarm.state import Errand, File, Finding, Part, weight
from citeboard.workers.outlining import OutlineReply, OutlineRequest, PlannedFile, PlannedSection
from citeboard.workers.statements import tidy

_REVIEWS = {"quick": 0, "standard": 1, "thorough": 2}
_SHORT_ANSWER = 6  # findings that need no outline
_FINDINGS_IN_A_PART = 24
_MOST_SECTIONS = 40
_MOST_DOCUMENTS = 60
_TEMPLATE_CHARACTERS = 3000
_NOTES_IN_PLACE_OF_FINDINGS = 12
_ANSWER = "Do what the task asks. Give the conclusion first, then what it rests on."


def hand_out(desk: Desk) -> None:
    state, deliverables = desk.state, desk.run.task.deliverables
    if state.files:
        return
    _stop(desk)
    state.reviews = _REVIEWS[state.effort]
    wants_a_text = bool(deliverables) or "draft" in desk.task.lower()  # which may need no finding at all
    if not state.findings and (state.limit or not state.answered or not wants_a_text):
        return
    if not wants_a_text and len(state.findings) <= _SHORT_ANSWER:
        state.files = [_file(desk, "", None, ())]
        return
    documents = (state.core or state.focus or evidence.in_order(desk.run, state.shown))[:_MOST_DOCUMENTS]
    documents = evidence.in_order(desk.run, documents)
    findings = held(_fitting(state.findings, desk.run.room() // 2))
    lines = tuple(_about(desk, id) for id in documents)
    request = OutlineRequest(desk.task, state.checklist, deliverables, lines, findings, desk.directives)
    desk.assign(request, Errand(documents=documents), documents)


def take_in(desk: Desk, returned: Returned) -> None:
    """Only the task names files: what the reply calls them chooses among those, and no more."""
    ((errand, result),) = returned
    reply: OutlineReply = result.reply or OutlineReply(files=[])
    planned = [file for file in reply.files if file.sections]
    names = desk.run.task.deliverables or ("",)
    by_name = {names[0]: planned[0]} if len(names) == 1 and planned else {file.name: file for file in planned}
    files = desk.state.files = [_file(desk, name, by_name.get(name), errand.documents) for name in names]
    placed = {number for file in files for part in file.parts for number in part.required}
    dropped = [one for one in desk.state.findings if one.severity != "low" and one.number not in placed]
    report = next((file for file in files if file.form == "report"), None)
    if dropped and report is None:  # a draft may go to the other side, so it is no place for our advice
        ids = ", ".join(finding.id for finding in dropped)
        desk.run.observer.notice(f"These findings are not in the file; `citeboard trace ID` shows each: {ids}.")
    elif dropped and report:
        section = PlannedSection(
            heading="Other points", brief="Report each of these.", findings=[one.number for one in dropped]
        )
        report.parts += _parts(desk, [section])


def _stop(desk: Desk) -> None:
    state = desk.state
    pressing = [question for question in state.questions if working.is_pressing(desk, question)]
    if state.limit:
        state.stopped = f"The {state.limit} ended the research."
    elif any(question.tries < working.MOST_TRIES for question in pressing):
        state.stopped = f"It reached its limit of {state.rounds} rounds."
    elif pressing:
        state.stopped = "It stalled: the workers left the same questions open twice."
    elif state.is_exhausted:
        state.stopped = "It converged: a cross-examination brought nothing new."
    else:
        state.stopped = "It converged: the last round left no pressing question open."
    if not state.limit:
        desk.close([question.id for question in state.questions if question not in pressing], "expired")
    elif not state.findings:
        _adopt_notes(desk)


def _adopt_notes(desk: Desk) -> None:
    """A run that was stopped before any analysis can still report what it read."""
    state = desk.state
    asked = " ".join((desk.task, *(question.text for question in state.questions)))
    for note in best_notes(desk.ledger(state.focus), asked, _NOTES_IN_PLACE_OF_FINDINGS):
        state.numbered += 1
        state.shown.add(note.spans[0].document)
        reader = desk.run.admission.crew.reader
        state.findings.append(
            Finding(state.numbered, note.id, "fact", "medium", note.topic, note.text, list(note.spans), reader)
        )


def _fitting(findings: Sequence[Finding], room: int) -> list[Finding]:
    """Those left out here are placed by code afterwards."""
    ranked = sorted(findings, key=lambda finding: -weight(finding.severity))
    return [finding for finding in ranked if (room := room - len(finding.text) - len(finding.topic) - 30) >= 0]


def _about(desk: Desk, id: int) -> str:
    card = next(card for card in desk.run.corpus.cards() if card.id == id)
    content = desk.run.corpus.document(id).content
    may_be_a_form = content.format == "xlsx" and card.characters <= _TEMPLATE_CHARACTERS
    return planning.about(card) + (f" · text: {fold(content.text)}" if may_be_a_form else "")


def _file(desk: Desk, name: str, planned: PlannedFile | None, documents: Sequence[int]) -> File:
    if planned is None:
        ranked = sorted(desk.state.findings, key=lambda finding: -weight(finding.severity))
        section = PlannedSection(heading="", brief=_ANSWER, findings=[finding.number for finding in ranked])
        return File(name, "", list(_parts(desk, [section])))
    source = dict(enumerate(documents, 1)).get(planned.source or 0)
    form = "report" if planned.form == "markup" and source is None else planned.form
    return File(name, tidy(planned.title), list(_parts(desk, planned.sections[:_MOST_SECTIONS])), form, source)


def _parts(desk: Desk, sections: Sequence[PlannedSection]) -> Iterator[Part]:
    """A finding must be reported in one section of the file. Elsewhere, as in a summary, it only may be."""
    last = {number: index for index, section in enumerate(sections) for number in section.findings}
    is_summary = [all(last[number] > index for number in section.findings) for index, section in enumerate(sections)]
    details = [(index, section) for index, section in enumerate(sections) if not is_summary[index]]
    home = {number: index for index, section in reversed(details) for number in section.findings}
    room = desk.run.room() // 2
    for index, section in enumerate(sections):
        findings = desk.findings(section.findings)
        own = [finding for finding in findings if home[finding.number] == index]
        groups = list(_groups(own, room)) or [[]]
        spare = room - sum(map(_size, groups[0]))
        borrowed = [one for one in findings if one not in own and (spare := spare - _size(one)) >= 0]
        for place, group in enumerate(groups):
            given = [one.number for one in findings if one in group or (one in borrowed and not place)]
            required = [one.number for one in group if one.severity != "low"]
            columns = tuple(map(tidy, section.columns))
            yield Part(tidy(section.heading), tidy(section.brief), columns, given, required, continues=place > 0)


def _groups(findings: Sequence[Finding], room: int) -> Iterator[list[Finding]]:
    group: list[Finding] = []
    for finding in findings:
        if group and (len(group) == _FINDINGS_IN_A_PART or sum(map(_size, [*group, finding])) > room):
            yield group
            group = []
        group.append(finding)
    if group:
        yield group


def _size(finding: Finding) -> int:
    return len(finding.text) + sum(span.end - span.start for span in finding.spans)
