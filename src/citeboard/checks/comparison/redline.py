"""Word-level changes between two wordings."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from citeboard.checks.comparison.alignment import numbered
from citeboard.checks.comparison.paragraphs import Token

_CONTEXT = 6  # tokens shown on each side of a change
_CHANCE = 2  # so few tokens between two longer changes are the same only by chance


class Edit(NamedTuple):
    """The tokens that went, and those that came in their place."""

    old: range
    new: range


def edits(old: Sequence[Token], new: Sequence[Token]) -> list[Edit]:
    before, after = numbered([token.word for token in old], [token.word for token in new])
    found: list[Edit] = []
    left = right = 0
    for block in Indel.opcodes(before, after).as_matching_blocks():
        edit = Edit(range(left, block.a), range(right, block.b))
        left, right = block.a + block.size, block.b + block.size
        if not (edit.old or edit.new):
            continue
        if found and _is_chance(old[found[-1].old.stop : edit.old.start], found[-1], edit):
            last = found.pop()
            edit = Edit(range(last.old.start, edit.old.stop), range(last.new.start, edit.new.stop))
        found.append(edit)
    return [edit for edit in found if not _is_spacing(part(old, edit.old), part(new, edit.new))]


def part(tokens: Sequence[Token], indexes: range) -> Sequence[Token]:
    return tokens[indexes.start : indexes.stop]


def written(text: str, tokens: Sequence[Token]) -> str:
    """The tokens as the document spells them, with one space wherever anything stood between two."""
    pieces, end = [], None
    for token in tokens:
        pieces.append(" " * (end is not None and token.start > end) + text[token.start : token.end])
        end = token.end
    return "".join(pieces)


def marked(old_text: str, old: Sequence[Token], new_text: str, new: Sequence[Token], changes: Sequence[Edit]) -> str:
    """The new wording around each change, as `git diff --word-diff` marks it: "within [-30-] {+45+} days"."""
    pieces, position = [], 0
    for number, edit in enumerate([*changes, None]):
        same = new[position : edit.new.start if edit else len(new)]
        head, tail = _CONTEXT * (number > 0), _CONTEXT * (edit is not None)
        if len(same) > head + tail + 2:
            pieces.append(f"{written(new_text, same[:head])} … {written(new_text, same[len(same) - tail :])}".strip())
        else:
            pieces.append(written(new_text, same))
        if edit:
            went = f"[-{written(old_text, part(old, edit.old))}-]" if edit.old else ""
            came = f"{{+{written(new_text, part(new, edit.new))}+}}" if edit.new else ""
            before = _space_before(old, edit.old.start) if went else _space_before(new, edit.new.start)
            after = _space_before(new, edit.new.stop) if came else _space_before(old, edit.old.stop)
            pieces += [before, f"{went} {came}".strip(), after]
            position = edit.new.stop
    return "".join(pieces)


def _space_before(tokens: Sequence[Token], index: int) -> str:
    return " " if 0 < index < len(tokens) and tokens[index - 1].end < tokens[index].start else ""


def _is_chance(between: Sequence[Token], before: Edit, after: Edit) -> bool:
    is_bracket = len(between) == 1 and not between[0].word.isalnum()
    sizes = (max(len(edit.old), len(edit.new)) for edit in (before, after))
    return is_bracket or (len(between) <= _CHANCE and min(sizes) > len(between))


def _is_spacing(old: Sequence[Token], new: Sequence[Token]) -> bool:
    """ "indemni- fication" is "indemnification", but "1 5" is not "15"."""
    before, after = ("".join(token.word for token in tokens).replace("-", "") for tokens in (old, new))
    return before == after and before.isalpha()
