"""Ranks the board for one role, so that a bounded view loses the least."""

from collections.abc import Collection

from citeboard.runtimes.classic.state import ClassicTurn
from citeboard.runtimes.shared.points import confidence_in
from citeboard.runtimes.shared.state import Entry

_VIEW = 42_000  # characters, about 12,000 tokens
_FADING = 0.7  # a round
_PRESSING = ("plan", "critique", "conflict")


def room_for(turn: ClassicTurn, *, decider: bool = False) -> int:
    """What the decider is not shown is lost, so it gets more."""
    return min(2 * _VIEW, turn.run.room() // 2) if decider else min(_VIEW, turn.run.room() // 3)


def salience(turn: ClassicTurn, entry: Entry) -> float:
    """Higher for what is verified, recent or borne out by others, and lower for what is under criticism."""
    others = [one for one in turn.entries if one is not entry]
    backing = sum(one.role != entry.role and not set(entry.spans).isdisjoint(one.spans) for one in others)
    critiques = sum(one.kind == "critique" and entry.number in one.about for one in others)
    freshness = _FADING ** (turn.state.rounds - entry.round)
    return 0.4 * confidence_in(entry) + 0.2 * freshness + 0.1 * min(backing, 3) - 0.1 * min(critiques, 3)


def ranked(turn: ClassicTurn, owed: Collection[Entry] = ()) -> list[Entry]:
    """What the role must answer and what that is about; then the plan and all else in dispute; then by salience.

    The solution is left out, since those who need it are shown its whole text.
    """
    needed = {number for entry in owed for number in (entry.number, *entry.about)}
    pressing = {number for one in turn.entries if one.kind in _PRESSING for number in (one.number, *one.about)}
    return sorted(
        (entry for entry in turn.entries if entry.kind != "solution"),
        key=lambda entry: (entry.number not in needed, entry.number not in pressing, -salience(turn, entry)),
    )
