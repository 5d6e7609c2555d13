"""Takes a value of a column's type out of the clause that was found for it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeboard.checks.cells.asking import TOPIC_SHARE, subject_of, topic_of
from citeboard.checks.cells.duties import duty_in
from citeboard.records.content import PartyMention
from citeboard.records.runs import Column, ColumnType
from citeboard.search import terms
from citeboard.text.names import find_names
from citeboard.text.quantities import Quantity, find_quantities, find_redactions, same_value
from citeboard.text.quantities.numerals import SCALES

QUANTITY_KINDS: dict[ColumnType, tuple[str, ...]] = {
    "date": ("date",),
    "duration": ("duration",),
    "amount": ("money", "percent", "ratio", "measure", "number"),
}
_SCALE_WORDS = {factor: f" {word}" for word, factor in SCALES.items()}
_NEAR = 30  # characters at which a word of the question counts half
_FARTHEST = 120
_CLEAR_LEAD = 1.5
_NEW_STATEMENT = re.compile(r";|, (?:with|then)\b|\b(?:and|or|but|unless|except|provided|if)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|no|never|neither)\b", re.IGNORECASE)


class Taken(NamedTuple):
    """Neither a value nor a blank means that code cannot tell: the clause must be read."""

    value: str = ""
    is_blank: bool = False


def take(column: Column, clause: str, parties: Sequence[PartyMention], scale: str = "", earlier: str = "") -> Taken:
    """`earlier` is the value that the clause amends, which it often repeats before it gives the new one.

    With an empty question, the clause is known to be the right one, and its only figure is the value.
    """
    if column.type == "party":
        return Taken(_party(clause, parties))
    if column.type not in QUANTITY_KINDS:
        return Taken()
    found = quantities_of(column.type, clause, scale)
    old = quantities_of(column.type, earlier)
    found = [one for one in found if not (len(old) == 1 and same_value(one, old[0]))] or found
    # One figure said twice is one candidate.
    named = [found[0] if same_value(one, found[0]) else one for one in found]
    places = [(Taken(written(name, scale)), one.start, one.end) for name, one in zip(named, found, strict=True)]
    places += [(Taken(is_blank=True), *span) for span in find_redactions(clause)]
    taken = _nearest(column.question, clause, places)
    return Taken() if any(one.words_disagree for one in found) else taken


def most_telling(question: str, sentences: Sequence[str]) -> str:
    """The sentences with the most of the question's words: a neighbour's figure is not the answer."""
    subject = subject_of(question)
    shared = [len(subject.intersection(terms(sentence))) for sentence in sentences]
    return " ".join(sentence for sentence, count in zip(sentences, shared, strict=True) if count == max(shared))


def quantities_of(type: ColumnType, text: str, scale: str = "") -> list[Quantity]:
    """A bare number or year counts only where there is nothing more definite."""
    if type == "amount" and re.fullmatch(r"[0-9]{4,18}", text):
        text = f"{int(text):,}"  # not a year, nor a reference number
    found = [one for one in find_quantities(text, scale=scale) if one.kind in QUANTITY_KINDS[type]]
    if type == "date":
        return [one for one in found if one.dates[0].month or one.dates[0].quarter or one.text == text.strip()]
    return [one for one in found if one.kind != "number"] or [one for one in found if not (one.in_words or one.ordinal)]


def written(quantity: Quantity, scale: str = "") -> str:
    """As the document writes it, with the sign, scale, bound and period that stand outside those words."""
    words = " ".join(quantity.text.split())
    if scale and quantity.kind in ("money", "number"):
        bare = find_quantities(words, scale="in units")
        factor = abs(quantity.value / bare[0].value) if bare and bare[0].value else 1
        words = re.sub(r"[()−–-]|(?<=[$€£]) ", "", words) + _SCALE_WORDS.get(int(factor), "")
        if bare and bare[0].kind == "number" and quantity.unit:
            words = f"${words}" if quantity.unit == "USD" else f"{quantity.unit} {words}"
    elif quantity.value < 0:
        words = re.sub(r"[()−–-]|(?<=[$€£]) ", "", words)
    per = f"per {quantity.per}" if quantity.per else ""
    return " ".join(filter(None, (quantity.bound, f"-{words}" if quantity.value < 0 else words, per)))


def same_figure(a: str, b: str) -> bool:
    """But for rounding, and for the sign, which tables show or leave out as they please."""
    ours, theirs = find_quantities(a, scale="in units"), find_quantities(b, scale="in units")
    if not (ours and theirs):
        return a == b
    return abs(abs(ours[0].value) - abs(theirs[0].value)) * 2 <= max(ours[0].precision, theirs[0].precision)


def _nearest(question: str, clause: str, places: list[tuple[Taken, int, int]]) -> Taken:
    """The candidate that is clearly nearest to the question's words, if the clause has those and ties it to them."""
    topic = topic_of(question)
    said = [(term, word.span()) for word in re.finditer(r"\S+", clause) for term in terms(word[0]) if term in topic]
    if len({term for term, _ in said}) < TOPIC_SHARE * len(topic):
        return Taken()
    pull: dict[Taken, float] = {}
    tied = set()
    for taken, start, end in places:
        nearness: dict[str, float] = {}
        for term, (left, right) in said:
            between = clause[right:start] if right <= start else clause[end:left]
            nearness[term] = max(nearness.get(term, 0), _NEAR / (_NEAR + len(between)))
            if len(between) <= _FARTHEST and not _NEW_STATEMENT.search(between):
                tied.add(taken)
        pull[taken] = max(pull.get(taken, 0), sum(nearness.values()))
    first, *others = sorted(pull, key=lambda taken: -pull[taken]) or [Taken()]
    is_clear = not others or pull[first] > _CLEAR_LEAD * pull[others[0]]
    return first if is_clear and (first in tied or not topic) else Taken()


def _party(clause: str, parties: Sequence[PartyMention]) -> str:
    """Whoever the clause binds, or else the one name in it."""
    if _DENIAL.search(clause):
        return ""
    if duty := duty_in(clause, parties):
        holders = [party.name for party in parties if duty.who.lower() in map(str.lower, party.aliases)]
        return f"{holders[0]} ({duty.who})" if len(holders) == 1 else duty.who
    names = {name.text for name in find_names(clause)}
    return names.pop() if len(names) == 1 else ""
