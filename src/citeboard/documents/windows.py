"""Cuts a document into windows that a model reads one at a time, and proves that they leave nothing out."""

import json
from bisect import bisect_left, bisect_right
from hashlib import sha256
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from citeboard.documents.passages import fold, passages_in, words_hash, words_start
from citeboard.documents.places import heading_path, reading, terms_used
from citeboard.documents.structure.sentences import is_finished
from citeboard.records.content import Content, Kind, Passage

DEFAULT_SIZE = 12_000
_UNREAD = frozenset({Kind.FURNITURE, Kind.CONTENTS})
_LONGEST_EXCERPT = 300


class Line(NamedTuple):
    """A passage as a worker is shown it."""

    passage: int  # its index in `Content.passages`: not part of the key
    kind: Kind
    text: str


class Packet(NamedTuple):
    """What a window's reader needs of the text outside it."""

    overlap: str  # the last line of the window before
    heading_path: tuple[str, ...]
    table_header: str  # caption, scale and columns, where the window opens inside a table
    definitions: tuple[tuple[str, str], ...]  # each term, with the opening words of its definition
    overlap_hash: str
    state_hash: str


class Window(NamedTuple):
    """Consecutive passages. `lines` leaves out page furniture and contents pages; `passages` does not."""

    start: int
    end: int
    passages: range
    lines: tuple[Line, ...]
    packet: Packet
    key: str  # of the packet and the lines' words: what a worker sees, and nothing else
    chain: str  # of the exact text of this window and all before it


def windows(content: Content, size: int = DEFAULT_SIZE) -> list[Window]:
    """Windows whose lines hold at most `size` characters, unless one passage alone is longer."""
    if not content.passages:
        return []
    lines = _lines(content)
    cuts = _cuts(content, lines, size)
    edges = [0, *(lines[cut].passage for cut in cuts[1:-1]), len(content.passages)]
    made: list[Window] = []
    for (first, last), (first_passage, last_passage) in zip(pairwise(cuts), pairwise(edges), strict=True):
        passages = range(first_passage, last_passage)
        made.append(_window(content, passages, tuple(lines[first:last]), made[-1] if made else None, size))
    return made


def check_coverage(content: Content, windows: list[Window]) -> list[str]:
    """What is wrong with these windows as a complete, ordered reading of the text."""
    problems = []
    lines = _lines(content)
    position = next_passage = 0
    previous = None
    for number, window in enumerate(windows, 1):
        if window.start < position or window.passages.start < next_passage:
            problems.append(f"Window {number} is out of order, or repeats text.")
        elif content.text[position : window.start].strip() or window.passages.start > next_passage:
            problems.append(f"The text from {position} to {window.start} is in no window.")
        if window.chain != _chain(previous, content.text[window.start : window.end]):
            problems.append(f"Window {number} does not follow from the text and the window before it.")
        first, last = (bisect_left(lines, edge, key=attrgetter("passage")) for edge in _ends(window.passages))
        if list(window.lines) != lines[first:last] or window.passages != passages_in(content, window.start, window.end):
            problems.append(f"The lines of window {number} are not those of its text.")
        packet = window.packet
        if packet != _packet(_overlap(previous), packet.heading_path, packet.table_header, packet.definitions):
            problems.append(f"The packet of window {number} does not match its hashes, or the window before it.")
        if window.key != _key(packet, window.lines):
            problems.append(f"The key of window {number} is not that of its content.")
        position, next_passage, previous = window.end, window.passages.stop, window
    if content.text[position:].strip():
        problems.append(f"The text from {position} to {len(content.text)} is in no window.")
    covered = [0, *(edge for passage in content.passages for edge in (passage.start, passage.end)), len(content.text)]
    problems += [
        f"The text from {start} to {end} is in no passage."
        for start, end in zip(covered[::2], covered[1::2], strict=True)
        if content.text[start:end].strip()
    ]
    return problems


def _ends(passages: range) -> tuple[int, int]:
    return passages.start, passages.stop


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


