"""The job of filling several cells of one row of a review table."""

from typing import ClassVar, Literal

from pydantic import Field

from citeboard.checks.cells.conditions import yes_or_no
from citeboard.records.runs import ColumnType
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources, letter

_TYPES: dict[ColumnType, str] = {
    "text": "a phrase or one plain sentence.",
    "yes_no": '"Yes" or "No", then any condition after a comma. "No" needs a passage that says so.',
    "date": "the date as it is written.",
    "amount": "the figure, with its currency or unit and its scale.",
    "duration": "the length of time, with its unit. Business days are not days.",
    "party": 'the name, or several with "; " between them.',
    "obligation": 'a line for each duty, as "Who: shall do what | When: the time limit or trigger, if one is given".',
}


class Replaced(Reply):
    value: str
    passages: list[int]


class FilledCell(Reply):
    column: int
    state: Literal["found", "not_found", "redacted"]
    value: str | None = None
    passages: list[int] = Field(default=[], description="The passages that prove it, the deciding one first.")
    replaces: Replaced | None = Field(default=None, description="The term as it was, if an amendment changed it.")


class RowReply(Reply):
    cells: list[FilledCell]

    def cell(self, column: int) -> FilledCell | None:
        """None unless there is exactly one."""
        found = [cell for cell in self.cells if cell.column == column]
        return found[0] if len(found) == 1 else None


class RowRequest(Request[RowReply], frozen=True):
    """Its columns are numbered from 1. The documents come first in the prompt, so a row's jobs share a prefix."""

    role: ClassVar[str] = "reader"
    likely_reply_tokens: ClassVar[int] = 700

    columns: tuple[tuple[str, ColumnType], ...]
    sources: Sources  # a document, then its amendments, earliest first
    whole: bool

    @property
    def reply_type(self) -> type[RowReply]:
        return RowReply

    def prompt(self) -> str:
        amendments = ", then ".join(map(letter, range(1, len(self.sources.documents))))
        used = {type for _, type in self.columns}
        return render(
            "table",
            sources=self.sources.rendered(),
            extent="the whole text of the documents" if self.whole else "the passages that searches of them found",
            rulings=amendments and f"The user has ruled that document A is amended by {amendments}.\n\n",
            types="\n".join(f"- {type}: {form}" for type, form in _TYPES.items() if type in used),
            columns="\n".join(f"{number}. ({type}) {asked}" for number, (asked, type) in enumerate(self.columns, 1)),
        )

    def problems(self, reply: RowReply) -> list[str]:
        found = []
        for number, (_, type) in enumerate(self.columns, 1):
            what, cell = f"Column {number}", reply.cell(number)
            if cell is None:
                found.append(f"{what} must have exactly one cell.")
            elif cell.state != "not_found":
                value = (cell.value or "").strip() if cell.state == "found" else ""
                found += self.sources.problems(what, value, cell.passages)
                if cell.state == "found" and not value:
                    found.append(f'{what} is "found", but has no value.')
                elif value and type == "yes_no" and not yes_or_no(value):
                    found.append(f'{what} must start with "Yes" or "No", and a comma if more follows.')
                if old := cell.replaces:
                    found += self.sources.problems(f"What column {number} replaces", old.value, old.passages)
        return found
