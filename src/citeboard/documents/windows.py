"""Cuts a document into windows that a model reads one at a time, and proves that they leave nothing out."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from citeboard.documents.packets import Packet, digest, overlap_of, packet_for
from citeboard.documents.passages import fold, words_hash, words_start
from citeboard.documents.places import reading
from citeboard.documents.structure.sentences import is_finished
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.errors import Error

__all__ = ["DEFAULT_SIZE", "Line", "Packet", "Window", "check_coverage", "cut", "halves", "validate", "windows"]

DEFAULT_SIZE = 16_000
_UNREAD = frozenset({Kind.FURNITURE, Kind.CONTENTS})
_LINE_COST = 5  # its number in a prompt, which counts when lines are short


class Line(NamedTuple):
    """A passage as a worker is shown it, or a part of one that is too long for a window."""

    passage: int  # its index in `Content.passages`: not part of the key
    kind: Kind
    text: str


class Window(NamedTuple):
    """Consecutive passages. `lines` leaves out page furniture and contents pages; `passages` does not.

    A passage that is cut in parts belongs to each window that holds one of them.
    """

    start: int
    end: int
    passages: range
    lines: tuple[Line, ...]
    packet: Packet
    key: str  # of the packet and the lines' words: what a worker sees, and nothing else
    chain: str  # of the exact text of this window and all before it


def windows(content: Content, size: int = DEFAULT_SIZE) -> list[Window]:
    """Windows whose lines hold at most `size` characters, and whose packets at most a quarter of that."""
    return cut(content, _lines(content), size)


def cut(content: Content, lines: Sequence[Line], size: int) -> list[Window]:
    """Windows of these lines, however their passages are worded."""
    if not content.passages:
        return []
    parts = [part for line in lines for part in _parts(line, size)]
    return _windows(content, parts, _cuts(content, parts, size), range(len(content.passages)), "", size)


def halves(content: Content, window: Window) -> list[Window]:
    """Two windows that can take this one's place in its chain; none if it has a single line."""
    lines = window.lines
    if len(lines) < 2:
        return []
    offsets = _offsets(lines)

    def merit(at: int) -> tuple[int, int]:
        off_centre = abs(2 * offsets[at] - offsets[-1])
        return _rank(content, lines[at - 1], lines[at])[0] if off_centre * 3 <= offsets[-1] else -1, -off_centre

    cuts = [0, max(range(1, len(lines)), key=merit), len(lines)]
    size = max(offsets[-1], 4 * window.packet.characters)
    return _windows(content, lines, cuts, window.passages, window.packet.overlap, size)


def validate(content: Content, windows: Sequence[Window]) -> None:
    """Refuse windows that are not a complete, ordered reading of the text."""
    if problems := check_coverage(content, windows):
        raise Error(f"{problems[0].removesuffix('.')}: run `citeboard verify`, and add the document again.")


def check_coverage(content: Content, windows: Sequence[Window]) -> list[str]:
    """What is wrong with these windows as a complete, ordered reading of the text."""
    problems = []
    previous = None
    chain = _Chain(content)
    for number, window in enumerate(windows, 1):
        problems += [f"Window {number} {fault}." for fault in _faults(content, previous, window, chain)]
        previous = window
    position = previous.end if previous else 0
    if content.text[position:].strip():
        problems.append(f"The text from {position} to {len(content.text)} is in no window.")
    by_passage = groupby((line for window in windows for line in window.lines), attrgetter("passage", "kind"))
    if [(*passage, "".join(part.text for part in parts)) for passage, parts in by_passage] != _lines(content):
        problems.append("The windows' lines are not those of the text.")
    covered = [0, *(edge for passage in content.passages for edge in (passage.start, passage.end)), len(content.text)]
    problems += [
        f"The text from {start} to {end} is in no passage."
        for start, end in zip(covered[::2], covered[1::2], strict=True)
        if content.text[start:end].strip()
    ]
    return problems


class _Chain:
    """The hash of the text as far as each window goes. It does not depend on the cuts, so a window can be halved."""

    def __init__(self, content: Content) -> None:
        self._content, self._position, self._hash = content, 0, sha256()

    def through(self, passages: range) -> str:
        content = self._content
        end = content.passages[passages.stop].start if passages.stop < len(content.passages) else len(content.text)
        self._hash.update(content.text[self._position : end].encode(errors="surrogatepass"))
        self._position = end
        return self._hash.hexdigest()


def _faults(content: Content, previous: Window | None, window: Window, chain: _Chain) -> Iterator[str]:
    passages, lines, packet = window.passages, window.lines, window.packet
    last = previous.lines[-1] if previous and previous.lines else None
    expected = (previous.passages.stop if previous else 0) - bool(last and lines and last.passage == lines[0].passage)
    if passages.start != expected:
        yield "follows a gap" if passages.start > expected else "is out of order, or repeats text"
    if not 0 <= passages.start < passages.stop <= len(content.passages):
        yield "is not of this text"
        return
    if (window.start, window.end) != _span(content, passages) or any(line.passage not in passages for line in lines):
        yield "does not lie where it says"
    if window.chain != chain.through(passages):
        yield "does not follow from the text and the window before it"
    follows = last.text.endswith(packet.overlap.removeprefix("…")) if last and packet.overlap else not last
    if not packet.is_intact or not follows or (packet.overlap and not last):
        yield "has a packet that does not match its hashes, or the window before it"
    if window.key != _key(packet, lines):
        yield "has a key that is not that of its content"


