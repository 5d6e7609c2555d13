"""Puts workers' points on the board, and shows a job as many of them as fit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from citeboard.records.documents import Span
from citeboard.records.entries import EntryKind, Link, NoteDetail, Severity
from citeboard.records.hashing import short_id
from citeboard.runtimes.claims import confidence
from citeboard.runtimes.evidence import Evidence
from citeboard.runtimes.shared import texts
from citeboard.runtimes.shared.state import Entry, Errand, Text
from citeboard.runtimes.shared.turn import Turn
from citeboard.runtimes.step import Result
from citeboard.workers.dossiers import Dossier, Seen, View
from citeboard.workers.proposing import Point, PointsRequest
from citeboard.workers.sources import cited_spans, identity
from citeboard.workers.statements import tidy, with_workings

_MOST_POINTS = 80
_LONGEST_TOPIC = 80
_AROUND_AN_ENTRY = 60  # characters: its number, kind, author and passages
_INDEX_SHARE = 5  # a fifth of a view says what it leaves out


class Outlook(NamedTuple):
    """All that one job is shown."""

    found: Evidence
    dossier: Dossier
    view: View


def proposed(turn: Turn[Any], errand: Errand, result: Result, kind: str) -> Iterator[tuple[Entry, Point]]:
    """A reply's points, checked but not yet on the board."""
    request: PointsRequest = result.request
    shown = {entry.number for entry in request.view.entries}
    earlier = [one for entry in turn.entries for one in entry.calculations]
    for point, checked, basis in request.checked(result.reply)[:_MOST_POINTS] if result.reply else ():
        spans = cited_spans(checked.passages, errand.spans)
        is_groundless = basis == "documents" and not spans
        entry = Entry(
            kind=kind,
            role=errand.seat,
            author=result.author,
            topic=tidy(point.topic)[:_LONGEST_TOPIC],
            text=checked.text,
            spans=spans,
            basis=basis,
            unsupported=checked.unsupported or (("anything: it cites no passage",) if is_groundless else ()),
            calculations=with_workings(checked.calculations(errand.spans), checked.text, earlier),
            about=tuple(number for number in dict.fromkeys(point.about) if number in shown),
        )
        if entry.text:
            yield entry, point


def is_repeat(turn: Turn[Any], entry: Entry) -> bool:
    """Its author has posted it before, though it may since have been rejected."""
    said = entry.kind, entry.role, entry.text, entry.spans, entry.about
    return any((one.kind, one.role, one.text, one.spans, one.about) == said for one in turn.state.entries)


def add(
    turn: Turn[Any],
    entry: Entry,
    links: Sequence[Link] = (),
    *,
    replaces: Sequence[Entry] = (),
    kind: EntryKind = "analysis",
    signal: Severity | None = None,
) -> Entry:
    run, state = turn.run, turn.state
    cited = [identity(run.corpus.document(span.document), span) for span in entry.spans]
    repeats = sum((one.role, one.text) == (entry.role, entry.text) for one in state.entries)
    entry.id = short_id("a", run.task.gist.question, entry.role, entry.text, cited, repeats)
    entry.number, entry.round = len(state.entries) + 1, state.rounds
    state.entries.append(entry)
    for replaced in replaces:
        replaced.closed = True
    detail = NoteDetail(
        entry.topic if entry.topic.lower().startswith(entry.kind) else f"{entry.kind.capitalize()}: {entry.topic}",
        basis=entry.basis,
        unsupported=entry.unsupported,
        calculations=entry.calculations,
        tags=(entry.kind, entry.role),
    )
    turn.post(
        entry.id,
        kind,
        entry.text,
        detail,
        author=entry.author,
        citations=entry.spans,
        confidence=confidence_in(entry),
        signal=signal,
        links=(*links, *(Link("supersedes", replaced.id) for replaced in replaces)),
    )
    return entry


def confidence_in(entry: Entry) -> float:
    return confidence(not entry.unsupported) if entry.spans or entry.unsupported else 0.5


def size_of(entry: Entry) -> int:
    return len(entry.topic) + len(entry.text) + sum(map(len, entry.unsupported)) + _AROUND_AN_ENTRY


def bounded(ranked: Sequence[Entry], characters: int) -> tuple[list[Entry], str]:
    """The entries that fit, in the order in which they were posted, and an index of the others."""
    if sum(map(size_of, ranked)) <= characters:
        return sorted(ranked, key=lambda entry: entry.number), ""
    for_index = characters // _INDEX_SHARE
    spare, kept, left = characters - for_index, list[Entry](), list[Entry]()
    for entry in ranked:
        fits = size_of(entry) <= spare
        (kept if fits else left).append(entry)
        spare -= size_of(entry) * fits
    index = f"{len(left)} more entries did not fit. They are about: " + "; ".join(entry.topic for entry in left)
    if len(index) >= for_index:
        index = f"{index[: for_index - 1]}…"
    return sorted(kept, key=lambda entry: entry.number), index


def outlook(
    turn: Turn[Any],
    ranked: Sequence[Entry] = (),
    characters: int = 0,
    text: Text | None = None,
    searches: Sequence[str] = (),
    most: int | None = None,
) -> Outlook:
    """`characters` of entries, and the `text`; then source for what room is left, starting with what those cite."""
    entries, index = bounded(ranked, characters)
    beside = sum(map(size_of, entries)) + len(index) + (len(texts.rendered(text)) if text else 0)
    leads = [*(texts.spans_of(text) if text else ()), *(span for entry in entries for span in entry.spans)]
    found = turn.gather(beside, list(dict.fromkeys(leads)), searches, most)
    view = View(seen(entries, found.spans), index, texts.rendered(text, found.spans) if text else "")
    return Outlook(found, turn.dossier(found), view)


def seen(entries: Sequence[Entry], spans: Sequence[Span] = ()) -> tuple[Seen, ...]:
    """With the numbers that their passages have in one job."""
    number = {span: place for place, span in enumerate(spans, 1)}
    return tuple(
        Seen(
            one.number,
            one.kind,
            one.role,
            one.topic,
            one.text + texts.caveat(one.unsupported),
            tuple(number[span] for span in one.spans if span in number),
            one.basis,
            one.about,
            () if one.unsupported else tuple(calculation.result for calculation in one.calculations),
        )
        for one in entries
    )
