"""Help with building regular expressions."""

import re
from collections.abc import Iterable
from itertools import groupby

# Between two words: justified and indented text leaves wide gaps.
GAP = r"\s{1,24}+"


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
