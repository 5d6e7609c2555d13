"""The few things that every result is drawn with."""

import sys
from collections.abc import Iterable, Sequence
from functools import singledispatch

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from citeboard.cli.terminal import plain
from citeboard.outputs import wording
from citeboard.records.results import Citation, Item

_WIDEST = 110
_UNWRAPPED = 1_000_000

Part = str | tuple[str, str]  # with a style


class Page:
    """Text is never read as markup. In a terminal it wraps; in a pipe each line stays one line."""

    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._width = min(self._console.width, _WIDEST) if sys.stdout.isatty() else _UNWRAPPED
        self._console.width = max(self._console.width, self._width)

    def line(self, *parts: Part, indent: int = 0) -> None:
        text = Text.assemble(
            *((plain(part), "") if isinstance(part, str) else (plain(part[0]), part[1]) for part in parts)
        )
        for row in text.wrap(self._console, max(self._width - indent, 20)):
            row.rstrip()
            self._console.print(Text(" " * indent) + row)

    def gap(self) -> None:
        self._console.print()

    def heading(self, words: str) -> None:
        self.gap()
        self.line((words, "bold"))

    def grid(self, rows: Iterable[Sequence[Part]], headers: Sequence[str] = (), indent: int = 0) -> None:
        table = Table(box=None, show_header=bool(headers), pad_edge=False, header_style="bold")
        cells = [[_cell(part) for part in row] for row in rows]
        for column in range(max(map(len, [headers, *cells]))):
            table.add_column(_cell(headers[column]) if headers else "", overflow="fold")
        for row in cells:
            table.add_row(*row)
        for line in self._console.render_lines(Padding(table, (0, 0, 0, indent), expand=False), pad=False):
            text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
            text.rstrip()
            self._console.print(text)

    def quote(self, citation: Citation, indent: int = 2, note: str = "") -> None:
        self.line(f"“{wording.folded(citation.quote)}”", indent=indent)
        self.source(citation, indent + 2, note)

    def source(self, citation: Citation, indent: int, note: str = "") -> None:
        self.line((wording.source(citation), "cyan"), (f"  {note}", "dim"), indent=indent)

    def warnings(self, item: Item, indent: int = 2) -> None:
        """Its marks, and the old and new wording behind a stale one."""
        for mark in wording.marks(item):
            self.line((mark, "bold yellow"), indent=indent)
        for change in item.changes:
            self.line((wording.change_line(change), "yellow"), indent=indent)
            if change.old is not None:
                self.line(("was: ", "dim"), (wording.folded(change.old), "red"), indent=indent + 2)
            if change.new is not None:
                self.line(("now: ", "dim"), (wording.folded(change.new), "green"), indent=indent + 2)


def _cell(part: Part) -> Text:
    words, style = (part, "") if isinstance(part, str) else part
    return Text(plain(wording.folded(words)), style)


@singledispatch
def draw(result: object, page: Page) -> None:
    raise NotImplementedError(type(result))
