"""Whether two names are one party's.

Words are paired across the names. What is left over decides: a word on each side that the other lacks makes two
parties, however much else they share, and that is what keeps sister companies and relatives apart.
"""

import re
from typing import NamedTuple

from citeboard.text.names.keys import name_key
from citeboard.text.names.parts import Parts, take_apart
from citeboard.text.names.spelling import likeness
from citeboard.text.names.vocabulary import GIVEN_NAMES, KINDRED_FORMS, PARTICLES, REGIONS
from citeboard.text.ordinary_words import COMMON_WORDS

_APART = 0.45  # the most that two names can score once something tells them apart
_VARIANT = 0.98  # the most for names that differ in more than spelling
_LONE_WORD = 0.8  # a name of one word has nothing else to bear out a loose likeness
_MOST_RUN_TOGETHER = 4
_SYLLABLE = re.compile("[\u4e00-\u9fff\uac00-\ud7af]")

Words = tuple[str, ...]


class _Pair(NamedTuple):
    likeness: float
    ours: str
    theirs: str


def match_names(a: str, b: str) -> float:
    """From 0 to 1, whichever comes first. Above 0.5 the two are likely the same party."""
    ours, theirs = (take_apart(name) for name in sorted((a, b)))
    if not ours.words or not theirs.words:
        return 0.0
    if name_key(a) == name_key(b):
        return 1.0
    score = _match_words(ours, theirs)
    if _forms_conflict(ours.forms, theirs.forms) or _titles_conflict(ours.title, theirs.title) or _homophones(a, b):
        score *= _APART
    elif ours.forms != theirs.forms:
        score *= 0.95
    return round(min(score, _VARIANT), 3)


