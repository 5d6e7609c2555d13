"""The plain baseline for retrieval: BM25 over lower-case words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

_CHUNK = 500


class BM25:
    def __init__(self, texts: Sequence[str]) -> None:
        counts = [Counter(_words(text)) for text in texts]
        self._lengths = [count.total() for count in counts]
        self._average = sum(self._lengths) / max(len(texts), 1) or 1
        self._postings: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, count in enumerate(counts):
            for word, times in count.items():
                self._postings[word].append((index, times))

    def ranked(self, query: str) -> list[int]:
        """The indexes of the texts that share a word with the query, best first."""
        scores: defaultdict[int, float] = defaultdict(float)
        for word in sorted(set(_words(query))):
            postings = self._postings[word]
            rarity = math.log(1 + (len(self._lengths) - len(postings) + 0.5) / (len(postings) + 0.5))
            for index, times in postings:
                scores[index] += rarity * times / (times + 1.2 * (0.25 + 0.75 * self._lengths[index] / self._average))
        return sorted(scores, key=lambda index: (-scores[index], index))


def chunks(text: str) -> list[tuple[int, int]]:
    """Spans of whole sentences, each of about 500 characters."""
    spans, start = [], 0
    for boundary in re.finditer(r"[.;]\s+|\n\s*\n|\Z", text):
        if boundary.end() - start >= _CHUNK or boundary.end() == len(text) > start:
            spans.append((start, boundary.end()))
            start = boundary.end()
    return spans


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
