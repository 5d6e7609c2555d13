"""Where a table's rows go below a template's header."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.outputs.deliverables.sheets.filling import matching
from citeboard.outputs.deliverables.sheets.filling.book import Book
from citeboard.outputs.deliverables.sheets.filling.page import Page
from citeboard.outputs.deliverables.sheets.filling.references import areas_in
from citeboard.outputs.deliverables.sheets.layout import Sheet

_FOOT = re.compile(
    r"(?:grand |sub-? ?)?totals?\b(?: \w+)?:?$|notes?\s*\d*(?:[:.]|$)|\*|(?:prepared|reviewed|approved) by", re.I
)
_LONGEST_HEADER = 200  # characters
_DEEPEST_HEADER = 300  # rows with text


class Header(NamedTuple):
    page: Page
    row: int  # its last, if it has several
    names: dict[int, str]  # by column
    ours: dict[int, int]  # for those that match, the index of our column


def headers_for(sheet: Sheet, pages: Sequence[Page]) -> list[Header]:
    """The rows that match the most of its columns. One match is enough only where there could be no more."""
    found = []
    for page in pages:
        lines: dict[int, dict[int, str]] = {}
        for place, cell in page.cells.items():
            if cell not in page.written and 0 < len(words := page.words(place)) <= _LONGEST_HEADER:
                lines.setdefault(page.span(place).bottom, {})[place[1]] = words
        for row, names in sorted(lines.items())[:_DEEPEST_HEADER]:
            ours = matching.matched(names, sheet.columns)
            if len(ours) >= min(2, sum(column.role == "value" for column in sheet.columns) or 1):
                found.append(Header(page, row, dict(sorted(names.items())), dict(sorted(ours.items()))))
    most = max((len(header.ours) for header in found), default=0)
    best = [header for header in found if len(header.ours) == most]
    return sorted(best, key=lambda header: matching.key(header.page.name) != matching.key(sheet.name))


def rows_for(sheet: Sheet, header: Header, book: Book) -> list[int]:
    """For each of ours: the row that has its label, or a free one, or one inserted above the totals and notes."""
    page = header.page
    labelled = dict(_labelled(sheet, header))
    last = max((row for row in labelled.values() if not _is_foot(header, row)), default=header.row)
    free = _free_rows(header, last, book)
    wanted = len(sheet.rows) - len(labelled)
    if (lacking := wanted - len(free.rows)) > 0:
        book.insert_rows(page, free.end, lacking, like_it=free.end > header.row)
        labelled = {index: row + lacking * (row > free.end) for index, row in labelled.items()}
    rows = iter([*free.rows, *range(free.end + 1, free.end + 1 + max(lacking, 0))])
    return [labelled.get(index) or next(rows) for index in range(len(sheet.rows))]


class _Free(NamedTuple):
    rows: list[int]
    end: int  # the table's last row


def _label_columns(header: Header) -> list[int]:
    return [across for across, name in header.names.items() if matching.key(name) not in matching.NUMBERING]


def _labelled(sheet: Sheet, header: Header) -> Iterator[tuple[int, int]]:
    """Our rows, by index, with the template's rows that agree with them in the most labels."""
    page, labels = header.page, [across for across in _label_columns(header) if across in header.ours]
    theirs: dict[int, list[str]] = {}
    for row in sorted(row for row in page.rows if row > header.row):
        if all(page.words((row, across)) == name for across, name in header.names.items()):
            break
        if not any(page.cells.get((row, across)) in page.written for across in header.names):
            theirs[row] = ["" if page.is_open((row, at)) else _label(page.words((row, at))) for at in labels]
    for index, values in enumerate(sheet.rows):
        ours = [_label(values[header.ours[across]].words) for across in labels]
        agreeing = {row: count for row, words in theirs.items() if (count := _agreement(ours, words))}
        if agreeing:
            yield index, (row := max(agreeing, key=agreeing.__getitem__))
            del theirs[row]


def _agreement(ours: Sequence[str], theirs: Sequence[str]) -> int:
    """How many labels agree; none unless the first that both have does."""
    shared = [(one, other) for one, other in zip(ours, theirs, strict=True) if one and other]
    if not shared or shared[0][0] != shared[0][1]:
        return 0
    return sum(one == other for one, other in shared)


def _label(words: str) -> str:
    return matching.key(re.sub(r"^(?:\d+[.)]|\([a-z]\)) +|\.(?:docx|pdf)$", "", words))


def _free_rows(header: Header, last: int, book: Book) -> _Free:
    page, columns = header.page, list(header.ours)
    is_ruled = any(page.has_border((header.row + 1, across)) for across in columns)
    tables = [area.bottom for area in book.table_areas(page) if area.holds((header.row, columns[0]))]
    free: list[int] = []
    end = last
    for row in range(last + 1, (tables[0] if tables else max([*page.rows, last + 1])) + 1):
        is_in_grid = bool(tables) or (is_ruled and any(page.has_border((row, across)) for across in columns))
        is_blank = all(
            page.is_open((row, at)) or page.formula((row, at)) or _is_covered(page, row, at)
            for at in _label_columns(header)
        )
        if _is_foot(header, row) or (is_ruled and not is_in_grid):
            break
        if is_blank and any(page.is_open((row, across)) for across in columns):
            free.append(row)
        elif free and (not is_in_grid or page.span((row, columns[0])).right >= max(header.names)):
            if not is_in_grid:  # the line above a note stays empty
                end = free.pop() - 1
            break
        else:
            free = []
        end = row
    return _Free(free, end)


def _is_covered(page: Page, row: int, across: int) -> bool:
    return page.span((row, across))[:2] != (row, across)


def _is_foot(header: Header, row: int) -> bool:
    """A note, or a total of the rows above."""
    page, columns = header.page, range(1, max(header.names) + 1)
    first = next(filter(None, (page.words((row, across)) for across in columns)), "")
    sums = [area for across in columns for _, area in areas_in(page.formula((row, across)), page.name)]
    is_line = page.span((row, min(header.names))).right >= max(header.names) > min(header.names)
    is_last_line = is_line and not any(page.has_border((row + 1, across)) for across in header.names)
    return bool(_FOOT.match(first)) or is_last_line or any(header.row <= area.top < area.bottom < row for area in sums)
