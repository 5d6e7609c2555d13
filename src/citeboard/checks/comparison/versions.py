"""Compares two versions of one text: what was reworded, removed and added."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from citeboard.checks.comparison.alignment import Pairing, align, shingles
from citeboard.checks.comparison.effects import Effects
from citeboard.checks.comparison.excerpts import clipped, joined
from citeboard.checks.comparison.paragraphs import Paragraph, Token, paragraphs, tokens
from citeboard.checks.comparison.redline import Edit, edits, marked, part, written
from citeboard.checks.comparison.values import Difference, Value, agree, alike, values_in
from citeboard.documents.passages import passages_in
from citeboard.documents.places import heading_path
from citeboard.documents.structure.markers import LETTERS
from citeboard.records.content import UNSPOKEN, Content, Kind
from citeboard.records.documents import Document, Span
from citeboard.records.entries import Severity, Sought
from citeboard.records.findings import Spotted

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_]+")
_ITEM_LETTER = re.compile(rf"{LETTERS}|\d{{1,2}}")
_ENDS_OF_ITEMS = frozenset({";", ",", ".", ":", "and", "or"})
_TURNING_WORDS = frozenset({"not", "no", "non", "never", "shall", "must", "may", "except", "unless", "without", "only"})
_MOST_SPELLED_OUT = 3
_MANY_PHRASES = 500


def are_versions(baseline: Content, draft: Content) -> bool:
    """Whether much of each text is the other's very wording."""
    ours, theirs = (_phrases(content) for content in (baseline, draft))
    shared, (fewer, more) = len(ours & theirs), sorted((len(ours), len(theirs)))
    # Two short texts on one subject share many phrases by chance. Two long ones of a size do not.
    is_rewrite = shared >= max(_MANY_PHRASES, 0.2 * more) and 2 * fewer >= more
    return is_rewrite or shared >= max(0.5 * fewer, 0.3 * more, 1)


def _phrases(content: Content) -> set[tuple[str, ...]]:
    spoken = (content.text[passage.start : passage.end] for passage in content.passages if passage.kind not in UNSPOKEN)
    return shingles(_WORD.findall(" ".join(spoken).casefold()), 3)


class _Version:
    def __init__(self, document: Document) -> None:
        self.id, self.content, self.text = document.id, document.content, document.content.text
        self.paragraphs = paragraphs(self.content)
        self._starts = [paragraph.start for paragraph in self.paragraphs]
        self._reference_starts = [reference.start for reference in self.content.references]

    def paragraph_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def tokens(self, indexes: Iterable[int]) -> list[Token]:
        return [token for index in indexes for token in tokens(self.content, self.paragraphs[index].passages)]

    def target(self, changed: Sequence[Token]) -> int | None:
        """If the tokens are part of a cross-reference, the paragraph that opens the clause it points to."""
        place = bisect_right(self._reference_starts, changed[0].start) - 1
        reference = self.content.references[place] if place >= 0 else None
        if reference is None or reference.section is None or changed[-1].end > reference.end:
            return None
        start = self.content.sections[reference.section].start
        at = self.paragraph_at(start)
        return at if at >= 0 and start < self.paragraphs[at].passages[-1].end else at + 1

    def frame(self, index: int) -> int | None:
        """The paragraph that gives this one its sense: the words that lead into it, or its heading."""
        first = self.paragraphs[index].passages[0]
        if first.lead_in is not None:
            return self.paragraph_at(self.content.passages[first.lead_in].start)
        is_headed = index > 0 and self.paragraphs[index - 1].passages[-1].kind is Kind.HEADING
        opens_clause = first.section is not None and self.content.sections[first.section].start >= first.start
        return index - 1 if is_headed and not opens_clause else None

    def whole(self, indexes: Iterable[int]) -> list[Span]:
        passages = (passage for index in indexes for passage in self.paragraphs[index].passages)
        return joined(Span(self.id, passage.start, passage.end) for passage in passages)

    def around(self, words: Sequence[Token], changes: Iterable[range]) -> list[Span]:
        """The sentences that the changes touch, or that they stand next to."""
        touched = (part(words, change) or [words[max(change.start - 1, 0)]] for change in changes)
        indexes = sorted({at for run in touched for at in passages_in(self.content, run[0].start, run[-1].end)})
        passages = (self.content.passages[index] for index in indexes)
        return joined(Span(self.id, one.start, one.end) for one in passages if one.kind not in UNSPOKEN)

    def topic(self, paragraph: Paragraph) -> str:
        path = heading_path(self.content, paragraph.passages[0])
        if path and path[-1] != self.content.title:
            return clipped(path[-1].strip("“”"))
        return clipped(written(self.text, tokens(self.content, paragraph.passages[:1])), 50)


