"""Windows for use without a board: exact slices of a text, each with a packet that can be stored or sent."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from citeboard.continuity.sealing import Sealed, check_link, sealed
from citeboard.documents.packets import digest
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.reading import read_file
from citeboard.documents.structure import find_structure
from citeboard.documents.windows import DEFAULT_SIZE, Line, cut
from citeboard.records.content import Content
from citeboard.records.errors import Error

_SMALLEST = 100


@dataclass(frozen=True, kw_only=True)
class HandoffPacket(Sealed):
    count: int  # of the text's windows, so that a lost end shows
    start: int
    end: int
    overlap: str
    heading_path: tuple[str, ...]
    table_header: str
    definitions: tuple[tuple[str, str], ...]

    def validate(self, previous: "HandoffPacket | None" = None, text: str | None = None) -> None:
        """Raise `citeboard.Error` unless this is intact, comes straight after `previous`, and was made for `text`."""
        check_link(self, previous, text)


class Window(NamedTuple):
    text: str
    packet: HandoffPacket


def windows(source: str | os.PathLike[str], size: int = DEFAULT_SIZE) -> list[Window]:
    """Cut a text, or the file at a `Path`, into windows of at most `size` characters that join to give the text."""
    if size < _SMALLEST:
        raise Error(f"A window of {size} characters is too small to read: give a size of {_SMALLEST} or more.")
    content = _content(source)
    edges = [0, *(passage.start for passage in content.passages[1:]), len(content.text)]
    lines = [
        Line(index, passage.kind, content.text[start:end])
        for index, (passage, (start, end)) in enumerate(zip(content.passages, pairwise(edges), strict=False))
    ]
    pieces = cut(content, lines, size)
    made: list[Window] = []
    for index, piece in enumerate(pieces):
        text = "".join(line.text for line in piece.lines)
        start, previous = (made[-1].packet.end, made[-1].packet.chain) if made else (0, "")
        packet = HandoffPacket(
            index=index,
            text_hash=digest(text),
            previous=previous,
            count=len(pieces),
            start=start,
            end=start + len(text),
            overlap=piece.packet.overlap,
            heading_path=piece.packet.heading_path,
            table_header=piece.packet.table_header,
            definitions=piece.packet.definitions,
        )
        made.append(Window(text, sealed(packet)))
    return made


def validate(windows: Iterable[Window], source: str | os.PathLike[str] | None = None) -> None:
    """Raise `citeboard.Error` unless these are all the windows of one text (`source`, if given), intact, in order."""
    previous = None
    texts = []
    for text, packet in windows:
        packet.validate(previous, text)
        previous = packet
        texts.append(text)
    whole = source if source is None or isinstance(source, str) else _content(source).text
    if previous is None:
        if whole is None or whole.strip():
            raise Error("There are no windows: pass all that windows() gave.")
    elif len(texts) < previous.count:
        raise Error(f"The windows stop after {len(texts)} of {previous.count}: pass all that windows() gave.")
    elif whole is not None and "".join(texts) != whole:
        raise Error("The text has changed since these windows were made: make them again.")


def _content(source: str | os.PathLike[str]) -> Content:
    if isinstance(source, str):
        return find_structure(read_plain(source))
    path = Path(source)
    try:
        first, *others = read_file(path.name, path.read_bytes())
    except OSError as error:
        raise Error(f"{path} cannot be opened ({error.strerror}): check the path.") from None
    if others:
        raise Error(f"{path.name} holds {len(others) + 1} documents: add it to a board, and pass board.text() of one.")
    if first.content is None:
        raise Error(f"{path.name} cannot be read. {first.reason}")
    return first.content
