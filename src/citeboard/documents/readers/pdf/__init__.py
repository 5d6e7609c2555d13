"""Reads PDF files."""

import pypdfium2

from citeboard.documents.builder import ContentBuilder
from citeboard.records.content import Content


def read_pdf(data: bytes) -> Content:
    builder = ContentBuilder("pdf")
    with pypdfium2.PdfDocument(data) as document:
        for number, page in enumerate(document, 1):
            if text := " ".join(page.get_textpage().get_text_range().split()):
                builder.content.pages.append((builder.add(text).start, number))
    return builder.finish()
