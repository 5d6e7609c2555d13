"""The keys by which a question may name a document. They are indexed, so that none need be opened to be chosen."""

import re
from enum import StrEnum
from itertools import pairwise

from citeboard.records.content import Content
from citeboard.search.analysis import words

_CAPITALISED_RUN = re.compile(r"(?<!\S)(?:[^\s\w]{0,3}+[^\Wa-z]\S*+\s*+)++")
_OPENING = 3000  # characters
_ACRONYM_LENGTHS = (3, 4)


class Place(StrEnum):
    """Where a key stands. The value marks its term: no word has a digit in it, and no number starts with a letter."""

    PARTY = "p0"
    TITLE = "t0"
    OPENING = "o0"


def identity_terms(content: Content) -> list[str]:
    parties = [key for party in content.parties for key in name_keys(party.name)]
    title = [*name_keys(content.title), *words(content.date[:4])]
    opening = [key for run in _CAPITALISED_RUN.findall(content.text[:_OPENING]) for key in _keys(words(run))]
    placed = {Place.PARTY: parties, Place.TITLE: title, Place.OPENING: opening}
    return [place + key for place, keys in placed.items() for key in dict.fromkeys(keys)]


def name_keys(name: str) -> list[str]:
    """The keys of a title or name, with its acronyms: "nda" for "Mutual Non-Disclosure Agreement"."""
    found = words(name)
    initials = "".join(word[0] for word in found)
    acronyms = [initials[at : at + size] for size in _ACRONYM_LENGTHS for at in range(len(initials) - size + 1)]
    return _keys(found) + [acronym_key(acronym) for acronym in acronyms]


def _keys(found: list[str]) -> list[str]:
    """Each word, and each two run together: that favours whole names, and lets "Best Buy" find "BESTBUY"."""
    return found + [first + second for first, second in pairwise(found)]


def acronym_key(letters: str) -> str:
    """Kept apart from words, or "fee" would name a Field Equipment Estimate."""
    return f"a0{letters}"
