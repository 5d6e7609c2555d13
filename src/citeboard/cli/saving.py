"""The options that write a result to files."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from citeboard.cli.terminal import plain
from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.board import Board
    from citeboard.records.results import Run, Saved

Out = Annotated[
    str | None, typer.Option(metavar="FILE", help="Also write it: .docx, .xlsx, .pptx, .md, .html, .txt, .csv, .json.")
]
Template = Annotated[str | None, typer.Option(metavar="FILE", help="Your own Word styles, or an Excel sheet to fill.")]
Redline = Annotated[str | None, typer.Option(metavar="FILE", help="Also write the draft with tracked changes (.docx).")]


class Files(NamedTuple):
    out: str | None
    template: str | None
    redline: str | None = None

    def check(self) -> None:
        """Refuses, before any work is paid for, what could not be written afterwards."""
        if self == (None, None, None):
            return
        from citeboard.board import saving

        if self.out is not None:
            saving.check(_path(self.out), None if self.template is None else _path(self.template))
        elif self.template is not None:
            raise Error("A template needs a file to write. Add --out FILE.")
        if self.redline is not None:
            redline = _path(self.redline)
            if redline.suffix.lower() != ".docx":
                raise Error(f"A redline is a Word file, and {redline.name} is not. End its name in .docx.")
            saving.check_place(redline)
            if redline.resolve() in [_path(other).resolve() for other in (self.out, self.template) if other]:
                raise Error(f"{self.redline} is named twice. Give the redline a name of its own.")

    def check_against(self, board: "Board", named: Mapping[str, Any]) -> None:
        """Refuses a source as well. `named` are the command's arguments, which may bring more sources."""
        from citeboard.board import saving

        given = [*(named.get("paths") or ()), named.get("baseline"), named.get("draft")]
        for file in filter(None, (self.out, self.redline)):
            saving.check_against(board._wiring, _path(file), [_path(path) for path in given if path])

    def write(self, board: "Board", result: "Run") -> None:
        options = {"--out": self.out, "--template": self.template, "--redline": self.redline}
        given = {option: file for option, file in options.items() if file}
        if given and result.outcome not in ("completed", "incomplete"):
            import shlex

            again = shlex.join(["citeboard", "show", result.run, *(word for pair in given.items() for word in pair)])
            if result.outcome in ("failed", "cancelled"):
                _say("No file was written, as the run gave no result.")
            else:
                _say(f"No file is written yet. When the run has finished, use `{again}`.")
            return
        try:
            if self.out:
                _report(board.save(result, self.out, template=self.template))
            if self.redline:
                _report(board.redline(result, self.redline))
        except Error as failure:
            raise Error(f"{failure} The work is kept as run {result.run}, which `citeboard show` can write.") from None


def _path(given: str) -> Path:
    from citeboard.board.tasks import as_paths

    return as_paths(given)[0]


def _report(saved: "Saved") -> None:
    for line in (f"Wrote {saved.file}.", *saved.notes):
        _say(line)


def _say(line: str) -> None:
    print(plain(line), file=sys.stderr)
