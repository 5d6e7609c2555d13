"""Pairs the paragraphs of two versions, despite renumbering, moves, splits and joins."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from citeboard.checks.comparison.paragraphs import Paragraph

_SHINGLE = 3
_COMMONEST_SHINGLE = 8  # one that more paragraphs share says nothing, and would make the search quadratic
_SHORTEST_MOVE = 5  # words; "5%" in another place is not the same clause
_NEIGHBOURS = 4
_ALIKE_IN_PLACE, _ALIKE_ANYWHERE = 0.35, 0.55
_PART_OF = 0.7


class Pairing(NamedTuple):
    """Indexes of paragraphs that stand for one another. One side is empty if they were removed or added."""

    old: list[int]
    new: list[int]
    moved: bool = False


def align(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> list[Pairing]:
    """Every paragraph is in one pairing. They come in the order of the new version."""
    pairings, gaps = _in_order(old, new)
    left, right = ({index for gap in gaps for index in gap[side]} for side in (0, 1))
    twins = defaultdict(list)
    for index in sorted(right, reverse=True):
        twins[new[index].words].append(index)
    for index in sorted(left):
        if len(old[index].words) >= _SHORTEST_MOVE and twins.get(old[index].words):
            pairings.append(Pairing([index], [twin := twins[old[index].words].pop()], moved=True))
            left.remove(index)
            right.remove(twin)
    pairings += _reworded(old, new, left, right, gaps)
    place = {index: float(pairing.new[0]) for pairing in pairings if pairing.new for index in pairing.old}
    for index in range(len(old)):
        place.setdefault(index, int(place.get(index - 1, -1) + 1) - 0.5)
    return sorted(pairings, key=lambda pairing: (pairing.new[0] if pairing.new else place[pairing.old[0]], pairing.old))


def numbered(*sequences: Sequence[object]) -> list[list[int]]:
    """Equal items get equal numbers, so that no comparison rests on a hash."""
    numbers: dict[object, int] = {}
    return [[numbers.setdefault(item, len(numbers)) for item in sequence] for sequence in sequences]


def _in_order(old: Sequence[Paragraph], new: Sequence[Paragraph]) -> tuple[list[Pairing], list[tuple[range, range]]]:
    """The longest run of unchanged paragraphs, and what lies between them."""
    before, after = numbered([one.words for one in old], [one.words for one in new])
    pairings, gaps, left, right = [], [], 0, 0
    for block in Indel.opcodes(before, after).as_matching_blocks():
        gaps.append((range(left, block.a), range(right, block.b)))
        pairings += [Pairing([block.a + step], [block.b + step]) for step in range(block.size)]
        left, right = block.a + block.size, block.b + block.size
    return pairings, gaps


def _reworded(
    old: Sequence[Paragraph], new: Sequence[Paragraph], left: set[int], right: set[int], gaps: list[tuple[range, range]]
) -> list[Pairing]:
    shared = _shared_shingles(old, new, left, right)
    in_place = {pair for gap in gaps for pair in _facing(*gap) if pair[0] in left and pair[1] in right}
    alone = {(before[0], after[0]) for before, after in gaps if len(before) == len(after) == 1}
    scored = []
    for pair in in_place | shared.keys():
        likeness = _likeness(old[pair[0]].words, new[pair[1]].words) + 0.15 * (pair in alone)
        if likeness >= (_ALIKE_IN_PLACE if pair in in_place else _ALIKE_ANYWHERE):
            scored.append((-likeness - 0.1 * (pair in in_place), pair))
    of_old: dict[int, Pairing] = {}
    of_new: dict[int, Pairing] = {}
    for _, (before, after) in sorted(scored):
        if before not in of_old and after not in of_new:
            of_old[before] = of_new[after] = Pairing([before], [after])
    pairings = list(of_old.values())
    for pairing in pairings:
        _take_in(pairing.old, old, _words(new, pairing.new), left, of_old)
        _take_in(pairing.new, new, _words(old, pairing.old), right, of_new)
    pairings += [Pairing([index], []) for index in left - of_old.keys()]
    return pairings + [Pairing([], [index]) for index in right - of_new.keys()]


def _take_in(
    side: list[int], paragraphs: Sequence[Paragraph], other: list[str], free: set[int], taken: dict[int, Pairing]
) -> None:
    """Extend one side over the neighbours whose words the other side holds: a paragraph was split or joined."""
    for step in (1, -1):
        while (index := (side[-1] if step > 0 else side[0]) + step) in free and index not in taken:
            wider = sorted([*side, index])
            gained = Indel.similarity(_words(paragraphs, wider), other) - Indel.similarity(
                _words(paragraphs, side), other
            )
            if gained / 2 < _PART_OF * len(paragraphs[index].words):
                break
            taken[index] = taken[side[0]]
            side[:] = wider


def _words(paragraphs: Sequence[Paragraph], indexes: list[int]) -> list[str]:
    return [word for index in indexes for word in paragraphs[index].words]


def _facing(before: range, after: range) -> Iterator[tuple[int, int]]:
    """The pairs that stand about as far into a gap, counted from either end."""
    for step, index in enumerate(before):
        for centre in (step, step + len(after) - len(before)):
            for other in after[max(centre - _NEIGHBOURS, 0) : max(centre + _NEIGHBOURS + 1, 0)]:
                yield index, other


def _shared_shingles(
    old: Sequence[Paragraph], new: Sequence[Paragraph], left: set[int], right: set[int]
) -> dict[tuple[int, int], int]:
    holders = defaultdict(list)
    for index in sorted(right):
        for shingle in shingles(new[index].words, _SHINGLE):
            holders[shingle].append(index)
    shared = {}
    for index in left:
        lists = (holders.get(shingle, ()) for shingle in shingles(old[index].words, _SHINGLE))
        counts = Counter(other for found in lists if len(found) <= _COMMONEST_SHINGLE for other in found)
        for other in sorted(counts, key=lambda other: (-counts[other], other))[:_NEIGHBOURS]:
            shared[index, other] = counts[other]
    return shared


def shingles(words: Sequence[str], size: int) -> set[tuple[str, ...]]:
    return set(zip(*(words[offset:] for offset in range(size)), strict=False))


def _likeness(a: Sequence[str], b: Sequence[str]) -> float:
    """From 0 to 1. A clause that doubled in length is still like itself, and so is one that keeps its opening."""
    a, b = ([word.casefold() for word in words if word.isalnum()] for words in (a, b))
    if not (a and b):
        return 0.0
    common = Indel.similarity(a, b) / 2
    whole, part = 2 * common / (len(a) + len(b)), common / min(len(a), len(b))
    return 0.7 * whole + 0.3 * part * (min(len(a), len(b)) >= _SHORTEST_MOVE or a[0] == b[0]) + 0.15 * (a[:3] == b[:3])
