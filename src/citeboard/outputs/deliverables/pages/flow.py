"""What all page formats share: the order of the blocks, styled pieces of text, and numbered notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from msgspec.structs import replace

from citeboard.outputs import wording
from citeboard.outputs.deliverables.characters import harmless
from citeboard.outputs.deliverables.model import Block, Deliverable, Heading, Listing, Paragraph, Row, Table, Text
from citeboard.outputs.deliverables.pages.notes import Note, Noter

CLOSING_HEADING = "Scope and limits"
Style = Literal["plain", "strong", "mark", "unknown", "deleted", "inserted", "note"]

_TYPED_NUMBER = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3})+\.?(?= +[^a-z])|\d{1,3}[.)]"
    r"|\((?:[a-zA-Z]{1,2}|[ivxl]+|\d{1,2})\)|[A-Z]\.(?! [A-Z]\.))(?=\s)"
)
_UNKNOWN = re.compile(r"(\[(?!sic\]|Reserved\]|\*+\])[^\[\]\n]*\])")
CHANGE = re.compile(r"\[-(.*?)-\]|\{\+(.*?)\+\}")
_WIDE_TYPE = 1.25  # a word may be bold, or in a template's broader typeface
_ENDS_IN_PROSE = re.compile(r"[^\W\d].{0,2}\Z|\s.*\.\Z")  # where a note's number cannot be taken for a power
_NOTHING = re.compile(r"|nil|none|n/a|[-–—]", re.IGNORECASE)
_FIGURE = re.compile(r"[-−(]?(?:[$€£¥]|[A-Z]{3} )?[-−(]?\d[\d,.]*\)?(?: ?(?:%|x|bps|million|billion|[A-Z]{3}))?\)?")


class Piece(NamedTuple):
    words: str  # for a note, its number
    style: Style = "plain"


class Notes:
    """Numbers the notes in the order of reading."""

    def __init__(self, room: int | None = None) -> None:
        self.notes: list[Note] = []  # as each stood when it was added
        self.places: list[str] = []  # each note without its quotes
        self.noter = Noter(room)

    def pieces(self, sentences: Iterable[Text]) -> list[Piece]:
        found: list[Piece] = []
        for text in sentences:
            found += [Piece(" ")] if found else []
            found += _styled(text)
            if text.citations or text.calculations:
                found += [Piece("\u00a0")] if text.words[-1:].isdigit() else []  # or it would read as a power
                self.notes.append(self.noter.add(text))
                self.places.append(one_line(wording.sources(text.citations) or "calculated"))
                found.append(Piece(str(len(self.notes)), "note"))
            for mark in text.marks:
                found += [Piece(" ")] if found else []
                found.append(Piece(f"[{harmless(wording.folded(mark))}]", "mark"))
        return found

    def finished(self) -> list[Note]:
        return [self.noter.note(number) for number in range(1, len(self.notes) + 1)]

    def written(self) -> list[str]:
        return ["".join(map(str, note)) for note in self.finished()]


def _styled(text: Text) -> list[Piece]:
    words = harmless(text.words)
    usual: Style = "strong" if text.strong else "plain"
    styles: Sequence[Style] = (usual, "deleted", "inserted") if text.redline else (usual, "unknown")
    parts = CHANGE.split(words) if text.redline else [words] if text.quoted else _UNKNOWN.split(words)
    return [Piece(part, styles[index % len(styles)]) for index, part in enumerate(parts) if part]


def flow(deliverable: Deliverable, most_columns: int = 1000) -> Iterator[Block]:
    """All that follows the title. A row's sources move to its last cell of words, and its marks to its longest."""
    for warning in deliverable.warnings:
        yield Paragraph([Text("", marks=[warning])])
    yield from _laid_out(deliverable.blocks, most_columns)
    if deliverable.closing:
        yield Heading(CLOSING_HEADING)
        yield Listing([[Text(line, quoted=True)] for line in deliverable.closing])


def _laid_out(blocks: Iterable[Block], most_columns: int) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Heading):
            yield Heading(one_line(block.words), min(max(block.level, 1), 3))
        elif not isinstance(block, Table):
            yield block
        elif block.on_pages is not None:
            yield from _laid_out(block.on_pages, most_columns)
        elif block.rows and block.columns:
            yield from _bands(block, most_columns)


def _bands(table: Table, most_columns: int) -> Iterator[Table]:
    """A table that is too wide goes on below, with its first column again."""
    rows, others = [_cells(row, len(table.columns)) for row in table.rows], len(table.columns) - 1
    across = -(-others // -(-others // (most_columns - 1))) if others else 1
    for start in range(1, max(others, 1) + 1, across):
        band = slice(start, start + across)
        columns = [one_line(name) for name in (table.columns[0], *table.columns[band])]
        yield Table(columns, [Row([cells[0], *cells[band]]) for cells in rows], table.name)


def _cells(row: Row, width: int) -> list[Text]:
    cells = [*row.cells, *[Text("")] * (width - len(row.cells))]
    last = max(range(len(cells)), key=lambda index: (bool(_ENDS_IN_PROSE.search(cells[index].words)), index))
    cell = cells[last]
    cells[last] = replace(
        cell,
        citations=[*cell.citations, *row.citations],
        calculations=[*cell.calculations, *row.calculations],
        about=" ".join(one.words for one in cells) if row.citations else "",
    )
    longest = max(range(len(cells)), key=lambda index: (len(cells[index].words), index))
    cells[longest] = replace(cells[longest], marks=[*cells[longest].marks, *row.marks])
    return cells


def one_line(words: str) -> str:
    return harmless(wording.folded(words))


def typed_number(words: str) -> str:
    """The clause number that the words begin with, if any."""
    return found[0] if (found := _TYPED_NUMBER.match(words)) else ""


def figure_columns(table: Table) -> set[int]:
    """Those that are set to the right. The first is a label, whatever it holds."""
    return {
        index
        for index in range(1, len(table.columns))
        if (filled := [row.cells[index].words for row in table.rows if not _NOTHING.fullmatch(row.cells[index].words)])
        and all(_FIGURE.fullmatch(words) for words in filled)
    }


def needs(table: Table) -> list[tuple[float, float]]:
    """For each column, in characters: the least that breaks no ordinary word, and what it would like."""
    found: list[tuple[float, float]] = []
    for index, name in enumerate(table.columns):
        cells = [" ".join((row.cells[index].words, *row.cells[index].marks)) for row in table.rows]
        longest = max((len(word) for words in (name, *cells) for word in words.split()), default=1)
        if all(len(words) <= 20 for words in cells):
            longest = max(longest, *map(len, cells))
        least = min(longest * _WIDE_TYPE, 20) + 3
        found.append((least, max(least, fmean(len(words) ** 2 for words in cells) ** 0.35 * 1.8)))
    return found


def shares(table: Table, room: float) -> list[float]:
    """Each column's part of the width, where a line holds `room` characters."""
    wants = needs(table)
    spare, wanted = room - sum(least for least, _ in wants), sum(liked - least for least, liked in wants)
    has_prose = wanted > 10 or (wanted > 0 and any(len(cell.words) > 40 for row in table.rows for cell in row.cells))
    widths = [least + (max(spare, 0) * (liked - least) / wanted if has_prose else 0) for least, liked in wants]
    return [width / sum(widths) for width in widths]
