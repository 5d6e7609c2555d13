"""The job of revising a text by edits to its lines."""

from typing import ClassVar

from msgspec import Struct
from pydantic import Field

from citeboard.workers.dossiers import SeatedRequest, Seen
from citeboard.workers.drafting import Columns, DraftLine, Verdict, gap_problems, line_problems, named_among, shape_of
from citeboard.workers.outlining import Form
from citeboard.workers.requests import Reply
from citeboard.workers.statements import Named


class Edit(Reply):
    remove: list[int] = Field(default=[], description="The lines that go. The new ones take the place of the first.")
    after: int | None = Field(default=None, description="If none goes: the line that the new ones follow, or 0.")
    lines: list[DraftLine] = Field(default=[])
    why: str


class RevisionReply(Reply):
    edits: list[Edit]
    state: Verdict | None = Field(default=None, description="Only if it changes.")
    gaps: list[str] | None = Field(default=None, description="The whole list, only if it changes.")


class Setting(Struct, frozen=True):
    """What a line of the text stands in, and so what a line put in its place does."""

    form: Form = "report"
    columns: Columns = ()


class RevisionRequest(SeatedRequest[RevisionReply], frozen=True):
    """The text's lines are numbered from 1."""

    reply_tokens: ClassVar[int] = 12_000

    settings: tuple[Setting, ...] = ()  # of each line
    results: tuple[str, ...] = ()  # the figures in the text that code worked out

    @property
    def reply_type(self) -> type[RevisionReply]:
        return RevisionReply

    def prompt(self) -> str:
        return self.filled("revision", shape=shape_of(self.dossier))

    def problems(self, reply: RevisionReply) -> list[str]:
        usable, named, found = self.usable(reply), self.named_in(reply), []
        for number, edit in enumerate(reply.edits, 1):
            if edit not in usable:
                found.append(
                    f'Edit {number} must "remove" lines that exist and that no other edit removes, or add lines '
                    f'"after" one. The lines are numbered 1 to {len(self.settings)}.'
                )
                continue
            setting = self.settings[self.anchor(edit)] if self.settings else Setting()
            lines, what = self.new_lines(edit), f"Edit {number}, line"
            found += line_problems(self.dossier, self.worked(), setting.form, lines, named, what, setting.columns)
        left = len(self.settings) + sum(len(edit.lines) - len(set(edit.remove)) for edit in usable)
        if self.settings and not left and reply.state != "not_found":
            found.append('No line would be left, so "state" must be "not_found".')
        return found + gap_problems(self.dossier, reply.gaps or ())

    def usable(self, reply: RevisionReply) -> list[Edit]:
        kept, free = [], set(range(1, len(self.settings) + 1))
        for edit in reply.edits:
            inserts = bool(edit.lines) and edit.after is not None and 0 <= edit.after <= len(self.settings)
            if free.issuperset(edit.remove) if edit.remove else inserts:
                kept.append(edit)
                free.difference_update(edit.remove)
        return kept

    def named_in(self, reply: RevisionReply) -> Named:
        lines = [line for edit in self.usable(reply) for line in self.new_lines(edit)]
        return named_among(self.dossier, self.worked(), lines)

    @staticmethod
    def anchor(edit: Edit) -> int:
        """The index of the line whose file and table the new ones share."""
        return max(min(edit.remove, default=edit.after or 0) - 1, 0)

    def worked(self) -> tuple[Seen, ...]:
        """With `new_lines`, lets a line repeat a result that it has no need to work out again."""
        return (Seen(1, "", "", "", "", results=self.results),)

    def new_lines(self, edit: Edit) -> list[DraftLine]:
        def repeats_a_result(line: DraftLine) -> bool:
            return any(result in " ".join((line.text, *line.cells)) for result in self.results)

        return [line.model_copy(update={"findings": [1] if repeats_a_result(line) else []}) for line in edit.lines]
