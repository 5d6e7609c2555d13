"""The first read: every window once, in parallel, whatever the question. Its notes stay on the board."""

import re
from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from citeboard.continuity import check_coherence
from citeboard.continuity.caution import Caution
from citeboard.documents import windows
from citeboard.documents.passages import fold
from citeboard.documents.windows import Line, Window
from citeboard.records.content import Content, Kind
from citeboard.records.documents import Span
from citeboard.records.entries import NoteDetail, Posting
from citeboard.records.hashing import short_id
from citeboard.runtimes.claims import confidence
from citeboard.runtimes.step import CUT_OFF, UNREADABLE, Result, RunView
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.runtimes.swarm.state import Errand, Reading
from citeboard.workers.noting import NotesRequest, Route
from citeboard.workers.sources import Source, Sources, cited_spans, identity
from citeboard.workers.statements import tidy

_WINDOWS_IN_A_ROUND = 400
_LONGEST_ROW = 200  # beyond that a table is prose in boxes, as a term sheet is
_CHARACTERS_PER_NOTE = 500
_FEWEST_NOTES, _MOST_NOTES = 4, 40
_MOST_PARTIES = 4
_FIGURE = re.compile(r"[$€£¥%]|\d[,.]\d{3}")


def hand_out(desk: Desk) -> None:
    state, cut = desk.state, cache(partial(windows_of, desk.run))
    waiting, state.rereads = state.rereads, []
    while state.queue and len(waiting) < _WINDOWS_IN_A_ROUND:
        id = state.queue.pop(0)
        # A window with no lines is a contents page, which yields no facts.
        fresh = [Reading(id, (place,)) for place, window in enumerate(cut(id)) if window.lines]
        state.windows += len(fresh)
        waiting += fresh
    for reading in waiting:
        content = desk.run.corpus.document(reading.document).content
        window = cut(reading.document)[reading.path[0]]
        for half in reading.path[1:]:
            window = windows.halves(content, window)[half]
        passages = (content.passages[line.passage] for line in window.lines)
        spans = [Span(reading.document, passage.start, passage.end) for passage in passages]
        desk.assign(
            request_for(content, window, reading), Errand(spans, reading=reading), [reading.document], alone=True
        )


def take_in(desk: Desk, returned: Returned) -> None:
    state = desk.state
    before: dict[str, Span] = {}
    for errand, result in returned:
        assert errand.reading is not None
        reading = errand.reading
        neighbours = reading.before or {
            text: span for text, span in before.items() if span.document == reading.document
        }
        before = {}
        if result.reply is None:
            _go_without(desk, errand, reading, result.refusal)
        elif (notes := _accepted(desk, errand, reading, result, neighbours)) is not None:
            state.windows_read += 1
            desk.notes += notes
            before = {note.text: note.citations[0] for note in notes}


def windows_of(run: RunView, id: int) -> list[Window]:
    content = run.corpus.document(id).content
    cut = windows.windows(content, run.room(windows.DEFAULT_SIZE))
    windows.validate(content, cut)
    return cut


