"""Reads PDF files and scanned images. docs/pdf.md follows a page through the modules of this package."""

from collections.abc import Iterable, Iterator

from citeboard.documents import progress
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.pdf.assembly import assemble
from citeboard.documents.readers.pdf.binding import PdfFile
from citeboard.documents.readers.pdf.furniture import sheets_of
from citeboard.documents.readers.pdf.highlight import Box, boxes
from citeboard.documents.readers.pdf.model import Page
from citeboard.documents.readers.pdf.pages import image_pages, pdf_page
from citeboard.records.content import Content, Unread

__all__ = ["Box", "boxes", "read_image", "read_pdf"]

_ATTACHED = "Files inside a PDF are not read. Save it from a PDF viewer, and add it by itself."


def read_pdf(data: bytes) -> Content:
    """Pages that cannot be read are listed in `Content.unread`. Raises `Unreadable` if none can."""
    with PdfFile(data) as file:
        content = _read((pdf_page(file, number) for number in range(1, file.length + 1)), "pdf")
        content.unread += [Unread(f"attachment {name}", _ATTACHED) for name in file.attachment_names()]
    return content


def read_image(data: bytes) -> Content:
    """Read a PNG, JPEG or TIFF file by OCR."""
    return _read(image_pages(data), "image")


def _read(pages: Iterable[Page], format: str) -> Content:
    anything_read = False

    def watched() -> Iterator[Page]:
        nonlocal anything_read
        for page in pages:
            anything_read |= bool(page.words or page.comments) and not page.fault
            progress.still_working()
            yield page

    content = assemble(sheets_of(watched()), format)
    if anything_read:
        return content
    if content.unread:
        raise Unreadable(content.unread[0].reason)
    raise Unreadable("Every page is blank. Check that it is the right file, or export it again.")
