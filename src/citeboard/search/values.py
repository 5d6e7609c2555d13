"""The kind of value that a question asks for, and whether a text has one."""

import re

from citeboard.text.quantities import find_quantities

_AMOUNT = frozenset({"money", "percent", "measure", "number", "ratio"})
_TIME = frozenset({"date", "time", "duration"})
_WHAT = r"(?:what|which) (?:is|was|are|were|'s)? ?(?:[\w'’-]+ ){0,5}?"
_ASKED = [
    (re.compile(pattern), kinds)
    for pattern, kinds in [
        (r"how (?:long|soon|often|far (?:back|ahead|in advance)|quickly|early|late)\b", _TIME),
        (r"how (?:much|many) (?:notice|time|days|weeks|months|years|hours)\b", _TIME),
        (r"how (?:much|many|large|big|high|low|old)\b", _AMOUNT | {"duration"}),
        (r"(?:^|, |and )(?:by |until |since |from )?when\b(?![^?]*, (?:what|who|how))", _TIME),
        (_WHAT + r"(?:date|deadline|duration|period)s?(?:\?|$| (?:of|for|in|on|to|is|was|will|does|did)\b)", _TIME),
        (
            _WHAT + r"(?:amount|fee|price|cost|rate|percentage|margin|value|total|balance|number|size|ratio)s?"
            r"(?:\?|$| (?:of|for|in|on|at|to|is|was|will|does|did|\w+able)\b)",
            _AMOUNT,
        ),
    ]
]
_LONGEST_QUESTION = 1000


def kinds_asked(question: str) -> frozenset[str]:
    """The kinds of quantity that could answer: none if the question is not after a figure or a date."""
    plain = " ".join(question[:_LONGEST_QUESTION].lower().split())
    return next((kinds for pattern, kinds in _ASKED if pattern.search(plain)), frozenset())


def has_value(text: str, kinds: frozenset[str]) -> bool:
    return bool(kinds) and any(quantity.kind in kinds for quantity in find_quantities(text))
