"""Builds small PDF files and scans. Positions are in points from the top left of a US Letter page."""

import io
import shutil
from bisect import bisect_right

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 612, 792
BOLD = "Helvetica-Bold"

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")


class Pdf:
    def __init__(self, **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=(WIDTH, HEIGHT), invariant=True, **options)

    def text(self, x, y, text, font="Helvetica", size=10, align="left"):
        self.canvas.setFont(font, size)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}[align]
        getattr(self.canvas, draw)(x, HEIGHT - y, text)
        return self

    def lines(self, x, y, lines, leading=12, **style):
        for number, line in enumerate(lines):
            self.text(x, y + leading * number, line, **style)
        return self

    def paragraph(self, y, text, x=72, width=468, leading=12):
        return self.lines(x, y, wrapped(text, width), leading)

    def row(self, y, label, figures, rights=(380, 460, 540), **style):
        """A label, then figures set flush right."""
        if label:
            self.text(72, y, label, **style)
        for right, figure in zip(rights, figures, strict=False):
            if figure:
                self.text(right, y, figure, align="right", **style)
        return self

    def rule(self, left, right, y):
        self.canvas.line(left, HEIGHT - y, right, HEIGHT - y)
        return self

    def box(self, left, top, right, bottom):
        self.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top)
        return self

    def picture(self, image):
        """Cover the page with an image."""
        self.canvas.drawImage(ImageReader(image), 0, 0, WIDTH, HEIGHT)
        return self

    def turn(self):
        self.canvas.showPage()
        return self

    def save(self):
        self.canvas.save()
        return self._file.getvalue()


def wrapped(text, width=468):
    return simpleSplit(text, "Helvetica", 10, width)


def embedded_font():
    """The name of a TrueType font that comes with reportlab and has ligatures."""
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    return "Vera"


def rendered(data, page=1, dpi=150):
    with pypdfium2.PdfDocument(data) as document:
        return document[page - 1].render(scale=dpi / 72, grayscale=True).to_pil().convert("L")


def rotated(data, degrees):
    """The same file, to be displayed turned clockwise."""
    saved = io.BytesIO()
    with pypdfium2.PdfDocument(data) as document:
        for page in document:
            page.set_rotation(degrees)
        document.save(saved)
    return saved.getvalue()


def texts(content, *kinds):
    return [content.text[block.start : block.end] for block in content.blocks if not kinds or block.kind in kinds]


def rows(content):
    """Each table row as {column header: cell}, or by column number in a table without headers."""
    return [
        {
            (content.tables[block.table].columns or range(99))[cell.column]: content.text[cell.start : cell.end]
            for cell in block.cells
        }
        for block in content.blocks
        if block.kind == "row"
    ]


def page_of(content, words):
    offsets = [offset for offset, _ in content.pages]
    return content.pages[bisect_right(offsets, content.text.index(words)) - 1][1]
