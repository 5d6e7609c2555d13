"""Follows spans from one version of a document to the next."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, pairwise

from citeboard.documents.passages import fold, passages_in, words_start
from citeboard.records.content import Content, Kind, Passage

Span = tuple[int, int]

_PASSES = 4
_NEARBY = 100  # passages
# How alike, out of 100, a passage must be to count as another's new wording.
_ALIKE_IN_ITS_PLACE, _ALIKE_NEARBY, _ALIKE_ANYWHERE = 45, 55, 75


class Relocation:
    """Pairs the passages that two versions share. Page furniture is paired apart, since pages move under the text."""

    def __init__(self, old: Content, new: Content) -> None:
        self._old, self._new = old, new
        self._pairs: dict[int, int] = {}
        for is_furniture in (False, True):
            before, after = _strand(old, is_furniture), _strand(new, is_furniture)
            pairs = _align([_identity(old.passages[i]) for i in before], [_identity(new.passages[i]) for i in after])
            self._pairs.update((before[left], after[right]) for left, right in pairs.items())
        self._taken = set(self._pairs.values())

    def follow(self, start: int, end: int) -> Span | None:
        """Where the same words now stand, if the passages that the span touches are unchanged and still adjacent."""
        touched = self._touched(start, end)
        if not touched or any(index not in self._pairs for index in touched):
            return None
        for before, after in pairwise(self._pairs[index] for index in touched):
            if after <= before or any(
                self._new.passages[i].kind is not Kind.FURNITURE for i in range(before + 1, after)
            ):
                return None
        return self._offset(touched[0], start, is_end=False), self._offset(touched[-1], end, is_end=True)

    def successor(self, start: int, end: int) -> Span | None:
        """The likely new wording of a span, in whole passages if it changed; none if it was deleted."""
        if same := self.follow(start, end):
            return same
        touched = self._touched(start, end)
        found = sorted(
            i for index in touched for i in ([self._pairs[index]] if index in self._pairs else self._rewording(index))
        )
        if not found:
            return None
        # Part of the span may have moved far away: keep the largest group that stayed together.
        groups = [[found[0]]]
        for before, after in pairwise(found):
            if sum(index in self._taken for index in range(before + 1, min(after, before + _NEARBY))) > 3:
                groups.append([])
            groups[-1].append(after)
        kept = max(groups, key=len)
        return self._new.passages[kept[0]].start, self._new.passages[kept[-1]].end

    def new_passages(self) -> list[Passage]:
        """The passages of the new version that the old one did not have."""
        return [passage for index, passage in enumerate(self._new.passages) if index not in self._taken]

    def _touched(self, start: int, end: int) -> list[int]:
        touched = passages_in(self._old, start, end)
        return [index for index in touched if self._old.passages[index].kind is not Kind.FURNITURE] or list(touched)

    def _offset(self, index: int, offset: int, is_end: bool) -> int:
        """The same place in the paired passage, whose spacing and automatic number may differ."""
        old, new = self._old.passages[index], self._new.passages[self._pairs[index]]
        old_words, new_words = words_start(self._old, old), words_start(self._new, new)
        if offset >= old.end:
            return new.end
        if offset < old_words or (is_end and offset == old_words):
            return new.start + len(self._new.text[new.start : new_words].rstrip()) if is_end else new.start
        if self._old.text[old_words : old.end] == self._new.text[new_words : new.end]:
            return new_words + offset - old_words
        passed = len("".join(self._old.text[old_words:offset].split()))
        visible = [at for at in range(new_words, new.end) if not self._new.text[at].isspace()]
        return visible[passed - 1] + 1 if is_end and passed else visible[passed]

    @cached_property
    def _fresh(self) -> dict[int, str]:
        return {
            index: _words(self._new, passage)
            for index, passage in enumerate(self._new.passages)
            if index not in self._taken and passage.kind not in (Kind.FURNITURE, Kind.CONTENTS)
        }

    def _rewording(self, index: int) -> list[int]:
        """The new passages most like an old one: sought between its unchanged neighbours, then anywhere."""
        from rapidfuzz import fuzz, process

        words = _words(self._old, self._old.passages[index])
        (before, left), (after, right) = self._neighbour(index, -1), self._neighbour(index, 1)
        around = {*self._fresh_run(left + 1, 1), *self._fresh_run(right - 1, -1)}
        nearby = {
            position: self._fresh[position]
            for position in sorted(around, key=lambda at: abs(at - left - index + before))
        }
        is_only_change = after - before == right - left == 2
        best = process.extractOne(
            words, nearby, scorer=fuzz.ratio, score_cutoff=_ALIKE_IN_ITS_PLACE if is_only_change else _ALIKE_NEARBY
        )
        # A sentence that grew or shrank by half is unlike itself as a whole, yet one holds the other.
        comparable = {position: other for position, other in nearby.items() if min(len(other), len(words)) > 25}
        best = best or process.extractOne(words, comparable, scorer=fuzz.partial_ratio, score_cutoff=85)
        if not best or best[1] < _ALIKE_ANYWHERE:
            best = process.extractOne(words, self._fresh, scorer=fuzz.ratio, score_cutoff=_ALIKE_ANYWHERE) or best
        if not best:
            return []
        found = [best[2]]
        for step in (1, -1):  # it may have been split in two
            wider = sorted([*found, best[2] + step])
            if best[2] + step in self._fresh:
                narrow, wide = (fuzz.ratio(words, " ".join(self._fresh[at] for at in run)) for run in (found, wider))
                found = wider if wide > narrow + 5 else found
        return found

    def _neighbour(self, index: int, step: int) -> tuple[int, int]:
        """The nearest unchanged passage on one side, in the old version and the new."""
        index += step
        while 0 <= index < len(self._old.passages):
            if index in self._pairs and self._old.passages[index].kind is not Kind.FURNITURE:
                return index, self._pairs[index]
            index += step
        return index, -1 if step < 0 else len(self._new.passages)

    def _fresh_run(self, first: int, step: int) -> Iterable[int]:
        for index in range(first, first + step * _NEARBY, step):
            if index in self._fresh:
                yield index
            elif not 0 <= index < len(self._new.passages) or self._new.passages[index].kind is not Kind.FURNITURE:
                return


def _strand(content: Content, is_furniture: bool) -> list[int]:
    return [index for index, passage in enumerate(content.passages) if (passage.kind is Kind.FURNITURE) == is_furniture]


def _identity(passage: Passage) -> str:
    # A heading that survives only on the contents page, or in a comment, is gone.
    return passage.hash + passage.kind if passage.kind in (Kind.CONTENTS, Kind.COMMENT) else passage.hash


def _words(content: Content, passage: Passage) -> str:
    return fold(content.text[words_start(content, passage) : passage.end])


def _align(old: list[str], new: list[str]) -> dict[int, int]:
    """Pair equal items. Those that occur once on each side anchor the rest, which pair by standing next to them."""
    pairs = {-1: -1, len(old): len(new)}
    taken = set(pairs.values())

    def pair_within(left: range, right: range, in_order: bool) -> None:
        places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for index in left:
            places[old[index]][0].append(index)
        for index in right:
            if index not in taken:
                places[new[index]][1].append(index)
        for lefts, rights in places.values():
            if len(lefts) == len(rights) and (in_order or len(lefts) == 1):
                pairs.update(zip(lefts, rights, strict=True))
                taken.update(rights)

    def spread() -> None:
        for step, indexes in ((1, range(len(old))), (-1, range(len(old) - 1, -1, -1))):
            for index in indexes:
                if index not in pairs and index - step in pairs:
                    partner = pairs[index - step] + step
                    if partner not in taken and 0 <= partner < len(new) and old[index] == new[partner]:
                        pairs[index] = partner
                        taken.add(partner)

    pair_within(range(len(old)), range(len(new)), in_order=False)
    spread()
    for attempt in range(1, _PASSES + 1):
        gaps = [list(run) for is_paired, run in groupby(range(len(old)), pairs.__contains__) if not is_paired]
        for gap in gaps:
            first, last = pairs[gap[0] - 1] + 1, pairs[gap[-1] + 1]
            if last - first <= 10 * len(gap) + _NEARBY:  # or else its neighbours have moved apart
                pair_within(range(gap[0], gap[-1] + 1), range(first, last), in_order=attempt == _PASSES)
        spread()
    del pairs[-1], pairs[len(old)]
    return pairs
