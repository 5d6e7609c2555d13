"""Whether two sentences cannot both hold. They must be about the same thing and differ in one respect only."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from citeboard.checks.conflicts.values import agree, figure_value
from citeboard.continuity.statements import Figure, Statement, Word, read_statement
from citeboard.continuity.vocabulary import sense
from citeboard.text.ordinary_words import word_set
from citeboard.text.quantities import Quantity, same_value

Kind = Literal["number", "date", "negation", "opposite", "parties", "status", "order", "quantifier"]
_Clash = tuple[Kind, str]

# What happens once has one date. A board can meet, and revenue rise, on many.
_ONCE = "start expire mature maturity sign close closing found born birth died deadline date effective complete launch"
# A duty to notify or indemnify often runs both ways. These seldom do.
_ONE_WAY = "pay owe buy sell lend lease license own supply deliver employ appoint guarantee repay"
_BOTH_WAYS = word_set(
    """and or with between met meets married joined partner partners affiliate notified informed told wrote called
    emailed contacted thanked sent indemnifies releases released grants agrees acknowledges represents warrants"""
)
_LONGEST_SEQUENCE = 9  # words; in a longer sentence, "before" seldom joins its two halves
_DIRECTIONS = word_set("from to since until by")


class Contradiction(NamedTuple):
    kind: Kind
    before: str
    after: str
    reason: str


def contradiction(a: str, b: str) -> Contradiction | None:
    """How the two sentences contradict each other, if code can be sure that they do."""
    ours, theirs = read_statement(a), read_statement(b)
    return between(ours, theirs) if ours and theirs else None


def between(a: Statement, b: Statement) -> Contradiction | None:
    if a.topic != b.topic:
        return None
    found = [clash for respect in _RESPECTS if (clash := respect(a, b)) is not None]
    # Two differences make two cases ("5% in 2023", "6% in 2024"), or cancel out ("not allowed", "prohibited").
    if len(found) != 1 or not found[0]:
        return None
    return Contradiction(found[0][0], a.text, b.text, found[0][1])


# In one respect: None if the two are alike, a clash if they exclude each other, and () if they only differ.
_Verdict = _Clash | tuple[()] | None


def _figures(a: Statement, b: Statement) -> _Verdict:
    ours, theirs = [], list(b.figures)
    for figure in a.figures:
        if twin := next((other for other in theirs if _is_same(figure, other)), None):
            theirs.remove(twin)
        else:
            ours.append(figure)
    if not ours and not theirs:
        return None
    if len(ours) != 1 or len(theirs) != 1 or a.mood != b.mood or (a.is_negated and not ours[0].quantity.bound):
        return ()
    (one,), (other,) = ours, theirs
    if one.picks_out or other.picks_out or _direction(one) != _direction(other) or a.scope == "some":
        return ()
    if a.mood == "was" and any(text.startswith(("A ", "An ")) for text in (a.text, b.text)):
        return ()  # "A payment of $50 was made" leaves room for others
    x, y = one.quantity, other.quantity
    is_date = x.kind in ("date", "time")
    if not _exclude(x, y) or (is_date and not _has_one_date(a, one)):
        return ()
    return "date" if is_date else "number", f"One says {x.text} and the other {y.text}."


def _direction(figure: Figure) -> str:
    """A rise to 5% is not a rise by 5%, nor is a term from May one until May."""
    is_plain = figure.quantity.bound or (figure.before == "by" and figure.quantity.kind != "date")
    return figure.before if figure.before in _DIRECTIONS and not is_plain else ""


def _is_same(a: Figure, b: Figure) -> bool:
    return a.quantity.bound == b.quantity.bound and same_value(a.quantity, b.quantity) is True


def _exclude(x: Quantity, y: Quantity) -> bool:
    if agree(figure_value(x, ""), figure_value(y, "")) is not False:
        return False
    if x.bound == y.bound or {x.bound, y.bound} == {"", "about"}:
        return x.bound not in ("more than", "less than")
    low, high = sorted((x, y), key=attrgetter("value"))
    return (
        x.unit == y.unit and low.bound in ("", "at most", "less than") and high.bound in ("", "at least", "more than")
    )


def _has_one_date(statement: Statement, date: Figure) -> bool:
    has_amount = any(
        figure.quantity.kind not in ("date", "time") and not figure.picks_out for figure in statement.figures
    )
    if date.before in ("of", "at", "for", "ended", "ending", "during") and date.quantity.kind == "date":
        return date.before == "for" and "scheduled" in statement.tokens
    if _has_any(statement, _ONCE) or "due" in statement.tokens:
        return not has_amount or date.before != "in"
    is_passive = not statement.tokens.isdisjoint({"is", "was", "were", "be", "place", "occurred", "arrived"})
    is_exact = date.quantity.kind == "time" or bool(date.quantity.dates[0].day)
    return is_passive and is_exact and not has_amount


def _has_any(statement: Statement, words: str) -> bool:
    return any(sense(word).base in statement.topic for word in words.split())


def _polarity(a: Statement, b: Statement) -> _Verdict:
    """Negation and scope together, since "some did not" denies "all did" and agrees with "some did"."""
    if a.is_negated == b.is_negated and (a.scope == b.scope or {a.scope, b.scope} == {"", "all"}):
        return None
    if "was" in (a.mood, b.mood) and a.mood != b.mood:
        return ()
    whole, part = sorted((a, b), key=lambda one: one.scope in ("some", "not all"))
    if whole.scope in ("some", "not all"):
        return ()
    if part.scope not in ("some", "not all"):
        denial, other = (a, b) if a.is_negated else (b, a)
        if other.mood == "may" != denial.mood and denial.tokens.isdisjoint({"shall", "must"}):
            return ()  # one who may renew need not, and perhaps will not
        return "negation", "One denies what the other states."
    if whole.is_negated:
        is_affirmed = part.scope == "some" and not part.is_negated
        return ("quantifier", "One says none and the other some.") if is_affirmed else ()
    return ("quantifier", "One says all and the other only some.") if whole.scope else ()


def _terms(a: Statement, b: Statement) -> _Verdict:
    ours, theirs = _unmatched(a, b), _unmatched(b, a)
    if not ours and not theirs:
        return None
    if len(ours) != 1 or len(theirs) != 1 or a.is_negated or a.scope == "some":
        return ()
    (one,), (other,) = ours, theirs
    if one.sense.side != other.sense.side and (one.sense.is_denied or other.sense.is_denied):
        return ()
    if not (_is_said_of(a, one) and _is_said_of(b, other)) or "may" in (a.mood, b.mood):
        return ()
    kind: Kind = "status" if "status" in (one.sense.kind, other.sense.kind) else "opposite"
    if a.mood != b.mood:  # what was pending can be approved by now, and what was approved cannot be pending
        past, present = (one, other) if a.mood == "was" else (other, one)
        if kind != "status" or past.sense.is_denied or (present.sense.side and not present.sense.is_denied):
            return ()
    return kind, f"One says “{one.written}” and the other “{other.written}”."


def _unmatched(ours: Statement, theirs: Statement) -> list[Word]:
    senses = {word.sense[:3] for word in theirs.words}
    return [word for word in ours.words if word.sense[:3] not in senses]


def _is_said_of(statement: Statement, word: Word) -> bool:
    """Whether the word says something of the subject. In "secured loans bear interest" it picks the subject out."""
    if word is statement.words[0] or word.before in ("the", "for", "of", "on", "to", "all", "any", "each"):
        return False
    is_verb = word.written.endswith(("s", "d")) or word.written in ("rose", "fell", "grew", "won", "lost")
    return not word.qualifies or word.before in ("a", "an") or (is_verb and not word.sense.is_denied)


def _order(a: Statement, b: Statement) -> _Verdict:
    if not a.order:
        return None
    (first, second), (other_first, other_second) = _events(a), _events(b)
    is_swapped = bool(
        (first - second) & (other_second - other_first) and (second - first) & (other_first - other_second)
    )
    if (a.order == b.order) != is_swapped:
        return () if is_swapped else None
    is_measured = any(figure.quantity.kind not in ("date", "duration") for figure in a.figures)  # "$5 before tax"
    is_habit = a.words[0].written.endswith("s") and not a.words[0].is_party  # "Samples are taken before dosing"
    if (
        is_measured
        or is_habit
        or len(a.words) > _LONGEST_SEQUENCE
        or a.is_negated
        or a.mood != b.mood
        or a.mood == "may"
    ):
        return ()
    return "order", "They put the same events in opposite orders."


def _events(statement: Statement) -> tuple[set[str], set[str]]:
    bases = [word.sense.base for word in statement.words]
    return set(bases[: statement.pivot]), set(bases[statement.pivot :])


def _parties(a: Statement, b: Statement) -> _Verdict:
    ours, theirs = _cast(a), _cast(b)
    shared = [party for party in ours if party in theirs]
    if shared == [party for party in theirs if party in ours] or _order(a, b):
        return None
    if len(shared) != 2 or a.mood != b.mood or a.mood == "may" or a.is_negated:
        return ()
    if _outline(a) != _outline(b) and ("by" in a.tokens) == ("by" in b.tokens):
        return ()
    is_duty = not a.tokens.isdisjoint({"shall", "will", "must", "obliged"})
    if not a.tokens.isdisjoint(_BOTH_WAYS) or (is_duty and not _has_any(a, _ONE_WAY)):
        return ()
    first, second = (" ".join(party).title() for party in shared)
    return "parties", f"{first} and {second} have changed places."


def _cast(statement: Statement) -> list[tuple[str, ...]]:
    """The parties, the one that acts first."""
    cast: list[tuple[str, ...]] = []
    last = ""
    for word in statement.words:
        if word.is_party and cast and word.before == last and last in cast[-1]:
            cast[-1] += (word.written,)
        elif word.is_party:
            cast.append((word.written,))
        last = word.written
    cast = list(dict.fromkeys(cast))
    text = statement.text.lower()
    return sorted(cast, key=lambda party: f"by {party[0]}" not in text and f"by the {party[0]}" not in text)


def _outline(statement: Statement) -> list[str]:
    """The words with each party blanked, and the directions between them."""
    blanked = ("" if word.is_party else word.sense.base for word in statement.words)
    return [base for base, _ in groupby(blanked)] + sorted(statement.tokens & _DIRECTIONS)


_RESPECTS: tuple[Callable[[Statement, Statement], _Verdict], ...] = (_figures, _polarity, _terms, _order, _parties)
