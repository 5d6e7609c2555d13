"""One call with as much source as fits: the baseline that the other runtimes are measured against."""

from collections.abc import Sequence

from msgspec.structs import replace

from citeboard.records.entries import NoteDetail
from citeboard.records.hashing import short_id
from citeboard.runtimes.shared import closing, fitting, texts
from citeboard.runtimes.shared.state import State
from citeboard.runtimes.shared.turn import Turn, has_nothing_to_read
from citeboard.runtimes.step import Conclusion, Guess, Job, Round, Runtime, RunView
from citeboard.workers.dossiers import View
from citeboard.workers.drafting import DraftRequest

_DUTY = (
    "You are an expert in the field. Do this alone and in one go: nobody will review your work, so check it yourself."
)


def advance(run: RunView) -> Round | Conclusion:
    if has_nothing_to_read(run):
        return closing.unread(run)
    turn = Turn(run, State)
    state, is_due = turn.state, turn.is_steered or not turn.returned
    for errand, result in turn.returned:
        if text := texts.take_in(turn, errand, result):
            for line in text.lines:
                line.rests_on = (_note_id(run),)
            if not text.whole:  # what an earlier call read is lost to this text
                state.whole, state.seen = False, set(errand.spans)
            state.stopped = _account(turn)
        else:
            is_due |= texts.can_try_with_less(turn, errand, result)
            state.stopped, state.shortfall = closing.why_not(state, "its call"), "stalled"
    if not is_due:
        return _conclusion(turn)
    _hand_out(turn)
    return turn.round(is_closing=True)


def foresee(run: RunView) -> tuple[Sequence[Job], Sequence[Guess]]:
    step = advance(run)
    return step.jobs if isinstance(step, Round) else (), ()


def _hand_out(turn: Turn[State]) -> None:
    run = turn.run
    found = turn.gather(most=None if run.admission.effort == "quick" else run.room())
    turn.state.shortfall = ""
    turn.assign(DraftRequest(turn.dossier(found), View(), "writer", _DUTY, turn.reply_tokens), "writer", found)
    if not turn.returned:
        source = "no documents" if turn.state.is_outside else "all the text" if found.whole else "the text that fits"
        turn.post(_note_id(run), "strategy", f"Answer in one call, from {source}.", NoteDetail("Plan"))


def _conclusion(turn: Turn[State]) -> Conclusion:
    run, conclusion = turn.run, closing.conclusion(turn)
    unseen = fitting.left_out(run, turn.state.seen) if conclusion.reach.left else ()
    return replace(conclusion, postings=[*conclusion.postings, *(closing.left_open(run, *one) for one in unseen)])


def _note_id(run: RunView) -> str:
    return short_id("p", run.task.gist, "single")


def _account(turn: Turn[State]) -> str:
    state = turn.state
    if state.is_outside or state.whole:
        return "One call wrote it."
    if state.affordable:
        return "One call wrote it, from as much of the text as the budget allowed."
    bound = "--effort quick allows" if turn.run.admission.effort == "quick" else "fits the model's context"
    return f"One call wrote it, from as much of the text as {bound}."


RUNTIME = Runtime(advance, contract=1, foresee=foresee)
