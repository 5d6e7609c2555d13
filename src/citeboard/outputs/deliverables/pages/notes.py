"""The words of a note: its documents, the places in each, and their quotes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard.outputs import wording
from citeboard.outputs.deliverables.characters import harmless
from citeboard.outputs.deliverables.extracts import extract
from citeboard.outputs.deliverables.model import Text
from citeboard.records.results import Citation

Note = list[str | int]  # words, and the numbers of other notes

_CAPTION = 60  # characters that a quote may have beyond the text, such as its heading, and still not be repeated
_BOTH_SIDES = 2  # a note with no more quotes than this keeps them, however long
_CLAUSE_NUMBER = re.compile(r"(?:[A-Z]{1,2}\d{1,3}|\d{1,3}|[A-Z])(?:\.\d{1,3})*\.|\(\w{1,4}\)")
_TELLING = re.compile(r"\d+(?:[.,-]\d+)*|[^\W\d]{4,}")


class Quote(NamedTuple):
    document: str
    place: str
    words: str  # in quotation marks; empty if the text itself shows them


class Sum(NamedTuple):
    expression: str
    result: str

    @property
    def figure(self) -> str:
        """The result without its hedges."""
        return self.result.removeprefix("about ").partition(" (")[0]


class Noter:
    """A passage is quoted once, and referred back to after that.

    With a `room`, in characters, a note keeps the quotes that bear most on its statement, and the rest go to `annex`.
    """

    def __init__(self, room: int | None = None) -> None:
        self._room = room
        self._notes: list[tuple[list[Quote], list[Sum]]] = []  # the quotes and the calculations of each
        self._quoted: dict[Quote, int] = {}
        self._calculated: dict[Sum, int] = {}  # the note that shows each
        self._stated: set[Sum] = set()

    def add(self, text: Text) -> Note:
        number, quotes = len(self._notes) + 1, list(dict.fromkeys(_quotes(text)))
        fresh = [one for one in quotes if one.words and one not in self._quoted]
        is_light = self._room is None or len(quotes) <= _BOTH_SIDES
        self._quoted |= dict.fromkeys(fresh if is_light else _kept(fresh, text, self._room or 0), number)
        self._notes.append((quotes, self._sums(text, number)))
        return self.note(number)

    def annex(self) -> list[tuple[int, Quote]]:
        """The quotes that no note has, each with the first note that cites it."""
        firsts: dict[Quote, int] = {}
        for number, (quotes, _) in enumerate(self._notes, 1):
            for quote in quotes:
                firsts.setdefault(quote, number)
        return [(number, quote) for quote, number in firsts.items() if quote.words and quote not in self._quoted]

    def note(self, number: int) -> Note:
        """As it stands now: a later note may have taken one of its quotes or sums."""
        quotes, sums = self._notes[number - 1]
        documents = defaultdict[str, dict[str, list[Quote]]](lambda: defaultdict(list))
        for quote in quotes:
            documents[quote.document][quote.place].append(quote)
        parts: list[Note] = [
            [", ".join(filter(None, ("" if index else document, place))), *self._after_place(alike, number)]
            for document, places in documents.items()
            for index, (place, alike) in enumerate(places.items())
        ]
        note = _joined([*parts, *self._calculations(sums, number)], "; ")
        if note and not str(note[-1]).endswith((".”", "?”")):
            note.append(".")
        return [harmless(bit) if isinstance(bit, str) else bit for bit in note]

    def _sums(self, text: Text, number: int) -> list[Sum]:
        """Each is shown where its result is first stated. One that is never stated goes with a sum that uses it."""
        words = text.about or text.words
        sums = list(dict.fromkeys(Sum(one.expression, one.result) for one in text.calculations))
        for one in sums:
            self._calculated.setdefault(one, number)
            if one not in self._stated and one.figure in words:
                self._stated.add(one)
                self._show(one, sums, number)
        return [one for one in sums if one.expression != one.result]

    def _show(self, one: Sum, sums: Sequence[Sum], number: int) -> None:
        self._calculated[one] = number
        for step in sums:
            if step not in self._stated and self._calculated.get(step) != number and step.figure in one.expression:
                self._show(step, sums, number)

    def _calculations(self, sums: Sequence[Sum], number: int) -> Iterator[Note]:
        """A step that another note shows leads on to the steps behind it, so those are not listed here."""
        here = [one for one in sums if self._calculated[one] == number]
        elsewhere = [one for one in sums if one not in here]
        behind = {one for one in elsewhere for later in elsewhere if later != one and one.figure in later.expression}
        if here:
            yield ["calculated as " + "; ".join(f"{one.expression.replace('*', '×')} = {one.result}" for one in here)]
        if others := sorted({self._calculated[one] for one in set(elsewhere) - behind or elsewhere}):
            yield ["from figures calculated in " if here else "calculated in ", *_notes(others)]

    def _after_place(self, quotes: Sequence[Quote], number: int) -> Note:
        here = " ".join(quote.words for quote in quotes if self._quoted.get(quote) == number)
        others = sorted({self._quoted.get(quote, number) for quote in quotes} - {number})
        elsewhere: list[Note] = []
        if others:
            elsewhere.append(_notes(others))
        if any(quote.words and quote not in self._quoted for quote in quotes):
            elsewhere.append(["annex"])
        see: Note = [" (see also " if here else " (see ", *_joined(elsewhere, " and "), ")"] if elsewhere else []
        return [f": {here}", *see] if here else see


def _kept(fresh: Sequence[Quote], text: Text, room: int) -> Iterator[Quote]:
    """Each is the one that shows most of what those before it do not. The first two need only be short themselves."""
    wanted, free = _telling(text.about or text.words), room
    left = {quote: _telling(quote.words) for quote in fresh}
    for count in range(len(fresh)):
        best = max(left, key=lambda quote: sum(1 + 2 * word[0].isdigit() for word in left[quote] & wanted))
        shown = left.pop(best)
        if len(best.words) <= (room if count < _BOTH_SIDES else free):
            wanted, free = wanted - shown, free - len(best.words)
            yield best


def _quotes(text: Text) -> Iterator[Quote]:
    shown = wording.folded(text.words).strip("“”") if text.quoted else ""
    for citation in text.citations:
        place, quote = wording.source(citation).removeprefix(f"{citation.document}, "), wording.folded(citation.quote)
        # A clause's number that is cited beside its words is no evidence. It says where they are.
        if any(_is_number_of(citation, other) for other in text.citations):
            continue
        for number in (other.quote.rstrip(".") for other in text.citations if _is_number_of(other, citation)):
            place += "" if place.endswith(f" {number}") else f", {number}"
        is_shown = shown and (quote in shown or (shown in quote and len(quote) < len(shown) + _CAPTION))
        yield Quote(citation.document, place, "" if is_shown else extract(quote, text.about or text.words))


def _is_number_of(number: Citation, clause: Citation) -> bool:
    is_next = clause.document == number.document and 0 < clause.start - number.end <= 2
    return is_next and bool(_CLAUSE_NUMBER.fullmatch(number.quote)) and not _CLAUSE_NUMBER.fullmatch(clause.quote)


def _telling(words: str) -> set[str]:
    return set(_TELLING.findall(words.casefold()))


def _notes(numbers: Sequence[int]) -> Note:
    return ["notes " if numbers[1:] else "note ", *_joined([[one] for one in numbers], ", ")]


def _joined(parts: Sequence[Note], between: str) -> Note:
    return [bit for part in parts for bit in (between, *part)][1:]
