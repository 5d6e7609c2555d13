"""Writes each file section by section. Each section gets the last one's handoff packet, and must cohere with it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from citeboard.continuity import check_coherence, section_packet
from citeboard.continuity.caution import Caution
from citeboard.documents.places import leans_on, passages_in
from citeboard.records.entries import Calculation
from citeboard.runtimes import evidence
from citeboard.runtimes.evidence import Picked
from citeboard.runtimes.step import CUT_OFF, Result
from citeboard.runtimes.swarm.desk import Desk, Returned, held
from citeboard.runtimes.swarm.state import Errand, File, Finding, Part, Written
from citeboard.store import documents
from citeboard.workers.sources import cited_spans
from citeboard.workers.statements import Named
from citeboard.workers.writing import Line, SectionRequest

_PRECEDENT_CHARACTERS = 12_000
_SHORT_SOURCE = 3000
_OPENING = 300
_AROUND_A_CHANGE = 1500
_FOR_A_COMPLAINT = 2000
_MOST_OPENINGS = 10
_MOST_SEARCHED = 4


def hand_out(desk: Desk) -> None:
    """Files are written side by side, and so are the mends of one file."""
    for number, file in enumerate(desk.state.files):
        unwritten = next((place for place, part in enumerate(file.parts) if part.lines is None), None)
        faulty = [place for place, part in enumerate(file.parts) if part.complaints]
        for place in faulty or ([] if unwritten is None else [unwritten]):
            _assign(desk, number, place)


def take_in(desk: Desk, returned: Returned) -> None:
    for errand, result in reversed(returned):  # splitting a part moves those after it
        ((number, place),) = errand.places
        file = desk.state.files[number]
        part = file.parts[place]
        is_mend, part.complaints = part.lines is not None, []
        if result.reply is not None and result.reply.lines:
            doubts = {line.text: line.doubt for line in part.lines or () if line.doubt}
            named, earlier = result.request.named_in(result.reply.lines), _workings(part)
            lines = (written_line(part, errand, result, line, named) for line in result.reply.lines)
            part.lines = [replace(line, doubt=line.doubt or doubts.get(line.text, "")) for line in lines if line.text]
            for line in part.lines:
                line.keep_workings(earlier)
            _keep_coherent(desk, file, place, is_mend)
        elif result.refusal == CUT_OFF and len(part.findings) > 1 and not is_mend:
            file.parts[place : place + 1] = _halves(part)
            continue
        elif not is_mend:
            part.lines = list(map(as_found, desk.findings(part.findings)))
        used = {number for line in part.lines or () for number in line.findings}
        if file.form != "draft":
            part.lines = [*(part.lines or ()), *map(as_found, desk.findings(n for n in part.required if n not in used))]


def as_found(finding: Finding) -> Written:
    """A finding in its own words, where no writer has put it better."""
    return Written(
        "bullet",
        finding.text,
        finding.author,
        spans=tuple(finding.spans),
        findings=(finding.number,),
        basis="outside" if finding.kind == "outside" else "documents",
        unsupported=finding.unsupported,
        calculations=finding.calculations,
    )


def numbered(line: Written, number_of: dict[object, int]) -> str:
    """A line as a later job is shown it."""
    cited = [number_of[span] for span in line.spans if span in number_of]
    words = f"{' → '.join(line.cells)}: {line.text}" if line.style == "edit" else line.text
    return f"{words} {cited or f'({line.basis})'}"


def _assign(desk: Desk, number: int, place: int) -> None:
    file = desk.state.files[number]
    part = file.parts[place]
    findings = desk.findings(part.findings)
    shown = evidence.laid_out(desk.run, _passages(desk, file, part, findings), None)
    mending = ""
    if part.complaints:
        number_of: dict[object, int] = {span: place for place, span in enumerate(shown.spans, 1)}
        earlier = "\n".join(_as_written(line, number_of) for line in part.lines or ())
        faults = "\n".join(f"- {complaint}" for complaint in part.complaints)
        mending = (
            f"It was written so:\n{earlier}\n\nGive the whole section again, changing only what mends this:\n{faults}"
        )
    request = SectionRequest(
        task=desk.task,
        checklist=desk.state.checklist,
        title=file.title or file.name or "Answer",
        form=file.form,
        contents=tuple(one.heading for one in file.parts if not one.continues),
        heading=part.heading,
        brief=part.brief
        + _choices(desk, file, part)
        + (" It has been begun: carry it on with your findings only." if part.continues else ""),
        columns=part.columns,
        findings=held(findings, shown.spans),
        required=tuple(finding.number for finding in findings if finding.number in part.required),
        sources=shown.sources,
        handoff=_handoff(file.parts[:place]),
        directives=desk.directives,
        caution=file.caution,
        mending=mending,
        results=tuple(one.result for one in _workings(part)),
    )
    desk.assign(request, Errand(shown.spans, places=[(number, place)]), shown.documents)


def _as_written(line: Written, number_of: dict[object, int]) -> str:
    findings = f", findings {list(line.findings)}" if line.findings else ""
    return f"({line.style}{findings}) {numbered(line, number_of)}"


def _workings(part: Part) -> list[Calculation]:
    """What a mend may repeat of the text that it mends."""
    sound = (line for line in part.lines or () if not line.unsupported and line.basis != "outside")
    return list(dict.fromkeys(one for line in sound for one in line.calculations))


def _passages(desk: Desk, file: File, part: Part, findings: Sequence[Finding]) -> Picked:
    run = desk.run
    picked: Picked = defaultdict(set)
    for span in (span for one in (*findings, *(part.lines or ())) for span in one.spans):
        content = run.corpus.document(span.document).content
        lead_ins = [(start, end) for role, start, end in leans_on(content, span.start, span.end) if role == "lead_in"]
        for stretch in ((span.start, span.end), *lead_ins):
            picked[span.document].update(passages_in(content, *stretch))
    # An opening says what a document is, whose it is and when it was made, which a memo's fields need too.
    for id in list(picked) or desk.state.core[:_MOST_OPENINGS]:
        content = run.corpus.document(id).content
        is_short = len(content.text) <= _SHORT_SOURCE and len(picked) * _SHORT_SOURCE < run.room() // 4
        picked[id].update(passages_in(content, 0, _SHORT_SOURCE if is_short else _OPENING))
    if (source := file.source) is not None:
        size = evidence.size_of(run, [source])
        room = min(_PRECEDENT_CHARACTERS, run.room() // 4)
        if size <= (_SHORT_SOURCE if file.form == "report" else room):
            picked |= evidence.everything(run, [source])
        elif file.form != "report":
            leads = [span for finding in findings for span in finding.spans if span.document == source]
            around = min(_AROUND_A_CHANGE * len(leads) + room, run.room() // 3)
            picked[source] |= evidence.search_for(run, f"{part.heading} {part.brief}", [source], around, leads)[0][
                source
            ]
    for complaint in part.complaints[:_MOST_SEARCHED]:  # what a reviewer misses may be in no finding
        for id, passages in evidence.search_for(run, complaint, run.scope, _FOR_A_COMPLAINT)[0].items():
            picked[id] |= passages
    return picked


def _choices(desk: Desk, file: File, part: Part) -> str:
    """What the drop-down lists of a template allow, which its text does not show."""
    if file.source is None or not part.columns or desk.run.corpus.document(file.source).content.format != "xlsx":
        return ""
    from citeboard.documents.readers.sheets.choices import choices  # slow to import

    with desk.run.store.read() as db:
        lists = choices(documents.source_bytes(db, desk.run.corpus.versions[file.source]) or b"")
    return "".join(
        f" Whatever else is said, “{column}” takes only one of: {'; '.join(lists[column])}."
        for column in part.columns
        if column in lists
    )


def _handoff(before: Sequence[Part]) -> str:
    packet = None
    for part in before:
        sentences = [line.text for line in part.lines or ()]
        packet = section_packet(" ".join(sentences), sentences, packet)
    if packet is None or not packet.tail:
        return "Yours is the first section."
    claims = "".join(f"\n- {claim}" for claim in packet.claims if claim not in packet.tail)
    return f"Agree with the text before yours. It ends: {packet.tail}" + (claims and f"\nIt has also said:{claims}")


def written_line(part: Part, errand: Errand, result: Result, line: Line, named: Named) -> Written:
    request: SectionRequest = result.request
    checked_line = request.checked(line, named)
    checked, basis, fault = checked_line
    *cells, text = checked_line.parts
    style = line.style
    if style in ("row", "field", "edit") and len(cells) != (len(part.columns) if style == "row" else 2):
        style, fault = "bullet", ""
    if style == "row":
        text = " | ".join(cells) if any(cells) else ""
    elif style == "field":
        text = ": ".join(cells)
    elif style == "edit":
        text = text or "Changed to conform."
    else:
        text, cells = "; ".join(filter(None, (*cells, text))), []
    return Written(
        style,
        text,
        result.author,
        tuple(cells),
        cited_spans(checked.passages, errand.spans),
        tuple(one.number for one in request.findings if one.number in line.findings),
        basis,
        checked.unsupported,
        checked.calculations(errand.spans),
        doubt="the words that it changes are not in the clause" if fault and style == "edit" else "",
    )


def _keep_coherent(desk: Desk, file: File, place: int, is_mend: bool) -> None:
    """Two lines that each rest on passages of their own report a conflict. Any other contradiction is the writer's."""
    part = file.parts[place]
    before = {line.text: line for line in (file.parts[place - 1].lines or () if place else ())}
    after = {line.text: line for line in part.lines or ()}
    coherence = check_coherence(list(before), list(after), drift=False)
    faults = [
        found
        for found in coherence.contradictions
        if found.before in before
        and found.after in after
        and not _stand_apart(before[found.before], after[found.after])
    ]
    file.caution = file.caution.after(coherence if faults else check_coherence([], [], drift=False))
    for found in faults:
        after[found.after].doubt = "it contradicts an earlier sentence"
        if not is_mend:
            part.complaints.append(f"“{found.after}” contradicts the earlier “{found.before}”: {found.reason}")
    if file.caution is Caution.ABSTAIN:
        part.lines, part.complaints = list(map(as_found, desk.findings(part.findings))), []
        file.caution = Caution.STRICT
        text = (
            f"The writer kept contradicting itself, so “{part.heading or file.title}” gives the findings as they stand."
        )
        desk.state.abstentions.append(text)


def _stand_apart(one: Written, other: Written) -> bool:
    return (
        bool(one.spans and other.spans)
        and set(one.spans) != set(other.spans)
        and not (one.unsupported or other.unsupported)
    )


def _halves(part: Part) -> list[Part]:
    middle = len(part.findings) // 2
    return [
        replace(
            part,
            findings=half,
            required=[n for n in part.required if n in half],
            continues=part.continues or bool(place),
            complaints=[],
        )
        for place, half in enumerate((part.findings[:middle], part.findings[middle:]))
    ]
