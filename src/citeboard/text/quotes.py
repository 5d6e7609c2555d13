"""Find a typed quote in its source: lenient on typography, exact on every word and digit."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    exact: bool
    """Whether the text there is the quote character for character."""


@dataclass(frozen=True, slots=True)
class Missing:
    nearest: str
    """The stretch of the text most like the quote, or "" if nothing is."""


_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"  # scripts that put no space between words
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_DASH = "\\-‐‑‒–—―−"
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_TOKEN = re.compile(
    rf"""
      (?P<number> (?: (?<![\w.]) \. )? \d+ (?: [.,'’/:] \d+ | [\u00a0\u2009\u202f] \d{{3}} (?!\d) )* )
    | (?P<word> {_LETTER} (?: {_LETTER} | [\u0300-\u036f{_INVISIBLE}] )* )
    | [{_DASH}]+
    | [^\s{_INVISIBLE}]
    """,
    re.VERBOSE,
)
_MARKS = str.maketrans(
    dict.fromkeys('"‘’‚‛“”„‟«»‹›`´′″「」『』', "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", None)
    | {"。": ".", "œ": "oe", "æ": "ae"}
)
_HYPHENS = ("-", "‐", "‑")
_SOFT_HYPHEN = "\u00ad"
_EDGE_ELLIPSIS = re.compile(r"\A\[?(?:\.{3}|…)\]?|\[?(?:\.{3}|…)\]?\Z")
_NEAREST_SCORE = 50
_NEAREST_LENGTH = 400


class _Token(NamedTuple):
    key: str
    start: int
    end: int
    kind: str | None


class _Spelling(NamedTuple):
    """A text as the keys of its tokens run together, with where each token starts and ends in that run."""

    keys: str
    tokens: list[_Token]
    starting_at: dict[int, int]
    ending_at: dict[int, int]


def locate(quote: str, text: str) -> Found | Missing:
    """Where the quote stands in the text, starting and ending at the edge of a word or number.

    An exact copy is preferred to an earlier lenient one. Quotation marks or an ellipsis around the whole quote
    are forgiven; an ellipsis inside it matches only an ellipsis.
    """
    quote = quote.strip()
    for wording in dict.fromkeys([quote, _EDGE_ELLIPSIS.sub("", quote.strip("\"'“”‘’")).strip()]):
        lenient = None
        for start, end in _places(wording, text):
            if text[start:end] == quote:
                return Found(start, end, exact=True)
            lenient = lenient or Found(start, end, exact=False)
            if quote not in text:
                break
        if lenient:
            return lenient
    return Missing(_nearest(quote, text))


def _places(quote: str, text: str) -> Iterator[tuple[int, int]]:
    wanted = _spell(quote)
    if not any(character.isalnum() for character in wanted.keys):
        return
    source = _spell_source(text)
    at = source.keys.find(wanted.keys)
    while at >= 0:
        first, last = source.starting_at.get(at), source.ending_at.get(at + len(wanted.keys))
        if (
            first is not None
            and last is not None
            and not _cuts_word(text, source.tokens, first)
            and not _cuts_word(text, source.tokens, last + 1)
            and _same_words(quote, wanted.tokens, text, source.tokens[first : last + 1])
        ):
            yield source.tokens[first].start, source.tokens[last].end
        at = source.keys.find(wanted.keys, at + 1)


def _spell(text: str) -> _Spelling:
    tokens: list[_Token] = []
    starting_at, ending_at, length = {}, {}, 0
    for match in _TOKEN.finditer(text):
        key = _key(match[0])
        if key == "-" and text[match.start() - 1 : match.start()].isalpha() and _word_follows(text, match.end()):
            continue  # "non-compete" and "indemni-/fication" are settled by _same_words
        starting_at[length] = len(tokens)
        length += len(key)
        ending_at[length] = len(tokens)
        tokens.append(_Token(key, match.start(), match.end(), match.lastgroup))
    return _Spelling("".join(token.key for token in tokens), tokens, starting_at, ending_at)


# Several quotes are usually sought in one text.
_spell_source = lru_cache(maxsize=2)(_spell)


def _word_follows(text: str, at: int) -> bool:
    return text[at : at + 80].lstrip()[:1].isalpha()


def _key(token: str) -> str:
    if not token.isascii():
        # Only the letters are decomposed: "10²" must not become "102".
        plain = token.casefold().translate(_MARKS)
        token = "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKD", c) for c in plain)
    return "-" if token.startswith("-") else token.lower().replace('"', "'")


def _cuts_word(text: str, tokens: list[_Token], index: int) -> bool:
    """Whether a quote that starts or stops just before this token would split "non-refundable", "can't" or "$5m"."""
    if not 0 < index < len(tokens):
        return False
    before, after = tokens[index - 1], tokens[index]
    gap = text[before.end : after.start]
    if before.kind == after.kind == "word":
        return gap.startswith(_HYPHENS) or text[before.end - 1] == _SOFT_HYPHEN
    if before.kind and after.kind:
        return not gap
    if after.kind == "number" and not gap and text[before.start : before.end] in ("-", "−"):
        return not text[before.start - 1 : before.start].strip(" \n\t(|")  # a minus sign, not a range
    return text[before.end : before.end + 2].lower() in ("'t", "’t")


def _same_words(quote: str, typed: list[_Token], text: str, source: list[_Token]) -> bool:
    """Equal letters may still be other words ("not able", "notable") or numbers ("1 50", "150")."""
    ours, theirs = _breaks(quote, typed), _breaks(text, source)
    return all(optional or at in theirs for at, optional in ours.items()) and all(
        optional or at in ours for at, optional in theirs.items()
    )


def _breaks(text: str, tokens: list[_Token]) -> dict[int, bool]:
    """Each place where one word follows another, or one number another, and whether the two may be one word."""
    breaks, length = {}, 0
    for before, after in pairwise(tokens):
        length += len(before.key)
        if before.kind and before.kind == after.kind:
            gap = text[before.end : after.start]
            hyphenated = gap.startswith(_HYPHENS) or text[before.end - 1] == _SOFT_HYPHEN
            breaks[length] = before.kind == "word" and hyphenated
        elif after.kind == "number" and before.key in (".", ",") and before.start and text[before.start - 1].isdigit():
            breaks[length] = False  # "1, 500" is not "1,500"
    return breaks


def _nearest(quote: str, text: str) -> str:
    from rapidfuzz import fuzz

    match = fuzz.partial_ratio_alignment(quote[:_NEAREST_LENGTH], text, score_cutoff=_NEAREST_SCORE)
    if match is None or not quote:
        return ""
    start, end = match.dest_start, match.dest_end
    # Show whole words, so that the part of a figure that differs is not cut off.
    head = re.search(r"\S*\Z", text[max(0, start - 20) : start])
    tail = re.match(r"\S*", text[end : end + 20])
    return f"{head[0] if head else ''}{text[start:end]}{tail[0] if tail else ''}".strip()