def request_for(content: Content, window: Window, reading: Reading) -> NotesRequest:
    packet = window.packet
    handoff = [
        packet.heading_path and f"under {' > '.join(packet.heading_path)}",
        packet.overlap and f"just after: {packet.overlap}",
        packet.definitions and f"context, not to be noted: {' / '.join(words for _, words in packet.definitions)}",
    ]
    label = fold(" · ".join(part for part in handoff if part)) or "its start"
    sources = Sources((label,), tuple(_source(content, line) for line in window.lines), ("",))
    terms = min(sum(line.kind is Kind.ROW or bool(_FIGURE.search(line.text)) for line in window.lines), _MOST_NOTES)
    most = max(_FEWEST_NOTES, terms, sum(len(line.text) for line in window.lines) // _CHARACTERS_PER_NOTE)
    parties = tuple(party.name for party in content.parties[:_MOST_PARTIES])
    return NotesRequest(_route(content, window), sources, most, reading.caution, reading.complaint, parties)


def _route(content: Content, window: Window) -> Route:
    size = window.end - window.start
    rows = (content.passages[line.passage] for line in window.lines if line.kind is Kind.ROW)
    if 2 * sum(row.end - row.start for row in rows if row.end - row.start <= _LONGEST_ROW) > size:
        return "table"
    defining = sum(one.end - one.start for one in content.definitions if window.start <= one.start < window.end)
    return "definitions" if 2 * defining > size else "prose"


def _source(content: Content, line: Line) -> Source:
    """A table's headers are given once above its rows, except where a row has gaps that would hide its columns."""
    passage = content.passages[line.passage]
    block = content.blocks[passage.block]
    if block.table is None or line.kind is not Kind.ROW:
        return Source(0, line.text, follows=True)
    table = content.tables[block.table]
    columns = [column for column in table.columns if column]
    filled = [table.columns[cell.column] for cell in block.cells if cell.column < len(table.columns)]
    cells = " | ".join(fold(content.text[cell.start : cell.end]) for cell in block.cells)
    is_full = bool(columns) and list(filter(None, filled)) == columns and len(cells) < len(line.text)
    context = fold(" · ".join(filter(None, (table.scale, " | ".join(columns)))))
    return Source(0, cells if is_full else line.text, context, table.scale, follows=True)


def _accepted(
    desk: Desk, errand: Errand, reading: Reading, result: Result, neighbours: dict[str, Span]
) -> list[Posting] | None:
    """The window's notes, unless they must be taken again with more caution."""
    request: NotesRequest = result.request
    notes = {note.text: note for note in _notes(desk, errand, result)}
    if result.reply.notes and not notes:  # all that it said was false, so it has not read this
        desk.state.unread.append(errand.spans[0])
        return None
    cited = {span for note in notes.values() for span in note.citations}
    sources = [
        source.text for source, span in zip(request.sources.passages, errand.spans, strict=True) if span in cited
    ]
    faithful = check_coherence(sources, list(notes))
    following = check_coherence(list(neighbours), list(notes), drift=False)
    if not faithful.passed or (not following.passed and not reading.before):
        failure = following if faithful.passed else faithful
        caution = reading.caution.after(failure)
        clashing = {found.before: neighbours[found.before] for found in following.contradictions}
        if caution is Caution.ABSTAIN:
            desk.state.unread.append(errand.spans[0])
        else:
            desk.state.rereads.append(replace(reading, caution=caution, complaint=failure.reason, before=clashing))
        return None
    # A contradiction that survives a careful reading is the document's own.
    for found in following.contradictions if not desk.state.is_lookup else ():
        sides = [neighbours[found.before], notes[found.after].citations[0]]
        text = f"Two nearby clauses seem to disagree. Report it if so: “{found.before}” “{found.after}”"
        desk.open(text, "critical", kind="contradiction_resolution", spans=sides, given=f"{found.before} {found.after}")
    return list(notes.values())


def _notes(desk: Desk, errand: Errand, result: Result) -> Iterator[Posting]:
    """Those that hold. One that does not is dropped: the passage itself is still there to be found."""
    request: NotesRequest = result.request
    document = desk.run.corpus.document(errand.spans[0].document)
    for note in result.reply.notes[: 2 * request.most]:
        checked = request.checked(note)
        spans = cited_spans(checked.passages, errand.spans)
        if checked.text and spans and not checked.unsupported:
            yield Posting(
                id=short_id("n", result.author, checked.text, [identity(document, span) for span in spans]),
                kind="observation",
                text=checked.text,
                detail=NoteDetail(tidy(note.topic)),
                author=result.author,
                citations=spans,
                confidence=confidence(is_verified=True),
            )


def _go_without(desk: Desk, errand: Errand, reading: Reading, refusal: str) -> None:
    """A window that was too much, or whose reply made no sense, is asked again in halves."""
    state = desk.state
    if len(errand.spans) > 1 and (refusal == CUT_OFF or (refusal == UNREADABLE and not reading.failed)):
        state.windows += 1
        failed = reading.failed or refusal == UNREADABLE
        state.rereads += (replace(reading, path=(*reading.path, half), failed=failed) for half in (0, 1))
    elif refusal in ("budget", "deadline"):
        state.rereads.append(reading)
    else:
        state.unread.append(errand.spans[0])
