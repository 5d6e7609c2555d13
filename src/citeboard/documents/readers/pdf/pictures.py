"""Pages of a PDF or a scan as pictures for a screen."""

import io

import pypdfium2
from PIL import Image, ImageOps

from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.pdf.binding import PdfFile

_LONGER_SIDE = 1900  # pixels: sharp in half of a dense screen


def page_count(data: bytes, format: str) -> int:
    if format == "pdf":
        with PdfFile(data) as file:
            return int(file.length)
    image = Image.open(io.BytesIO(data))
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def picture(data: bytes, format: str, number: int) -> Image.Image:
    try:
        return _rendered(data, number) if format == "pdf" else _frame(data, number)
    except (pypdfium2.PdfiumError, OSError, ValueError, EOFError, SyntaxError) as failure:
        raise Unreadable("It is damaged. Get another copy.") from failure


def _rendered(data: bytes, number: int) -> Image.Image:
    with PdfFile(data) as file, file.page(number) as page:
        bitmap = page.render(scale=_LONGER_SIDE / max(*page.get_size(), 1))
        image: Image.Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the lock
        bitmap.close()
    return image


def _frame(data: bytes, number: int) -> Image.Image:
    file = Image.open(io.BytesIO(data))
    file.seek(number - 1)
    image = ImageOps.exif_transpose(file)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_LONGER_SIDE, _LONGER_SIDE))
    return image
