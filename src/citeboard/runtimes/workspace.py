"""Workers revise one text in a fixed order, by edits that the board keeps, until it stops changing."""

from collections.abc import Sequence

from msgspec import field

from citeboard.records.entries import Link
from citeboard.records.hashing import content_key
from citeboard.runtimes.shared import closing, points, texts
from citeboard.runtimes.shared.state import Entry, Errand, Home, Line, State, Text
from citeboard.runtimes.shared.turn import Turn, has_nothing_to_read
from citeboard.runtimes.step import Conclusion, Guess, Job, Result, Round, Runtime, RunView
from citeboard.workers.drafting import HEADINGS, DraftRequest
from citeboard.workers.revising import Edit, RevisionReply, RevisionRequest, Setting
from citeboard.workers.statements import tidy

_DUTIES = {
    "author": "You are the author, an expert in the field. See that the text does what was asked, and can be acted on.",
    "checker": "You are the checker. Hold every line to the evidence: its figures, its conditions, its subject.",
    "completer": "You are the completer. Find what was missed: an exception, an amendment, a part of the request.",
    "sceptic": "You are the sceptic. Argue the other side, and correct whatever the text overstates or has misread.",
}
WORKERS = {"quick": 2, "standard": 3, "thorough": 4}
PASSES = {"quick": 2, "standard": 3, "thorough": 5}


class WorkspaceState(State):
    turns: int = 0  # that have been taken
    quiet: int = 0  # workers in a row, from the last who changed the text, that have let it stand
    missed: bool = False  # one of those gave no usable reply
    versions: list[str] = field(default_factory=list)  # a key for each text so far
    allowed: int = 0  # turns that the user's directives have added


def advance(run: RunView) -> Round | Conclusion:
    if has_nothing_to_read(run):
        return closing.unread(run)
    turn = Turn(run, WorkspaceState)
    state = turn.state
    for errand, result in turn.returned:
        if state.text:
            _take_edits(turn, state.text, errand, result)
        elif text := texts.take_in(turn, errand, result):
            _post_lines(turn, text.lines, errand.seat)
            state.turns, state.quiet, state.versions = 1, 1, [_key(text)]
        elif not texts.can_try_with_less(turn, errand, result):
            state.stopped = closing.why_not(state, "the first draft")
            return closing.conclusion(turn)
    if state.text and turn.is_steered:
        standing = {entry.id for entry in turn.entries}
        state.text.lines = [line for line in state.text.lines if standing.issuperset(line.rests_on)]
        state.quiet, state.missed, state.versions = 0, False, [_key(state.text)]
        state.allowed += WORKERS[state.effort]
    if state.text and _has_stopped(turn):
        return closing.conclusion(turn)
    _hand_out(turn)
    return turn.round(is_closing=True)  # there is a whole text after every turn, so no money need be kept


def foresee(run: RunView) -> tuple[Sequence[Job], Sequence[Guess]]:
    if has_nothing_to_read(run):
        return (), ()
    turn = Turn(run, WorkspaceState)
    _hand_out(turn)
    later = WORKERS[turn.state.effort] * 2 - 1  # a pass that edits, and one that finds nothing more
    return turn.jobs, [turn.guess(800 if turn.state.is_task else 150)] * later


def _has_stopped(turn: Turn[WorkspaceState]) -> bool:
    state = turn.state
    workers = WORKERS[state.effort]
    if state.limit or turn.is_barred:
        state.stopped, state.shortfall = closing.why_not(state, "the revisions"), "stalled"
    elif state.quiet >= workers and state.missed:
        state.stopped, state.shortfall = closing.why_not(state, "one of the revisions"), "stalled"
    elif state.quiet >= workers:
        state.stopped = f"It converged after {state.turns} turns: every worker let the text stand."
    elif len(set(state.versions)) < len(state.versions):
        state.stopped, state.shortfall = "It stalled: the workers were undoing one another's edits.", "stalled"
    elif state.turns >= PASSES[state.effort] * workers + state.allowed:
        state.stopped, state.shortfall = f"The text was still changing at the limit of {state.turns} turns.", "rounds"
    else:
        return False
    if state.shortfall == "rounds" or state.quiet < workers:
        state.open_points = ["Not every worker has checked the latest version."]
    return True


