"""What each role is shown, and what its reply does to the board. A role can write only its own kinds of entry."""

from collections.abc import Sequence

from citeboard.continuity.coherence import contradiction
from citeboard.records.entries import Link
from citeboard.runtimes.classic import cleaning, views
from citeboard.runtimes.classic.state import (
    CLEANER,
    CRITIC,
    DECIDER,
    EVIDENCE,
    PLANNER,
    RESOLVER,
    ClassicTurn,
    numbered,
    objections,
    of_kind,
    owed_by,
    solution,
)
from citeboard.runtimes.shared import points, texts
from citeboard.runtimes.shared.state import Entry, Errand, Text
from citeboard.runtimes.step import Result
from citeboard.workers.drafting import HEADINGS, DraftRequest
from citeboard.workers.proposing import PointsRequest
from citeboard.workers.requests import LOCAL, render

_MOST_SEARCHES = 3


def hand_out(turn: ClassicTurn, role: str) -> None:
    state = turn.state
    if role == CLEANER:
        cleaning.hand_out(turn)
    elif role == DECIDER:
        ranked, room = views.ranked(turn, objections(turn)), views.room_for(turn, decider=True)
        found, dossier, view = points.outlook(turn, ranked, room, state.text)
        turn.assign(DraftRequest(dossier, view, role, render("role_decider"), turn.reply_tokens), role, found)
    elif role == PLANNER:
        _ask(turn, role, render("role_planner", experts=", ".join(state.experts)))
    elif role == CRITIC:
        state.criticised = len(state.entries)
        _ask(turn, role, render("role_critic"))
    elif role == RESOLVER:
        _ask(turn, role, render("role_resolver"), of_kind(turn, "conflict"))
    else:
        state.researched = True
        duty = render("role_expert", seat=role, ability=state.experts[role])
        _ask(turn, role, duty, owed_by(turn, role), [state.experts[role]])


def ask_for_review(turn: ClassicTurn, proposed: Entry) -> None:
    turn.state.reviewed = proposed.number
    _ask(turn, CRITIC, render("role_reviewer"), text=turn.state.text)


def _ask(
    turn: ClassicTurn,
    role: str,
    duty: str,
    owed: Sequence[Entry] = (),
    searches: Sequence[str] = (),
    text: Text | None = None,
) -> None:
    searches = [*searches, *(entry.text for entry in owed)][:_MOST_SEARCHES]
    found, dossier, view = points.outlook(turn, views.ranked(turn, owed), views.room_for(turn), text, searches)
    shown = tuple(one.number for one in view.entries if any(one.number == entry.number for entry in owed))
    turn.assign(PointsRequest(dossier, view, role, duty, shown, comments=role in (PLANNER, CRITIC)), role, found)


def take_in(turn: ClassicTurn, errand: Errand, result: Result) -> None:
    role = errand.seat
    if role == CLEANER:
        cleaning.take_in(turn, result)
    elif role == DECIDER:
        _take_solution(turn, errand, result)
    elif role == PLANNER:
        for plan, _ in list(points.proposed(turn, errand, result, "plan"))[:1]:
            points.add(turn, plan, replaces=of_kind(turn, "plan"), kind="strategy")
    elif role == CRITIC:
        _take_critiques(turn, errand, result)
    else:
        _take_findings(turn, errand, result)


def _take_findings(turn: ClassicTurn, errand: Errand, result: Result) -> None:
    """An expert may replace only its own entries, and the resolver only those of the conflict that it settles."""
    role = errand.seat
    for entry, point in points.proposed(turn, errand, result, "finding"):
        owed = of_kind(turn, "conflict") if role == RESOLVER else owed_by(turn, role)
        answered = [one for one in owed if one.number in entry.about]
        if role == RESOLVER:
            mine = {number for conflict in answered for number in conflict.about}
        else:
            mine = {one.number for one in turn.entries if one.role == role and one.number in point.replaces}
        entry.about = tuple(one.number for one in answered)
        if answered:
            entry.kind = "resolution" if role == RESOLVER else "rebuttal"
        if points.is_repeat(turn, entry) or (role == RESOLVER and not answered):
            continue
        replaced = [one for one in of_kind(turn, *EVIDENCE) if one.number in mine]
        answered += [
            one for one in of_kind(turn, "critique", "conflict") if one not in answered and mine & {*one.about}
        ]
        others = [one for one in of_kind(turn, *EVIDENCE) if one.role != role and one not in replaced]
        links = [Link("addresses", one.id) for one in answered]
        links += [Link("supports", one.id) for one in others if one.text == entry.text]
        points.add(turn, entry, links, replaces=[*replaced, *answered])
        if rival := next((one for one in others if contradiction(one.text, entry.text)), None):
            text = f"The {rival.role} and the {role} contradict each other."
            about = rival.number, entry.number
            _dispute(turn, Entry("conflict", "code", LOCAL, entry.topic, text, basis="judgement", about=about))


def _take_critiques(turn: ClassicTurn, errand: Errand, result: Result) -> None:
    state, proposed = turn.state, solution(turn) if result.request.view.text else None
    critiques = [entry for entry, _ in points.proposed(turn, errand, result, "critique")]
    for entry in critiques:
        faulted = [one for one in numbered(turn, entry.about) if one.kind in EVIDENCE and not one.closed]
        entry.about = (proposed.number,) if proposed else tuple(one.number for one in faulted)
        entry.kind = "conflict" if len(entry.about) > 1 else "critique"
        if not points.is_repeat(turn, entry):
            _dispute(turn, entry)
    if result.reply is not None and not critiques:
        state.progressed = True
        state.passed = proposed.number if proposed else state.passed


def _dispute(turn: ClassicTurn, entry: Entry) -> None:
    points.add(turn, entry, [Link("contradicts", one.id) for one in numbered(turn, entry.about)], signal="high")


def _take_solution(turn: ClassicTurn, errand: Errand, result: Result) -> None:
    """Its entry holds only its first statement. The lines themselves are posted when the run ends."""
    if (text := texts.take_in(turn, errand, result)) is None:
        turn.state.forced -= texts.can_try_with_less(turn, errand, result) and bool(turn.state.ending)
        return
    entry = Entry("solution", DECIDER, result.author, "Solution", "No answer was found.", basis="judgement")
    if first := next((line.written for line in text.lines if line.written.style not in (*HEADINGS, "field")), None):
        entry.text, entry.spans, entry.basis = first.text, first.spans, first.basis
        entry.unsupported, entry.calculations = first.unsupported, first.calculations
    answered = objections(turn)
    links = [Link("rests_on", id) for id in dict.fromkeys(id for line in text.lines for id in line.rests_on)]
    links += [Link("addresses", one.id) for one in answered]
    earlier = [one for one in turn.state.entries if one.kind == "solution"][-1:]
    points.add(turn, entry, links, replaces=[*earlier, *answered])