def _forms_conflict(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    ours, theirs = ours - {"co"}, theirs - {"co"}  # "Company" fits any form
    if not ours or not theirs:
        return False
    if ours <= theirs or theirs <= ours:
        return "kg" in ours ^ theirs  # a GmbH & Co. KG is not its general partner, the GmbH
    ours, theirs = ours - theirs, theirs - ours
    return not any(ours & kindred and theirs & kindred for kindred in KINDRED_FORMS)


def _titles_conflict(*titles: str) -> bool:
    return "mr" in titles and any(title in ("mrs", "ms", "miss") for title in titles)


def _homophones(a: str, b: str) -> bool:
    """In Hangul and Han one other character makes another name, however alike the two sound.

    Several at once are more likely the traditional and simplified ways of writing one name.
    """
    ours, theirs = (set(_SYLLABLE.findall(name)) for name in (a, b))
    return len(ours - theirs) == len(theirs - ours) == 1


def _match_words(a: Parts, b: Parts) -> float:
    if "".join(a.words) == "".join(b.words) and _numbers(a.words) == _numbers(b.words):
        return 1.0
    if _is_acronym(a.words, b.words) or _is_acronym(b.words, a.words):
        return 0.7
    is_organisation = a.is_organisation or b.is_organisation
    ours, theirs = _run_together(a.words, b.words), _run_together(b.words, a.words)
    pairs, our_rest, their_rest = _pair_up(ours, theirs, is_organisation=is_organisation)
    if not pairs:
        return 0.0
    weights = [len(pair.ours) + len(pair.theirs) for pair in pairs]
    quality = sum(pair.likeness * weight for pair, weight in zip(pairs, weights, strict=True)) / sum(weights)
    rest = [word for word in our_rest + their_rest if not any(_is_acronym((word,), name) for name in (ours, theirs))]
    if quality == 1 and (_is_surname_of(a, b) or _is_surname_of(b, a)):
        return 0.6
    if (our_rest and their_rest) or _too_little(pairs, rest) or _tells_apart(rest, is_organisation=is_organisation):
        return _APART * quality * sum(weights) / (sum(weights) + sum(map(len, rest)))
    return max(0.55, quality * 0.9 ** len(rest))


def _is_surname_of(short: Parts, full: Parts) -> bool:
    return bool(short.title) and not full.is_organisation and len(full.words) > 1 and short.words == full.words[-1:]


def _numbers(words: Words) -> list[str]:
    return [word for word in words if word.isdigit()]


def _is_acronym(short: Words, long: Words) -> bool:
    letters = "".join(short)
    if len(letters) < 3 or (len(short) > 1 and len(short) != len(letters)):
        return False
    return letters in ("".join(word[0] for word in long), "".join(word[0] for word in long if word not in PARTICLES))


def _run_together(words: Words, others: Words) -> Words:
    """Join the neighbours that the other name writes as one word, or as their initials."""
    joined, at = [], 0
    while at < len(words):
        lengths = range(min(_MOST_RUN_TOGETHER, len(words) - at), 1, -1)
        length, word = next(
            ((length, word) for length in lengths if (word := _written_as_one(words[at : at + length], others))),
            (1, words[at]),
        )
        joined.append(word)
        at += length
    return tuple(joined)


def _written_as_one(run: Words, others: Words) -> str:
    if _numbers(run):
        return ""
    whole = "".join(run)
    for other in others:
        if other in run:
            continue
        if other == whole or (len(run) > 2 and _is_acronym((other,), run)):
            return other
        is_close = abs(len(other) - len(whole)) < min(3, *map(len, run)) and likeness(whole, other) >= 0.75
        if is_close and not any(word in others for word in run):
            return whole
    return ""


def _pair_up(ours: Words, theirs: Words, *, is_organisation: bool) -> tuple[list[_Pair], list[str], list[str]]:
    """Pair the words, likest first and in any order; also return the words of each name that found no partner."""
    candidates = sorted(
        (-score, abs(i - j), i, j)
        for i, our in enumerate(ours)
        for j, their in enumerate(theirs)
        if (score := _word_likeness(our, their, is_organisation=is_organisation))
    )
    our_rest, their_rest = dict(enumerate(ours)), dict(enumerate(theirs))
    pairs = [
        _Pair(-score, our_rest.pop(i), their_rest.pop(j))
        for score, _, i, j in candidates
        if i in our_rest and j in their_rest
    ]
    paired = {word for pair in pairs for word in (pair.ours, pair.theirs)}
    ours_left, theirs_left = (
        [word for word in rest.values() if word not in PARTICLES and (word not in paired or word.isdigit())]
        for rest in (our_rest, their_rest)
    )
    return pairs, ours_left, theirs_left


def _word_likeness(a: str, b: str, *, is_organisation: bool) -> float:
    short, long = sorted((a, b), key=len)
    if is_organisation and len(short) == 1 and a != b:
        return 0.0  # "Fund A" is not "Fund Alpha", as "J. Smith" is "John Smith"
    if not is_organisation and _is_other_sex(short, long):
        return 0.0
    return likeness(a, b)


def _is_other_sex(short: str, long: str) -> bool:
    """Daniel and Daniela, Mario and Maria, Ivanov and Ivanova."""
    if long == f"{short}a":
        return short in GIVEN_NAMES or short.endswith(("ov", "ev", "in"))
    return short[:-1] == long[:-1] and {short[-1], long[-1]} == {"a", "o"} and bool({short, long} & GIVEN_NAMES)


def _too_little(pairs: list[_Pair], rest: list[str]) -> bool:
    """Whether what the names share is too thin to go on: one word of several, only initials, only loose likenesses."""
    named = [pair for pair in pairs if pair.ours not in PARTICLES or pair.theirs not in PARTICLES] or pairs
    best = max((pair.likeness for pair in named if min(len(pair.ours), len(pair.theirs)) > 1), default=0.0)
    if len(named) == 1:
        return bool(rest) or best < _LONE_WORD
    return best < (0.85 if rest else 0.75)


def _tells_apart(rest: list[str], *, is_organisation: bool) -> bool:
    """A person may drop a middle name. A company with one more word, or anything with a number, is another."""
    if is_organisation:
        return rest not in ([], ["1"])  # the first fund gets its number only when there is a second
    return any(word.isdigit() or word in REGIONS or (word in COMMON_WORDS and word not in GIVEN_NAMES) for word in rest)
