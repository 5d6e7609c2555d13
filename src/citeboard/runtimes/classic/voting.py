"""The closing vote, for a question on which no solution was accepted."""

from collections.abc import Sequence

from citeboard.records.entries import Link
from citeboard.runtimes.classic import views
from citeboard.runtimes.classic.state import CRITIC, DECIDER, PLANNER, ClassicTurn, solution
from citeboard.runtimes.evidence import ROOM_CHARACTERS
from citeboard.runtimes.shared import points, texts
from citeboard.runtimes.shared.likeness import likeness
from citeboard.runtimes.shared.state import Entry, Home, Text
from citeboard.workers.proposing import VoteRequest
from citeboard.workers.requests import render

_AGREES = 0.5


def hand_out(turn: ClassicTurn) -> None:
    state = turn.state
    outlook = points.outlook(turn, views.ranked(turn), views.room_for(turn), state.text, most=ROOM_CHARACTERS)
    for voter in (*state.experts, PLANNER, CRITIC, DECIDER):
        request = VoteRequest(outlook.dossier, outlook.view, voter, render("role_voter", seat=voter), samples=True)
        turn.assign(request, voter, outlook.found)


def winner(answers: Sequence[str]) -> int:
    """The place of the answer most like the others; the first, if several are."""
    scores = [round(sum(likeness(answer, other) for other in answers), 9) for answer in answers]
    return scores.index(max(scores))


def take_in(turn: ClassicTurn) -> str:
    """Puts the winning answer first in the text, and says how the vote went."""
    state = turn.state
    cast = [next(points.proposed(turn, *returned, "vote"), None) for returned in turn.returned]
    ballots = [ballot for ballot, _ in filter(None, cast)]
    counted = [ballot for ballot in ballots if not ballot.unsupported]  # no majority makes an invented figure true
    if not counted:
        return "The closing vote gave no answer that its sources bear out."
    best = points.add(turn, counted[winner([ballot.text for ballot in counted])])
    backers = [ballot for ballot in counted if likeness(ballot.text, best.text) >= _AGREES]
    for ballot in (ballot for ballot in ballots if ballot is not best):
        points.add(turn, ballot, [Link("supports", best.id)] if ballot in backers else [])
    tally = f"{len(backers)} of {len(cast)} voters"
    proposed = solution(turn)
    if state.text and proposed and likeness(proposed.text, best.text) >= _AGREES:
        return f"In the closing vote, {tally} agreed with the decider."
    if proposed and not proposed.unsupported:
        state.open_points.append(f"The decider was outvoted. It had said: {proposed.text}")
    state.text = _text_of(best)
    return f"The answer is that of {tally} in the closing vote."


def _text_of(ballot: Entry) -> Text:
    return Text("found", [texts.as_line(ballot, Home(), leads=True)], ballot.author)
