"""Turns text into the terms that keyword search compares."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

STOP_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being between both but by can could did do
    does doing during each either for from had has have having he her here hereby herein hereof hereto hereunder hers
    him his how i if in into is it its itself many may me might much must my no nor not of on onto or other our ours s
    shall she should so some such t than that the their theirs them then there thereby therein thereof thereto these
    they this those through to under until upon us was we were what when where whether which while who whom whose why
    will with would you your yours
    """.split()  # noqa: SIM905
)

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"
_PIECE = re.compile(
    rf"""
      (?P<unspaced> [{_UNSPACED}]+ )          # scripts that put no space between words
    | (?P<number>   \d+ (?: [.,] \d+ )* )
    | (?P<word>     [^\W\d_{_UNSPACED}]+ )
    """,
    re.VERBOSE,
)
_INITIALS = re.compile(r"\b(?:[^\W\d_]\.){2,}")
_LONGEST_WORD = 60
# What stands between two spaces repeats so often that analysis is mostly a look-up.
_REMEMBERED = 1 << 17


def terms(text: str) -> list[str]:
    """The text's words without case, accents, endings or stop words. Terms hold only letters and digits."""
    return joined_terms(text).split()


def joined_terms(text: str) -> str:
    """The terms of `text`, with a space between them."""
    return " ".join(filter(None, map(_terms_of, text.split())))


def words(text: str) -> list[str]:
    """The text's terms with their endings left on."""
    return " ".join(map(_words_of, text.split())).split()


@lru_cache(maxsize=_REMEMBERED)
def stem(word: str) -> str:
    """The term for one of `words`."""
    if not word.isalpha():
        return word
    # A stemmer keeps state and must not be shared between threads; making one takes a microsecond.
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(word)
    return stemmed


@lru_cache(maxsize=_REMEMBERED)
def _terms_of(token: str) -> str:
    return " ".join(map(stem, _words_of(token).split()))


@lru_cache(maxsize=_REMEMBERED)
def _words_of(token: str) -> str:
    folded = token.lower() if token.isascii() else _unaccented(token)
    if folded.count(".") > 1:
        folded = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), folded)
    found = []
    for unspaced, number, word in _PIECE.findall(folded):
        if word:
            if word not in STOP_WORDS:
                found.append(word[:_LONGEST_WORD])
        elif number:
            found.append(_number(number)[:_LONGEST_WORD])
        else:
            found += [letter for letter in unspaced if letter.isalnum()]
            found += [pair for pair in map(str.__add__, unspaced, unspaced[1:]) if pair.isalnum()]
    return " ".join(found)


def _unaccented(token: str) -> str:
    """Marks and soft hyphens go; ligatures and full-width forms are spelled out."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", token).casefold())
    kept = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Mc", "Cf"))
    return unicodedata.normalize("NFC", kept)


def _number(written: str) -> str:
    """One term for "620,000.00" and "620000"; "4.2" becomes "4p2", which is not 42."""
    whole, _, fraction = written.replace(",", "").partition(".")
    return f"{whole}p{fraction.replace('.', 'p')}" if fraction.strip("0") else whole
