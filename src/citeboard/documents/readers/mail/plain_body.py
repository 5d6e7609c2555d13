"""The plain-text body of a message."""

import re
from itertools import groupby
from typing import NamedTuple

from citeboard.documents.readers.mail.history import find_history

_QUOTE_MARKS = re.compile(r"(?:> ?)*+")
_COMPARISON = re.compile(r">=? ?[$€£]?\d")


class Stretch(NamedTuple):
    text: str
    quoted: bool


class _Line(NamedTuple):
    text: str
    depth: int


def stretches(body: str, flowed: bool, delete_space: bool) -> list[Stretch]:
    """The body without its ">" marks, cut where its author changes. The flags are those of RFC 3676."""
    lines = _unquoted(body.split("\n"), flowed)
    if flowed:
        lines = _unflowed(lines, delete_space)
    quoted = find_history([line.text for line in lines], [line.depth > 0 for line in lines])
    runs = groupby(zip(lines, quoted, strict=True), key=lambda pair: (pair[1], pair[0].depth))
    found = (Stretch("\n".join(line.text.rstrip() for line, _ in run).strip("\n"), key[0]) for key, run in runs)
    return [stretch for stretch in found if stretch.text]


def _unquoted(raw: list[str], flowed: bool) -> list[_Line]:
    lines: list[_Line] = []
    for is_marked, group in groupby(raw, key=lambda line: line.startswith(">")):
        run = list(group)
        # "> 5% of revenue" is a threshold, and would change its meaning with its sign gone.
        is_announced = any(line.text.rstrip().endswith("wrote:") for line in lines[-2:])
        if not is_marked or (not flowed and not is_announced and all(map(_COMPARISON.match, run))):
            lines += (_Line(line.removeprefix(" ") if flowed else line, 0) for line in run)
            continue
        for line in run:
            text = _QUOTE_MARKS.sub("", line, count=1)
            lines.append(_Line(text, line.count(">", 0, len(line) - len(text))))
    return lines


def _unflowed(lines: list[_Line], delete_space: bool) -> list[_Line]:
    """A line that ends in a space runs on, except the one that opens a signature."""
    paragraphs: list[tuple[list[str], int]] = []
    is_open = False
    for line in lines:
        runs_on = line.text.endswith(" ") and line.text != "-- "
        if not (is_open and line.text not in ("", "-- ") and line.depth == paragraphs[-1][1]):
            paragraphs.append(([], line.depth))
        paragraphs[-1][0].append(line.text[:-1] if runs_on and delete_space else line.text)
        is_open = runs_on
    return [_Line("".join(pieces), depth) for pieces, depth in paragraphs]
