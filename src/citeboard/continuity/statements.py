"""A sentence taken apart into what it is about, and what it says of that."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from citeboard.continuity.vocabulary import CONDITIONS, FILLERS, NEGATIONS, PARTIALS, UNIVERSALS, Sense, sense
from citeboard.text.folding import fold
from citeboard.text.ordinary_words import FUNCTION_WORDS, ROLE_WORDS, is_ordinary, word_set
from citeboard.text.patterns import any_of
from citeboard.text.quantities import Quantity, find_quantities

_LONGEST = 600
_SPELLINGS = {
    "n't": "not",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
    "prior to": "before",
    "subsequent to": "after",
    **dict.fromkeys(("required to", "obligated to", "agrees to", "undertakes to"), "obliged"),
    **dict.fromkeys(("permitted to", "allowed to", "free to", "right to"), "entitled"),
    **dict.fromkeys(("prohibited from", "barred from", "forbidden to"), "cannot"),
    **dict.fromkeys(("failed to", "no longer"), "not"),
    **dict.fromkeys(("under this agreement", "under the agreement", "as a matter of fact"), "hereby"),
    "only some": "some",
}
_TOKEN = re.compile(
    rf"""(?:no|not)\ (?:\w+er|more|less)\ than | (?:{any_of(phrase for phrase in _SPELLINGS if " " in phrase)})\b
       | non[-\ ]?[^\W\d_]+ | \w+?(?=n't) | n't | \w+(?:\.\d+)* | [,;]""",
    re.VERBOSE,
)
_ORDER = {"before": -1, "preceded": -1, "precedes": -1, "after": 1, "followed": 1, "follows": 1}
# A sentence that points outside itself, asks, tabulates or reports a disagreement states nothing on its own.
_NO_STATEMENT = re.compile(
    r"""\A\W* (?: it | its | they | their | he | she | his | her | such | these | those | that | another
              | this\ (?:is|was) )\b
      | \b (?: such | respectively | otherwise | whereas | differs? | discrepan\w+ | inconsisten\w+ | contradict\w+
             | disagree\w* | conflicts?\ with | (?:instead\ of|rather\ than) ) \b
      | [|\t] | [?:]\s*\Z""",
    re.VERBOSE,
)
_PAST = word_set("was were did had rose fell grew took won lost began sold bought gave made came stood lent met")
_PRESENT = word_set("is are shall will must has have does do remains remain")
_PERMISSIVE = word_set("may can could might cannot entitled")
_LEGAL_FORMS = word_set("inc ltd llc plc corp limited gmbh co")
_EMPTY = FILLERS | NEGATIONS | _LEGAL_FORMS
_QUANTIFIERS = UNIVERSALS | PARTIALS
_NO_NOUNS = FUNCTION_WORDS | FILLERS
_PARTIES = ROLE_WORDS - {"agreement", "contract", "subsidiary", "parent", "owner"}
_NO_SUBJECTS = FUNCTION_WORDS - {"never", "already"}


class Word(NamedTuple):
    written: str  # in lower case
    sense: Sense
    before: str  # the token before it
    is_party: bool
    qualifies: bool  # whether a word of substance comes straight after, as in "secured loans"


class Figure(NamedTuple):
    quantity: Quantity
    before: str
    picks_out: bool  # whether it says which thing is meant, as in "the 10 mg dose" or "if it exceeds $5"


class Statement(NamedTuple):
    text: str
    topic: frozenset[str]  # two statements can contradict each other only if this is equal
    words: tuple[Word, ...]
    figures: tuple[Figure, ...]
    tokens: frozenset[str]
    mood: Literal["is", "was", "may"]
    is_negated: bool
    scope: Literal["", "all", "some", "not all"]
    order: int  # -1 if the words up to `pivot` come before the rest in time, 1 if after
    pivot: int


@lru_cache(maxsize=8192)
def read_statement(sentence: str) -> Statement | None:
    """None if the sentence cannot be judged by itself."""
    if len(sentence) > _LONGEST or _NO_STATEMENT.search(folded := fold(sentence)):
        return None
    pieces = list(_pieces(sentence, folded))
    tokens = [token for token, _ in pieces]
    words: list[Word] = []
    figures: list[Figure] = []
    frame: set[str] = set()  # conditions, which must be the same word for word
    negations = order = pivot = 0
    scope: Literal["", "all", "some", "not all"] = ""
    in_condition = False
    for at, (token, piece) in enumerate(pieces):
        before, after = tokens[at - 1] if at else "", tokens[at + 1] if at + 1 < len(tokens) else ""
        is_fronted = token in _ORDER and (not words or order != 0)
        in_condition = (in_condition and token not in ",;") or token in CONDITIONS or is_fronted
        if isinstance(piece, Quantity):
            is_modifier = before in ("the", "its", "their", "for") and _has_substance(after)
            is_modifier |= before == "with" and _PRESENT.isdisjoint(tokens[:at]) and _PAST.isdisjoint(tokens[:at])
            figures.append(Figure(piece, before, in_condition or is_modifier))
        elif in_condition:
            frame |= {f"if {token}"} if token not in ("the", "a", "an") else set()
        elif token in NEGATIONS and after not in ("exceed", "limited", "only", "all", "every"):
            negations += 1
        elif token in _QUANTIFIERS and (token in ("all", "some") or not words):
            scope = "some" if token in PARTIALS else "not all" if before == "not" else "all"
        elif token in _ORDER:
            order, pivot = _ORDER[token], len(words)
        elif _has_substance(token, piece, at):
            words.append(
                Word(token, _sense(token, piece, at), before, _is_party(token, piece, at), _has_substance(after))
            )
    is_fragment = (
        not sentence.rstrip().endswith((".", "。")) and ":" not in sentence and FUNCTION_WORDS.isdisjoint(tokens)
    )
    if not words or is_fragment or negations > 1:
        return None
    topic = frozenset({word.sense.base for word in words} | frame | ({"in order"} if order else set()))
    mood = _mood(tokens)
    return Statement(
        sentence, topic, tuple(words), tuple(figures), frozenset(tokens), mood, bool(negations), scope, order, pivot
    )


def _pieces(sentence: str, folded: str) -> Iterator[tuple[str, str | Quantity]]:
    """Each token in lower case, with its own spelling; "#" with each figure."""
    position, last = 0, ""
    for quantity in [*find_quantities(sentence), None]:
        for match in _TOKEN.finditer(folded, position, quantity.start if quantity else len(folded)):
            is_month = match.start() > 0 and sentence.startswith("May", match.start()) and match[0] == "may"
            last = "May" if is_month else _SPELLINGS.get(match[0], match[0])
            yield re.sub("[- ]", "", last) if last.startswith("non") else last, sentence[match.start() : match.end()]
        if quantity:
            yield (fold(quantity.text), quantity.text) if _is_label(quantity, last) else ("#", quantity)
            position, last = quantity.end, "#"


def _is_label(quantity: Quantity, before: str) -> bool:
    """The 2 of "cohort 2", the "second" of "second instalment", and the 4.2 that opens a clause."""
    follows_noun = before.isalpha() and before not in _NO_NOUNS and not before.endswith(("s", "ed"))
    is_small = (
        quantity.kind == "number" and quantity.text.isdigit() and sense(before).base not in ("sell", "buy", "hold")
    )
    is_clause_number = not before and re.fullmatch(r"\d+\.\d+", quantity.text) is not None
    return quantity.ordinal or is_clause_number or (is_small and follows_noun)


def _has_substance(token: str, written: str = "", at: int = 0) -> bool:
    if token == "a" and written == "A" and at:  # "Tranche A"
        return True
    is_bound = token.endswith(" than")
    return token not in ",;#" and not is_bound and token not in _EMPTY


def _sense(token: str, written: str, at: int) -> Sense:
    """A capital in mid-sentence marks a name or a defined term, which has no synonym and no opposite."""
    is_name = at > 1 and written[0].isupper() and token not in ("agreement", "contract")
    plain = sense(token)
    return Sense(token) if is_name and (plain.side or plain.is_denied) else plain


def _is_party(token: str, written: str, at: int) -> bool:
    return token in _PARTIES or (written[0].isupper() and (at > 0 or not is_ordinary(token)))


def _mood(tokens: list[str]) -> Literal["is", "was", "may"]:
    """By the first verb that shows it."""
    if not _PERMISSIVE.isdisjoint(tokens):
        return "may"
    for token in tokens:
        if token in _PRESENT:
            return "is"
        if token in _PAST:
            return "was"
    verbs = (token for before, token in pairwise(tokens) if before not in _NO_SUBJECTS)
    return "was" if any(verb.endswith("ed") or verb == "paid" for verb in verbs) else "is"
