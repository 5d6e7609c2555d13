"""Gets the text of each page by the best means that it allows: from the file, or else by OCR."""

import io
import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageOps

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.pdf import ocr
from citeboard.documents.readers.pdf.annotations import add_annotations
from citeboard.documents.readers.pdf.binding import PdfFile
from citeboard.documents.readers.pdf.damage import has_lost_its_drawing
from citeboard.documents.readers.pdf.drawing import picture_share, rules_of
from citeboard.documents.readers.pdf.model import Page, Run, turned
from citeboard.documents.readers.pdf.runs import runs_of
from citeboard.documents.readers.pdf.strikes import words_under_rules
from citeboard.documents.readers.pdf.text_layer import TextLayer

_IMAGE_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_MOST_WORDS_IN_A_STAMP = 60
_MOST_WORDS_IN_FURNITURE = 10
_MOST_OBJECTS_IN_PROSE = 800  # with more, letters are drawn one by one, and looking for strikes is slow
_DAMAGED = "It is damaged. Print the file to a new PDF, or get another copy."
_ILLEGIBLE = "It is a picture in which OCR found no legible text. If it has text, scan it again at 300 dpi."


def pdf_page(file: PdfFile, number: int) -> Page:
    try:
        with file.page(number) as source:
            layer = TextLayer(source)
            garbled = layer.is_garbled()
            page = Page(number) if garbled else _typeset(source, layer, number)
            if len(page.words) > _MOST_WORDS_IN_A_STAMP:
                return page
            objects, pictured = pdfium.FPDFPage_CountObjects(source.raw), picture_share(source)
            if not objects and has_lost_its_drawing(source, number):
                page.fault = _DAMAGED
            if not garbled and not _may_hide_text(len(page.words), pictured, objects):
                return page
            area = max(source.get_width() * source.get_height(), 1)
            scale = min(ocr.DPI / 72, math.sqrt(ocr.MOST_PIXELS / area))
            bitmap = source.render(scale=scale, grayscale=True)
            image = bitmap.to_pil().convert("L")  # a copy, which outlives the lock
            bitmap.close()
    except pypdfium2.PdfiumError:
        return Page(number, fault=_DAMAGED)
    return _scanned(
        image, scale, page, expect_text=garbled or (pictured > 0.1 and len(page.words) < _MOST_WORDS_IN_FURNITURE)
    )


def _may_hide_text(words: int, pictured: float, objects: int) -> bool:
    """Whether a page with few words of its own may be a scan, or have its letters drawn as outlines."""
    if words >= _MOST_WORDS_IN_FURNITURE:
        return pictured > 0.6
    if words:
        return pictured > 0.25
    only_a_logo = 0 < pictured < 0.02 and objects < 5
    return objects > 0 and not only_a_logo


def image_pages(data: bytes, only: int | None = None) -> Iterator[Page]:
    """The pages of an image file, or one of them. Only a TIFF has more than one."""
    try:
        image = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
        length = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    except Image.DecompressionBombError as error:
        raise Unreadable("The image has too many pixels. Save it at 300 dpi, and add that.") from error
    except (OSError, ValueError, TypeError, SyntaxError) as error:
        raise Unreadable("The image is damaged or truncated. Save it again as PNG, JPEG or TIFF.") from error
    if length > limits.PAGES:
        raise Unreadable(f"It has {length:,} pages, and the limit is {limits.PAGES:,}. Split it into smaller files.")
    for number in [only] if only else range(1, length + 1):
        try:
            image.seek(number - 1)
            grey = _on_paper(image)
        except (OSError, ValueError, EOFError, SyntaxError, Image.DecompressionBombError):
            yield Page(number, fault="The image is damaged or truncated. Scan or copy it again.")
        else:
            # What a file says of its resolution is often wrong, so take it for a sheet of office paper.
            yield _scanned(grey, max(max(grey.size) / 842, 1), Page(number), expect_text=True)


def _on_paper(image: Image.Image) -> Image.Image:
    shown = ImageOps.exif_transpose(image)
    if shown.mode.startswith("I;16"):
        shown = Image.fromarray((np.asarray(shown) >> 8).astype(np.uint8))
    if shown.has_transparency_data:
        shown = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown.convert("RGBA"))
    return shown.convert("L").reduce(math.ceil(math.sqrt(shown.width * shown.height / ocr.MOST_PIXELS)))


def _typeset(source: pypdfium2.PdfPage, layer: TextLayer, number: int) -> Page:
    page = Page(number, layer.width, layer.height, layer.turns, leaders=layer.leaders)
    page.runs = runs_of(layer.words, layer.boxes, layer.style)
    rules = None
    if _may_have_table(page.runs):
        page.rules = rules = rules_of(source, layer.to_upright)
        if len(page.rules.vertical):
            page.runs = runs_of(layer.words, layer.boxes, layer.style, page.rules.vertical)
    elif pdfium.FPDFPage_CountObjects(source.raw) <= _MOST_OBJECTS_IN_PROSE:
        rules = rules_of(source, layer.to_upright)
    sideways, page.sideways = layer.sideways_runs(len(layer.words))
    page.words = layer.words + sideways
    page.boxes = np.vstack([layer.boxes, *(box for _, box in layer.sideways)])
    if rules is not None:
        page.struck = words_under_rules(page, rules.horizontal)
    add_annotations(source, layer.to_upright, page)
    return page


def _may_have_table(runs: list[Run]) -> bool:
    """Looking for rules is slow, and a page of plain prose has no need of them."""
    if len(runs) < 12 and sum(len(run.words) for run in runs) < 60:
        return bool(runs)
    baselines = sorted(run.baseline for run in runs if len(run.text) > 3)
    return sum(below - above < 5 for above, below in pairwise(baselines)) > 1


def _scanned(image: Image.Image, scale: float, typeset: Page, *, expect_text: bool) -> Page:
    """The page as OCR reads it, unless that adds nothing to the text that it already had."""
    if ocr.is_blank(image):
        return typeset
    try:
        page = ocr.recognise(image, scale, typeset.number)
    except ocr.OcrFailed as failure:
        typeset.fault = str(failure)
        return typeset
    if page.words and _overlay(page, typeset):
        return page
    if expect_text:
        typeset.fault = _ILLEGIBLE
    return typeset


def _overlay(scan: Page, typeset: Page) -> bool:
    """Put a page's own text, which is exact, in place of what OCR made of it. False if nothing else is left."""
    scan.comments = typeset.comments
    if not typeset.words:
        return True
    boxes = turned(typeset.boxes, scan.turns - typeset.turns, typeset)
    left, top, right, bottom = boxes[[word for run in typeset.runs for word in run.words]].T

    def is_typeset(word: int) -> bool:
        x, y = scan.boxes[word].reshape(2, 2).mean(axis=0)
        return bool(((left < x) & (x < right) & (top < y) & (y < bottom)).any())

    scan.runs = [run for run in scan.runs if 2 * sum(map(is_typeset, run.words)) <= len(run.words)]
    if not scan.runs:
        return False
    same_way_up = scan.turns == typeset.turns
    for runs, beside in (
        (typeset.runs, scan.runs if same_way_up else scan.sideways),
        (typeset.sideways, scan.sideways),
    ):
        for run in runs:
            run.words = range(run.words.start + len(scan.words), run.words.stop + len(scan.words))
            beside.append(run)
    scan.words += typeset.words
    scan.boxes = np.vstack([scan.boxes, boxes])
    return True