def _lines(content: Content) -> list[Line]:
    is_automatic = _is_numbered_automatically(content)
    return [
        Line(index, passage.kind, words)
        for index, passage in enumerate(content.passages)
        if passage.kind not in _UNREAD and (words := _shown(content, passage, is_automatic))
    ]


def _is_numbered_automatically(content: Content) -> bool:
    numbers = {block.start for block in content.blocks if block.automatic}
    return any(section.number and section.start in numbers for section in content.sections)


def _shown(content: Content, passage: Passage, is_automatic: bool) -> str:
    """Automatic numbers are not shown, so references to them are masked: each insertion would change them."""
    words = reading(content, passage)
    if not is_automatic:
        return words
    references = content.references
    first = bisect_left(references, words_start(content, passage), key=attrgetter("start"))
    position = 0
    for reference in references[first : bisect_left(references, passage.end, first, key=attrgetter("start"))]:
        cited = fold(content.text[reference.start : reference.end])
        target = None if reference.section is None else content.sections[reference.section]
        if not reference.external and not (target and target.annex) and (at := words.find(cited, position)) >= 0:
            name, space, _ = cited.partition(" ")
            masked = f"{name} #" if space and name.isalpha() else "#"
            words, position = words[:at] + masked + words[at + len(cited) :], at + len(masked)
    return words


def _parts(line: Line, size: int) -> Iterator[Line]:
    """Parts that join to give the line, cut after a cell, a clause or a word where there is one."""
    text, start, longest = line.text, 0, max(size // 2, 1)
    while len(text) + _LINE_COST > size and len(text) - start > longest:
        joints = (
            at + len(joint)
            for joint in (" | ", "; ", ", ", " ")
            if (at := text.rfind(joint, start + longest // 2, start + longest)) >= 0
        )
        end = next(joints, start + longest)
        yield line._replace(text=text[start:end])
        start = end
    yield line._replace(text=text[start:]) if start else line


def _offsets(lines: Sequence[Line]) -> list[int]:
    return [0, *accumulate(len(line.text) + _LINE_COST for line in lines)]


def _cuts(content: Content, lines: list[Line], size: int) -> list[int]:
    """Split whatever is too long at its highest-ranking boundary.

    A boundary's rank comes from the words beside it, so whether it is cut depends only on the text nearby.
    """
    offsets = _offsets(lines)
    ranked = sorted(range(1, len(lines)), key=lambda at: _rank(content, lines[at - 1], lines[at]), reverse=True)
    cuts = [0, len(lines)]
    for shortest in (size // 3, 0):
        for at in ranked:
            after = bisect_right(cuts, at)
            before_it, after_it = offsets[at] - offsets[cuts[after - 1]], offsets[cuts[after]] - offsets[at]
            if before_it + after_it > size and min(before_it, after_it) > shortest:
                cuts.insert(after, at)
    return cuts


def _rank(content: Content, before: Line, line: Line) -> tuple[int, str]:
    """Best before a heading, then between paragraphs, then between sentences; worst just under a heading."""
    passage = content.passages[line.passage]
    if before.kind in (Kind.HEADING, Kind.TABLE_HEADER) or before.passage == line.passage:
        fitness = 0
    elif line.kind is Kind.HEADING:
        fitness = 4
    elif line.kind is Kind.ROW or not is_finished(content.text, content.passages[before.passage]):
        fitness = 1
    else:
        fitness = 3 if passage.block != content.passages[before.passage].block else 2
    return fitness, words_hash(line.text)


def _windows(
    content: Content, lines: Sequence[Line], cuts: list[int], whole: range, overlap: str, size: int
) -> list[Window]:
    made = []
    chain = _Chain(content)
    for first, last in pairwise(cuts):
        own = tuple(lines[first:last])
        stop = max(lines[last].passage, own[-1].passage + 1) if last < len(lines) else whole.stop
        passages = range(own[0].passage if first else whole.start, stop)
        read = [content.passages[line.passage] for line in own] or [content.passages[passages.start]]
        overlap = overlap_of(lines[first - 1].text, size) if first else overlap
        packet = packet_for(content, read, overlap, size, partial(_shown, content, is_automatic=True))
        made.append(
            Window(*_span(content, passages), passages, own, packet, _key(packet, own), chain.through(passages))
        )
    return made


def _span(content: Content, passages: range) -> tuple[int, int]:
    return content.passages[passages[0]].start, content.passages[passages[-1]].end


def _key(packet: Packet, lines: tuple[Line, ...]) -> str:
    return digest(json.dumps([packet.overlap_hash, packet.state_hash, [(line.kind, line.text) for line in lines]]))
