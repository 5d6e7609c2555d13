"""Contributors propose patches unseen by each other. One turn integrates them, and records where they disagree."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from citeboard.continuity.coherence import contradiction
from citeboard.records.entries import Basis, Link
from citeboard.runtimes.shared import closing, points, texts
from citeboard.runtimes.shared.likeness import differ
from citeboard.runtimes.shared.state import Entry, Errand, State
from citeboard.runtimes.shared.turn import Turn, has_nothing_to_read
from citeboard.runtimes.step import Conclusion, Guess, Job, Result, Round, Runtime, RunView
from citeboard.workers.drafting import strange_in
from citeboard.workers.integrating import Disagreement, IntegrationRequest
from citeboard.workers.proposing import PointsRequest
from citeboard.workers.requests import render
from citeboard.workers.statements import tidy

CONTRIBUTORS = {"quick": 2, "standard": 3, "thorough": 5}
_INTEGRATOR = "integrator"


class PatchState(State):
    contributed: int = 0  # how many gave a usable reply


def advance(run: RunView) -> Round | Conclusion:
    if has_nothing_to_read(run):
        return closing.unread(run)
    turn = Turn(run, PatchState)
    state, is_due = turn.state, True
    for errand, result in turn.returned:
        if errand.seat != _INTEGRATOR:
            _take_patches(turn, errand, result)
        elif texts.take_in(turn, errand, result):
            _record_disagreements(turn, result)
            is_due = False
        else:
            is_due = texts.can_try_with_less(turn, errand, result)
            state.stopped, state.shortfall = closing.why_not(state, "the integration"), "stalled"
    if not turn.returned or (turn.is_steered and not state.limit):
        _ask_contributors(turn)
        return turn.round(is_closing=False)
    if (is_due or turn.is_steered) and not turn.is_barred:
        _ask_integrator(turn)
        return turn.round(is_closing=True)
    return closing.conclusion(turn, _patches(turn))


def foresee(run: RunView) -> tuple[Sequence[Job], Sequence[Guess]]:
    if has_nothing_to_read(run):
        return (), ()
    turn = Turn(run, PatchState)
    _ask_contributors(turn)
    return turn.jobs, [turn.guess()]


def _ask_contributors(turn: Turn[PatchState]) -> None:
    state = turn.state
    state.rounds, state.contributed = state.rounds + 1, 0
    found, dossier, view = points.outlook(turn)
    for number in range(1, CONTRIBUTORS[state.effort] + 1):
        seat = f"contributor {number}"
        turn.assign(PointsRequest(dossier, view, seat, render("role_contributor"), samples=True), seat, found)


def _take_patches(turn: Turn[PatchState], errand: Errand, result: Result) -> None:
    turn.state.contributed += result.reply is not None
    for patch, _ in points.proposed(turn, errand, result, "patch"):
        if not points.is_repeat(turn, patch):
            twin = next((one for one in turn.entries if one.text == patch.text), None)
            points.add(turn, patch, [Link("supports", twin.id)] if twin else [])


def _patches(turn: Turn[PatchState]) -> list[Entry]:
    """The sound ones first, and each contributor's first before anyone's second."""
    patches = [entry for entry in turn.entries if entry.kind == "patch"]

    def place(patch: Entry) -> int:
        return sum(one.role == patch.role and one.number < patch.number for one in patches)

    return sorted(patches, key=lambda patch: (bool(patch.unsupported), place(patch)))


def _ask_integrator(turn: Turn[PatchState]) -> None:
    found, dossier, view = points.outlook(turn, _patches(turn), turn.run.room() // 2)
    shown = [turn.state.entries[one.number - 1] for one in view.entries]
    duty, clashes = render("role_integrator"), tuple(_clashes(turn, shown))
    turn.state.shortfall = ""
    turn.assign(IntegrationRequest(dossier, view, _INTEGRATOR, duty, turn.reply_tokens, clashes), _INTEGRATOR, found)


def _clashes(turn: Turn[PatchState], patches: Sequence[Entry]) -> Iterator[tuple[int, int]]:
    """Between contributors: in their direct answers to a question, or in two patches on one topic."""
    firsts = {patch.role: patch.number for patch in reversed(patches) if patch.round == turn.state.rounds}.values()
    for one, other in combinations(patches, 2):
        if one.role == other.role:
            continue
        if not turn.state.is_task and one.number in firsts and other.number in firsts:
            if differ(one.text, other.text):
                yield one.number, other.number
        elif one.topic.casefold() == other.topic.casefold() and contradiction(one.text, other.text):
            yield one.number, other.number


def _record_disagreements(turn: Turn[PatchState], result: Result) -> None:
    """Those that the integrator reports, and those that code found and it passed over."""
    state, request = turn.state, result.request
    shown = {one.number: state.entries[one.number - 1] for one in request.view.entries}
    reported = [one for one in result.reply.disagreements if len(shown.keys() & set(one.patches)) > 1]
    used = {id for line in state.text.lines for id in line.rests_on} if state.text else set()
    for pair in request.clashes:
        if not any(set(pair) <= set(one.patches) for one in reported):
            taken = [number for number in pair if shown[number].id in used]
            reported.append(Disagreement(patches=list(pair), kept=taken[0] if len(taken) == 1 else None))
    state.open_points = []
    earlier = [entry for entry in turn.entries if entry.kind == "disagreement"]
    for one in reported:
        sides = [shown[number] for number in dict.fromkeys(one.patches) if number in shown]
        why = "" if strange_in(request.dossier, one.why) else tidy(one.why)
        _record(turn, sides, shown.get(one.kept or 0), why, result.author, earlier)
    count = len(reported)
    state.stopped = f"{state.contributed} of {CONTRIBUTORS[state.effort]} contributors answered. " + (
        f"The board records {count} disagreement{'s' * (count > 1)}." if count else "None disagreed."
    )


def _record(
    turn: Turn[PatchState], sides: Sequence[Entry], kept: Entry | None, why: str, author: str, earlier: Sequence[Entry]
) -> None:
    """One that the evidence does not settle is left open in the result."""
    said = " against ".join(dict.fromkeys(map(_quoted, sides)))
    verdict = f"Kept: {_quoted(kept)}." if kept else ""
    text = " ".join(filter(None, (f"Contributors disagreed: {said}.", verdict, why)))
    spans = tuple(dict.fromkeys(span for side in sides for span in side.spans))
    basis: Basis = "outside" if turn.state.is_outside else "documents" if spans else "judgement"
    entry = Entry(
        kind="disagreement", role=_INTEGRATOR, author=author, topic=sides[0].topic, text=text, spans=spans, basis=basis
    )
    links = [Link("rests_on", kept.id)] if kept else [Link("contradicts", side.id) for side in sides]
    losers = [side for side in sides if kept and side.text != kept.text]
    points.add(turn, entry, links, replaces=[*losers, *earlier], signal=None if kept else "high")
    if not kept:
        turn.state.open_points.append(text)


def _quoted(patch: Entry) -> str:
    return "a statement that its passages do not bear out" if patch.unsupported else f"“{patch.text.rstrip('.')}”"


RUNTIME = Runtime(advance, contract=1, foresee=foresee)
