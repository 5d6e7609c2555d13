"""Help with building regular expressions."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any, cast

# Between two words: justified and indented text leaves wide gaps.
GAP = r"\s{1,24}+"


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but on first use: together the big patterns would slow every command by a tenth."""
    return cast(re.Pattern[str], _Deferred(pattern, flags))


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases that fits, with any short gap for a space.

    Shared beginnings are factored out, as `re` would otherwise try every phrase at every position.
    """
    ordered = sorted(set(phrases))
    branches = [
        (GAP if first == " " else re.escape(first)) + any_of(phrase[1:] for phrase in group)
        for first, group in groupby(filter(None, ordered), key=lambda phrase: phrase[0])
    ]
    if not branches:
        return ""
    if ordered[0] == "":
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
