"""The fewest words to strike out and put in, to turn one wording into another."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from citeboard.outputs.redlines.marks import Change

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W\d{_UNSPACED}]|[\u0300-\u036f])"
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|{_LETTER}+(?:['’]{_LETTER}+)*|\S")
_PLAIN = str.maketrans("‐‑–‘’“”", "---''\"\"")
_OPENING = re.compile(r"""(?:^|(?<=[\s(\[]))["']""")
_CHANCE = 2  # so few tokens between two longer changes are the same only by chance


def differences(text: str, start: int, end: int, new: str) -> list[Change]:
    """Spacing and the style of quotation marks are no difference."""
    ours, theirs = list(_TOKEN.finditer(text, start, end)), list(_TOKEN.finditer(new))
    found = []
    for went, came in _differing(*([token[0].translate(_PLAIN) for token in side] for side in (ours, theirs))):
        (first, last), (left, right) = _gap(ours, went, start, end), _gap(theirs, came, 0, len(new))
        if text[first:last][:1].isspace() and new[left:right][:1].isspace():
            first, left = first + _spaces(text[first:last]), left + _spaces(new[left:right])
        if text[first:last][-1:].isspace() and new[left:right][-1:].isspace():
            last, right = last - _spaces(text[first:last][::-1]), right - _spaces(new[left:right][::-1])
        found.append(Change(first, last, in_style_of(text, new)[left:right]))
    return found


def in_style_of(text: str, words: str) -> str:
    """With curled quotation marks, if those are what the document uses."""
    if not {'"', "'"} & set(words) or text.count("“") + text.count("’") <= text.count('"') + text.count("'"):
        return words
    opened = _OPENING.sub(lambda mark: "“" if mark[0] == '"' else "‘", words)
    return opened.replace('"', "”").replace("'", "’")


def _differing(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    numbers = {word: number for number, word in enumerate({*old, *new})}
    held: tuple[range, range] | None = None
    left = right = 0
    for block in Indel.opcodes(*([numbers[word] for word in side] for side in (old, new))).as_matching_blocks():
        went, came = range(left, block.a), range(right, block.b)
        left, right = block.a + block.size, block.b + block.size
        if not (went or came):
            continue
        if held:
            between, least = old[held[0].stop : went.start], min(max(map(len, held)), max(len(went), len(came)))
            if len(between) <= _CHANCE and least > len(between) and "|" not in between:
                went, came = range(held[0].start, went.stop), range(held[1].start, came.stop)
            else:
                yield held
        held = went, came
    if held:
        yield held


def _gap(tokens: list[re.Match[str]], changed: range, start: int, end: int) -> tuple[int, int]:
    """All that lies between the unchanged tokens on either side."""
    return (
        tokens[changed.start - 1].end() if changed.start else start,
        tokens[changed.stop].start() if changed.stop < len(tokens) else end,
    )


def _spaces(text: str) -> int:
    return len(text) - len(text.lstrip())
