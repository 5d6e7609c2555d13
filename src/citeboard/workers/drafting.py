"""The job of writing a whole answer, or all of a task's files, at once."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from citeboard.records.entries import Basis
from citeboard.workers.answering import AnswerRequest
from citeboard.workers.dossiers import Dossier, SeatedRequest, Seen
from citeboard.workers.examining import Held
from citeboard.workers.outlining import Form
from citeboard.workers.requests import Reply, render
from citeboard.workers.sources import letter
from citeboard.workers.statements import Named, tidy
from citeboard.workers.writing import Line, SectionRequest

Verdict = Literal["found", "not_found", "redacted"]
HEADINGS = ("title", "heading")
Columns = tuple[str, ...]


class DraftLine(Reply):
    style: Literal[
        "paragraph",
        "sentence",
        "bullet",
        "numbered",
        "title",
        "heading",
        "subheading",
        "columns",
        "row",
        "field",
        "edit",
    ] = "paragraph"
    text: str = ""
    cells: list[str] = Field(default=[])
    passages: list[int] = Field(default=[])
    findings: list[int] = Field(default=[], description="The entries that it draws on, if you were shown any.")
    basis: Basis = "documents"

    def in_body(self, dossier: Dossier) -> Line:
        """For any line but a heading or columns."""
        outside = {"basis": "outside", "passages": []} if dossier.is_outside else {}
        return Line.model_validate(self.model_dump() | outside)


class DraftFile(Reply):
    name: str = ""
    form: Form = "report"
    source: str | None = Field(default=None, description="The letter of the document that it fills in or marks up.")
    lines: list[DraftLine]


class DraftReply(Reply):
    working: str = Field(default="", description="Your own notes, made first. Nobody reads them.")
    state: Verdict
    files: list[DraftFile]
    gaps: list[str] = Field(default=[], description="Parts of the task that are left open.")


class DraftRequest(SeatedRequest[DraftReply], frozen=True):
    length: int = 8000  # the most tokens that its reply may take

    @property
    def reply_tokens(self) -> int:  # type: ignore[override]
        return self.length

    @property
    def likely_reply_tokens(self) -> int:  # type: ignore[override]
        return likely_length(self.dossier.is_task, self.dossier.files)

    @property
    def reply_type(self) -> type[DraftReply]:
        return DraftReply

    def prompt(self) -> str:
        return self.filled("draft", shape=shape_of(self.dossier), more=self.more())

    def more(self) -> str:
        return '- In "findings" a line gives the numbers of the entries that it draws on.' if self.view.entries else ""

    def files_of(self, reply: DraftReply) -> dict[str, DraftFile]:
        """Only the task names files: what the reply calls them chooses among those, and no more."""
        names, written = self.dossier.files or ("",), [file for file in reply.files if file.lines]
        if len(names) == 1 and written and names[0] not in (file.name for file in written):
            lines = [line for file in written for line in file.lines]
            return {names[0]: written[0].model_copy(update={"lines": lines})}
        by_name = {file.name: file for file in written}
        return {name: by_name[name] for name in names if name in by_name}

    def source_of(self, file: DraftFile) -> int | None:
        """Its place among the documents shown."""
        places = {letter(place): place for place in range(len(self.dossier.sources.documents))}
        return places.get((file.source or "").upper().removeprefix("DOCUMENT").strip())

    def problems(self, reply: DraftReply) -> list[str]:
        dossier, files = self.dossier, self.files_of(reply)
        found = [f"{name} has no lines." for name in dossier.files if name not in files]
        if not (files or found) and reply.state != "not_found":
            found.append(f'The state is "{reply.state}", but there is no line.')
        named = named_among(dossier, self.view.entries, [line for file in files.values() for line in file.lines])
        for name, file in files.items():
            if file.form == "markup" and self.source_of(file) is None:
                found.append(f'{name or "It"} is a markup, so "source" must be the letter of the document marked up.')
            if not name and file.form == "report" and file.lines[0].style in (*HEADINGS, "subheading", "columns"):
                found.append("The first line must be the answer itself, not a heading.")
            found += line_problems(dossier, self.view.entries, file.form, file.lines, named, f"{name} line".strip())
        return found + gap_problems(dossier, reply.gaps)


def likely_length(is_task: bool, files: Sequence[str]) -> int:
    """In tokens."""
    return 4000 * max(1, len(files)) if is_task else 500


def shape_of(dossier: Dossier) -> str:
    """How lines are to be written."""
    if dossier.files:
        opening = '- Give each file under its exact name, starting with a "title" line. Each must stand alone.'
    else:
        opening = render("lines_outside" if dossier.is_outside else "lines_answer")
    return "\n".join((opening, render("lines_task"))) if dossier.is_task else opening


def under_columns(lines: Sequence[DraftLine], columns: Columns = ()) -> Iterator[tuple[int, DraftLine, Columns]]:
    """Each line with its number and, if it is a row, its table's columns."""
    for number, line in enumerate(lines, 1):
        if line.style == "columns":
            columns = tuple(map(tidy, line.cells))
        else:
            yield number, line, columns if line.style == "row" else ()


def as_section(dossier: Dossier, entries: Sequence[Seen], form: Form, columns: Columns) -> SectionRequest:
    """Never sent: its checks are what hold a line to its passages, so that every runtime is held alike."""
    held = tuple(
        Held(
            one.number, "outside" if one.basis == "outside" else "fact", "low", "", one.text, one.passages, one.results
        )
        for one in entries
    )
    task = " ".join((dossier.task, *dossier.directives))
    return SectionRequest(task, (), "", form, (), "", "", columns, held, (), dossier.sources, "")


def named_among(dossier: Dossier, entries: Sequence[Seen], lines: Sequence[DraftLine]) -> Named:
    body = [line.in_body(dossier) for line in lines if line.style not in (*HEADINGS, "columns")]
    return as_section(dossier, entries, "report", ()).named_in(body)


def line_problems(
    dossier: Dossier,
    entries: Sequence[Seen],
    form: Form,
    lines: Sequence[DraftLine],
    named: Named,
    what: str,
    columns: Columns = (),
) -> list[str]:
    found = []
    for number, line, above in under_columns(lines, columns):
        label = f"{'Line' if what == 'line' else what} {number}"
        if line.style == "row" and not above:
            found.append(f'{label} is a row with no "columns" line before it.')
        elif line.style not in HEADINGS:
            checked, _, fault = as_section(dossier, entries, form, above).checked(line.in_body(dossier), named)
            found += [f"{label} {fault}."] if fault else checked.problems(label)
    return found


def strange_in(dossier: Dossier, words: str) -> list[str]:
    """The figures, dates and names that are in neither task nor sources."""
    asked = " ".join((dossier.task, *dossier.files, *dossier.directives))
    return [] if dossier.is_outside else AnswerRequest(asked, dossier.sources, whole=False).strange_in(words)


def gap_problems(dossier: Dossier, gaps: Sequence[str]) -> list[str]:
    return [
        f"Gap {number} says {', '.join(strange)}, which is in neither task nor sources."
        for number, gap in enumerate(gaps, 1)
        if (strange := strange_in(dossier, gap))
    ]
