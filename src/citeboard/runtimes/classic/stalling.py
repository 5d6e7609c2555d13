"""Notices when rounds go by and the board gains nothing."""

import re
from collections.abc import Collection

from citeboard.runtimes.classic.state import ClassicTurn

MOST_STALLS = 2  # in a row
_REMEMBERED = 6  # rounds
_SAME_WORDS = 0.9
_WORD = re.compile(r"-?\d+(?:[.,]\d+)*|\w+")


def end_round(turn: ClassicTurn) -> None:
    """A round stalls if it posts nothing, or only what a recent one did."""
    state = turn.state
    if state.judged == state.rounds:
        return
    state.judged = state.rounds
    posted = " ".join(entry.text for entry in state.entries if entry.round == state.rounds and entry.kind != "plan")
    words = sorted(set(_WORD.findall(posted.casefold())))
    is_new = bool(words) and not any(_repeats(words, earlier) for earlier in state.recent)
    state.stalls = 0 if is_new or state.progressed else state.stalls + 1
    state.recent, state.progressed = [*state.recent, words][-_REMEMBERED:], False


def _repeats(words: Collection[str], earlier: Collection[str]) -> bool:
    """One new figure is news, however many words are the same."""
    ours, theirs = set(words), set(earlier)
    has_new_figure = any(word[-1].isdigit() for word in ours - theirs)
    return not has_new_figure and len(ours & theirs) >= _SAME_WORDS * len(ours | theirs)
