"""A message's headers as text. The lenient parser is used throughout, as the strict one raises on much real mail."""

import re
from codecs import BOM_UTF8
from datetime import datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime

from citeboard.documents.decoding import Undecodable, as_utf8, decode

_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]++\?[bq]\?[^?]*+\?=(?:\s++(?==\?))?)++", re.IGNORECASE)


def as_sent(saved: bytes) -> bytes:
    """Mail as the parser expects it, after an editor has saved it with a byte-order mark or odd line ends."""
    data = as_utf8(saved).removeprefix(BOM_UTF8).lstrip().replace(b"\r\r\n", b"\r\n")
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def header(message: Message, name: str) -> str:
    """A header's value on one line; if it is repeated, all its values."""
    values = (str(value) for key, value in message.raw_items() if key.lower() == name.lower())
    return ", ".join(dict.fromkeys(filter(None, (_readable(value, message) for value in values))))


def sent(message: Message) -> datetime | None:
    """When it was sent, by the sender's clock."""
    try:
        return parsedate_to_datetime(header(message, "Date"))
    except (ValueError, OverflowError):
        return None


def file_name(part: Message) -> str:
    """The name that a part was attached under, if any."""
    for key, parameter in (("Content-Disposition", "filename"), ("Content-Type", "name")):
        # Parameters are parsed from a copy, since the parser blanks out headers that hold raw UTF-8.
        copy = Message()
        copy[key] = _from_raw(
            next((str(raw) for name, raw in part.raw_items() if name.lower() == key.lower()), ""), part
        )
        if value := copy.get_param(parameter, header=key):
            return _from_encoded_words(collapse_rfc2231_value(value))
    return ""


def name_from_subject(message: Message) -> str:
    """A file name's stem for a message that has none."""
    return re.sub(r'[\s/\\:*?"<>|]+', " ", header(message, "Subject"))[:80].strip(" .~$") or "message"


def _readable(value: str, message: Message) -> str:
    return _from_encoded_words(_from_raw(value, message))


def _from_raw(value: str, message: Message) -> str:
    """The parser keeps bytes beyond ASCII as surrogates."""
    if value.isascii():
        return value
    return _leniently(value.encode("utf-8", "surrogateescape"), message.get_content_charset() or "")


def _from_encoded_words(value: str) -> str:
    def words(match: re.Match[str]) -> str:
        try:
            pieces = decode_header(" ".join(match[0].split()))
        except HeaderParseError:
            return match[0]
        return "".join(
            _leniently(piece, (charset or "").partition("*")[0]) if isinstance(piece, bytes) else piece
            for piece, charset in pieces
        )

    return " ".join(_ENCODED_WORDS.sub(words, value).split())


def _leniently(data: bytes, charset: str) -> str:
    """One bad header does not cost the message: what cannot be decoded is visibly replaced."""
    try:
        return decode(data, charset)
    except Undecodable:
        return data.decode("utf-8", "replace")
