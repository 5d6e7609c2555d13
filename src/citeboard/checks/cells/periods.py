"""The rows of a document's tables that give a figure for each period, and the one that a question names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from citeboard.checks.cells.values import same_figure, written
from citeboard.documents.passages import fold
from citeboard.documents.places import heading_path
from citeboard.documents.structure.front import front_passages
from citeboard.records.content import Block, Content, Kind, Passage
from citeboard.records.entries import LineItem
from citeboard.search.analysis import stem
from citeboard.text.names import find_names
from citeboard.text.quantities import find_quantities

_ASIDE = re.compile(r"\([^()]{0,60}\)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FILLERS = """amount an and are as at by company did do does each end ended figure fiscal for from fy has how in is its
    many much of on period report reported the to total was were what year"""
_STATEMENT = re.compile(
    r"\bstatements? of\b|\b(?:income|flow) statement|\bbalance sheets?\b|\bprofit (?:and|or|&) loss", re.IGNORECASE
)
_OF_MOVEMENTS = re.compile(r"cash flow|equity", re.IGNORECASE)
_NOT_A_PERIOD = re.compile(r"\b(?:change|variance|growth|vs|versus|budget|forecast)\b|%", re.IGNORECASE)


class Line(NamedTuple):
    start: int
    end: int
    label: str
    group: str  # the row without figures that it stands under
    context: str  # its table's caption, or else its heading
    figures: dict[str, str]  # by period, in the order of the columns
    is_share: bool  # its figures are percentages
    recurs: bool  # its table has the label under another group too

    def period_for(self, asked: str) -> str:
        """Its latest period that agrees with the one asked, if any was. Empty if it has none such."""
        fitting = [period for period in self.figures if period.startswith(asked)]
        return max(fitting, key=lambda period: period.partition(" (")[0], default="")


def period_in(words: str) -> str:
    """Sorts by time: "2024", "2024 Q1", "2024-06-30", "2024-06-30 (3 months)". Empty unless they name just one."""
    found = find_quantities(words)
    dates = {one.dates for one in found if one.kind == "date"}
    if len(dates) != 1 or len(readings := dates.pop()) != 1 or not (date := readings[0]).year:
        return ""
    period = "-".join(f"{part:02}" for part in (date.year, date.month, date.day) if part)
    if date.quarter or date.half:
        return f"{period} Q{date.quarter}" if date.quarter else f"{period} H{date.half}"
    for length in found:
        if length.kind == "duration" and length.value < {"month": 12, "week": 52}.get(length.unit, 0):
            return f"{period} ({length.value} {length.unit}s)"
    return f"{period} (3 months)" if date.month and "quarter" in words.lower() else period


def telling_words(text: str) -> frozenset[str]:
    """Unlike search terms, these keep "other" and "before", which tell one line from the next."""
    fillers = _FILLERS.split()
    return frozenset(stem(word) for word in _WORD.findall(_ASIDE.sub(" ", text).lower()) if word not in fillers)


class Lines:
    """One document's. They are read when first asked for."""

    def __init__(self, content: Content) -> None:
        self._content = content

    def named_by(self, question: str) -> list[Line]:
        """The line whose label the question gives; several if the document has as good a case for each."""
        if not self._all:
            return []
        asked = telling_words(_without_dates(question))
        named = self._labelled(asked) or self._labelled(asked - telling_words(self._filer))
        period = period_in(question)
        named = [line for line in named if line.period_for(period)] or named

        def case(line: Line) -> tuple[int, ...]:
            own = telling_words(f"{line.label} {line.group}")
            return len(asked & own), not line.is_share, _authority(line.context), _is_total(line.label)

        strongest = max(map(case, named), default=None)
        distinct: list[Line] = []
        for line in sorted((line for line in named if case(line) == strongest), key=_fullness, reverse=True):
            if not any(_agree(line, other) for other in distinct):
                distinct.append(line)
        return distinct

    def at(self, start: int, end: int) -> Line | None:
        return next((line for line in self._all if line.start < end and start < line.end), None)

    def item(self, line: Line) -> LineItem:
        label = f"{line.group}: {line.label}" if line.group and line.recurs else line.label
        return LineItem(self._filer, label, tuple(line.figures.items()))

    def _labelled(self, asked: frozenset[str]) -> list[Line]:
        """Every word of the label is asked, and every word asked is in the label or above it."""
        return [
            line
            for line, label in zip(self._all, self._labels, strict=True)
            if label and label <= asked <= label | telling_words(f"{line.group} {line.context}")
        ]

    @cached_property
    def _labels(self) -> list[frozenset[str]]:
        return [telling_words(line.label) for line in self._all]

    @cached_property
    def _filer(self) -> str:
        content = self._content
        for passage in front_passages(content):
            for name in find_names(content.text[passage.start : passage.end]):
                if name.kind == "organisation":
                    return " ".join(name.text.split())
        return ""

    @cached_property
    def _all(self) -> list[Line]:
        content = self._content
        rows: dict[int, list[Passage]] = {}
        for passage in content.passages:
            block = content.blocks[passage.block]
            if (
                passage.kind is Kind.ROW
                and block.table is not None
                and block.cells
                and passage.start <= block.cells[0].start
            ):
                rows.setdefault(block.table, []).append(passage)
        return [line for table, passages in rows.items() for line in _lines_of(content, table, passages)]


