"""Posts the best text so far as the run's claims, lists what is still open, and gives the outcome."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from citeboard.records.entries import ClaimDetail, Layout, Link, Posting
from citeboard.records.entries import State as Finding
from citeboard.records.runs import Outcome, Reach
from citeboard.runtimes.claims import claim_id, confidence, gap, with_peoples_word
from citeboard.runtimes.postings import distinct
from citeboard.runtimes.shared import fitting, texts
from citeboard.runtimes.shared.state import Entry, Home, Line, State, Text
from citeboard.runtimes.shared.turn import Turn
from citeboard.runtimes.step import UNREADABLE, Conclusion, RunView
from citeboard.runtimes.swarm.closing import strange_figures
from citeboard.runtimes.swarm.reviewing import drafting_faults
from citeboard.runtimes.swarm.state import File, Part
from citeboard.workers.drafting import HEADINGS
from citeboard.workers.requests import LOCAL


def unread(run: RunView) -> Conclusion:
    return Conclusion([gap(run, "unread", LOCAL)], Reach())


def conclusion(turn: Turn[Any], points: Sequence[Entry] = ()) -> Conclusion:
    """If no text was written, the `points` stand in for it, the best answer first."""
    run = turn.run
    state: State = turn.state
    text = state.text or _from_points(turn, points)
    postings = _answer(turn, text)
    if not state.is_task:
        postings = with_peoples_word(run, postings)
    unwritten = set(run.task.deliverables) - {line.home.name for line in text.lines} if text else set()
    open_points = [*state.open_points, *(f"{name} was not written." for name in sorted(unwritten))]
    is_partial = text is not None and not (state.whole or state.is_outside)
    postings += (left_open(run, point, turn.shown) for point in dict.fromkeys(open_points))
    reach = turn.reach(fitting.not_whole(run, state.seen) if is_partial else ())
    outcome = _outcome(state, text, is_short=state.text is None or bool(unwritten))
    return Conclusion([*turn.postings, *postings], reach, *outcome, settled=turn.settled)


def left_open(run: RunView, words: str, shown: tuple[int, ...]) -> Posting:
    """What the reader should know of the run itself. No new text can overturn it."""
    return replace(gap(run, "found", LOCAL, words, shown), signal=None, sought=None)


def why_not(state: State, what: str) -> str:
    """A sentence for `Reach.stopped`."""
    return f"The {state.limit} stopped {what}." if state.limit else f"No usable reply came for {what}."


def _outcome(state: State, text: Text | None, *, is_short: bool) -> tuple[Outcome, str]:
    if state.limit:
        return "incomplete", state.limit
    if text is None:
        return "failed", state.refusal or UNREADABLE
    shortfall = state.shortfall or ("stalled" if is_short else "")
    return ("incomplete", shortfall) if shortfall else ("completed", "")


def _from_points(turn: Turn[Any], points: Sequence[Entry]) -> Text | None:
    home = Home.first_of(turn.run.task.deliverables)
    once: dict[str, Entry] = {}
    for point in points:
        once.setdefault(point.text, point)
    lines = [texts.as_line(point, home, leads=not place) for place, point in enumerate(once.values())]
    return Text("found", lines, points[0].author) if lines else None


def _answer(turn: Turn[Any], text: Text | None) -> list[Posting]:
    run = turn.run
    if text is None:
        return [gap(run, "unread", run.admission.crew.writer, shown=turn.shown)]
    claims = distinct(_claims(turn, text), "c")
    if claims and (text.verdict != "not_found" or run.task.deliverables):
        return claims + [gap(run, "found", text.author, part, turn.shown) for part in text.gaps]
    is_absent = text.whole and not run.unread
    verdict: Finding = "unread" if turn.state.is_outside else "absent" if is_absent else "not_found"
    return [gap(run, verdict, text.author, shown=turn.shown), *claims]


def _claims(turn: Turn[Any], text: Text) -> Iterator[Posting]:
    _proofread(turn, text.lines)
    for line in text.lines:
        written, home = line.written, line.home
        id = claim_id(turn.run, " ".join((home.name, written.text, *written.cells)).strip(), written.spans)
        yield Posting(
            id=id,
            kind="analysis",
            text=written.text,
            detail=ClaimDetail(
                unsupported=written.unsupported,
                redacted=text.verdict == "redacted",
                basis=written.basis,
                calculations=written.calculations,
                layout=Layout(written.style, home.name, line.columns, written.cells, home.source),
                doubt=written.doubt,
            ),
            author=written.author,
            citations=written.spans,
            shown=turn.shown,
            confidence=confidence(written.is_sound),
            links=tuple(Link("rests_on", entry) for entry in line.rests_on),
        )


def _proofread(turn: Turn[Any], lines: Sequence[Line]) -> None:
    """What can be checked only in the whole text: the figures of headings, row numbers, and a draft's mechanics."""
    run = turn.run
    sound = [line.written.text for line in lines if line.written.spans and not line.written.unsupported]
    for heading in (line.written for line in lines if line.written.style in HEADINGS and not turn.state.is_outside):
        heading.unsupported = tuple(strange_figures(heading.text, [run.task.question, *run.directives, *sound]))
    for columns, rows in groupby(lines, key=lambda line: line.columns):
        for number, row in enumerate((line.written for line in rows), 1):
            row.renumber(columns, number)
    for home, within in groupby(lines, key=lambda line: line.home):
        part = Part("", "", (), [], [], lines=[line.written for line in within])
        for _, written, message in drafting_faults(File(home.name, "", [part], home.form)):
            written.doubt = written.doubt or message.rstrip(".")
