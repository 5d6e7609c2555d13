"""The values that a workbook's drop-down lists allow."""

import io
import warnings
from typing import Any

from openpyxl import load_workbook

_MOST = 20


def choices(data: bytes) -> dict[str, list[str]]:
    """By the header above each list. A workbook that cannot be opened so has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), data_only=True)
        return {
            header: values
            for sheet in book.worksheets
            for rule in sheet.data_validations.dataValidation
            if rule.type == "list" and (values := _values(sheet, rule.formula1 or "")[:_MOST])
            for area in rule.sqref.ranges
            if (header := _header(sheet, area.min_row, area.min_col))
        }
    except Exception:  # our own reader takes files that openpyxl does not
        return {}


def _values(sheet: Any, formula: str) -> list[str]:
    if formula.startswith('"'):
        return [value.strip() for value in formula.strip('"').split(",")]
    if name := sheet.parent.defined_names.get(formula):
        formula = name.attr_text
    title, _, area = formula.replace("$", "").rpartition("!")
    if ":" not in area or "(" in formula:
        return []
    source = sheet.parent[title.strip("'").replace("''", "'")] if title else sheet
    return [str(cell.value) for row in source[area] for cell in row if cell.value is not None]


def _header(sheet: Any, row: int, column: int) -> str:
    above = (sheet.cell(at, column).value for at in range(row - 1, 0, -1))
    return " ".join(str(next(filter(None, above), "")).split())
