"""The way in for every file. Readers are imported on first use, as some take long to load."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from citeboard.documents import limits
from citeboard.documents.decoding import decode
from citeboard.documents.errors import Unreadable, Unsupported
from citeboard.documents.formats import ZIP_SIGNATURES, detect
from citeboard.documents.litter import is_litter
from citeboard.documents.members import Allowance, Member, MemberNames
from citeboard.documents.parsed import Parsed
from citeboard.documents.progress import still_working
from citeboard.records.content import Content

PARSER_VERSION = 3  # raise it when the same bytes would be read differently

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_file(name: str, data: bytes) -> list[Parsed]:
    """The documents in a file: never none, and never an exception for a bad file."""
    return list(FileReading().read(name, data))


class FileReading:
    """One walk through a file and all that is nested in it.

    `announce` is told each member before work on it begins. If that member kills the process, a second walk can be
    given it in `lost`, with the reason, and reads the rest.
    """

    def __init__(self, lost: Mapping[str, str] = {}, announce: Callable[[str], None] = lambda _: still_working()):
        self._lost = lost
        self._announce = announce
        self._allowance = Allowance()
        self._names = MemberNames()

    def read(self, name: str, data: bytes) -> Iterator[Parsed]:
        return self._walk("", Member(name, data), depth=0)

    def _walk(self, path: str, file: Member, depth: int) -> Iterator[Parsed]:
        source = file.data if path else b""
        self._announce(path)
        try:
            if path in self._lost:
                raise Unreadable(self._lost[path])
            content, members = self._open(file, depth)
            if content is not None:
                content = _finished(content)
        except Exception as error:
            yield Parsed(path, source, None, "skipped" if isinstance(error, Unsupported) else "failed", _reason(error))
            return
        found = content is not None
        if found:
            yield Parsed(path, source, content)
        for member in members:
            if not is_litter(member.name):
                found = True
                yield from self._walk(self._names.claim(path, member.name), member, depth + 1)
                self._announce(path)
        if not found:
            yield Parsed(path, source, None, "failed", "It holds no documents. Check that it is the right file.")

    def _open(self, file: Member, depth: int) -> tuple[Content | None, Iterable[Member]]:
        """A file's own content, if it has any, and the files inside it."""
        if file.problem:
            raise file.problem
        if not file.data:
            raise Unreadable("It is empty. Check that it was copied or downloaded in full.")
        if len(file.data) > limits.FILE_BYTES:
            raise Unreadable(f"It is larger than {limits.FILE_BYTES:,} bytes. Split it into smaller files.")
        format = detect(file.name, file.data)
        if format in ("zip", "mbox", "eml", "msg"):
            if depth >= limits.NESTING:
                raise Unreadable(f"It lies inside {limits.NESTING} other files. Take it out and add it by itself.")
            return self._open_container(format, file.data)
        if file.data.startswith(ZIP_SIGNATURES):  # an Office file is an archive too
            from citeboard.documents.readers.archive import unpacked_size

            self._allowance.take(0, unpacked_size(file.data))
        return _read_document(format, file.data), ()

    def _open_container(self, format: str, data: bytes) -> tuple[Content | None, Iterable[Member]]:
        if format == "zip":
            from citeboard.documents.readers.archive import unpack

            return None, unpack(data, self._allowance)
        from citeboard.documents.readers import mail

        content, members = (None, mail.split_mailbox(data)) if format == "mbox" else mail.read_message(data, format)
        self._allowance.take(len(members), sum(len(member.data) for member in members))
        return content, members


def _read_document(format: str, data: bytes) -> Content:
    match format:
        case "txt":
            from citeboard.documents.readers.plain import read_plain

            return read_plain(decode(data))
        case "md":
            from citeboard.documents.readers.markdown import read_markdown

            return read_markdown(decode(data))
        case "json":
            from citeboard.documents.readers.json import read_json

            return read_json(decode(data))
        case "csv" | "tsv":
            from citeboard.documents.readers.sheets import read_delimited

            return read_delimited(decode(data), format)
        case "html":
            from citeboard.documents.readers.html import read_html

            return read_html(data)
        case "mhtml":
            from citeboard.documents.readers.mail import read_web_archive

            return read_web_archive(data)
        case "docx":
            from citeboard.documents.readers.word import read_word

            return read_word(data)
        case "xlsx":
            from citeboard.documents.readers.sheets import read_workbook

            return read_workbook(data)
        case "pptx":
            from citeboard.documents.readers.slides import read_slides

            return read_slides(data)
        case "pdf" | "image":
            from citeboard.documents.readers.pdf import read_image, read_pdf

            return read_pdf(data) if format == "pdf" else read_image(data)
        case _:
            from citeboard.documents.readers.legacy import convert

            content = _read_document(*convert(format, data))
            content.format = format
            return content


def _finished(content: Content) -> Content:
    from citeboard.documents.structure import find_structure

    if not content.text or content.text.isspace():
        raise Unreadable(
            content.unread[0].reason if content.unread else "It holds no text. Check that it is the right file."
        )
    content.text = _SURROGATE.sub("\ufffd", content.text)  # half a character cannot be stored
    still_working()
    return find_structure(content)


def _reason(error: Exception) -> str:
    if isinstance(error, Unreadable | Unsupported):
        return str(error)
    if isinstance(error, ImportError):
        return f"Its reader could not be loaded ({error}). Install Citeboard again."
    if isinstance(error, MemoryError):
        return "Reading it took more memory than there is. Split it into smaller files."
    detail = " ".join(f"{type(error).__name__}: {error}".split())[:200].encode(errors="replace").decode()
    return f"It is damaged, or in a form that is not understood ({detail}). Open it, save it again and add that copy."