class Revision:
    """The changes from one version to the next."""

    def __init__(self, baseline: Document, draft: Document) -> None:
        self._old, self._new = _Version(baseline), _Version(draft)
        self._pairings = align(self._old.paragraphs, self._new.paragraphs)
        self._successors = {index: pairing.new for pairing in self._pairings for index in pairing.old}
        self._effects = Effects(draft.content)

    def findings(self) -> list[Spotted]:
        """In the order of the draft. An unchanged clause has none."""
        return [finding for pairing in self._pairings if (finding := self._finding(pairing))]

    def counterpart(self, span: Span) -> list[Span]:
        """Where the draft has the paragraph in which a span of the baseline starts."""
        return self._new.whole(self._successors.get(self._old.paragraph_at(span.start), ()))

    def paragraph_of(self, span: Span) -> int:
        """The number of the baseline's paragraph in which a span starts."""
        return self._old.paragraph_at(span.start)

    def _finding(self, pairing: Pairing) -> Spotted | None:
        old, new = self._old, self._new
        if not pairing.new:
            return self._one_sided("omitted", "The draft drops this", old, pairing.old, Sought((new.id,), ""))
        if not pairing.old:
            return self._one_sided("added", "The draft adds this", new, pairing.new, Sought((old.id,), ""))
        if [old.paragraphs[index].words for index in pairing.old] == [new.paragraphs[at].words for at in pairing.new]:
            return self._move(pairing) if pairing.moved else None
        before, after = old.tokens(pairing.old), new.tokens(pairing.new)
        changes = [edit for edit in edits(before, after) if not self._is_renumbering(before, after, edit)]
        return self._rewording(pairing, before, after, changes) if changes else None

    def _one_sided(self, kind: str, says: str, side: _Version, indexes: list[int], sought: Sought) -> Spotted:
        paragraph, words = side.paragraphs[indexes[0]], written(side.text, side.tokens(indexes))
        is_heading = all(passage.kind in (Kind.HEADING, Kind.TITLE) for passage in paragraph.passages)
        message = f"{says} {'heading' if is_heading else 'wording'}: “{clipped(words, 120)}”"
        severity: Severity = "low" if is_heading else "medium"
        return Spotted(kind, side.topic(paragraph), message, severity, tuple(side.whole(indexes)), sought)

    def _move(self, pairing: Pairing) -> Spotted | None:
        before, after = self._old.frame(pairing.old[0]), self._new.frame(pairing.new[0])
        if before is None or after is None or after in self._successors.get(before, ()):
            return None
        message = "The wording is the same, but it now stands under other words, which may change its effect."
        cited = [*self._old.whole(pairing.old)[:1], *self._new.whole(pairing.new)[:1]]
        cited += [self._old.whole([before])[-1], self._new.whole([after])[-1]]
        return Spotted("review", self._new.topic(self._new.paragraphs[pairing.new[0]]), message, "medium", tuple(cited))

    def _is_renumbering(self, before: list[Token], after: list[Token], edit: Edit) -> bool:
        """A reference that follows its clause, an item's new letter, or the "; and" of a list that has a new end."""
        went, came = part(before, edit.old), part(after, edit.new)
        if edit.old.stop == len(before) and edit.new.stop == len(after):
            words = {token.word for token in (*went, *came)}
            if words <= _ENDS_OF_ITEMS and not words >= {"and", "or"} and words & {";", "."}:
                return True
        if not (went and came):
            return False
        targets = self._old.target(went), self._new.target(came)
        if targets[0] is not None and targets[1] is not None:
            return targets[1] in self._successors.get(targets[0], ())
        return _is_item_letter(before, edit.old) and _is_item_letter(after, edit.new)

    def _rewording(self, pairing: Pairing, before: list[Token], after: list[Token], changes: list[Edit]) -> Spotted:
        old, new = self._old, self._new
        was, now = old.around(before, (edit.old for edit in changes)), new.around(after, (edit.new for edit in changes))
        differences = self._differences(before, after, changes)
        facts = {"redline": marked(old.text, before, new.text, after, changes)}
        if differences:
            message, effects = self._effects.told(differences)
            facts |= effects
            if len(changes) > len(differences):
                message += " Other words changed too."
        else:
            pairs = [
                (written(old.text, part(before, one.old)), written(new.text, part(after, one.new))) for one in changes
            ]
            message = _spelled_out(list(dict.fromkeys(pairs)))
        words = {token.word.lower() for one in changes for token in (*part(before, one.old), *part(after, one.new))}
        severity: Severity = "medium" if any(word.isalnum() for word in words) else "low"
        if differences or words & _TURNING_WORDS:
            severity = "high"
        cited = tuple(span for span in chain.from_iterable(zip_longest(was, now)) if span)
        return Spotted("changed", new.topic(new.paragraphs[pairing.new[0]]), message, severity, cited, facts=facts)

    def _differences(self, before: list[Token], after: list[Token], changes: list[Edit]) -> list[Difference]:
        """The figures that took another's place."""
        ours, theirs = (
            values_in(side.content, words[0].start, words[-1].end)
            for side, words in ((self._old, before), (self._new, after))
        )
        found: dict[tuple[int, int], Difference] = {}
        for edit in changes:
            went, came = _touched(ours, before, edit.old), _touched(theirs, after, edit.new)
            if len(went) == len(came) == 1 and alike(went[0], came[0]) and agree(went[0], came[0]) is False:
                found[went[0].start, came[0].start] = Difference(went[0], came[0])
        return list(found.values())


