"""What a page is made of on its way from glyphs to blocks.

Lengths are in points, on the page turned so that its text stands upright, with y growing downwards.
"""

from enum import IntEnum

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from citeboard.records.content import Kind

Floats = NDArray[np.float64]
Rectangle = tuple[float, float, float, float]  # left, top, right, bottom
Matrix = tuple[float, float, float, float, float, float]  # a b c d e f, as in PDF


class Face(IntEnum):
    PLAIN = 0
    ITALIC = 1
    BOLD = 2


class Run(Struct, gc=False):
    """Words on one line with no wide gap among them: a line of prose, or a line of one table cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    face: Face  # of all its words, or else plain
    words: range  # into `Page.words`


class Rules(Struct):
    """The straight lines drawn on a page. Each row is (position, from, to)."""

    horizontal: Floats
    vertical: Floats


class Comment(Struct):
    text: str
    author: str
    date: str
    area: Rectangle


class Page(Struct):
    """The text of a page and where it stands, whether it came from the file or from OCR."""

    number: int
    width: float = 0
    height: float = 0
    turns: int = 0  # quarter turns clockwise that took the page, as displayed, to upright
    skew: float = 0  # the slope of a crooked scan's lines, which has been taken out
    words: list[str] = []
    boxes: Floats = np.empty((0, 4))  # a rectangle for each word
    runs: list[Run] = []
    sideways: list[Run] = []  # stamps, watermarks and labels that do not run with the rest
    rules: Rules | None = None
    comments: list[Comment] = []
    struck: set[int] = set()  # the words with a line through them
    leaders: bool = False  # it has rows of dots
    ocr: bool = False
    fault: str = ""  # why it was not read, with the remedy


class Line(Struct, gc=False):
    """The runs that share a baseline, from left to right."""

    runs: list[Run]
    left: float
    right: float
    baseline: float
    size: float

    @property
    def text(self) -> str:
        runs = self.runs
        return runs[0].text if len(runs) == 1 else " ".join([run.text for run in runs])

    @property
    def face(self) -> Face:
        runs = self.runs
        return runs[0].face if len(runs) == 1 else min([run.face for run in runs if len(run.text) > 1] or [Face.PLAIN])


class Paragraph(Struct, gc=False):
    text: str  # with a line feed wherever the page breaks a line
    runs: list[Run]
    top: float
    size: float
    kind: Kind = Kind.PARAGRAPH
    face: Face = Face.PLAIN
    centred: bool = False
    isolated: bool = False  # there is space above it
    indented: bool = False  # its first line is
    full: bool = False  # its last line reaches the margin
    struck: bool = False  # some of its words are


class Cell(Struct, gc=False):
    text: str  # with a line feed wherever the page breaks a line
    runs: list[Run]
    left: float
    right: float
    column: int = 0
    struck: bool = False

    @property
    def bold(self) -> bool:
        return self.runs[0].face is Face.BOLD


Row = list[Cell]


class Grid(Struct):
    """A table, or as much of one as stands on one page."""

    header: list[Row]
    rows: list[Row]
    columns: list[tuple[float, float]]  # left and right
    names: list[str]  # one for each column, or none at all
    top: float


Item = Paragraph | Grid


def transform(boxes: Floats, matrix: Matrix) -> Floats:
    """Move rectangles, given by any two opposite corners, and return them as left, top, right, bottom."""
    a, b, c, d, e, f = matrix
    xs, ys = boxes[:, 0::2], boxes[:, 1::2]
    xs, ys = a * xs + c * ys + e, b * xs + d * ys + f
    moved = np.empty_like(boxes)
    for axis, pairs in enumerate((xs, ys)):
        np.minimum(pairs[:, 0], pairs[:, 1], out=moved[:, axis])
        np.maximum(pairs[:, 0], pairs[:, 1], out=moved[:, axis + 2])
    return moved


def turned(boxes: Floats, turns: int, page: Page) -> Floats:
    """Where rectangles on a page come to lie after some quarter turns of it, clockwise."""
    matrices: list[Matrix] = [
        (1, 0, 0, 1, 0, 0),
        (0, 1, -1, 0, page.height, 0),
        (-1, 0, 0, -1, page.width, page.height),
        (0, -1, 1, 0, 0, page.width),
    ]
    return transform(boxes, matrices[turns % 4])


def lines_of(runs: list[Run]) -> list[Line]:
    """Gather runs into lines, from the top down, in whatever order they were drawn."""
    groups: list[list[Run]] = []
    baseline = size = -1e9
    for run in sorted(runs, key=lambda run: run.baseline):
        if run.baseline - baseline > 0.5 * min(max(size, run.size), 1.6 * min(size, run.size)):
            groups.append([run])
            baseline, size = run.baseline, run.size
        else:
            groups[-1].append(run)
            if run.size > size:  # what came first was a superscript
                baseline, size = run.baseline, run.size
    return [line_of(group) for group in groups]


def line_of(runs: list[Run]) -> Line:
    main = runs[0]
    if len(runs) > 1:
        runs.sort(key=lambda run: run.left)
        main = max(runs, key=lambda run: len(run.text))
    return Line(runs, runs[0].left, runs[-1].right, main.baseline, main.size)


def cell_of(runs: list[Run]) -> Cell:
    text = "\n".join([line.text for line in lines_of(runs)])
    return Cell(text, runs, min(run.left for run in runs), max(run.right for run in runs))
