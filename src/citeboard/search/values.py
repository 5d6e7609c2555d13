"""The kind of value that a question asks for, and whether a text has one."""

import re
from enum import Enum

from citeboard.search.analysis import words
from citeboard.text.quantities import Quantity, find_quantities


class Wanted(Enum):
    """Each with the kinds of quantity that would answer."""

    MOMENT = ("date", "time", "duration")  # "within ten days" says when
    PERIOD = ("duration", "date")
    AMOUNT = ("money", "percent", "ratio", "measure", "number")
    NAME = ()
    FIGURE = ("money", "percent", "ratio", "measure", "number", "duration")


# The noun that heads "what is the … ?" says what is wanted.
_WHAT = r"\b(?:what|which)(?:['’]s)? (?:(?!(?:of|for|in|on|to|if|when|does|do|did|happens)\b)\S+ ){0,7}?"
_ENDS_PHRASE = (
    r"s?(?:[?.,]|$| (?:of|for|in|on|at|to|by|under|if|is|was|are|were|will|must|does|do|did|\w+(?:able|ed))\b)"
)
_AMOUNTS = (
    "amount|balance|cost|dose|fee|margin|number|percentage|premium|price|proportion|rate|ratio|rent|revenue|salary"
    "|share|size|sum|total|value|weight|worth"
)
_NAMED = "bank|company|entity|firm|individual|institution|organi[sz]ation|person"
_LIMITS = "cap|ceiling|floor|limit|maximum|minimum|threshold"
_ASKING = [
    (r"\bhow (?:long|soon|often|quickly|early|late|far (?:back|ahead|in advance))\b", Wanted.PERIOD),
    (r"\bhow (?:much|many) (?:notice|time|(?:\w+ )?days|weeks|months|years|hours)\b", Wanted.PERIOD),
    (r"\bhow (?:large|big|high|low|much (?:is|was|are|were|do|does|did|will|would|must|can|of))\b", Wanted.AMOUNT),
    (r"\bhow (?:much|many|old)\b", Wanted.FIGURE),
    (
        r"(?:^|, |\band )(?:by |until |since |from )?when (?:is|was|are|were|do|does|did|will|would|must|can|may)\b",
        Wanted.MOMENT,
    ),
    (_WHAT + "(?:date|deadline|day|year)" + _ENDS_PHRASE, Wanted.MOMENT),
    (_WHAT + "(?:duration|period|length)" + _ENDS_PHRASE, Wanted.PERIOD),
    (_WHAT + f"(?:{_AMOUNTS})" + _ENDS_PHRASE, Wanted.AMOUNT),
    (_WHAT + f"(?:{_LIMITS})" + _ENDS_PHRASE, Wanted.FIGURE),
    (r"\bwhat (?:is|was) the (?:most|least|largest|smallest|highest|lowest|maximum|minimum)\b", Wanted.FIGURE),
    (r"\bin (?:\w+ ){0,2}(?:dollars|euros|pounds|thousands|millions|billions|percents?|basis points)\b", Wanted.AMOUNT),
    (rf"\b(?:which|what) (?:\w+ )?(?:{_NAMED})\b(?!['’])|\bwho (?:is|was) the\b|\bis the name of\b", Wanted.NAME),
]
_LONGEST_QUESTION = 1000


def wanted(question: str) -> Wanted | None:
    """None if the question is not after a figure, a date or a name."""
    plain = " ".join(question[:_LONGEST_QUESTION].lower().split())
    return next((kind for pattern, kind in _ASKING if re.search(pattern, plain)), None)


def values(text: str, kind: Wanted, question: str) -> list[str]:
    """The text's values of the kind wanted, as written, other than those that the question itself gives."""
    if kind is Wanted.NAME:
        from citeboard.text.names import find_names

        given = set(words(question))
        return [name.text for name in find_names(text) if len(given.intersection(words(name.text))) < 2]
    return [quantity.text for quantity in quantities(text, kind) if not _is_given(quantity, question)]


def quantities(text: str, kind: Wanted) -> list[Quantity]:
    return [found for found in find_quantities(text) if found.kind in kind.value and not _is_incidental(found, kind)]


def _is_given(quantity: Quantity, question: str) -> bool:
    return f" {quantity.text}" in question and len(quantity.text) > 3


def _is_incidental(quantity: Quantity, kind: Wanted) -> bool:
    """The "two" of "the two parties" is no amount."""
    is_count = quantity.kind == "number" and (quantity.in_words or quantity.ordinal or len(quantity.text) == 1)
    return is_count and kind is Wanted.AMOUNT