def _hand_out(turn: Turn[WorkspaceState]) -> None:
    state, text = turn.state, turn.state.text
    done, place = divmod(state.turns, WORKERS[state.effort])
    seat, state.rounds = list(_DUTIES)[place], done + 1
    found, dossier, view = points.outlook(turn, text=text, searches=text.gaps[:3] if text else ())
    if text is None:
        turn.assign(DraftRequest(dossier, view, seat, _DUTIES[seat], turn.reply_tokens), seat, found)
        return
    settings = tuple(Setting(line.home.form, line.columns) for line in text.lines)
    sound = (line.written for line in text.lines if not line.written.unsupported)
    results = tuple(dict.fromkeys(one.result for written in sound for one in written.calculations))
    turn.assign(RevisionRequest(dossier, view, seat, _DUTIES[seat], settings, results), seat, found)


def _take_edits(turn: Turn[WorkspaceState], text: Text, errand: Errand, result: Result) -> None:
    state, request = turn.state, result.request
    reply: RevisionReply = result.reply or RevisionReply(edits=[])
    state.turns += 1
    slots = [[], *([line] for line in text.lines)]  # what will stand in the place of each line, and before the first
    edits = [(edit, _new_lines(text, edit, errand, result)) for edit in request.usable(reply)]
    left = len(text.lines) + sum(len(new) - len(set(edit.remove)) for edit, new in edits)
    verdict = reply.state or text.verdict
    if not left and (verdict != "not_found" or request.dossier.files):  # no edit may empty the text
        edits, verdict = [], text.verdict
    for edit, new in edits:
        old = [text.lines[number - 1] for number in sorted(set(edit.remove))]
        if list(map(_content, old)) != list(map(_content, new)):
            _keep_history(turn, edit, old, new, errand.seat, result.author)
            for number in set(edit.remove):
                del slots[number][0]
            if edit.remove:
                slots[min(edit.remove)][:0] = new
            else:
                slots[edit.after] += new
    if reply.state is None and left and not text.lines:
        verdict = "found"
    text.lines, text.verdict = [line for slot in slots for line in slot], verdict
    text.gaps = text.gaps if reply.gaps is None else texts.sound_gaps(request.dossier, reply.gaps)
    if (key := _key(text)) == state.versions[-1]:
        state.quiet, state.missed = state.quiet + 1, state.missed or result.reply is None
    else:
        state.quiet, state.missed, state.versions = 1, False, [*state.versions, key]


def _new_lines(text: Text, edit: Edit, errand: Errand, result: Result) -> list[Line]:
    request: RevisionRequest = result.request
    anchor = text.lines[request.anchor(edit)] if text.lines else None
    home, columns = (anchor.home, anchor.columns) if anchor else (Home.first_of(request.dossier.files), ())
    typed, named = request.new_lines(edit), request.named_in(result.reply)
    lines = list(texts.checked(request.dossier, request.worked(), typed, named, home, columns, errand, result.author))
    for line in lines:
        line.written.keep_workings([one for earlier in text.lines for one in earlier.written.calculations])
    return lines


def _keep_history(
    turn: Turn[WorkspaceState], edit: Edit, old: Sequence[Line], new: Sequence[Line], seat: str, author: str
) -> None:
    """The edit supersedes the lines that it removes, and the new ones rest on it."""
    removed = {id for line in old for id in line.rests_on}
    why = tidy(edit.why) or "No reason was given."
    entry = Entry(kind="edit", role=seat, author=author, topic=f"Edit by the {seat}", text=why, basis="judgement")
    points.add(turn, entry, replaces=[one for one in turn.entries if one.id in removed], kind="strategy")
    _post_lines(turn, new, seat, [Link("rests_on", entry.id), *(Link("supersedes", id) for id in sorted(removed))])


def _post_lines(turn: Turn[WorkspaceState], lines: Sequence[Line], seat: str, links: Sequence[Link] = ()) -> None:
    for line in (line for line in lines if line.written.style not in HEADINGS):
        written = line.written
        entry = Entry(
            kind="line",
            role=seat,
            author=written.author,
            topic=f"Line by the {seat}",
            text=written.text,
            spans=written.spans,
            basis=written.basis,
            unsupported=written.unsupported,
            calculations=written.calculations,
        )
        line.rests_on = (points.add(turn, entry, links).id,)


def _content(line: Line) -> object:
    written = line.written
    return written.style, written.text, written.cells, written.spans, written.basis, line.columns


def _key(text: Text) -> str:
    return content_key(text.verdict, text.gaps, list(map(_content, text.lines)))[:16]


RUNTIME = Runtime(advance, contract=1, foresee=foresee)
