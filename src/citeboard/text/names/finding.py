"""Names in running text. Capitals also mark headings and defined terms, so a name needs some further sign."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from anyascii import anyascii

from citeboard.text.names.runs import FORM_ENDING, LINKS, RUN, Word, bare, without_possessive, words_between
from citeboard.text.names.vocabulary import GIVEN_NAMES, HONORIFICS, INSTITUTIONS, ORGANISATION_WORDS
from citeboard.text.ordinary_words import FUNCTION_WORDS, ROLE_WORDS, is_ordinary

NameKind = Literal["organisation", "person"]


class Name(NamedTuple):
    start: int
    end: int
    text: str
    kind: NameKind


_TITLE_BEFORE = re.compile(r"\b(?:Mr|Mrs|Ms|Mx|Dr|Prof|Professor|Sir|Dame|Capt|Captain)\.?[ \xa0]\Z")
_PERSON_BEFORE = re.compile(r"(?:/s/|\b(?:Name|Attn|Attention|Signed|From|To|Cc|Contact):|\b[Ss]igned by)[ \t]*\Z")
_PERSON_AFTER = re.compile(
    r""" [ ]<[\w.]+@ | (?:,[ ]|[ ]\() (?:the\s|its\s|our\s)?
         (?i: chief | ceo | cfo | coo | president | vice | chair | director | managing | general\scounsel | secretary
            | treasurer | esq | an\sindividual | born )""",
    re.VERBOSE,
)
_ABBREVIATED_FORM = re.compile(r"(?:\b(?:inc|corp|co|ltd|pte|pty|bhd)|\.\w)\Z", re.IGNORECASE)
_FORM_IS_PLAIN_WORD = re.compile(
    r"\s*(?:and )?(?:company|corporation|incorporated|limited|co\b|se\b|sa\b)[a-z ]*", re.IGNORECASE
)
_ARTICLE_BEFORE = re.compile(r"\b[Aa]n?\s+\Z")
_EARLIER_PARTNERS = re.compile(r"(?:\b[A-Z][a-z]+, ){1,4}\Z")
_LONGEST_PERSON = 5  # in words


def find_names(text: str) -> list[Name]:
    """The organisations and people named in the text, in order and not overlapping."""
    names: list[Name] = []
    for run in RUN.finditer(text):
        if run[0].isalpha() and not _TITLE_BEFORE.search(text, max(0, run.start() - 6), run.start()):
            continue
        if FORM_ENDING.search(text, *run.span()):
            names.extend(_companies(text, run, floor=names[-1].end if names else 0))
        elif name := _person(text, words := words_between(text, *run.span())) or _institution(text, words):
            names.append(name)
    return names


def _companies(text: str, run: re.Match[str], *, floor: int) -> Iterator[Name]:
    at = max(run.start(), floor)
    for form in FORM_ENDING.finditer(text, at, run.end()):
        is_plain_word = _FORM_IS_PLAIN_WORD.fullmatch(form[0]) is not None
        if is_plain_word and FORM_ENDING.search(text, form.end(), run.end()):
            continue  # "Acme Company Holdings Ltd"
        words = _without_lead(words_between(text, at, form.start()))
        at = form.end() + (text.startswith(".", form.end()) and _ABBREVIATED_FORM.search(form[0]) is not None)
        if not words or (is_plain_word and _is_description(text, words)):
            continue
        start = words[0].start()
        if (
            len(words) == 3
            and words[1][0] == "&"
            and (partners := _EARLIER_PARTNERS.search(text, max(floor, start - 60), start))
        ):
            start = start if is_ordinary(partners[0].partition(",")[0].lower()) else partners.start()
        floor = at
        yield Name(start, at, text[start:at], "organisation")


def _is_description(text: str, words: list[Word]) -> bool:
    """Such as "the Surviving Corporation", "a Delaware Corporation", "Ohio Business Corporation Act"."""
    start = words[0].start()
    return (
        is_ordinary(bare(words[0]))
        or bare(words[-1]) in ("business", "general", "company", "surviving")
        or _ARTICLE_BEFORE.search(text, max(0, start - 6), start) is not None
    )


def _without_lead(words: list[Word]) -> list[Word]:
    """Drop what only stands before the name: "Whereas", "The Seller", "Chief Executive of", a heading in capitals."""
    first = 0
    for index, word in enumerate(words):
        plain = bare(word)
        if plain == "of":
            leads = index == first or not _takes_of(bare(words[index - 1]))
        elif len(plain) == 1 and plain.isalpha():
            leads = index == first and word[0] == "A"
        else:
            opens_badly = plain in LINKS or plain.isdigit() or not plain
            leads = (
                plain in FUNCTION_WORDS
                or plain in ROLE_WORDS
                or (index == first and opens_badly and not word[0].istitle())
            )
        if leads:
            first = index + 1
    return words[first:]


def _takes_of(word: str) -> bool:
    """As in "Bank of Utah", and not in "Charter of Acme Inc." or "Jane Roe of Acme Inc."."""
    return word in ORGANISATION_WORDS or word in ("company", "corporation")


def _institution(text: str, run: list[Word]) -> Name | None:
    """An organisation with no legal form: "Harbour Point Bank", "University of Leeds"."""
    words = _without_lead(_up_to_wide_gap(run))
    plain = [bare(word) for word in words]
    if (
        len(words) < 2
        or plain[-2] == "working"
        or not (plain[-1] in INSTITUTIONS or (plain[1] == "of" and plain[0] in INSTITUTIONS))
    ):
        return None
    is_distinctive = any(word not in ORGANISATION_WORDS and len(word) > 2 and not is_ordinary(word) for word in plain)
    return _name(text, words, "organisation") if is_distinctive else None


def _person(text: str, run: list[Word]) -> Name | None:
    first = next((index for index, word in enumerate(run) if not _precedes_person(word)), len(run))
    words = _up_to_wide_gap(run[first:])
    words = words[: next((index for index, word in enumerate(words) if _follows_person(word)), len(words))]
    plain = [bare(word) for word in words]
    if not 1 <= len(words) <= _LONGEST_PERSON or len(plain[-1]) < 2 or any(map(_is_impersonal, words)):
        return None
    start, end = words[0].start(), words[-1].end()
    if _TITLE_BEFORE.search(text, max(0, start - 12), start):
        return _name(text, words, "person")
    if len(words) < 2 or any(len(word) > 1 and is_ordinary(word) for word in plain[1:]):
        return None
    has_initial = len(words) == 3 and len(plain[1]) == 1 and words[1][0].endswith(".")
    is_marked = has_initial or _PERSON_BEFORE.search(text, max(0, start - 16), start) or _PERSON_AFTER.match(text, end)
    if anyascii(plain[0]) in GIVEN_NAMES or (is_marked and not is_ordinary(plain[0])):
        return _name(text, words, "person")
    return None


def _precedes_person(word: Word) -> bool:
    plain = bare(word)
    return plain in HONORIFICS or plain in ROLE_WORDS or (plain in FUNCTION_WORDS and not word[0].endswith("."))


def _follows_person(word: Word) -> bool:
    return bare(word) in ROLE_WORDS or bare(word) in ("of", "tel", "telephone", "phone", "fax", "facsimile", "email")


def _is_impersonal(word: Word) -> bool:
    plain = bare(word)
    if plain in ORGANISATION_WORDS or (len(plain) > 1 and plain in FUNCTION_WORDS):
        return True
    return any(character.isdigit() or character in "&(" for character in word[0])


def _up_to_wide_gap(words: list[Word]) -> list[Word]:
    """With no legal form to end it, a name stops where a layout's next column or field begins."""
    wide = (index for index in range(1, len(words)) if words[index].start() - words[index - 1].end() > 1)
    return words[: next(wide, len(words))]


def _name(text: str, words: list[Word], kind: NameKind) -> Name:
    start = words[0].start()
    written = without_possessive(text[start : words[-1].end()])
    return Name(start, start + len(written), written, kind)
