"""A copy of a draft, with tracked changes and comments."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, select

from citeboard.board.wiring import Wiring
from citeboard.checks.comparison.versions import are_versions
from citeboard.outputs import shown
from citeboard.outputs.redlines.copies import copy_of
from citeboard.outputs.redlines.marks import Mark
from citeboard.outputs.redlines.markup import mark_up
from citeboard.outputs.redlines.proposals import Proposals
from citeboard.outputs.redlines.restoring import Restorer
from citeboard.records.errors import Error
from citeboard.records.results import Claim, Findings, Run, Saved
from citeboard.store import documents, runs, schema
from citeboard.store.documents import Filed
from citeboard.workers.requests import LOCAL


def redline(wiring: Wiring, result: Run, file: Path) -> Saved:
    from citeboard.board.saving import write_file

    if file.suffix.lower() != ".docx":
        raise Error(f"A redline is a Word file, and {file.name} is not. Give it a name that ends in .docx.")
    return write_file(wiring, file, *redline_bytes(wiring, result))


def redline_bytes(wiring: Wiring, result: Run, preface: str = "") -> tuple[bytes, list[str]]:
    """A comparison's draft, and notes on what could not be marked. Decisions made since the comparison count.

    A `preface` is a comment on its first line.
    """
    with wiring.store.read() as db:
        run = runs.named(db, result.run)
        if run.admission.task.command != "compare":
            raise Error(f"Run {result.run} is no comparison, so it has no redline. Run `citeboard compare` first.")
        filed = {one.id: one for one in documents.filed(db, documents.within(run.admission.task.documents))}
        baseline, draft = (_Source(db, filed.get(id)) for id in run.admission.task.documents)
    today = shown.result_of(wiring.store, run.id)
    assert isinstance(today, Findings)
    if today.outcome not in ("completed", "incomplete"):
        raise Error(f"Run {result.run} is {today.outcome}, so it has no redline. Finish the comparison first.")
    is_local = run.admission.crew.writer == LOCAL
    restores = not is_local and are_versions(baseline.content, draft.content)
    marks = draft.proposals.of_findings(today.findings, Restorer(baseline.content, draft.content) if restores else None)
    data, notes = draft.marked([Mark(*draft.proposals.top, "", (preface,)), *marks])
    if is_local and marks:
        notes.append("With `local` a redline has comments only. Name a model for tracked changes.")
    elif unworded := sum(not mark.changes for mark in marks):
        notes.append(f"{unworded} of {len(marks)} findings are comments only: they have no checked wording.")
    if today.outcome == "incomplete":
        notes.append("The comparison is incomplete, so a clause without a mark may still differ from the baseline.")
    return data, notes


def marked_up(wiring: Wiring, claims: Sequence[Claim]) -> tuple[bytes, list[str]]:
    """The document that the claims of style "edit" are about, and notes on what could not be marked."""
    edits = [claim for claim in claims if claim.style == "edit"]
    names = [claim.source for claim in edits if claim.source]
    names += [claim.citations[0].document for claim in edits if claim.citations]
    if not names:
        raise Error("No edit names a document, so there is nothing to mark up. Say which document to mark.")
    with wiring.store.read() as db:
        draft = _Source(db, next((one for one in documents.filed(db) if one.name == names[0]), None))
    return draft.marked(draft.proposals.of_claims(edits))


class _Source:
    """The current version of a document, with the bytes of its file."""

    def __init__(self, db: Connection, document: Filed | None) -> None:
        if document is None or document.version is None:
            raise Error("A document that the redline needs is no longer on the board, or cannot be read. Add it again.")
        number = db.execute(
            select(schema.versions.c.number).where(schema.versions.c.id == document.version)
        ).scalar_one()
        self._source = documents.source_bytes(db, document.version) or b""
        self._name, self.content = document.name, documents.content(db, document.version)
        self.proposals = Proposals(document.name, number, self.content)

    def marked(self, marks: Sequence[Mark]) -> tuple[bytes, list[str]]:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:00Z")
        data, notes = mark_up(copy_of(self._name, self._source, self.content), self.content, marks, now)
        return data, [*notes, *self.proposals.notes]
