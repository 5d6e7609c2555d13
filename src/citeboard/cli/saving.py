"""The options that write a result to files."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

if TYPE_CHECKING:
    from citeboard.board import Board
    from citeboard.records.results import Run

Out = Annotated[str | None, typer.Option(metavar="FILE", help="Also write it: .docx, .xlsx, .md, .html, .csv, .json.")]
Template = Annotated[str | None, typer.Option(metavar="FILE", help="Your own Word styles, or an Excel sheet to fill.")]
Redline = Annotated[str | None, typer.Option(metavar="FILE", help="Also write the draft with tracked changes (.docx).")]


class Files(NamedTuple):
    out: str | None
    template: str | None
    redline: str | None = None

    def check(self) -> None:
        """Refuses, before any work is paid for, what could not be written afterwards."""

    def write(self, board: "Board", result: "Run") -> None:
        if self.out:
            board.save(result, self.out, template=self.template)
        if self.redline:
            board.redline(result, self.redline)
