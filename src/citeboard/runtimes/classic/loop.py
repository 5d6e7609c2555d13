"""The classic loop: take in the last replies, apply the guards, and let the control unit choose who is next."""

from collections.abc import Sequence

from citeboard.runtimes.classic import cleaning, control, roles, stalling, views, voting
from citeboard.runtimes.classic.state import (
    CLEANER,
    DECIDER,
    EVIDENCE,
    PLANNER,
    ClassicState,
    ClassicTurn,
    objections,
    of_kind,
    solution,
)
from citeboard.runtimes.shared import closing
from citeboard.runtimes.shared.state import Entry
from citeboard.runtimes.shared.turn import Turn, has_nothing_to_read
from citeboard.runtimes.step import Conclusion, Guess, Job, Round, Runtime, RunView
from citeboard.workers.requests import LOCAL

_MOST_FORCED = 2  # an answer, and one revision of it
_ROUNDS_FOR_A_DIRECTIVE = 2
_CONTROL = Guess("reader", 1500, 60)


def advance(run: RunView) -> Round | Conclusion:
    if has_nothing_to_read(run):
        return closing.unread(run)
    turn = Turn(run, ClassicState)
    state = turn.state
    if state.stage == "voting" and not turn.is_steered:
        return _conclusion(turn, voting.take_in(turn))
    _take_in(turn)
    if not (turn.jobs or turn.is_barred or state.limit == "deadline"):
        _go_on(turn)
    if not turn.jobs:
        return _conclusion(turn)
    return turn.round(is_closing=state.stage == "voting" or state.errands[0].seat == DECIDER)


def foresee(run: RunView) -> tuple[Sequence[Job], Sequence[Guess]]:
    """The rule table's course when the critic finds no fault."""
    if has_nothing_to_read(run):
        return (), ()
    turn = Turn(run, ClassicState)
    control.ask_for_experts(turn)
    limits = turn.state.limits
    findings = turn.guess(2500 if turn.state.is_task else 300)
    checks = [turn.guess(300), _CONTROL, turn.guess(300), turn.guess(300)] if limits.reviews else []
    return turn.jobs, [_CONTROL, *[findings] * limits.experts, *checks, _CONTROL, turn.guess()]


def _take_in(turn: ClassicTurn) -> None:
    state = turn.state
    if state.stage == "hiring":
        control.hire(turn, turn.returned[0][1])
    elif state.stage == "working":
        for errand, result in turn.returned:
            roles.take_in(turn, errand, result)
    if turn.is_steered:
        for proposed in of_kind(turn, "solution"):  # its text stays, in case no better one is written
            proposed.closed = True
        state.waiting, state.researched, state.ending, state.forced, state.stalls = [], False, "", 0, 0
        state.allowed += _ROUNDS_FOR_A_DIRECTIVE
    elif state.stage == "choosing" and not (state.limit or turn.is_barred):
        _start_round(turn, *control.chosen(turn, turn.returned[0][1]))


def _go_on(turn: ClassicTurn) -> None:
    """Hands out the next jobs, or none if the run is over."""
    state, proposed = turn.state, solution(turn)
    if not state.experts:
        state.stage = "hiring"
        control.ask_for_experts(turn)
    elif state.waiting and not state.limit:
        _set_to_work(turn, state.waiting)
    elif proposed and state.limits.reviews and state.reviewed != proposed.number and not state.limit:
        roles.ask_for_review(turn, proposed)
    elif not proposed or objections(turn):
        stalling.end_round(turn)
        state.ending = state.ending or _guard(state)
        (_force_an_answer if state.ending else _deliberate)(turn)


def _guard(state: ClassicState) -> str:
    if state.limit:
        return state.limit
    if state.stalls >= stalling.MOST_STALLS and state.replans >= state.limits.replans:
        return "stalled"
    return "rounds" if state.rounds >= state.most_rounds else ""


def _deliberate(turn: ClassicTurn) -> None:
    state = turn.state
    if state.stalls >= stalling.MOST_STALLS:
        state.replans += 1
        _start_round(turn, [PLANNER, *state.experts], "The work has stalled, so it is planned again.")
        state.stalls = 1  # if the new plan brings nothing either, that is the end of it
    elif cleaning.is_needed(turn):
        _set_to_work(turn, [CLEANER])  # which takes no round from the work
    else:
        state.stage = "choosing"
        control.ask(turn)


def _force_an_answer(turn: ClassicTurn) -> None:
    state = turn.state
    if state.forced < (1 if state.limit else _MOST_FORCED):
        state.forced += 1
        _set_to_work(turn, [DECIDER])
    elif not (state.is_task or state.limit):
        state.stage = "voting"
        voting.hand_out(turn)


def _start_round(turn: ClassicTurn, chosen: Sequence[str], reason: str, author: str = LOCAL) -> None:
    turn.state.rounds += 1
    control.announce(turn, chosen, reason, author)
    _set_to_work(turn, chosen)


def _set_to_work(turn: ClassicTurn, chosen: Sequence[str]) -> None:
    """They work side by side, but for the planner, whose plan the others wait for."""
    now = [PLANNER] if PLANNER in chosen else chosen
    turn.state.stage, turn.state.waiting = "working", [role for role in chosen if role not in now]
    for role in now:
        roles.hand_out(turn, role)


def _conclusion(turn: ClassicTurn, vote: str = "") -> Conclusion:
    state, proposed, faults = turn.state, solution(turn), objections(turn)
    ending = {
        "rounds": f"It reached its limit of {state.rounds} rounds.",
        "stalled": "It stalled: the last rounds brought nothing new.",
    }.get(state.ending, f"The {state.limit} ended the work." if state.limit else "")
    if proposed is None:
        verdict, state.shortfall = "The decider gave no answer.", "stalled"
    elif faults:
        verdict = "The critic did not accept the answer."
        state.shortfall = "rounds" if state.ending == "rounds" else "stalled"
    elif state.passed == proposed.number:
        verdict = "The critic accepted the answer."
    elif state.limits.reviews:
        verdict, state.shortfall = "The answer was not reviewed.", "stalled"
    else:
        verdict = "The decider answered; --effort standard would have the critic review that."
    state.stopped = " ".join(filter(None, (ending, verdict, vote)))
    unsettled = [*faults, *of_kind(turn, "conflict")] if state.shortfall else []
    state.open_points += map(_as_open_point, unsettled)
    turn.settled |= {one.id: "expired" for one in of_kind(turn, "critique", "conflict") if one not in unsettled}
    findings = [entry for entry in views.ranked(turn) if entry.kind in EVIDENCE]
    return closing.conclusion(turn, sorted(findings, key=lambda entry: (bool(entry.unsupported), entry.number)))


def _as_open_point(entry: Entry) -> str:
    """Without a figure that a worker may have made up."""
    text = entry.text
    for words in entry.unsupported:
        text = text.replace(words, "[unverified]")
    return f"{'The critic objects' if entry.kind == 'critique' else f'Unsettled ({entry.topic})'}: {text}"


RUNTIME = Runtime(advance, contract=1, foresee=foresee)
