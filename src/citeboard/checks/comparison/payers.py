"""Who bears a cost, where a term or clause says so."""

import re
from typing import NamedTuple

from citeboard.documents.passages import fold
from citeboard.records.content import Content

_COST = r"(?: costs? | expenses? | fees? | charges? | bills? | tax(?:es)? | premiums? | freight )"
_SHARED = re.compile(
    rf"""\b(?: (?: shared? | split | borne | paid | divided ) \s (?: equally | evenly | 50/50 )
             | each \s (?: party | side | of\ us ) \s (?: shall | will | to ) \s (?: bear | pay ) \s its\ own
             | (?: one-half | half ) \s (?: of\s )? the \s {_COST} )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_BOTH = "both parties"


class Payer(NamedTuple):
    party: str
    words: str


class Payers:
    def __init__(self, draft: Content) -> None:
        self._parties = {name.casefold(): one.name for one in draft.parties for name in (one.name, *one.aliases)}
        names = "|".join(map(re.escape, sorted(self._parties, key=len, reverse=True))) or "(?!)"
        party = rf"(?: the\s )? (?P<party>{names})"
        self._patterns = [
            re.compile(rf"\b{pattern}\b", re.VERBOSE | re.IGNORECASE)
            for pattern in (
                rf"""(?<!\bof\ ) (?<!\bto\ ) (?<!\bof\ the\ ) (?<!\bto\ the\ ) {party}
                     \s (?: (?: shall | will | must | agrees\ to | is\ to | to ) \s )?
                     (?: pays? | bears? | covers? | meets? | picks?\ up | reimburses?
                       | (?: be | is ) \s (?: solely\s )? responsible\ for )
                     \s (?: [\w'’-]+ ,? \s ){{0,8}}? {_COST}""",
                rf"(?: at | for ) \s {party} ['’]s? \s (?: (?: sole | own ) \s )? (?: cost | expense | account )",
                rf"at\ the \s (?: sole\s )? (?: cost | expense ) \s of \s {party}",
                rf"(?: (?:pre)? paid (?: \ for )? | borne | reimbursed | payable ) \s by \s {party}",
            )
        ]

    def of(self, words: str) -> Payer | None:
        """None if the words name no payer, or several."""
        words = fold(words)
        found = {
            self._parties.get(match["party"].casefold(), ""): match[0]
            for pattern in self._patterns
            for match in pattern.finditer(words)
        }
        if shared := _SHARED.search(words):
            found[_BOTH] = shared[0]
        return Payer(*found.popitem()) if len(found) == 1 else None
