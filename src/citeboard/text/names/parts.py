"""A name taken apart into its words and its legal forms."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from citeboard.text.names.vocabulary import (
    ABBREVIATIONS,
    GENERATIONS,
    HONORIFICS,
    LEADING_FORMS,
    LEGAL_FORMS,
    ORGANISATION_WORDS,
    POSTNOMINALS,
    VESSEL_PREFIXES,
)
from citeboard.text.quantities.numerals import FIRST_WORD, read_words

# Where words meet without a space: "AcmeCorp", "Acme公司".
_JOINT = re.compile(r"(?<=[a-z]{3})(?=[A-Z])|(?<=[A-Za-z])(?=[^\x00-\u2e7f])|(?<=[^\x00-\u2e7f])(?=[A-Za-z])")
_LATIN = re.compile(r"[\u00c0-\u036f\u1e00-\u1eff‘’]+")
_MARKS = re.compile("[™®©]")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0e7f])+|\d+")  # Indic and Thai vowel signs are not letters to `re`
_ORDINAL_ENDING = re.compile(r"(?<=[0-9])(?:st|nd|rd|th)\b")
_NUMBER_WORD = re.compile(rf"\b{FIRST_WORD}\b")
_ROMAN = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_LONGEST_FORM = 6  # in words
_LONG_FORM = 14  # in letters: long enough to be known despite a typing slip
_MOST_WORDS = 40


class Parts(NamedTuple):
    words: tuple[str, ...]
    """Without titles and legal forms; abbreviations written out, numbers in figures."""
    forms: frozenset[str]
    is_organisation: bool
    """Whether anything in the name says so. Otherwise it may be either."""
    title: str
    """The honorific that stood first, or ""."""


def plain_words(name: str) -> list[str]:
    """The words in lower case, without accents. Other scripts than Latin are kept as they are."""
    latin = _LATIN.sub(lambda match: anyascii(match[0]), unicodedata.normalize("NFKC", _MARKS.sub("", name)))
    spaced = _JOINT.sub(" ", latin).casefold().replace("&", " and ")
    return _WORD.findall(re.sub("['`]", "", spaced))


def split_forms(words: list[str]) -> tuple[list[str], list[str]]:
    """The words of the name proper, and the legal forms that stood at either end. A name keeps at least one word."""
    forms: list[str] = []
    while length := _form_length(words, at_end=True):
        forms.insert(0, _form("".join(words[-length:])))
        words = words[:-length]
        if forms[0] == "co" and len(words) > 1 and words[-1] == "and":
            words = words[:-1]
    if length := _form_length(words, at_end=False):
        forms.append(_form("".join(words[:length])))
        words = words[length:]
    return words, forms


def _form_length(words: list[str], *, at_end: bool) -> int:
    """How many words at that end spell a legal form."""
    for length in range(min(_LONGEST_FORM, len(words) - 1), 0, -1):
        chosen = words[-length:] if at_end else words[:length]
        spelling = "".join(chosen)
        # A short word at the inner edge could pass for a slip, and be lost from the name.
        form = _form(spelling) if len(chosen[0 if at_end else -1]) > 2 else LEGAL_FORMS.get(spelling)
        may_lead = len(spelling) >= _LONG_FORM or form in LEADING_FORMS
        if form and (at_end or may_lead):
            return length
    return 0


def _form(spelling: str) -> str:
    if spelling in LEGAL_FORMS or len(spelling) < _LONG_FORM:
        return LEGAL_FORMS.get(spelling, "")
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    nearest = process.extractOne(spelling, LEGAL_FORMS.keys(), scorer=OSA.distance, score_cutoff=2)
    return LEGAL_FORMS[nearest[0]] if nearest else ""


@lru_cache(maxsize=16_384)
def take_apart(name: str) -> Parts:
    words = plain_words(_ORDINAL_ENDING.sub("", anyascii(_MARKS.sub("", name))))[:_MOST_WORDS]
    if words[:2] in (["m", "v"], ["m", "t"]) and "/" in name[:2]:
        words = words[2:]
    words, forms = split_forms(words)
    is_organisation = bool(forms) or any(ABBREVIATIONS.get(word, word) in ORGANISATION_WORDS for word in words)
    title = words[0] if len(words) > 1 and not is_organisation and words[0] in HONORIFICS else ""
    while len(words) > 1 and (words[0] == "the" or (not is_organisation and words[0] in HONORIFICS | VESSEL_PREFIXES)):
        words = words[1:]
    while len(words) > 2 and not is_organisation and words[-1] in POSTNOMINALS:
        words = words[:-1]
    words = [ABBREVIATIONS.get(word) or GENERATIONS.get(word, word) for word in _with_figures(" ".join(words)).split()]
    words = [
        _roman(word) if index and (is_organisation or len(word) > 2 or word in ("ii", "iv")) else word
        for index, word in enumerate(words)
        if word != "number" or len(words) == 1
    ]
    return Parts(tuple(words), frozenset(forms), is_organisation, title)


def _with_figures(words: str) -> str:
    pieces, at = [], 0
    while match := _NUMBER_WORD.search(words, at):
        numeral = read_words(words, match.start())
        if numeral and numeral.value.denominator == 1:
            pieces.append(f"{words[at : match.start()]}{numeral.value} ")
            at = numeral.end
        else:
            pieces.append(words[at : match.end()])
            at = match.end()
    return "".join(pieces) + words[at:]


def _roman(word: str) -> str:
    match = _ROMAN.fullmatch(word)
    return str(10 * len(match[1]) + _ROMAN_UNITS.index(match[2])) if match else word
