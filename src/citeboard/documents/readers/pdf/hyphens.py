"""Joins the lines of a paragraph, and decides which hyphens at their ends belong to the words."""

import re
from collections import Counter
from collections.abc import Iterable
from string import punctuation

_WORD_END = re.compile(r"[\w-]{1,40}$")
_WORD_START = re.compile(r"[\w-]{1,40}")
_STRAY_LETTER = re.compile(r"\b(?P<word>[A-Za-z]{3,}) (?P<letter>[a-z])\.?$")
_LONGEST_WORD = 40
_PUNCTUATION = punctuation + "“”‘’—–"
_ALWAYS_HYPHENATED = frozenset({"non", "self", "quasi", "cross", "half", "well", "third", "anti", "all"})
_PREFIXES = frozenset({"with", "there", "here", "where", "over", "under", "counter", "inter", "after", "some"})
_TENS = frozenset({"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"})
_ENDINGS = re.compile(r"(?:[ts]ions?|ments?|ings?|ness|less|ly|ed|ers?|e?s|ables?|ances?|ences?|ity|ties|ful|al|ive)")


class Dehyphenator:
    """Goes by how the document spells a word where no line end breaks it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words, broken = _evidence(texts)
        # How many of the document's line-end hyphens are known to belong to their words, and how many not.
        self._verdicts = Counter(self._spelling(start, end) for start, end in broken)

    def unwrap(self, text: str) -> str:
        if "-\n" not in text and "\xad" not in text and (text.isascii() or not _has_unspaced_script(text)):
            return text.replace("\n", " ")
        pieces, *lines = ([line] for line in text.split("\n"))
        for (line,) in lines:
            pieces[-1:] = [self.before(pieces[-1], line), line]
        return "".join(pieces).replace("\xad", "-")

    def before(self, line: str, following: str) -> str:
        """A line as it is written ahead of the next: with a space, or with or without its hyphen."""
        if line.endswith("\xad"):
            return line[:-1]
        if _has_unspaced_script(line[-1:]) and _has_unspaced_script(following[:1]):
            return line
        head = _WORD_END.search(line[-41:-1]) if line.endswith("-") else None
        tail = _WORD_START.match(following)
        if not head or not tail:
            return f"{line} "
        if tail[0] in ("and", "or", "to") and f"{head[0]}{tail[0]}".lower() not in self._words:
            return line if f"{head[0]}-{tail[0]}".lower() in self._words else f"{line} "  # "short- and long-term"
        return line if self._keeps_hyphen(head[0], tail[0]) else line[:-1]

    def with_last_letter(self, heading: str) -> str:
        """A link's anchor can push a heading's last letter a whole space away: "Busines s"."""
        stray = _STRAY_LETTER.search(heading[-_LONGEST_WORD:])
        if not stray or (stray["word"] + stray["letter"]).lower() not in self._words:
            return heading
        return heading.removesuffix(stray[0]) + stray[0].replace(" ", "")

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        start, end = head.rpartition("-")[2], tail.partition("-")[0]
        if not (start.isalpha() and end.isalpha()) or (end[0].isupper() and not start.isupper()):
            return True
        start, end = start.lower(), end.lower()
        if (known := self._spelling(start, end)) is not None:
            return known
        if start in _ALWAYS_HYPHENATED or start in _TENS or len(start) == 1:
            return True
        if _ENDINGS.fullmatch(end):
            return False
        if "-" in head or "-" in tail:
            return True
        if start in self._words and start not in _PREFIXES:
            whole = len(end) > 3 and end in self._words
            if (len(start) > 3 and (whole or len(end) > 6)) or (whole and not self._verdicts[False]):
                return True
        # Word processors and browsers break lines only at hyphens that were already there.
        return self._verdicts[True] >= 3 + 5 * self._verdicts[False]

    def _spelling(self, start: str, end: str) -> bool | None:
        """Whether the document has the word with a hyphen or without; None if it has neither."""
        for ending in (end, end.removesuffix("s"), f"{end}s"):
            if f"{start}-{ending}" in self._words:
                return True
            if ending and start + ending in self._words:
                return False
        return None


def _evidence(texts: Iterable[str]) -> tuple[set[str], list[tuple[str, str]]]:
    """The unbroken words, and the two halves of the broken ones."""
    tokens: set[str] = set()
    for text in texts:
        tokens.update(text.replace("-\n", "\0").split())
    words, broken = set(), []
    for token in tokens:
        word = token.strip(_PUNCTUATION).lower()
        start, cut, end = word.partition("\0")
        if cut:
            broken.append((start, end))
        elif not token.endswith("-"):
            words.add(word)
            if "-" in word:
                words.update(word.split("-"))
    return words, broken


def _has_unspaced_script(text: str) -> bool:
    return re.search("[\u2e80-\u9fff\uff00-\uffef]", text) is not None
