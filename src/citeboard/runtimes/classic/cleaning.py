"""Condenses a long board. A summary, its citations and its removals are one posting: all land, or none."""

from citeboard.records.entries import Link
from citeboard.runtimes.classic import views
from citeboard.runtimes.classic.state import CLEANER, EVIDENCE, ClassicTurn, numbered, of_kind
from citeboard.runtimes.shared import points
from citeboard.runtimes.shared.state import Entry
from citeboard.runtimes.step import Result
from citeboard.workers.directing import CondensingRequest
from citeboard.workers.statements import tidy

_MOST_OFFERED = 12
_LEAST_GROWTH = 6  # entries since the cleaner last looked
_FULL = 2 / 3  # of a view


def is_needed(turn: ClassicTurn) -> bool:
    return sum(map(points.size_of, turn.entries)) > _FULL * views.room_for(turn) and bool(offered(turn))


def offered(turn: ClassicTurn) -> list[Entry]:
    """The least salient entries that nothing depends on.

    What is unverified, or has another basis, is kept apart: in a summary it would pass for verified.
    """
    state = turn.state
    if len(state.entries) - state.cleaned < _LEAST_GROWTH:
        return []
    disputed = _disputed(turn)
    in_use = {id for line in state.text.lines for id in line.rests_on} if state.text else set()
    basis, room = "outside" if state.is_outside else "documents", turn.run.room() // 2
    free = [
        entry
        for entry in of_kind(turn, *EVIDENCE)
        if entry.basis == basis and not (entry.unsupported or entry.number in disputed or entry.id in in_use)
    ]
    lowest = sorted(free, key=lambda entry: views.salience(turn, entry))[:_MOST_OFFERED]
    lowest = [entry for entry in lowest if (room := room - points.size_of(entry)) >= 0]
    return sorted(lowest, key=lambda entry: entry.number) if len(lowest) > 1 else []


def hand_out(turn: ClassicTurn) -> None:
    turn.assign(CondensingRequest(turn.asked(), points.seen(offered(turn))), CLEANER)


def take_in(turn: ClassicTurn, result: Result) -> None:
    state, reply = turn.state, result.reply
    if reply is not None and reply.replaces and not result.request.problems(reply):
        merged = numbered(turn, sorted(set(reply.replaces)))
        disputed = _disputed(turn)
        if not any(entry.closed or entry.number in disputed for entry in merged):  # as others may have, this round
            summary = Entry(
                "summary",
                CLEANER,
                result.author,
                tidy(reply.topic) or merged[0].topic,
                tidy(reply.text),
                spans=tuple(dict.fromkeys(span for entry in merged for span in entry.spans)),
                basis=merged[0].basis,
                calculations=tuple(dict.fromkeys(one for entry in merged for one in entry.calculations)),
            )
            points.add(turn, summary, [Link("rests_on", entry.id) for entry in merged], replaces=merged)
    state.cleaned = len(state.entries)


def _disputed(turn: ClassicTurn) -> set[int]:
    return {number for entry in of_kind(turn, "critique", "conflict") for number in entry.about}
