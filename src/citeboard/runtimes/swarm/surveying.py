"""Sets up the work once all is read: what code's checks found and, in a room too large to see, where to look."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from citeboard.checks.room import check_room, rank
from citeboard.records.documents import Span
from citeboard.records.findings import Spotted
from citeboard.runtimes import evidence
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.runtimes.swarm.state import Errand
from citeboard.runtimes.swarm.sweeping import PART_CHARACTERS, bearing
from citeboard.store.notes import StoredNote
from citeboard.workers.finding import BearingRequest
from citeboard.workers.sources import Source, Sources

T = TypeVar("T")
_MOST_LEADS = 30
_TERMS_IN_A_QUESTION = 6
_PASSAGES_IN_A_QUESTION = 30


def hand_out(desk: Desk) -> None:
    state = desk.state
    if state.surveyed:
        return
    state.surveyed = True
    planned = list(state.questions)
    for lead in sorted(_leads(desk), key=rank)[:_MOST_LEADS]:
        is_conflict = lead.kind == "conflict"
        desk.open(
            f"Code noticed this. Report it if it is real and bears on the task: {lead.message}",
            "critical" if is_conflict else lead.severity,
            kind="contradiction_resolution" if is_conflict else "question",
            spans=list(lead.citations),
            given=lead.message,
        )
    if state.core:
        return
    _trace_yardsticks(desk)
    for notes in _slices(desk, desk.ledger(state.focus)):
        documents = list(dict.fromkeys(note.spans[0].document for note in notes))
        labels = tuple(f"notes on {desk.run.corpus.document(id).name}" for id in documents)
        lines = (
            Source(documents.index(one.spans[0].document), f"{one.topic}: {one.text}", follows=True) for one in notes
        )
        sources = Sources(labels, tuple(lines), ("",) * len(labels))
        errand = Errand([note.spans[0] for note in notes], [question.id for question in planned])
        desk.assign(BearingRequest(sources, tuple(question.text for question in planned)), errand, documents)


def take_in(desk: Desk, returned: Returned) -> None:
    """A question with more passages than one job can take goes on in further questions."""
    found = bearing(returned)
    for question in list(desk.state.questions):
        first, *more = _in_groups(list(dict.fromkeys(found[question.id])), _PASSAGES_IN_A_QUESTION) or [[]]
        question.spans += first
        for spans in more:
            desk.open(f"{question.text} (Further passages.)", question.priority, spans=spans)


def _leads(desk: Desk) -> Iterator[Spotted]:
    run = desk.run
    for matter in check_room(map(run.corpus.document, desk.state.core or desk.state.focus), run.rulings):
        yield from (one for one in matter.mechanical if one.kind != "undefined_term")
        yield from (one.finding for one in matter.candidates if one.is_likely)


def _trace_yardsticks(desk: Desk) -> None:
    """Each term that the first read noted in a standard is looked for in the other documents."""
    state = desk.state
    others = [id for id in state.focus if id not in state.yardsticks]
    for id in evidence.in_order(desk.run, state.yardsticks) if others else ():
        ledger, size = desk.ledger([id]), evidence.size_of(desk.run, [id])
        groups = _in_groups(ledger, _TERMS_IN_A_QUESTION)
        edges = [0, *(notes[0].spans[0].start for notes in groups[1:]), size]
        for notes, start, end in zip(groups, edges, edges[1:], strict=False):
            topics = "; ".join(note.topic for note in notes)
            desk.open(
                f"Do the other documents carry out every term of this stretch? Among them: {topics}.",
                "high",
                spans=[*(note.spans[0] for note in notes), Span(id, start, max(end, start + 1))],
                searches=[f"{note.topic}: {note.text}" for note in notes],
                within=others,
            )


def _slices(desk: Desk, ledger: Sequence[StoredNote]) -> Iterator[list[StoredNote]]:
    place = {id: index for index, id in enumerate(desk.state.focus)}
    notes: list[StoredNote] = []
    room = size = desk.run.room(PART_CHARACTERS)
    for note in sorted(ledger, key=lambda note: place[note.spans[0].document]):
        if notes and room < len(note.text):
            yield notes
            notes, room = [], size
        notes.append(note)
        room -= len(note.topic) + len(note.text) + 10
    if notes:
        yield notes


def _in_groups(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
