"""Web pages, HTML mail and EDGAR filings. Nothing that a page links to is fetched."""

import re

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.decoding import decode
from citeboard.documents.readers.html.parser import parse
from citeboard.documents.readers.html.writer import write
from citeboard.records.content import Content

_DECLARATION = re.compile(
    rb"""<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,60}?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.I
)
_EDGAR_WRAPPER = re.compile(r"\A\s*+<DOCUMENT>\s*+<TYPE>.{0,1000}?<TEXT>", re.DOTALL)
_DECLARED_WITHIN = 8192


def read_html(data: bytes, charset: str = "") -> Content:
    """`charset` is the one that the page was sent with, which outranks its own."""
    title, items = parse(_EDGAR_WRAPPER.sub("", decode_html(data, charset), count=1))
    builder = ContentBuilder("html")
    write(builder, items)
    content = builder.finish()
    content.title = title if " " in title else ""  # a single word is a file's name or a placeholder
    return content


def decode_html(data: bytes, charset: str = "") -> str:
    declared = _DECLARATION.search(data, 0, _DECLARED_WITHIN)
    return decode(data, charset or (declared[1].decode() if declared else ""))
