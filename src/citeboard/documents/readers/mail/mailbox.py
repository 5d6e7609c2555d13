"""Mailboxes in the mbox format."""

import re
from email.parser import BytesHeaderParser
from itertools import pairwise

from citeboard.documents.members import Member
from citeboard.documents.readers.mail.headers import as_sent, name_from_subject, sent

# Not every program escapes "From " in a body, so a separator must also hold a year and have a header after it.
_SEPARATOR = re.compile(rb"^(?:\AFrom |From (?=.{0,200}\d\d:\d\d.{0,20}\d{4})).*+\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(?=>*+From )", re.MULTILINE)
_HEADER_BYTES = 200_000


def split_mailbox(data: bytes) -> list[Member]:
    """Each message as an EML file. Appending mail changes neither the names nor the bytes of those before it."""
    data = as_sent(data)
    bounds = [*(separator.span() for separator in _SEPARATOR.finditer(data)), (len(data), len(data))]
    return [_member(data[start:end]) for (_, start), (end, _) in pairwise(bounds)]


def _member(escaped: bytes) -> Member:
    data = _ESCAPED_FROM.sub(b"", escaped).rstrip(b"\r\n") + b"\n"
    headers = BytesHeaderParser().parsebytes(data[:_HEADER_BYTES])
    time = sent(headers)
    return Member(f"{f'{time:%Y-%m-%d %H%M%S} ' if time else ''}{name_from_subject(headers)}.eml", data)
