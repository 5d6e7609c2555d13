"""A message's header lines and body, as one document."""

import quopri
import re
from email.message import Message

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.decoding import decode
from citeboard.documents.readers.mail.headers import header
from citeboard.documents.readers.mail.history import find_history
from citeboard.documents.readers.mail.plain_body import Stretch, stretches
from citeboard.documents.readers.plain import read_plain
from citeboard.records.content import Content, Kind

_PADDED_BREAK = re.compile(r"=[ \t]++(?=\r?\n)")


def payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return b""
    if header(part, "Content-Transfer-Encoding").lower() != "quoted-printable":
        return data
    # Servers may pad lines with spaces, and Python's decoder then leaves a word cut as "ba=" and "nk".
    encoded = str(part.get_payload())
    return quopri.decodestring(_PADDED_BREAK.sub("=", encoded).encode()) if encoded.isascii() else data


def read_body(header_lines: list[str], parts: list[Message]) -> Content:
    if any(part.get_content_type() == "text/html" for part in parts):
        return _read_html(header_lines, parts)
    return _read_plain(header_lines, parts)


def _stretches(part: Message) -> list[Stretch]:
    return stretches(
        decode(payload(part), part.get_content_charset() or ""),
        flowed=str(part.get_param("format", "")).lower() == "flowed",
        delete_space=str(part.get_param("delsp", "")).lower() == "yes",
    )


def _read_plain(header_lines: list[str], parts: list[Message]) -> Content:
    pieces = [Stretch(line, False) for line in header_lines] + [piece for part in parts for piece in _stretches(part)]
    content = read_plain("\n\n".join(piece.text for piece in pieces))
    remaining, end = iter(pieces), -2
    for block in content.blocks:
        while block.start >= end:
            piece = next(remaining)
            end += 2 + len(piece.text)
        if piece.quoted:
            block.kind = Kind.QUOTED
        elif block.kind is Kind.FURNITURE and any(map(str.isalnum, content.text[block.start : block.end])):
            block.kind = Kind.PARAGRAPH  # mail has no pages: a lone "34" is an answer
    content.pages = []
    return content


def _read_html(header_lines: list[str], parts: list[Message]) -> Content:
    from citeboard.documents.readers.html import decode_html
    from citeboard.documents.readers.html.items import Grid, Item, PageBreak, Paragraph
    from citeboard.documents.readers.html.parser import parse
    from citeboard.documents.readers.html.tables import flattened
    from citeboard.documents.readers.html.writer import write

    items: list[Item] = []
    for part in parts:
        if part.get_content_type() == "text/html":
            items += parse(decode_html(payload(part), part.get_content_charset() or ""))[1]
        else:
            pieces = _stretches(part)
            items += [Paragraph(text.strip(), quoted=it.quoted) for it in pieces for text in it.text.split("\n\n")]
    shown = [item for item in items if not isinstance(item, PageBreak)]
    # A forwarded message's headers may be a table, with a line in each row.
    lines = [
        (item, line)
        for item in shown
        for line in (
            [flattened([inner for cell in row for inner in cell.items]).text for row in item.rows]
            if isinstance(item, Grid)
            else [item.text]
        )
    ]
    quoted = find_history([line for _, line in lines], [item.quoted for item, _ in lines])
    for (item, _), is_quoted in reversed(list(zip(lines, quoted, strict=True))):
        item.quoted = is_quoted  # an item goes by its first line
    builder = ContentBuilder("eml")
    for line in header_lines:
        builder.add(line)
    write(builder, list(shown), is_mail=True)
    return builder.finish()