def _touched(values: Sequence[Value], words: Sequence[Token], change: range) -> list[Value]:
    if change:
        start, end = words[change.start].start, words[change[-1]].end
        return [value for value in values if value.start < end and start < value.end]
    at = words[change.start].start if change.start < len(words) else words[-1].end
    return [value for value in values if value.start < at < value.end]


def _is_item_letter(words: Sequence[Token], change: range) -> bool:
    """The "b" of "; (b)", but not of "clause (b)" nor the 5 of "five (5)"."""
    if len(change) != 1 or change.start < 2 or change.stop >= len(words):
        return False
    lead, opening, letter, closing = (token.word for token in words[change.start - 2 : change.stop + 1])
    follows_item = lead in _ENDS_OF_ITEMS and (change.start < 3 or words[change.start - 3].word != ")")
    return (opening, closing) == ("(", ")") and follows_item and bool(_ITEM_LETTER.fullmatch(letter))


def _spelled_out(changes: list[tuple[str, str]]) -> str:
    told = [
        f"“{clipped(went)}” becomes “{clipped(came)}”"
        if went and came
        else f"“{clipped(went or came)}” is {'struck out' if went else 'put in'}"
        for went, came in changes[:_MOST_SPELLED_OUT]
    ]
    more = len(changes) - len(told)
    return "; ".join(told) + (f"; and {more} more." if more else ".")