def _cuts(content: Content, lines: list[Line], size: int) -> list[int]:
    """Split whatever is too long at its highest-ranking boundary.

    A boundary's rank comes from the words beside it, so whether it is cut depends only on the text nearby.
    """
    offsets = [0, *accumulate(len(line.text) for line in lines)]
    ranked = sorted(range(1, len(lines)), key=lambda cut: _rank(content, lines[cut - 1], lines[cut]), reverse=True)
    cuts = [0, len(lines)]
    for shortest in (size // 3, 0):
        for cut in ranked:
            after = bisect_right(cuts, cut)
            before_it, after_it = offsets[cut] - offsets[cuts[after - 1]], offsets[cuts[after]] - offsets[cut]
            if before_it + after_it > size and min(before_it, after_it) > shortest:
                cuts.insert(after, cut)
    return cuts


def _rank(content: Content, before: Line, line: Line) -> tuple[int, str]:
    """Best before a heading, then between paragraphs, then between sentences; worst just under a heading."""
    passage = content.passages[line.passage]
    if before.kind in (Kind.HEADING, Kind.TABLE_HEADER):
        fitness = 0
    elif line.kind is Kind.HEADING:
        fitness = 4
    elif line.kind is Kind.ROW or not is_finished(content.text, content.passages[before.passage]):
        fitness = 1
    else:
        fitness = 3 if passage.block != content.passages[before.passage].block else 2
    return fitness, words_hash(line.text)


def _window(content: Content, passages: range, lines: tuple[Line, ...], previous: Window | None, size: int) -> Window:
    start, end = content.passages[passages[0]].start, content.passages[passages[-1]].end
    opening = content.passages[lines[0].passage if lines else passages[0]]
    packet = _packet(
        _overlap(previous),
        tuple(heading_path(content, opening)),
        _table_header(content, opening),
        _definitions(content, lines, start, end, size // 4),
    )
    return Window(start, end, passages, lines, packet, _key(packet, lines), _chain(previous, content.text[start:end]))


def _overlap(previous: Window | None) -> str:
    return previous.lines[-1].text if previous and previous.lines else ""


def _table_header(content: Content, passage: Passage) -> str:
    index = content.blocks[passage.block].table
    if index is None:
        return ""
    table = content.tables[index]
    return "\n".join(filter(None, (table.caption, table.scale, " | ".join(filter(None, table.columns)))))


def _definitions(
    content: Content, lines: tuple[Line, ...], start: int, end: int, room: int
) -> tuple[tuple[str, str], ...]:
    """The terms used here and defined elsewhere, as many as fit: the longer a term, the less it can be guessed."""
    used: dict[str, Passage] = {}
    for line in lines:
        passage = content.passages[line.passage]
        for definition in terms_used(content, passage.start, passage.end):
            if not start <= definition.start < end and definition.term not in used:
                used[definition.term] = content.passages[passages_in(content, definition.start, definition.end)[0]]
    kept = []
    for term in sorted(used, key=lambda term: (-term.count(" "), term)):
        words = _excerpt(_shown(content, used[term], is_automatic=True), term)
        if (room := room - len(term) - len(words)) < 0:
            break
        kept.append((term, words))
    return tuple(kept)


def _excerpt(words: str, term: str) -> str:
    """The words after “Term” means, or before (the “Term”)."""
    quoted = max(words.find(f"“{term}"), words.find(f'"{term}'))
    end = max(_LONGEST_EXCERPT, max(quoted, words.find(term)) + len(term) + 3)
    start = end - _LONGEST_EXCERPT
    return ("…" if start else "") + words[start:end] + ("…" if end < len(words) else "")


def _packet(overlap: str, path: tuple[str, ...], header: str, definitions: tuple[tuple[str, str], ...]) -> Packet:
    return Packet(
        overlap, path, header, definitions, _sha256(overlap), _sha256(json.dumps([path, header, definitions]))
    )


def _key(packet: Packet, lines: tuple[Line, ...]) -> str:
    return _sha256(json.dumps([packet.overlap_hash, packet.state_hash, [(line.kind, line.text) for line in lines]]))


def _chain(previous: Window | None, text: str) -> str:
    return _sha256((previous.chain if previous else "") + text)


def _sha256(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()
