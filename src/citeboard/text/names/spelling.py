"""How likely two words are to be one word, differently spelt."""

import re
from functools import lru_cache

from citeboard.text.names.vocabulary import GENERATIONS, NICKNAMES, ORGANISATION_WORDS, REGIONS
from citeboard.text.ordinary_words import COMMON_WORDS

# Where the usual ways of putting a sound into Latin letters part company. Applied in order.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"^x(?=[aeiou])", "s"),
        (r"x", "ks"),
        (r"ph", "f"),
        (r"shch|t?sch|tch|sh|sz|cz|ch(?![rl])", "S"),
        (r"dzh|dj|zh", "j"),
        (r"ck|kh|ch|q|c(?![eiy])", "k"),
        (r"t[sz]|[czS]", "s"),
        (r"w|ff$", "v"),
        (r"(?<=[tdgb])h|(?<=[aeiou])h(?![aeiou])", ""),
        (r"(?<=[aeiou])j(?![aeiou])|y|ee|ie", "i"),
        (r"ou|oo", "u"),
        (r"(?<=[aou])e", ""),
        (r"(.)\1+", r"\1"),
    )
]
_REAL_WORDS = ORGANISATION_WORDS | REGIONS | COMMON_WORDS
_VOWELS = re.compile(r"[aeiou]+")


@lru_cache(maxsize=16_384)
def sound(word: str) -> str:
    """The same for "Sergey" and "Sergej", "Müller" and "Mueller"."""
    for spelling, replacement in _SOUNDS:
        word = spelling.sub(replacement, word)
    return word


@lru_cache(maxsize=16_384)
def consonants(word: str) -> str:
    """The same for "Osama" and "Usama", "Yusuf" and "Youssef"."""
    spoken = sound(word)
    return ("a" if _VOWELS.match(spoken) else "") + _VOWELS.sub("", spoken)


def likeness(a: str, b: str) -> float:
    """1 for the same word, 0 for different words, and between them by how much has to be forgiven."""
    from rapidfuzz.distance import OSA

    if a == b:
        return 1.0
    short, long = sorted((a, b), key=lambda word: (len(word), word))
    if a.isdigit() or b.isdigit() or (a in GENERATIONS and b in GENERATIONS):
        return 0.0
    if len(short) == 1:
        return 0.8 if long.startswith(short) else 0.0
    if long in (f"{short}s", f"{short[:-1]}ies") and len(short) > 3:
        return 0.9
    if a in _REAL_WORDS and b in _REAL_WORDS:  # then neither is a slip for the other
        return 0.8 if long.startswith(short) and short not in REGIONS else 0.0
    if sound(a) == sound(b) and _VOWELS.search(sound(a)):
        return 0.9
    if NICKNAMES.get(a, a) == NICKNAMES.get(b, b):
        return 0.8
    slips = min(OSA.distance(a, b), OSA.distance(sound(a), sound(b)))
    if slips == 1 and len(long) >= 5:
        return 0.85 if len(long) >= 6 else 0.75 if consonants(a) == consonants(b) else 0.7
    if consonants(a) == consonants(b) and len(short) >= 4 and slips <= 2:
        return 0.75 if len(consonants(a)) >= 3 else 0.6
    if long.startswith(short) and len(short) >= 3:
        return 0.75 if len(short) >= 4 else 0.6
    if slips == 2 and len(short) >= 6 and len(long) >= 8 and sound(a)[:2] == sound(b)[:2]:
        return 0.7
    return 0.6 if slips == 1 and len(short) == 4 and a[0] == b[0] else 0.0
