"""What a column's question asks for."""

import re

from citeboard.records.runs import Column, ColumnType
from citeboard.search import terms

TOPIC_SHARE = 0.6  # of its terms, which a sentence must have to be on a topic
_NOUNS_FOR_TEXT = frozenset(terms("agreement contract deed document lease"))


# Words that say what kind of answer is wanted, or only carry the question along.
_FRAMING = frozenset(
    terms("amount date deadline duration length long period soon time due give given last need payable required take")
)


def _about(nouns: str) -> str:
    """A label or a "what" question whose head is one of the nouns: "Monthly rent", "What is the fee for storage?"."""
    return rf"""(?! (?:how|why|where|which) \b | what [ ] (?!is\b|are\b|was\b|were\b) )
        (?: what (?:'s|[ ]\w+) [ ] )? (?: (?!(?:of|for|to|in|on)\b) [\w'-]+ [ ] ){{0,5}}
        (?:{nouns}) s? (?: \W*$ | [ ] (?:of|for|to|in|on|at|per|under|due|\w+able) \b )"""


_CUES: list[tuple[ColumnType, str]] = [
    ("yes_no", r"(?: is|are|was|were|does|do|did|has|have|can|may|must|shall|will|should ) [ ]"),
    ("obligation", r"who [ ] (?:must|shall|has[ ]to) .{0,40} \b what \b | what [ ] must \b"),
    ("party", r"who m? \b | (?:which|what) [ ] (?:party|parties|company|entity) \b"),
    (
        "duration",
        r"(?:for [ ])? how [ ] (?: long | soon | (?:much|many) [ ] (?:\w+ [ ])? (?:notice|time|day|week|month|year) )",
    ),
    ("amount", r"how [ ] (?:much|many) \b"),
    ("date", r"(?:(?:by|until|from|since) [ ])? when \b | (?:(?:on|by) [ ])? (?:what|which) [ ] date \b"),
    ("date", _about("date|deadline")),
    ("duration", _about("duration|length|period|term(?!s)")),
    ("amount", _about("amount|balance|cap|cost|deposit|fee|margin|percentage|premium|price|rate|rent|salary|value")),
    ("party", _about("party|parties|counterparty")),
]


def inferred_type(question: str) -> ColumnType:
    plain = question.lower().replace("’", "'")
    return next((type for type, cue in _CUES if re.match(cue, plain, re.VERBOSE)), "text")


def subject_of(question: str) -> frozenset[str]:
    """The question's search terms, but for those that only mean "this document"."""
    return frozenset(terms(question)) - _NOUNS_FOR_TEXT


def topic_of(question: str) -> frozenset[str]:
    """The terms that a sentence must have for its figure to be the answer: "rent", of "How much rent is due?"."""
    subject = subject_of(question)
    return subject - _FRAMING or subject


def names_term(column: Column, term: str) -> bool:
    """Whether a defined term is just what is asked: "Closing Date" for "When is closing?", but not "Closing Fee"."""
    return topic_of(term) == topic_of(column.question) != frozenset() and inferred_type(term) == column.type
