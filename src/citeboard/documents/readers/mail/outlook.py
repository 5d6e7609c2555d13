"""Outlook's MSG files, recast as MIME so that one reader serves both."""

import io
from email import encoders
from email.header import Header
from email.message import Message
from email.mime.base import MIMEBase
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.parser import HeaderParser
from email.utils import format_datetime

import olefile
from oxmsg.domain import constants as tags
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from citeboard.documents.decoding import decode
from citeboard.documents.readers.mail.headers import header

# Where the properties start in each kind of storage ([MS-OXMSG] 2.4.1).
_MESSAGE, _EMBEDDED_MESSAGE, _CHILD = 32, 24, 8
_RECIPIENT_TYPE, _SHORT_FILENAME, _CONTENT_ID, _DELIVERY_TIME, _RTF_BODY = 0x0C15, 0x3704, 0x3712, 0x0E06, 0x1009
_AUTHOR_ADDRESS = 0x5D02
_EMBEDDED_STORAGE, _ATTACHED_AS_MESSAGE = "__SUBSTG1.0_3701000D", 5
_RECIPIENTS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03), "Bcc": (3, 0x0E02)}  # type, and the tag of the names as displayed


class _Item:
    """A message, recipient or attachment. Its 8-bit strings are decoded here, as oxmsg takes them for Latin-9."""

    def __init__(self, storage: Storage, offset: int, charset: str = "") -> None:
        self.storage = storage
        self.properties = Properties(storage, offset)
        self._streams = {stream.name.upper(): stream.bytes_ for stream in storage.streams}
        self.charset = self.code_page(tags.PID_MESSAGE_CODEPAGE) or charset

    def code_page(self, tag: int) -> str:
        number = self.properties.int_prop_value(tag)
        return encoding_from_codepage(number) if number else ""

    def stream(self, tag: int, kind: int = tags.PTYP_BINARY) -> bytes:
        return self._streams.get(f"__SUBSTG1.0_{tag:04X}{kind:04X}", b"")

    def text(self, tag: int) -> str:
        wide = self.stream(tag, tags.PTYP_STRING).decode("utf-16-le", "replace").rstrip("\0")
        return wide or decode(self.stream(tag, tags.PTYP_STRING8), self.charset)

    def address(self, name_tag: int, *address_tags: int) -> str:
        name = self.text(name_tag)
        address = next((text for tag in address_tags if "@" in (text := self.text(tag))), "")
        return f"{name} <{address}>" if name and address and name != address else name or address


def as_mime(data: bytes) -> Message:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        return _message(_Item(Storage.from_ole(file), _MESSAGE))


def _message(item: _Item) -> Message:
    # The boundary is fixed so that an embedded message has the same bytes on every reading. Parts are in Base64,
    # which cannot hold it; the length of the path keeps it apart from those of the messages around it.
    message = MIMEMultipart(boundary=f"=_{len(item.storage.path)}_=")
    for name, value in _headers(item).items():
        if value:
            message[name] = Header(" ".join(value.split()), "utf-8").encode()
    message.attach(_body(item))
    for storage in item.storage.iter_attachment_storages():
        message.attach(_attachment(_Item(storage, _CHILD, item.charset)))
    return message


def _headers(item: _Item) -> dict[str, str]:
    transport = HeaderParser().parsestr(item.text(tags.PID_TRANSPORT_MESSAGE_HEADERS))
    time = item.properties.date_prop_value(tags.PID_CLIENT_SUBMIT_TIME) or item.properties.date_prop_value(
        _DELIVERY_TIME
    )
    headers = {
        "From": item.address(tags.PID_SENDER_NAME, tags.PID_SENDER_SMTP_ADDRESS, tags.PID_SENDER_EMAIL_ADDRESS)
        or item.address(tags.PID_SENT_REPRESENTING_NAME, _AUTHOR_ADDRESS),
        "Date": header(transport, "Date") or (format_datetime(time) if time else ""),  # only the header has the zone
        "Subject": item.text(tags.PID_SUBJECT),
    }
    recipients = [_Item(storage, _CHILD, item.charset) for storage in item.storage.iter_recipient_storages()]
    for name, (kind, displayed) in _RECIPIENTS.items():
        headers[name] = ", ".join(
            recipient.address(tags.PID_DISPLAY_NAME, tags.PID_SMTP_ADDRESS, tags.PID_EMAIL_ADDRESS)
            for recipient in recipients
            if (recipient.properties.int_prop_value(_RECIPIENT_TYPE) or 1) & 0xF == kind
        ) or item.text(displayed)
    return {name: value or header(transport, name) for name, value in headers.items()}


def _body(item: _Item) -> Message:
    if html := item.stream(tags.PID_HTML):
        return _part("text/html", html, charset=item.code_page(tags.PID_INTERNET_CODEPAGE))
    if markup := item.text(tags.PID_HTML):
        return _part("text/html", markup.encode("utf-8-sig"))
    plain = item.text(tags.PID_BODY)
    if not plain and (rich := item.stream(_RTF_BODY)):
        return _part("application/x-outlook-rich-text", rich)
    return _part("text/plain", plain.encode("utf-8-sig"))


def _attachment(item: _Item) -> Message:
    for storage in item.storage.storages:
        if (
            storage.name.upper() == _EMBEDDED_STORAGE
            and item.properties.int_prop_value(tags.PID_ATTACH_METHOD) == _ATTACHED_AS_MESSAGE
        ):
            return MIMEMessage(_message(_Item(storage, _EMBEDDED_MESSAGE, item.charset)))
    name = item.text(tags.PID_ATTACH_LONG_FILENAME) or item.text(_SHORT_FILENAME) or item.text(tags.PID_DISPLAY_NAME)
    is_image = item.text(tags.PID_ATTACH_MIME_TAG).startswith("image/") or name.lower().endswith(
        (".png", ".gif", ".jpg")
    )
    part = _part("image/unknown" if is_image else "application/octet-stream", item.stream(tags.PID_ATTACH_DATA_BINARY))
    disposition = "inline" if is_image and item.text(_CONTENT_ID) else "attachment"
    part.add_header("Content-Disposition", disposition, filename=("utf-8", "", name or "attachment"))
    return part


def _part(content_type: str, data: bytes, charset: str = "") -> Message:
    part = MIMEBase(*content_type.split("/"))
    if charset:
        part.set_param("charset", charset)
    part.set_payload(data)
    encoders.encode_base64(part)
    return part
