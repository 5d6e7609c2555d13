"""What a page draws besides text: rules and pictures."""

import ctypes
from collections.abc import Iterator
from itertools import compress, pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from citeboard.documents.readers.pdf.binding import measured, unchecked
from citeboard.documents.readers.pdf.model import Floats, Matrix, Rectangle, Rules, transform

_THICKEST_RULE = 3.5
_MOST_PATHS = 10_000  # beyond this it is a map or a chart
_DEEPEST_FORM = 4


class _Handle(ctypes.c_void_p):
    """ctypes turns a plain `c_void_p` that a function returns into an integer, but not a subclass."""


def rules_of(page: pypdfium2.PdfPage, to_upright: Matrix) -> Rules:
    strokes = [np.empty((0, 4))]
    for paths, placement in _objects(page.raw, pdfium.FPDF_PAGEOBJ_PATH, pypdfium2.PdfMatrix(*to_upright)):
        if len(paths) > _MOST_PATHS:
            continue
        bounds = _bounds(paths, placement)
        width, height = (bounds[:, 2:] - bounds[:, :2]).T
        thin = np.minimum(width, height) <= _THICKEST_RULE
        upright = np.flatnonzero(thin & (height > _THICKEST_RULE)).tolist()
        shading = [index for index in upright if _is_shading(paths[index])]
        outlines = [path for path in compress(paths, (~thin).tolist()) if _is_stroked(path)]
        thin[shading] = False
        strokes.append(bounds[thin])
        strokes += [transform(np.array(list(_sides(path))).reshape(-1, 4), placement.get()) for path in outlines]
    boxes = np.concatenate(strokes)
    return Rules(_joined(boxes), _joined(boxes[:, [1, 0, 3, 2]]))


def with_successors(page: pypdfium2.PdfPage, addresses: list[int], to_upright: Matrix) -> list[tuple[Floats, Floats]]:
    """The bounds of some objects, each with those of the one drawn next. They are empty if there is none."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    drawn = list(map(unchecked("FPDFPage_GetObject", ctypes.c_void_p), repeat(page.raw), range(count)))
    following = dict(pairwise(drawn))
    handles = [_Handle(address) for own in addresses for address in (own, following.get(own))]
    bounds = _bounds(handles, pypdfium2.PdfMatrix(*to_upright))
    return list(zip(bounds[0::2], bounds[1::2], strict=True))


def picture_share(page: pypdfium2.PdfPage) -> float:
    """How much of the page its images cover."""
    covered = 0.0
    for images, placement in _objects(page.raw, pdfium.FPDF_PAGEOBJ_IMAGE, pypdfium2.PdfMatrix()):
        bounds = _bounds(images, placement)
        covered += (bounds[:, 2:] - bounds[:, :2]).prod(axis=1).sum()
    return float(covered / max(page.get_width() * page.get_height(), 1))


def _objects(holder: Any, kind: int, placement: Any, depth: int = 0) -> Iterator[tuple[list[_Handle], Any]]:
    """The objects of one kind on a page, then in each form on it, with the matrix that places them."""
    owner = "FPDFFormObj" if depth else "FPDFPage"
    count = unchecked(f"{owner}_CountObjects")(holder)
    # Plain addresses, as some files make an object of every letter.
    addresses = list(map(unchecked(f"{owner}_GetObject", ctypes.c_void_p), repeat(holder), range(count)))
    kinds = np.frombuffer(
        bytes(map(unchecked("FPDFPageObj_GetType", ctypes.c_int, ctypes.c_void_p), addresses)), np.uint8
    )

    def of_kind(wanted: int) -> list[_Handle]:
        return [_Handle(addresses[index]) for index in np.flatnonzero(kinds == wanted).tolist()]

    if found := of_kind(kind):
        yield found, placement
    for form in of_kind(pdfium.FPDF_PAGEOBJ_FORM) if depth < _DEEPEST_FORM else ():
        yield from _objects(form, kind, _matrix(form).multiply(placement), depth + 1)


def _matrix(page_object: _Handle) -> Any:
    values = (ctypes.c_float * 6)()
    unchecked("FPDFPageObj_GetMatrix")(page_object, values)
    return pypdfium2.PdfMatrix(*values)


def _bounds(objects: list[_Handle], placement: Any) -> Floats:
    return transform(measured(unchecked("FPDFPageObj_GetBounds"), objects, pointers=4), placement.get())


def _is_stroked(path: _Handle) -> bool:
    fill, stroke = (ctypes.c_int * 1)(), (ctypes.c_int * 1)()
    unchecked("FPDFPath_GetDrawMode")(path, fill, stroke)
    return bool(stroke[0])


def _is_shading(path: _Handle) -> bool:
    """The tint of a row is painted cell by cell, and over a narrow spacer it has the shape of a rule."""
    red, green, blue, alpha = ((ctypes.c_uint * 1)() for _ in range(4))
    unchecked("FPDFPageObj_GetFillColor")(path, red, green, blue, alpha)
    return red[0] + green[0] + blue[0] > 680 and not _is_stroked(path)


def _sides(path: _Handle) -> Iterator[Rectangle]:
    matrix = _matrix(path)
    x, y = (ctypes.c_float * 1)(), (ctypes.c_float * 1)()
    previous = (0.0, 0.0)
    for index in range(min(unchecked("FPDFPath_CountSegments")(path), _MOST_PATHS)):
        segment = unchecked("FPDFPath_GetPathSegment", _Handle)(path, index)
        unchecked("FPDFPathSegment_GetPoint")(segment, x, y)
        point = matrix.on_point(x[0], y[0])
        if unchecked("FPDFPathSegment_GetType")(segment) == pdfium.FPDF_SEGMENT_LINETO:
            yield (*previous, point[0], point[1])
        previous = point


def _joined(boxes: Floats) -> Floats:
    """The level strokes among the boxes, from the top down, with those that carry one another on made one."""
    left, top, right, bottom = boxes.T
    level = (bottom - top <= _THICKEST_RULE) & (right - left > bottom - top)
    strokes = np.column_stack([np.round((top + bottom) / 2), left, right])[level]
    rules: list[list[float]] = []
    for stroke in sorted(strokes.tolist()):
        if rules and rules[-1][0] == stroke[0] and stroke[1] <= rules[-1][2] + 1.2:
            rules[-1][2] = max(rules[-1][2], stroke[2])
        else:
            rules.append(stroke)
    return np.array([rule for rule in rules if rule[2] - rule[1] > 6]).reshape(-1, 3)
