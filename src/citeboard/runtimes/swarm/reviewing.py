"""Checks the written text against the checklist and its citations, and a draft by our own checks too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from citeboard.checks.room import check_room
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.records.documents import Document
from citeboard.runtimes import evidence
from citeboard.runtimes.swarm.desk import Desk, Returned, held
from citeboard.runtimes.swarm.state import Errand, File, Part, Written
from citeboard.runtimes.swarm.writing import numbered
from citeboard.workers.reviewing import ReviewReply, ReviewRequest
from citeboard.workers.statements import tidy

_Place = tuple[int, int]
_MOST_UNUSED = 30


def hand_out(desk: Desk) -> None:
    state = desk.state
    if not state.reviews or state.limit:
        return
    groups = list(_groups(desk))
    used = {
        number for file in state.files for part in file.parts for line in part.lines or () for number in line.findings
    }
    unused = [finding for finding in state.findings if finding.number not in used][:_MOST_UNUSED]
    for places in groups:
        picked: evidence.Picked = defaultdict(set)
        for span in (span for line in _lines(desk, places) for span in line.spans):
            picked[span.document].update(evidence.place(desk.run, span).passages)
        shown = evidence.laid_out(desk.run, picked, None)
        number_of: dict[object, int] = {span: number for number, span in enumerate(shown.spans, 1)}
        parts = tuple(
            (_whereabouts(desk, place), tuple(numbered(line, number_of) for line in _lines(desk, [place])))
            for place in places
        )
        request = ReviewRequest(desk.task, state.checklist, parts, len(groups) == 1, shown.sources, held(unused))
        desk.assign(request, Errand(places=places), shown.documents)


def take_in(desk: Desk, returned: Returned) -> None:
    state = desk.state
    for errand, result in returned:
        reply: ReviewReply = result.reply or ReviewReply(wrong=[], lacking=[])
        parts = dict(enumerate((_part(desk, place) for place in errand.places), 1))
        lines = dict(enumerate(((part, line) for part in parts.values() for line in part.lines or ()), 1))
        for objection in (one for one in reply.wrong if one.line in lines):
            part, line = lines[objection.line]
            line.doubt = "a reviewer found that its sources do not bear it out"
            part.complaints.append(f"“{line.text}”: {tidy(objection.problem)}")
        for lack in (one for one in reply.lacking if one.part in parts):
            part = parts[lack.part]
            part.findings = [finding.number for finding in desk.findings([*part.findings, *lack.findings])]
            part.complaints.append(f"It lacks this: {tidy(lack.what)}")
    for file in state.files:
        for part, _, message in drafting_faults(file):
            part.complaints.append(message)
    has_faults = any(part.complaints for file in state.files for part in file.parts)
    state.reviews = state.reviews - 1 if has_faults else 0


def drafting_faults(file: File) -> Iterator[tuple[Part, Written, str]]:
    """Undefined terms, broken references and the like, each with the line where it stands."""
    if file.form != "draft":
        return
    text, starts = f"{file.title}\n\n", []
    for part in file.parts:
        text += f"{part.heading}\n\n" if part.heading and not part.continues else ""
        for line in part.lines or ():
            starts.append((len(text), part, line))
            text += f"{line.text}\n\n"
    for matter in check_room([Document(1, file.name or "draft", find_structure(read_plain(text)))]):
        for fault in (one for one in matter.mechanical if one.kind != "missing_document"):
            if before := [one for one in starts if one[0] < fault.citations[0].end]:
                yield *before[-1][1:], fault.message


def _part(desk: Desk, place: _Place) -> Part:
    return desk.state.files[place[0]].parts[place[1]]


def _lines(desk: Desk, places: Sequence[_Place]) -> list[Written]:
    return [line for place in places for line in _part(desk, place).lines or ()]


def _whereabouts(desk: Desk, place: _Place) -> str:
    part = _part(desk, place)
    columns = f"a table of {' | '.join(part.columns)}" if part.columns else ""
    return ", ".join(filter(None, (desk.state.files[place[0]].name, part.heading, columns))) or "the answer"


def _groups(desk: Desk) -> Iterator[list[_Place]]:
    """As many parts at a time as fit, with the passages that they cite."""

    def size(places: Sequence[_Place]) -> int:
        lines = _lines(desk, places)
        cited = {span for line in lines for span in line.spans}
        return sum(len(line.text) for line in lines) + sum(span.end - span.start for span in cited)

    group: list[_Place] = []
    for place in ((number, at) for number, file in enumerate(desk.state.files) for at in range(len(file.parts))):
        if group and size([*group, place]) > desk.run.room() * 2 // 3:
            yield group
            group = []
        group.append(place)
    if _lines(desk, group):
        yield group
