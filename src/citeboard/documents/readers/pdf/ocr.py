"""Reads a picture of a page with the tesseract program."""

import io
import os
import re
import shutil
import subprocess
from statistics import median
from typing import NamedTuple

import numpy as np
from lxml import etree
from PIL import Image, ImageFilter

from citeboard.documents import progress
from citeboard.documents.readers.pdf.model import Face, Page
from citeboard.documents.readers.pdf.runs import runs_of

DPI = 300
MOST_PIXELS = 36_000_000
_SECONDS = 120
_SURE = 75  # tesseract's confidence in a word, out of 100
# tesseract's layout analysis silently drops lone figures and blurred words as pictures, so it is only the second try.
_AS_ONE_BLOCK, _BY_LAYOUT = "6", "3"
_NOT_INSTALLED = (
    "It has no usable text, and reading it as a picture needs tesseract. Install that "
    "(`sudo apt install tesseract-ocr`, `brew install tesseract` or `winget install tesseract-ocr.tesseract`), "
    "then add the file again."
)


class OcrFailed(Exception):
    """The message names the cause and the remedy."""


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    slope: float
    confidence: float
    upright: bool


def is_blank(image: Image.Image) -> bool:
    """Whether there is nothing but paper, specks or a rule. The edges are left out, as scanners darken them."""
    x, y = image.width // 40, image.height // 40
    small = image.crop((x, y, image.width - x, image.height - y)).reduce(max(1, image.width // 1000))
    shades = np.asarray(small.filter(ImageFilter.BoxBlur(1)), dtype=np.int16)
    ink = np.abs(shades - np.median(shades)) > 50
    return bool(ink.sum() < 40 or ink.any(axis=1).sum() < 6)


def recognise(image: Image.Image, scale: float, number: int) -> Page:
    """Read a grey image with `scale` pixels to the point, whichever way up it is."""
    attempts: dict[int, list[_Word]] = {}
    for turns in (1, 3, 0, 2) if _lines_run_down(image) else (0, 2, 1, 3):
        words = attempts[turns] = _read(image, turns, scale, _AS_ONE_BLOCK)
        if _legible_share(words) > 0.6:
            break
    turns = max(attempts, key=lambda turns: _legible(attempts[turns]))
    width, height = (image.width / scale, image.height / scale)[:: -1 if turns % 2 else 1]
    page = Page(number, width, height, turns, ocr=True)
    words = attempts[turns]
    if _legible_share(words) < 0.9:
        words = max(words, _read(image, turns, scale, _BY_LAYOUT), key=_legible)
    if _legible_share(words) > 0.25:
        _fill(page, words)
    return page


def _lines_run_down(image: Image.Image) -> bool:
    """Lines of text make stripes, which show in the shade of each row of pixels, or of each column."""
    shades = np.asarray(image.reduce(max(1, max(image.size) // 400)), dtype=np.float32)
    across, down = (np.square(np.diff(shades.mean(axis=axis))).sum() for axis in (1, 0))
    return bool(down > 2 * across)


def _read(image: Image.Image, turns: int, scale: float, mode: str) -> list[_Word]:
    words = _words(_tesseract(image.rotate(-90 * turns, expand=True), scale, mode), scale)
    progress.still_working()
    return words


def _legible_share(words: list[_Word]) -> float:
    return _legible(words) / max(sum(len(word.text) for word in words), 1)


def _legible(words: list[_Word]) -> int:
    return sum(len(word.text) for word in words if word.confidence >= _SURE and word.upright and len(word.text) > 1)


def _tesseract(image: Image.Image, scale: float, mode: str) -> bytes:
    program = shutil.which("tesseract")
    if program is None:
        raise OcrFailed(_NOT_INSTALLED)
    picture = io.BytesIO()
    image.save(picture, "PPM")
    try:
        return subprocess.run(
            [
                program,
                "stdin",
                "stdout",
                "--psm",
                mode,
                "--dpi",
                str(round(72 * scale)),
                "-c",
                "tessedit_create_hocr=1",
            ],
            input=picture.getvalue(),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        ).stdout
    except subprocess.TimeoutExpired as error:
        raise OcrFailed(f"OCR took more than {_SECONDS} seconds. Scan the page again, more cleanly.") from error
    except (subprocess.CalledProcessError, OSError) as error:
        raise OcrFailed("tesseract failed. Check that `tesseract --list-langs` runs and lists `eng`.") from error


def _words(hocr: bytes, scale: float) -> list[_Word]:
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(hocr.strip() or b"<html/>", parser)
    words = []
    for element in root.iterfind(".//*[@class='ocrx_word']") if root is not None else ():
        text = "".join(map(str, element.itertext())).strip()
        parent = element.getparent()
        if parent is None or not text.strip("|_"):  # rules are read as bars
            continue
        word, line = _properties(element.get("title", "")), _properties(parent.get("title", ""))
        left, top, right, bottom = word["bbox"]
        slope, offset = line.get("baseline", (0, 0))
        baseline = line["bbox"][3] + offset + slope * (left - line["bbox"][0])
        size = line.get("x_size", [bottom - top])[0] * 1.07  # ascender to descender is a little under an em
        upright = "textangle" not in line and (len(text) < 4 or right - left > bottom - top)
        left, right, baseline, size = left / scale, right / scale, baseline / scale, max(size, 1) / scale
        words.append(_Word(text, left, right, baseline, size, slope, word["x_wconf"][0], upright))
    return words


def _properties(title: str) -> dict[str, list[float]]:
    return {name: list(map(float, values.split())) for name, values in re.findall(r"(\w+) ([-\d. e]+)(?:;|$)", title)}


def _fill(page: Page, words: list[_Word]) -> None:
    skew = page.skew = median(word.slope for word in words)
    usual = median(word.size for word in words)
    # Measured sizes waver from line to line, which must not part a paragraph.
    sizes = [usual if 0.7 < word.size / usual < 1.35 else word.size for word in words]
    baselines = [word.baseline - skew * word.left for word in words]
    page.words = [word.text for word in words]
    page.boxes = np.array(
        [
            (word.left + skew * baseline, baseline - 0.95 * size, word.right + skew * baseline, baseline + 0.3 * size)
            for word, baseline, size in zip(words, baselines, sizes, strict=True)
        ]
    )
    page.runs = runs_of(page.words, page.boxes, lambda start, _: (baselines[start], sizes[start], Face.PLAIN))
