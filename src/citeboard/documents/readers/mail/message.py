"""One message: its own text, and the files attached to it."""

import base64
import io
import mimetypes
from dataclasses import dataclass, field
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect
from email.generator import BytesGenerator
from email.message import Message

from citeboard.documents.decoding import Undecodable, as_utf8, opening
from citeboard.documents.errors import Unreadable, Unsupported
from citeboard.documents.members import Member
from citeboard.documents.readers.mail.body import payload, read_body
from citeboard.documents.readers.mail.headers import as_sent, file_name, header, name_from_subject, sent
from citeboard.records.content import Content, Unread

_SHOWN_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_LARGEST_LOGO = 30_000  # bytes; a larger inline picture may be a pasted table or a scan
_SEALS = ("pkcs7-signature", "pgp-signature", "pgp-keys", "applefile")
_ENCRYPTED = "It is encrypted, or sealed with a signature. Open it in your mail program and save it as PDF or text."
_UNREAD_BODIES = {
    "multipart/encrypted": _ENCRYPTED,
    "application/pkcs7-mime": _ENCRYPTED,
    "application/x-pkcs7-mime": _ENCRYPTED,
    "application/x-outlook-rich-text": "It is in Outlook's rich text only. Save the message as HTML or text.",
}
_CUT_OFF = "The message is cut off, so text or attachments may be missing. Get another copy."


@dataclass
class _Parts:
    bodies: list[Message] = field(default_factory=list)
    attachments: list[Member] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def read_message(data: bytes, format: str) -> tuple[Content, list[Member]]:
    if format == "msg":
        from citeboard.documents.readers.mail.outlook import as_mime

        message = as_mime(data)
    else:
        message = _parse(data)
    parts = _Parts()
    _gather(message, parts)
    lines = [f"{name}: {value}" for name in _SHOWN_HEADERS if (value := header(message, name))]
    if parts.attachments:
        lines.append(f"Attachments: {', '.join(attachment.name for attachment in parts.attachments)}")
    try:
        content = read_body(lines, parts.bodies)
    except Undecodable as error:  # mail often misstates its encoding, and a recipient cannot save it again
        content = read_body(lines, [_with_replacements(body) for body in parts.bodies])
        parts.unread.append(Unread("characters shown as \ufffd", str(error)))
    time = sent(message)
    content.format, content.unread = format, parts.unread
    content.title, content.date = header(message, "Subject"), time.date().isoformat() if time else ""
    return content, parts.attachments


def read_web_archive(data: bytes) -> Content:
    """A page saved as a single file (MHTML), which is a message in form."""
    from citeboard.documents.readers.html import read_html

    pages = [part for part in _parse(data).walk() if part.get_content_type() == "text/html"]
    # Excel saves a frame first and each sheet after it.
    return read_html(b"".join(map(payload, pages)), pages[0].get_content_charset("") if pages else "")


def _parse(data: bytes) -> Message:
    return message_from_bytes(as_sent(data))


def _gather(part: Message, parts: _Parts) -> None:
    kind = part.get_content_type()
    if kind in _UNREAD_BODIES:
        parts.unread.append(Unread("body", _UNREAD_BODIES[kind]))
    elif kind in ("message/rfc822", "message/global") and part.is_multipart():
        parts.attachments.append(_attached_message(part))
    elif part.is_multipart():
        _gather_children(part, parts)
    elif any(isinstance(defect, StartBoundaryNotFoundDefect) for defect in part.defects):
        parts.unread.append(Unread("body", _CUT_OFF))
    elif _is_body(part):
        parts.bodies.append(part)
    elif not kind.endswith(_SEALS) and not _is_logo(part):
        parts.attachments.append(_attached_file(part))


def _gather_children(part: Message, parts: _Parts) -> None:
    children = [child for child in part.get_payload() if isinstance(child, Message)]
    if part.get_content_subtype() == "alternative":
        _gather_versions(children, parts)
    else:
        for child in children:
            _gather(child, parts)
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
        if not any(unread.reason == _CUT_OFF for unread in parts.unread):
            parts.unread.append(Unread("end of the message", _CUT_OFF))
        # Other formats show by themselves whether they are whole; half a text file does not.
        if children and parts.attachments and parts.attachments[-1].name == _base_name(file_name(children[-1])):
            last = parts.attachments[-1]
            if opening(last.data) is not None and not last.data.startswith(b"%PDF"):
                parts.attachments[-1] = last._replace(problem=Unreadable(_CUT_OFF))


def _gather_versions(children: list[Message], parts: _Parts) -> None:
    """The last version is the one that mail programs show. Attachments can hide under any of them."""
    bodies: list[Message] = []
    for child in children:
        version = _Parts(attachments=parts.attachments, unread=parts.unread)
        _gather(child, version)
        if not bodies or any(map(_shows_text, version.bodies)):
            bodies = version.bodies
    parts.bodies += bodies


def _shows_text(body: Message) -> bool:
    try:
        return bool(read_body([], [body]).text.strip())
    except Undecodable:
        return False


def _with_replacements(body: Message) -> Message:
    copy = Message()
    copy["Content-Type"] = header(body, "Content-Type")
    copy.set_payload(payload(body).decode("utf-8", "replace").encode("utf-8-sig"))
    return copy


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not file_name(part)


def _is_logo(part: Message) -> bool:
    disposition = part.get_content_disposition()
    is_inline = disposition == "inline" or (disposition is None and "Content-ID" in part)
    return is_inline and part.get_content_maintype() == "image" and len(payload(part)) <= _LARGEST_LOGO


def _attached_file(part: Message) -> Member:
    kind = part.get_content_type()
    # Python's own table of types, so that a name does not depend on the machine.
    name = _base_name(file_name(part)) or f"attachment{mimetypes.MimeTypes().guess_extension(kind) or ''}"
    data = payload(part)
    if kind.endswith("ms-tnef"):
        reason = "Outlook packed the attachments in a form of its own. Save the message as MSG, or save them as files."
        return Member(name, data, Unsupported(reason))
    if part.get_content_maintype() == "text" and (charset := part.get_content_charset()):
        data = as_utf8(data, charset)
    return Member(name, data)


def _attached_message(part: Message) -> Member:
    inner = part.get_payload(0)
    assert isinstance(inner, Message)
    if header(part, "Content-Transfer-Encoding").lower() == "base64" and not inner.keys():
        data = base64.b64decode(payload(inner) + b"==")  # against the standard, but common
        inner = _parse(data)
    else:
        buffer = io.BytesIO()
        BytesGenerator(buffer, mangle_from_=False, maxheaderlen=0).flatten(inner)
        data = buffer.getvalue()
    name = _base_name(file_name(part)) or name_from_subject(inner)
    return Member(name if name.lower().endswith(".eml") else f"{name}.eml", data)


def _base_name(name: str) -> str:
    """An attachment has no folder, and a dot before its name does not make it litter."""
    return name.replace("\\", "/").rpartition("/")[2].strip().lstrip(".")
