"""How a question is put: its clauses, and which of its words may be names."""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from citeboard.search.analysis import stem, terms, words
from citeboard.search.values import wanted

DOCUMENT_NOUNS = frozenset(
    terms(
        """
        addendum agreement amendment certificate contract deck deed document draft email file filing form invoice
        lease letter memo memorandum minutes nda policy presentation prospectus protocol report sheet spreadsheet
        """
    )
)
_PARTS_OF_TEXT = frozenset(terms("clause paragraph provision section"))
NOUNS_FOR_TEXT = _PARTS_OF_TEXT.union(terms("agreement contract document"))

_CLAUSE_END = re.compile(r"""(?: [;:?!] | (?:[a-z]{4}|[\d)]) \. ) ["'”’]? $""", re.VERBOSE)
_SENTENCE_END = re.compile(
    r"""
      (?<=[?!]) \s+
    | (?: (?<=[a-z]{4}\.) | (?<=[\d)]\.) ) \s+ (?=[A-Z])     # not after "Inc." or "No."
    | (?<=:) \s+ (?=(?i:wh|how\b))
    """,
    re.VERBOSE,
)
_DETAIL = re.compile(
    r"""
    (?:^|,\s) (?:\w+\s)?
    (?: who | whom | whose | when | where | why | which | how
      | what (?!\s(?:is|are|about)\b)                        # "what is X?" is after a clause,
      | what\sis\s (?:\S+\s){0,4} \S+['’]s                   # but "what is Acme's X?" is not
    )\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HOW = re.compile(r"\bhow (?:long|often|soon|quickly|far|big|large|high|low)\b", re.I)
_PLACE = re.compile(r"\b(?:in|from|within|under|on|per|according to|using|and) the (?=(\S+(?: \S+){1,3}))", re.I)
_ASKING = re.compile(r"(?:wh(?:at|en|ere|ich|om?|ose|y)|how|is|are|was|were|do(?:es)?|did|can|may|must)\b", re.I)
_POINTERS = frozenset({"in", "under", "per", "from"})
_ARTICLES = frozenset({"the", "our", "their", "that", "this"})
_LINKS = frozenset({"&", "-", "and", "between", "by", "of", "the", "with"})
_OWNS = ("'s", "’s")
_MOST_TOKENS = 200
_FEWEST_TERMS = 3  # "How much is it?" leans on the sentence before


class Word(NamedTuple):
    text: str
    token: int  # which of the question's space-separated tokens it comes from
    proper: bool  # a number, a possessor, or capitalised where grammar does not ask for it
    capitals: bool
    pointed_at: bool  # as "draft" is in "under the draft"
    linked: bool  # nothing parts it from the word before but the small words of a name

    @property
    def is_document_noun(self) -> bool:
        return stem(self.text) in DOCUMENT_NOUNS


class Clause(NamedTuple):
    tokens: range
    words: list[Word]
    asks: bool


def clauses(tokens: list[str]) -> list[Clause]:
    """The sentences and labels of a question, without those that hold only stop words."""
    tokens = tokens[:_MOST_TOKENS]
    ends = [index + 1 for index, token in enumerate(tokens[:-1]) if _CLAUSE_END.search(token[-8:])]
    found = []
    for span in map(range, [0, *ends], [*ends, len(tokens)]):
        if spoken := _words(tokens, span):
            asks = tokens[span[-1]].endswith("?") or bool(_ASKING.match(tokens[span[0]]))
            found.append(Clause(span, spoken, asks))
    return found


def main_question(question: str) -> str:
    """The sentences that ask, without the instructions and explanations around them; all of it if none does."""
    sentences = _SENTENCE_END.split(question)
    asking = [sentence for sentence in sentences if sentence.endswith("?") or _ASKING.match(sentence)]
    main = " ".join(asking)
    return main if len(terms(main)) >= _FEWEST_TERMS else question


def subject_words(question: str) -> list[str]:
    """Its words, without the "long" of "how long", which an answer has no reason to repeat."""
    return words(_HOW.sub(" ", question)) or words(question)


def is_in_latin_script(question: str) -> bool:
    """The models read no other, and have nothing to say of bare figures."""
    spoken = [word for word in words(question) if word.isalpha()]
    return 2 * sum(word.isascii() for word in spoken) > len(spoken)


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word.startswith(("19", "20"))


def places_cited(question: str) -> list[str]:
    """The phrases that may say where to look: "balance sheet" in "according to the balance sheet"."""
    return _PLACE.findall(question)


def asks_for_detail(question: str) -> bool:
    """Whether a few words would answer (who, when, how much), as against a whole clause."""
    return bool(wanted(question) or (_DETAIL.search(question) and _PARTS_OF_TEXT.isdisjoint(terms(question))))


def without(tokens: list[str], dropped: Collection[int]) -> str:
    """The question without some tokens, nor the small words that led up to them."""
    kept: list[str] = []
    for index, token in enumerate(tokens):
        if index not in dropped:
            kept.append(token)
            continue
        while kept and kept[-1].lower() in _LINKS | _POINTERS | _ARTICLES | {"for"} and not token.endswith(_OWNS):
            kept.pop()
        if kept and token.endswith("?") and not kept[-1].endswith("?"):
            kept[-1] += "?"
    return " ".join(kept)


def _words(tokens: list[str], span: range) -> list[Word]:
    pointed_at = _pointed_at(tokens, span)
    found: list[Word] = []
    for index in span:
        token = tokens[index]
        telling = token[1:] if index == span.start else token
        for word in words(token):
            proper = word[0].isdigit() or telling != telling.lower() or token.endswith(_OWNS)
            gap = [link.lower() for link in tokens[found[-1].token + 1 : index]] if found else []
            linked = _LINKS.issuperset(gap) and gap != ["of", "the"]  # "the Term of the lease" names no lease
            found.append(Word(word, index, proper, word.upper() in token, index in pointed_at, linked))
    return found


def _pointed_at(tokens: list[str], span: range) -> set[int]:
    """The tokens of phrases such as "under the draft" and "the commitment letter", up to the noun for a document."""
    found: set[int] = set()
    for index in span[:-2]:
        if tokens[index + 1].lower() in _ARTICLES:
            phrase = list(takewhile(lambda at: words(tokens[at]), range(index + 2, min(index + 6, span.stop))))
            nouns = [at for at in phrase if DOCUMENT_NOUNS.intersection(terms(tokens[at]))]
            if nouns and (tokens[index].lower() in _POINTERS or nouns[-1] > index + 2):
                found.update(range(index + 2, nouns[-1] + 1))
    return found
