"""Whether the sources hold the parties, people and places that a claim names.

No slip is forgiven here: a name one letter away may be another party.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from citeboard.text.names import find_names
from citeboard.text.names.parts import plain_words, split_forms
from citeboard.text.names.runs import FORM_ENDING, LINKS, RUN, Word, bare, without_possessive, words_between
from citeboard.text.names.vocabulary import (
    ABBREVIATIONS,
    GIVEN_NAMES,
    HONORIFICS,
    INSTITUTIONS,
    LEGAL_FORMS,
    ORGANISATION_WORDS,
)
from citeboard.text.ordinary_words import FUNCTION_WORDS, ROLE_WORDS, is_ordinary, stems
from citeboard.text.quantities.dates import MONTHS
from citeboard.text.quantities.labels import LABEL_WORDS
from citeboard.text.quantities.units import UNITS, units_named_in
from citeboard.text.support.source import Source, Span

_POSSESSIVE = re.compile(r"['’]s\b")
_CAPITALISED_PAIR = re.compile(r"\b([A-Z]\w++)(?=,?[ ]([A-Z]\w+))")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
_OPENS = re.compile(r'(?<![^\s("“])')
_CLOSES = re.compile(r'[\s.,;:)"”]|\Z')
_SENTENCE_START = re.compile(r"(?:\A|[.!?:;|]\s|\n|[-•*)]\s)[\s\"“‘'(*]*\Z")
_TITLE_BEFORE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof)\.\s\Z")
# What a party does, and a thing seldom.
_ACTS = re.compile(
    r"""['’]s\s | ,\s(?:the|an?|as)\s | \.?\s*\Z
      | \s (?: shall | must | will | may | can | cannot | has | had | did | does | [a-z]{2,}ed
             | paid | held | sold | bought | said | wrote
             | (?:agree|sign|own|owe|pay|hold|sell|buy|issue|supplie|insure|grant|receive|report|deliver|provide|say)s
             | (?:is|was) \s (?:not\s)? (?:the|an?|liable|responsible|entitled|obliged|required|owned|based) ) \b""",
    re.VERBOSE,
)


class _Wording:
    """The words and names of all the sources. Most are found letter for letter, so little has to be read."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._text = "\n\n".join(part for source in sources for part in (source.text, *source.scales))

    @cached_property
    def _mended(self) -> str:
        return _BROKEN_WORD.sub("", self._text)

    @cached_property
    def running(self) -> str:
        words = _words(self._text) + (_words(self._mended) if self._mended != self._text else [])
        return f" {' '.join(words)} "

    @cached_property
    def stems(self) -> set[str]:
        return {stem for word in set(self.running.split()) for stem in stems(word)}

    @cached_property
    def runs(self) -> list[list[str]]:
        return [_words(run[0]) for run in RUN.finditer(self._mended)]

    @cached_property
    def pairs(self) -> list[list[str]]:
        return [_words(" ".join(pair)) for pair in _CAPITALISED_PAIR.findall(self._mended)]

    @cached_property
    def companies(self) -> list[tuple[list[str], list[str]]]:
        return [split_forms(_words(name.text)) for name in find_names(self._mended)]

    @cached_property
    def months(self) -> set[int]:
        return {date.month for source in self._sources for q in source.quantities for date in q.dates}

    @cached_property
    def units(self) -> set[str]:
        return {unit for source in self._sources for _, unit in units_named_in(source.folded)}

    def quotes(self, written: str) -> bool:
        """Whether it stands there letter for letter, as whole words."""
        at = self._text.find(written)
        while at >= 0:
            if _OPENS.match(self._text, at) and _CLOSES.match(self._text, at + len(written)):
                return True
            at = self._text.find(written, at + 1)
        return False

    def has_word(self, word: str) -> bool:
        if not self.stems.isdisjoint(stems(word)) or MONTHS.get(word) in self.months:
            return True
        if word in UNITS and UNITS[word].name in self.units:
            return True
        return any(word in (_initials(run), "".join(run)) for run in self.runs if len(run) > 1)

    def has_phrase(self, words: list[str]) -> bool:
        """Word for word, run together, or within one name: "Smith, John" and "John A. Smith" hold "John Smith"."""
        return self._spells(words) or words[::-1] in self.pairs or any(_abridges(words, run) for run in self.runs)

    def has_company(self, words: list[str]) -> bool:
        if self._spells(words):
            return True
        name, forms = split_forms(words)
        return any(set(forms) <= set(its_forms) and name == its_name for its_name, its_forms in self.companies)

    def _spells(self, words: list[str]) -> bool:
        return f" {' '.join(words)} " in self.running or f" {''.join(words)} " in self.running


def unsupported_names(claim: str, sources: Sequence[Source]) -> Iterator[Span]:
    """`claim` has its quantities blanked out."""
    wording = _Wording(sources)
    runs = [run for run in RUN.finditer(claim) if not wording.quotes(run[0])]
    parties = {name.start for name in find_names(claim)} if runs else set()
    for run in runs:
        for words in _phrases(words_between(claim, *run.span())):
            is_party = any(word.start() in parties for word in words)
            if not is_party and _is_only_first_word(claim, words):
                words = words[1:]
            if words and not _is_held(claim, words, wording, is_party=is_party):
                yield words[0].start(), words[-1].start() + len(_without_stop(without_possessive(words[-1][0])))


def _without_stop(word: str) -> str:
    """The stop after "Schedule B" is the sentence's; the one in "S.A." is not."""
    return word.rstrip(".") if word.count(".") == 1 else word


def _phrases(run: list[Word]) -> Iterator[list[Word]]:
    """Cut a run where one name gives way to the next: "The Buyer Acme's Chief Executive"."""
    phrase: list[Word] = []
    for word in run:
        plain = bare(word)
        is_letter = len(plain) == 1 and plain.isalpha() and (bool(phrase) or word[0].endswith("."))
        is_role = plain in ROLE_WORDS and plain not in LABEL_WORDS
        divides = (
            plain in FUNCTION_WORDS or plain in HONORIFICS or is_role or any(map(str.isdigit, plain)) or plain == "no"
        )
        if is_letter or not divides:
            phrase.append(word)
        if phrase and ((divides and not is_letter) or word[0] != without_possessive(word[0])):
            yield phrase
            phrase = []
    if phrase:
        yield phrase


def _is_only_first_word(claim: str, words: list[Word]) -> bool:
    """Whether the first word has its capital only because it opens a sentence."""
    first, plain = words[0], bare(words[0])
    since = max(0, first.start() - 8)
    if not _SENTENCE_START.search(claim, since, first.start()) or _TITLE_BEFORE.search(claim, since, first.start()):
        return False
    if plain in LABEL_WORDS or plain in GIVEN_NAMES or not first[0][1:].islower():
        return False
    if is_ordinary(plain):
        return True
    return len(words) == 1 and not _ACTS.match(claim, first.start() + len(without_possessive(first[0])))


def _is_held(claim: str, phrase: list[Word], wording: _Wording, *, is_party: bool) -> bool:
    written = claim[phrase[0].start() : phrase[-1].end()]
    words = _words(written)
    for at, word in list(enumerate(phrase))[2:-2]:  # a person of a company
        halves = phrase[:at], phrase[at + 1 :]
        if word[0] == "of" and all(wording.has_phrase(_words(claim[one[0].start() : one[-1].end()])) for one in halves):
            return True
    if is_party and FORM_ENDING.search(written):
        return wording.has_company(words)
    if not words or wording.has_phrase(words):
        return True
    if bare(phrase[0]) in LABEL_WORDS and len(phrase) == 2 and (len(words[-1]) == 1 or phrase[1][0].isupper()):
        return False  # "Schedule B"
    proper = [word for word in words if not is_ordinary(word) and word not in LINKS and word not in LABEL_WORDS]
    names_party = is_party or (len(words) > 1 and not ORGANISATION_WORDS.isdisjoint(words[1:]) and words[0] in proper)
    if names_party or (len(words) > 1 and words[-1] in INSTITUTIONS) or not all(map(wording.has_word, proper)):
        return False
    # Two known names may stand side by side, but "John Roe" is not made of "John Doe" and "Mary Roe".
    return len(proper) < 2 or not all(any(word in run and len(run) > 1 for run in wording.runs) for word in proper)


def _words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_of, text.split())))


@lru_cache(maxsize=65_536)
def _words_of(token: str) -> tuple[str, ...]:
    words = plain_words(_POSSESSIVE.sub("", token))
    return tuple(LEGAL_FORMS.get(word) or ABBREVIATIONS.get(word, word) for word in words if word != "and")


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words if word not in FUNCTION_WORDS)


def _abridges(words: list[str], run: list[str]) -> bool:
    """Whether the words stand in the run in order, each whole or as an initial."""
    rest = iter(run)
    return len(words[-1]) > 1 and all(any(word in (other, other[0]) for other in rest) for word in words)
