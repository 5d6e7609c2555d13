"""What comes of reading one file."""

from collections.abc import Generator, Iterable
from typing import Literal, Protocol, TypeVar

from msgspec import Struct

from citeboard.records.content import Content

K = TypeVar("K")


class Parsed(Struct):
    """One document out of a file. A message with attachments, a mailbox or an archive gives several."""

    member: str  # "" for the file itself, else the path inside it: "attachment.docx", "inner.zip/lease.pdf"
    source: bytes  # the member's own bytes; empty for the file itself, which the caller has
    content: Content | None  # None if it was not read
    state: Literal["read", "failed", "skipped"] = "read"
    reason: str = ""


class ReadFiles(Protocol):
    """Reads each (key, name, data), and gives the results in the same order."""

    def __call__(self, files: Iterable[tuple[K, str, bytes]]) -> Generator[tuple[K, list[Parsed]], None, None]: ...
