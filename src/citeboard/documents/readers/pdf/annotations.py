"""What was added on top of a page: the values in its form fields, and reviewers' comments and strikes."""

import re
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from citeboard.documents.readers.pdf.binding import string_from
from citeboard.documents.readers.pdf.model import Comment, Face, Matrix, Page, Rectangle, Run, transform
from citeboard.documents.readers.pdf.strikes import words_in

_NOT_REMARKS = {pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP}
_TICKED_FIELDS = {pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON}
_TYPED_FIELDS = {pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX}
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_FIELD_TEXT_SIZE = 10


def add_annotations(source: pypdfium2.PdfPage, to_upright: Matrix, page: Page) -> None:
    """A field's value becomes a run where the field stands, so that it is read beside its label."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(source.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(source.raw, index)
        try:
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            if kind in _NOT_REMARKS or pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
                continue
            if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
                page.struck |= words_in(page, _area(annotation, to_upright))
            if kind == pdfium.FPDF_ANNOT_WIDGET:
                if value := _value(source.formenv, annotation):
                    _place(value, _area(annotation, to_upright), page)
            elif text := _entry(annotation, b"Contents"):
                written = _DATE.match(_entry(annotation, b"M"))
                date = "-".join(written.groups()) if written else ""
                page.comments.append(Comment(text, _entry(annotation, b"T"), date, _area(annotation, to_upright)))
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _value(form: Any, widget: Any) -> str:
    if not form:
        return _entry(widget, b"V")
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKED_FIELDS:
        return "☒" if pdfium.FPDFAnnot_IsChecked(form, widget) else "☐"
    return string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, widget) if kind in _TYPED_FIELDS else ""


def _place(value: str, area: Rectangle, page: Page) -> None:
    left, top, right, bottom = area
    level = [run for run in page.runs if top < run.baseline - 0.3 * run.size < bottom]
    label = min(level, key=lambda run: min(abs(left - run.right), abs(run.left - right)), default=None)
    if label and min(abs(left - label.right), abs(label.left - right)) < page.width / 3:
        baseline, size = label.baseline, label.size
    else:
        baseline, size = min(top + 1.2 * _FIELD_TEXT_SIZE, bottom), _FIELD_TEXT_SIZE
    end = min(right, left + 0.5 * size * len(value))
    page.runs.append(Run(value, left, end, baseline, size, Face.PLAIN, range(len(page.words), len(page.words) + 1)))
    page.words.append(value)
    page.boxes = np.vstack([page.boxes, area])


def _area(annotation: Any, to_upright: Matrix) -> Rectangle:
    rectangle = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, rectangle)
    corners = np.array([[rectangle.left, rectangle.top, rectangle.right, rectangle.bottom]])
    left, top, right, bottom = transform(corners, to_upright)[0].tolist()
    return left, top, right, bottom


def _entry(annotation: Any, key: bytes) -> str:
    return string_from(pdfium.FPDFAnnot_GetStringValue, annotation, key)
