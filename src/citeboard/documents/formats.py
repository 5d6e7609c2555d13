"""Tells what a file is: by its content first, and by its name where the content leaves a choice."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import NoReturn

from citeboard.documents.decoding import opening
from citeboard.documents.errors import Unreadable, Unsupported

_PASSWORD_PROTECTED = "It is password-protected. Save a copy without the password and add that."
_GET_ANOTHER = "Get another copy, or open it in the program that made it and save it again."
_UNKNOWN = "This kind of file is not read. If it is a document, save it as PDF or text and add that."

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08PK")
_IMAGE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a.{0,8}\0|BM....\0{4}|RIFF....WEBP", re.DOTALL)
_OTHER_ARCHIVE = re.compile(
    rb"7z\xbc\xaf|Rar!\x1a|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar\0", re.DOTALL
)
_PDF = re.compile(rb"%PDF-\d")

_OFFICE_PARTS = {"word/document": "docx", "xl/workbook.bin": "xlsb", "xl/workbook": "xlsx", "ppt/presentation": "pptx"}
_OPEN_DOCUMENTS = {b"opendocument.text": "odt", b"opendocument.spreadsheet": "ods", b"opendocument.presentation": "odp"}
_STREAMS = {
    "worddocument": "doc",
    "workbook": "xls",
    "book": "xls",
    "powerpoint document": "ppt",
    "__properties_version1.0": "msg",
}
# Office files saved as a single XML file, which LibreOffice opens like the old binary kinds.
_OFFICE_XML = {
    'progid="Excel.Sheet"': "xls",
    'xmlns="urn:schemas-microsoft-com:office:spreadsheet"': "xls",
    'progid="Word.Document"': "doc",
    'mimetype="application/vnd.oasis.opendocument.text': "odt",
    'mimetype="application/vnd.oasis.opendocument.spreadsheet': "ods",
    'mimetype="application/vnd.oasis.opendocument.presentation': "odp",
}

_OWN_TEXT = {"txt": "txt", "text": "txt", "md": "md", "markdown": "md"}
_TEXT_ENDINGS = _OWN_TEXT | {
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "json": "json",
    "htm": "html",
    "html": "html",
    "xhtml": "html",
    "eml": "eml",
}
_BINARY_ENDINGS = frozenset(
    {"pdf", "docx", "docm", "dotx", "xlsx", "xlsm", "xltx", "xlsb", "pptx", "pptm", "ppsx", "ppt", "odt", "ods", "odp"}
    | {"msg", "zip", "png", "jpg", "jpeg", "tif", "tiff"}
)
_DOCUMENT_ENDINGS = _BINARY_ENDINGS | {"doc", "xls", "rtf", "mbox", *_TEXT_ENDINGS}
_PROGRAM_ENDINGS = frozenset({"css", "js", "svg", "eps", "ps", "p7s", "jar", "apk", "whl", "pages", "numbers", "key"})

_HTML = re.compile(
    r"""
    (?: \s | <\?xml[^>]*+> | <!--.*?-->
      | <(?:document|xbrl|text)> | <(?:type|sequence|filename|description)>[^<]*+  # EDGAR's wrapper
    )*+
    <(?: !doctype\s+html | html | head | body | table | meta | div | style | p | h1 )[\s>]
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MAIL_HEADERS = re.compile(r"(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+)++")
_MAIL_TRACES = re.compile(
    r"^(?:mime-version|message-id|received|return-path|content-type):", re.IGNORECASE | re.MULTILINE
)
_WEB_ARCHIVE = re.compile(r"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)


def detect(name: str, data: bytes) -> str:
    """The format of a file, such as "docx". Raises `Unsupported` for a kind that is not read."""
    ending = PurePosixPath(name.strip()).suffix[1:].lower()
    if _PDF.match(data) or (ending == "pdf" and _PDF.search(data, 0, 1024)):
        return "pdf"
    if data.startswith(_COMPOUND_FILE):
        return _compound_format(data) or _refuse(ending)
    if ending in _PROGRAM_ENDINGS:
        raise Unsupported(_UNKNOWN)
    if data.startswith(ZIP_SIGNATURES):
        return _zip_format(data) or _refuse(ending)
    if _IMAGE.match(data):
        return "image"
    if _OTHER_ARCHIVE.match(data):
        raise Unsupported("Of archives, only ZIP is read. Unpack it and add the folder.")
    if data.startswith(b"!BDN") and ending not in _OWN_TEXT:
        raise Unsupported("Outlook data files are not read. Export the messages as MSG, EML or mbox and add those.")
    if (text := opening(data)) is not None:
        return _text_format(ending, text.lstrip())
    return _refuse(ending)


def _refuse(ending: str) -> NoReturn:
    if ending in _DOCUMENT_ENDINGS:
        raise Unreadable(f"It is named .{ending} but is not such a file: it is damaged or encrypted. {_GET_ANOTHER}")
    raise Unsupported(_UNKNOWN)


def _zip_format(data: bytes) -> str | None:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Unreadable(f"It is cut off or damaged. {_GET_ANOTHER}") from None
    names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    if names & {"[content_types].xml", "_rels/.rels", "word/document.xml", "xl/workbook.xml"}:
        for part, format in _OFFICE_PARTS.items():
            if any(name.startswith(part) for name in names):
                return format
        return None
    if "mimetype" in archive.namelist():
        with archive.open("mimetype") as member:
            declared = member.read(100)
        for kind, format in _OPEN_DOCUMENTS.items():
            if kind in declared:
                if "meta-inf/manifest.xml" in names and _is_encrypted(archive):
                    raise Unreadable(_PASSWORD_PROTECTED)
                return format
        return None
    return "zip"


def _is_encrypted(open_document: zipfile.ZipFile) -> bool:
    with open_document.open("META-INF/manifest.xml") as manifest:
        return b"encryption-data" in manifest.read(1_000_000)


def _compound_format(data: bytes) -> str | None:
    import olefile

    try:
        file = olefile.OleFileIO(io.BytesIO(data))
    except (OSError, ValueError):
        raise Unreadable(f"It is cut off or damaged. {_GET_ANOTHER}") from None
    streams = {path[0].lower() for path in file.listdir()}
    if "encryptedpackage" in streams:
        raise Unreadable(_PASSWORD_PROTECTED)
    for stream, format in _STREAMS.items():
        if stream in streams:
            if "encryptedsummary" in streams or _starts_encrypted(format, file.openstream(stream).read(64)):
                raise Unreadable(_PASSWORD_PROTECTED)
            return format
    return None


def _starts_encrypted(format: str, start: bytes) -> bool:
    """Word sets a flag in its first record; Excel follows its first record with a FilePass record."""
    if format == "doc":
        return bool(int.from_bytes(start[10:12], "little") & 0x100)
    second = 4 + int.from_bytes(start[2:4], "little")
    return format == "xls" and start[second : second + 2] == b"\x2f\0"


def _text_format(ending: str, text: str) -> str:
    if text.startswith("{\\rtf"):
        return "rtf"
    if ending in _OWN_TEXT:  # offsets into these are promised to be the file's own, whatever they look like
        return _OWN_TEXT[ending]
    if text.startswith("<?xml") and not _HTML.match(text):
        for sign, format in _OFFICE_XML.items():
            if sign in text:
                return format
    if text.startswith("From ") and _MAIL_HEADERS.match(text.partition("\n")[2]):
        return "eml" if ending == "eml" else "mbox"
    if (headers := _MAIL_HEADERS.match(text)) and _MAIL_TRACES.search(headers[0]):
        is_page = _WEB_ARCHIVE.search(headers[0]) and (ending in ("mht", "mhtml", "doc", "xls"))
        return "mhtml" if is_page else "eml"
    if _HTML.match(text):
        return "html"
    if ending in _BINARY_ENDINGS:
        raise Unreadable(
            f"It is named .{ending} but holds only plain text. If that is all it should hold, "
            "rename it to .txt or .csv; otherwise get another copy."
        )
    if ending == "xls":
        return "tsv" if "\t" in text else "csv"
    return _TEXT_ENDINGS.get(ending, "txt")
