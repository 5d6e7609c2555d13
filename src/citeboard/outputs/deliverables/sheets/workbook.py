"""A new Excel workbook."""

import io
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

import xlsxwriter

from citeboard.outputs.deliverables.model import Deliverable
from citeboard.outputs.deliverables.pages.flow import one_line
from citeboard.outputs.deliverables.sheets.layout import Sheet, lines_needed, sheets_of, widths

_HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3864"}
_RULES = {"border": 1, "border_color": "#D0D7E3"}
_ROLES: dict[str, dict[str, Any]] = {
    "source": {"font_color": "#4A5568"},
    "quote": {"font_color": "#4A5568"},
    "remarks": {"font_color": "#9C2A00", "bold": True},
}
_LINE = 13  # points
_MOST_LINES = 16  # a taller row would fill the screen; the rest shows when the cell is selected
_WIDEST_PAGE = 230  # characters that can still be read on one printed page
_WIDEST_FROZEN = 50


def write(deliverable: Deliverable) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        made = datetime.fromisoformat(deliverable.made[:19])
        book.set_properties({"title": one_line(deliverable.title)[:255], "created": made})
        look = cache(lambda **more: book.add_format({"font_size": 10, "text_wrap": True, "valign": "top", **more}))
        for sheet in sheets_of(deliverable):
            _write_sheet(book.add_worksheet(sheet.name), sheet, look)
    return file.getvalue()


def _write_sheet(page: Any, sheet: Sheet, look: Any) -> None:
    sizes = widths(sheet)
    for across, (column, size) in enumerate(zip(sheet.columns, sizes, strict=True)):
        page.set_column(across, across, size)
        page.write_string(0, across, _literal(column.name), look(**_HEADER, **_RULES))
    for down, row in enumerate(sheet.rows, 1):
        for across, (column, value) in enumerate(zip(sheet.columns, row, strict=True)):
            style = _RULES | _ROLES.get(column.role, {}) | ({"bold": True} if down - 1 in sheet.headings else {})
            style |= {"align": "left"} if column.name == "No." else {}
            if value.formula:
                page.write_formula(down, across, value.formula, look(**style, num_format=value.format), value.number)
            elif value.number is not None:
                page.write_number(down, across, value.number, look(**style, num_format=value.format))
            elif value.words:  # the prefix keeps it text when the user edits it
                style |= {"quote_prefix": True} if value.words[0] in "=+-@" else {}
                page.write_string(down, across, _literal(value.words), look(**style))
            else:
                page.write_blank(down, across, None, look(**style))
        page.set_row(down, _height([value.words for value in row], sizes))
    page.set_row(0, _height([column.name for column in sheet.columns], [size - 3 for size in sizes]))
    labels = 0 if sheet.is_prose else 2 if sheet.columns[0].name == "No." else 1
    labels = labels if sum(sizes) > 120 and sum(sizes[:labels]) <= _WIDEST_FROZEN else 0
    page.freeze_panes(1, labels)
    if not sheet.is_prose:
        page.autofilter(0, 0, len(sheet.rows), len(sizes) - 1)
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    page.set_landscape()
    page.set_margins(0.4, 0.4, 0.6, 0.7)
    page.fit_to_pages(-(-sum(sizes) // _WIDEST_PAGE), 0)
    page.repeat_rows(0)
    if labels:
        page.repeat_columns(0, labels - 1)
    page.set_footer("&L&A&RPage &P of &N")


def _height(row: Sequence[str], sizes: Sequence[int]) -> float:
    """Only Excel fits rows by itself."""
    return min(max(map(lines_needed, row, sizes)), _MOST_LINES) * _LINE + 4


def _literal(words: str) -> str:
    """XlsxWriter takes a string between these tags for XML."""
    return f"{words} " if words.startswith("<r>") and words.endswith("</r>") else words