def _lines_of(content: Content, index: int, rows: Sequence[Passage]) -> Iterator[Line]:
    table = content.tables[index]
    periods = {
        column: period
        for column, header in enumerate(table.columns)
        if not _NOT_A_PERIOD.search(header) and (period := period_in(header))
    }
    blocks = [content.blocks[row.block] for row in rows if content.blocks[row.block].cells[0].column not in periods]
    labels = [fold(content.text[block.cells[0].start : block.cells[0].end]).rstrip(":") for block in blocks]
    caption = "" if table.caption.strip("() ") == table.scale else table.caption
    context, group = caption or "".join(heading_path(content, rows[0])[-1:]), ""
    counts, of_shares = Counter(map(telling_words, labels)), None
    for block, label in zip(blocks, labels, strict=True) if periods else ():
        if len(block.cells) == 1:
            group = label
        elif figures := _figures(content, block, periods, table.scale, f"{group} {label}"):
            has_percent = any("%" in figure for figure in figures.values())
            # A table of percentages may show the sign in its first row alone.
            of_shares = has_percent if of_shares is None else of_shares
            recurs = counts[telling_words(label)] > 1
            yield Line(block.start, block.end, label, group, context, figures, has_percent or of_shares, recurs)
        if _is_total(label):
            group = ""


def _figures(content: Content, block: Block, periods: dict[int, str], scale: str, label: str) -> dict[str, str]:
    cells: dict[str, list[str]] = {}
    for cell in block.cells[1:]:
        if cell.column in periods:
            cells.setdefault(periods[cell.column], []).append(content.text[cell.start : cell.end])
    figures = {}
    for period, (first, *others) in cells.items():
        # Beside an amount may stand its percentage. Of several amounts, such as segments', none is the figure.
        if list(periods.values()).count(period) == 1 or (others and all("%" in other for other in others)):
            # The label goes first, as it says whether the table's scale applies: not to a figure per share.
            row = find_quantities(f"{label} | {first}", scale=scale or "in units")
            found = [one for one in row if one.start > len(label)]
            if len(found) == 1 and found[0].kind not in ("date", "time"):
                figures[period] = written(found[0]._replace(bound="", per=""), scale)
    return figures


def _authority(context: str) -> int:
    """A note may use a statement's label for a part of its figure, and a cash flow statement for the change in it."""
    is_title = not any(len(word) > 3 and word.islower() for word in context.split()[:6]) or len(context.split()) <= 6
    return (1 if _OF_MOVEMENTS.search(context) else 2) if is_title and _STATEMENT.search(context) else 0


def _agree(a: Line, b: Line) -> bool:
    """On every period that both give."""
    years = [
        {period[:4] if len(period) in (4, 10) else period: figure for period, figure in line.figures.items()}
        for line in (a, b)
    ]
    shared = years[0].keys() & years[1].keys()
    return bool(shared) and all(same_figure(years[0][year], years[1][year]) for year in shared)


def _without_dates(question: str) -> str:
    for date in reversed([one for one in find_quantities(question) if one.kind == "date"]):
        question = question[: date.start] + question[date.end :]
    return question


def _is_total(label: str) -> bool:
    return label.lower().startswith("total")


def _fullness(line: Line) -> tuple[bool, int, int]:
    """Whole dates first, as a bare year leaves the year's end open."""
    return any("-" in period for period in line.figures), len(line.figures), -line.start
