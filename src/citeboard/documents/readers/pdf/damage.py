"""Tells a page whose drawing is corrupt from one that is blank. pdfium shows both as empty, without a word."""

import base64
import io
import re
import zlib

import pypdfium2

_CONTENTS = re.compile(rb"/Contents\s*(\[[^\]]*\]|\d+ 0 R)")
_DRAWS_OR_IS_NOISE = re.compile(rb"\w[)>\]\s]{1,4}T[jJ]\b|\sDo\b|[\x01-\x08\x80-\xff]")
_ENOUGH = 1 << 16


def has_lost_its_drawing(page: pypdfium2.PdfPage, number: int) -> bool:
    """Copy a page that draws nothing to a file of its own, whose plain layout lets its streams be found."""
    saved = io.BytesIO()
    with pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(page.pdf, [number - 1])
        copy.save(saved)
    data = saved.getvalue()
    for contents in _CONTENTS.findall(data):
        for reference in re.findall(rb"(\d+) 0 R", contents):
            body = data.partition(b"\n%s 0 obj" % reference)[2].partition(b"endobj")[0]
            head, _, stream = body.rpartition(b"endstream")[0].partition(b"stream\r\n")
            if stream.strip() and _is_corrupt(head, stream):
                return True
    return False


def _is_corrupt(head: bytes, stream: bytes) -> bool:
    try:
        for encoding in re.findall(rb"/(\w+)Decode\b", head):
            if encoding == b"ASCII85":
                stream = base64.a85decode(stream.strip().removesuffix(b"~>"))
            elif encoding == b"Flate":
                stream = zlib.decompressobj().decompress(stream, _ENOUGH)
            else:
                return False
    except (ValueError, zlib.error):
        return True
    return _DRAWS_OR_IS_NOISE.search(stream) is not None
