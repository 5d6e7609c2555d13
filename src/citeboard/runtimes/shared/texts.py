"""Has the whole text written, and turns a worker's lines into checked ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from citeboard.records.documents import Span
from citeboard.runtimes.shared.state import Entry, Errand, Home, Line, Text
from citeboard.runtimes.shared.turn import LEAST_SOURCE, Turn
from citeboard.runtimes.step import Result
from citeboard.runtimes.swarm import state as swarm
from citeboard.runtimes.swarm.writing import numbered, written_line
from citeboard.workers.dossiers import Dossier, Seen
from citeboard.workers.drafting import (
    HEADINGS,
    Columns,
    DraftLine,
    DraftReply,
    DraftRequest,
    as_section,
    named_among,
    strange_in,
    under_columns,
)
from citeboard.workers.statements import Named, tidy


def take_in(turn: Turn[Any], errand: Errand, result: Result) -> Text | None:
    """The text that a writer gave, which is now the run's."""
    if result.reply is None:
        return None
    request: DraftRequest = result.request
    reply: DraftReply = result.reply
    lines: list[Line] = []
    files, entries = request.files_of(reply), request.view.entries
    named = named_among(request.dossier, entries, [line for file in files.values() for line in file.lines])
    for name, file in files.items():
        place = request.source_of(file)
        form = "report" if file.form == "markup" and place is None else file.form
        home = Home(name, form, None if place is None else errand.documents[place])
        for line in checked(request.dossier, entries, file.lines, named, home, (), errand, result.author):
            used = [turn.state.entries[number - 1] for number in line.written.findings]
            line.rests_on = tuple(entry.id for entry in used)
            line.written.keep_workings([one for entry in used for one in entry.calculations])
            lines.append(line)
    if not lines and (request.dossier.files or reply.state != "not_found"):
        return None
    gaps, is_whole = sound_gaps(request.dossier, reply.gaps), request.dossier.extent == "whole"
    turn.state.text = text = Text(reply.state, lines, result.author, gaps, is_whole)
    return text


def can_try_with_less(turn: Turn[Any], errand: Errand, result: Result) -> bool:
    """If the budget refused the only text that there would be, halves the source for another try."""
    half = sum(span.end - span.start for span in errand.spans) // 2
    if result.refusal != "budget" or turn.state.text or half < LEAST_SOURCE:
        return False
    turn.state.affordable = half
    return True


def checked(
    dossier: Dossier,
    entries: Sequence[Seen],
    lines: Sequence[DraftLine],
    named: Named,
    home: Home,
    columns: Columns,
    errand: Errand,
    author: str,
) -> Iterator[Line]:
    for _, line, above in under_columns(lines, columns):
        if line.style in HEADINGS:
            style = "title" if line.style == "title" else "heading"
            written = swarm.Written(style, tidy(line.text), author, basis="judgement")  # type: ignore[arg-type]
        else:
            section = Result(as_section(dossier, entries, home.form, above), None, author)
            part = swarm.Part("", "", above, [], [])
            written = written_line(part, swarm.Errand(errand.spans), section, line.in_body(dossier), named)
        if written.text:
            yield Line(written, home, above if written.style == "row" else ())


def sound_gaps(dossier: Dossier, gaps: Sequence[str]) -> list[str]:
    return [gap for gap in dict.fromkeys(map(tidy, gaps)) if gap and not strange_in(dossier, gap)]


def as_line(entry: Entry, home: Home, *, leads: bool = False) -> Line:
    """An entry in its own words, where no writer has put it better."""
    written = swarm.Written(
        "paragraph" if leads else "bullet",
        entry.text,
        entry.author,
        spans=entry.spans,
        basis=entry.basis,
        unsupported=entry.unsupported,
        calculations=entry.calculations,
    )
    return Line(written, home, rests_on=(entry.id,))


def spans_of(text: Text) -> list[Span]:
    return list(dict.fromkeys(span for line in text.lines for span in line.written.spans))


def caveat(unsupported: Sequence[str]) -> str:
    return f" (Its passages do not bear out: {'; '.join(unsupported)}.)" if unsupported else ""


def rendered(text: Text, spans: Sequence[Span] = ()) -> str:
    """As a later job is shown it, with the numbers that its passages have there."""
    number_of: dict[object, int] = {span: number for number, span in enumerate(spans, 1)}
    shown = [f'The text as it stands, with "state": "{text.verdict}":']
    for number, (before, line) in enumerate(zip([None, *text.lines], text.lines, strict=False), 1):
        if line.home.name and not (before and before.home == line.home):
            shown.append(f"(file {line.home.name}, a {line.home.form})")
        if line.columns and not (before and before.columns == line.columns):
            shown.append(f"(columns: {' | '.join(line.columns)})")
        written = line.written
        shown.append(f"L{number} ({written.style}) {numbered(written, number_of)}{caveat(written.unsupported)}")
    return "\n".join((*shown, *(f"Gap: {gap}" for gap in text.gaps)))
