"""What a page draws besides text: rules and pictures."""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from citeboard.documents.readers.pdf.library import unchecked
from citeboard.documents.readers.pdf.model import Floats, Matrix, Rectangle, Rules, transform

_THICKEST_RULE = 3.5
_MOST_PATHS = 5_000  # beyond this it is a map or a chart
_DEEPEST_FORM = 4


def rules_of(page: pypdfium2.PdfPage, to_upright: Matrix) -> Rules:
    strokes: list[Rectangle] = []
    for count, (path, placement) in enumerate(_objects(page.raw, pdfium.FPDF_PAGEOBJ_PATH)):
        if count > _MOST_PATHS:
            strokes.clear()
            break
        left, bottom, right, top = bounds = _bounds(path, placement)
        if min(right - left, top - bottom) <= _THICKEST_RULE:
            strokes.append(bounds)
        else:
            strokes.extend(_stroked_sides(path, placement))
    boxes = transform(np.array(strokes).reshape(-1, 4), to_upright)
    return Rules(_joined(boxes), _joined(boxes[:, [1, 0, 3, 2]]))


def picture_share(page: pypdfium2.PdfPage) -> float:
    """How much of the page its images cover."""
    areas = (_bounds(image, placement) for image, placement in _objects(page.raw, pdfium.FPDF_PAGEOBJ_IMAGE))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in areas)
    return float(covered / max(page.get_width() * page.get_height(), 1))


def _objects(holder: Any, kind: int, placement: Any = None, depth: int = 0) -> Iterator[tuple[Any, Any]]:
    """The objects of one kind on a page or in a form, each with the matrix of the forms around it, if any."""
    owner = "FPDFFormObj" if depth else "FPDFPage"
    count = getattr(pdfium, f"{owner}_CountObjects")(holder)
    objects = list(map(unchecked(f"{owner}_GetObject", pdfium.FPDF_PAGEOBJECT), repeat(holder), range(count)))
    for found, found_kind in zip(objects, map(unchecked("FPDFPageObj_GetType"), objects), strict=True):
        if found_kind == kind:
            yield found, placement
        elif found_kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            yield from _objects(found, kind, _matrix(found, placement), depth + 1)


def _matrix(page_object: Any, placement: Any) -> Any:
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(page_object, raw)
    matrix = pypdfium2.PdfMatrix.from_raw(raw)
    return matrix.multiply(placement) if placement else matrix


def _bounds(page_object: Any, placement: Any) -> Rectangle:
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPageObj_GetBounds(page_object, left, bottom, right, top)
    bounds: Rectangle = left.value, bottom.value, right.value, top.value
    return placement.on_rect(*bounds) if placement else bounds


def _stroked_sides(path: Any, placement: Any) -> Iterator[Rectangle]:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    if not pdfium.FPDFPath_GetDrawMode(path, fill, stroke) or not stroke.value:
        return
    matrix = _matrix(path, placement)
    x, y = ctypes.c_float(), ctypes.c_float()
    previous = (0.0, 0.0)
    for index in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_PATHS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = matrix.on_point(x.value, y.value)
        if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO:
            yield (*previous, point[0], point[1])
        previous = point


def _joined(boxes: Floats) -> Floats:
    """The level strokes among the boxes, with those that carry one another on made one."""
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    level = boxes[(height <= _THICKEST_RULE) & (width > _THICKEST_RULE)].tolist()
    rules: list[list[float]] = []
    for position, start, end in sorted((round((top + bottom) / 2), left, right) for left, top, right, bottom in level):
        if rules and rules[-1][0] == position and start <= rules[-1][2] + 2:
            rules[-1][2] = max(rules[-1][2], end)
        else:
            rules.append([position, start, end])
    return np.array(rules, dtype=np.float64).reshape(-1, 3)
