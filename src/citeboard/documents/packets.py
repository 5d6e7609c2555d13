"""What a window's reader needs of the text outside it, in at most a quarter of the window's size."""

import json
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import NamedTuple

from citeboard.documents.places import heading_path, passages_in, terms_used
from citeboard.records.content import Content, Passage

_LONGEST_OVERLAP = 300
_LONGEST_EXCERPT = 240


class Packet(NamedTuple):
    overlap: str  # the end of the last line of the window before
    heading_path: tuple[str, ...]
    table_header: str  # caption, scale and columns, where the window opens inside a table
    definitions: tuple[tuple[str, str], ...]  # each term, with the opening words of its definition
    overlap_hash: str
    state_hash: str

    @property
    def characters(self) -> int:
        parts = (self.overlap, *self.heading_path, self.table_header, *map("".join, self.definitions))
        return sum(map(len, parts))

    @property
    def is_intact(self) -> bool:
        return self == _sealed(self.overlap, self.heading_path, self.table_header, self.definitions)


def packet_for(
    content: Content, passages: list[Passage], overlap: str, size: int, shown: Callable[[Passage], str]
) -> Packet:
    """For a window of these passages. `shown` gives the words of a definition."""
    room = size // 4 - len(overlap)
    path = _path(heading_path(content, passages[0]), min(room, size // 16))
    room -= sum(map(len, path))
    header = _table_header(content, passages[0], min(room, size // 8))
    room -= len(header)
    return _sealed(overlap, path, header, tuple(_definitions(content, passages, min(room, size // 8), shown)))


def overlap_of(line: str, size: int) -> str:
    return tail(line, max(2, min(size // 16, _LONGEST_OVERLAP)))


def tail(words: str, room: int) -> str:
    """As much of the end as fits, from the start of a word: the end of "$14,000" is no "4,000"."""
    if len(words) <= room:
        return words
    kept = words[len(words) - room :]
    return "…" + (kept.partition(" ")[2] or kept[1:]) if room > 0 else ""


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def _head(words: str, room: int) -> str:
    if len(words) <= room:
        return words
    return (words[:room].rpartition(" ")[0] or words[: room - 1]) + "…" if room > 1 else ""


def _sealed(overlap: str, path: tuple[str, ...], header: str, definitions: tuple[tuple[str, str], ...]) -> Packet:
    return Packet(overlap, path, header, definitions, digest(overlap), digest(json.dumps([path, header, definitions])))


def _path(headings: list[str], room: int) -> tuple[str, ...]:
    """The nearest headings say most."""
    while len(headings) > 1 and sum(map(len, headings)) > room:
        headings = headings[1:]
    return tuple(filter(None, (_head(heading, room) for heading in headings)))


def _table_header(content: Content, passage: Passage, room: int) -> str:
    """The scale is the last thing to go: without it, every figure is misread."""
    index = content.blocks[passage.block].table
    if index is None:
        return ""
    table = content.tables[index]
    scale = _head(table.scale, room)
    caption = _head(table.caption, (room - len(scale)) // 2 - 1)
    columns = _head(" | ".join(filter(None, table.columns)), room - len(scale) - len(caption) - 2)
    return "\n".join(filter(None, (caption, scale, columns)))


def _definitions(
    content: Content, passages: list[Passage], room: int, shown: Callable[[Passage], str]
) -> Iterable[tuple[str, str]]:
    """The terms used here and defined elsewhere, as many as fit: the longer a term, the less it can be guessed."""
    used: dict[str, Passage] = {}
    for passage in passages:
        for definition in terms_used(content, passage.start, passage.end):
            if not passages[0].start <= definition.start < passages[-1].end and definition.term not in used:
                used[definition.term] = content.passages[passages_in(content, definition.start, definition.end)[0]]
    longest = min(_LONGEST_EXCERPT, room * 2 // 3)
    for term in sorted(used, key=lambda term: (-term.count(" "), term)):
        words = _excerpt(shown(used[term]), term, longest)
        if (room := room - len(term) - len(words)) < 0 or not words:
            return
        yield term, words


def _excerpt(words: str, term: str, longest: int) -> str:
    """The words after “Term” means, or before (the “Term”)."""
    end = max(words.find(f"“{term}"), words.find(f'"{term}'), words.find(term)) + len(term) + 3
    return _head(words, longest) if end < longest else tail(words[:end], longest) + "…" * (end < len(words))
