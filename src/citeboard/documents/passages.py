"""Reading a passage's words: what its hash covers, and where it stands."""

from bisect import bisect_left, bisect_right
from hashlib import blake2b
from operator import attrgetter

from citeboard.records.content import Content, Passage

_START = attrgetter("start")
_END = attrgetter("end")


def words_hash(words: str) -> str:
    """Sixteen hex digits that spacing does not change, though "1 5" is not "15"."""
    return blake2b(fold(words).encode(errors="surrogatepass"), digest_size=8).hexdigest()


def fold(words: str) -> str:
    return " ".join(words.split())


def words_start(content: Content, passage: Passage) -> int:
    """Where the passage's own words begin, after any automatic number."""
    block = content.blocks[passage.block]
    return min(max(passage.start, block.start + block.automatic), passage.end)


def passages_in(content: Content, start: int, end: int) -> range:
    """The indexes of the passages that the span touches."""
    first = bisect_right(content.passages, start, key=_END)
    return range(first, bisect_left(content.passages, max(end, start + 1), first, key=_START))
