"""Where sentences end, and where a long one may be cut."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citeboard.documents.structure.markers import BULLETS, DECIMAL, LETTERS, read_marker
from citeboard.records.content import Passage
from citeboard.text.ordinary_words import word_set

AIM = 700
CAP = 1200
_LIST_WORTH_CUTTING = 300  # a shorter sentence reads better whole, items and all
_SHORTEST_PART = 80
_FULL_STOPS = tuple(".!?。！？")

_STOP = re.compile(
    rf"""[.!?。！？\]{BULLETS}]                                      # one set first, so that the search is quick
    (?: (?<=[.!?]) [”’"')\]*_]{{0,4}} \s+
      | (?<=[。！？]) [”’」』）]{{0,3}} \s*
      | (?<=\*\]) \s+ (?=(?:\([a-z]\)|\d{{1,2}}\.\d{{1,2}})\s+[A-Z])    # a redaction took the full stop with it
      | (?<=\s[{BULLETS}]) (?=\s)
    )""",
    re.VERBOSE,
)
# Abbreviations, by whether a sentence can end with one.
_NEVER_LAST = word_set(
    "mr mrs ms messrs dr prof hon st mt v vs cf viz e.g i.e approx incl excl attn fed treas rev proc pub sdn"
)
_BEFORE_NUMBERS = word_set(
    """no nos nr art arts sec secs sect para paras cl ch p pp fig figs vol reg regs stat ref rs tel ext ste sch ex ca
    min max est jan feb mar apr jun jul aug sep sept oct nov dec"""
)
_SOMETIMES_LAST = word_set(
    """inc corp co cos ltd llc plc pty pte pvt bhd bros jr sr esq etc al seq ave blvd rd dept govt assn intl mfg del
    cal civ"""
)
_OPENER = re.compile(
    r"""[“"]\w[^”"]{0,60}[”"]\ (?:means|shall|has)\b
    | (?:The|This|These|That|Those|There|It|Its|We|Our|You|They|He|She|A|An|Any|All|Each|Every|No|Nothing|None|Neither
        |Either|Such|In|If|On|At|As|For|To|Upon|Unless|Except|Subject|Notwithstanding|When|During|After|However|Without
      )[\ ,]""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]")
_NUMBER = rf"(?:\(\ ?(?:{LETTERS}|\d{{1,2}})\ ?\)\s|{DECIMAL}\.?\s+(?=[A-Z“\"]))"
_ITEM = re.compile(rf"[:;]\s+(?:(?:and|or|and/or|plus|minus|but),?\s+)?(?={_NUMBER})")
# From the most natural place to the least.
_JOINTS = (
    re.compile(r";\s+|；"),
    re.compile(rf"(?:,|,\ and|,\ or|\ and|\ or)(?<!\)\ and)(?<!\)\ or)(?<!\),)\s+(?={_NUMBER})", re.VERBOSE),
    re.compile(r",\s+(?=(?:provided|except|unless|but|in each case|including|whether|so long as)\b)|:\s+"),
    re.compile(r",\s+(?=(?:and|or|which)\b)"),
    re.compile(r",\s+|[，、]"),
    re.compile(r"\s+"),
)


def sentence_starts(text: str, start: int, end: int) -> list[int]:
    starts = [start]
    for stop in _STOP.finditer(text, start, end):
        at, following = stop.span()
        if text[at] in BULLETS:
            if at > starts[-1]:
                starts.append(at)
        elif following < end and (text[at] in "。！？" or _ends_sentence(text, starts[-1], at, following, end)):
            starts.append(following)
    return starts


def _ends_sentence(text: str, start: int, at: int, following: int, end: int) -> bool:
    first = text[following]
    is_lower = first.islower() or (first == "(" and text[following + 1 : following + 2].islower())
    if first in ",;.)" or (is_lower and not read_marker(text, following, end)):
        return False
    if at - start < 24 and (marker := read_marker(text, start, end)) and marker.end >= following:
        return False
    if text.endswith(("..", ". ."), start, at + 1):
        return first.isupper()  # not between a leader and its figure
    if text[at] != "." or at == start or not text[at - 1].isalpha():
        return True
    word = text[max(start, at - 12) : at].rsplit(None, 1)[-1].lstrip('(“"[').lower()
    if word in _NEVER_LAST or (word in _BEFORE_NUMBERS and not _OPENER.match(text, following, end)):
        return False
    if word in _SOMETIMES_LAST or (len(word) < 9 and _INITIALS.fullmatch(word)):
        marker = read_marker(text, following, end)
        if marker and marker.form != "bare" and len(marker.label) + len(word) > 2 and marker.end < end:
            return not text[marker.end].islower()
        return bool(_OPENER.match(text, following, end))
    return True


def part_starts(text: str, start: int, end: int) -> Iterator[int]:
    """Where the parts of one sentence start: at its items, and at its joints for as long as a part is too long."""
    if end - start <= _LIST_WORTH_CUTTING:
        yield start
        return
    items = [start, *(item.end() for item in _ITEM.finditer(text, start, end)), end]
    for position, item_end in pairwise(items):
        yield position
        while item_end - position > AIM and (joint := _joint(text, position, item_end)):
            yield (position := joint)


def _joint(text: str, start: int, end: int) -> int | None:
    """The best place to end the part that begins at `start`; none if it is better left whole."""
    fits = end - start <= CAP
    last = end - _SHORTEST_PART
    # A poor joint is used only where the cap leaves no choice.
    for joints, reach in ((_JOINTS[:4], AIM), (_JOINTS[:4], CAP), (() if fits else _JOINTS[4:], AIM)):
        for joint in joints:
            found = [
                match.end()
                for match in joint.finditer(text, start + _SHORTEST_PART, min(start + reach, last))
                if not text[match.end()].isspace()
            ]
            if found:
                return found[-1]
    if fits:
        return None
    cut = start + AIM
    while text[cut].isspace():
        cut += 1
    return cut


def is_finished(text: str, passage: Passage) -> bool:
    """Whether a sentence ends where the passage does."""
    return text[max(passage.start, passage.end - 5) : passage.end].rstrip("”’\"')]*_」』）").endswith(_FULL_STOPS)
