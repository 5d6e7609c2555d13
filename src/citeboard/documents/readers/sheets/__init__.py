"""Spreadsheets as they are displayed."""

from citeboard.documents.readers.sheets.delimited import read_delimited
from citeboard.documents.readers.sheets.workbook import read_workbook

__all__ = ["read_delimited", "read_workbook"]
