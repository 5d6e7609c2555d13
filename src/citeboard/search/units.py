"""Cuts a document into the units of the keyword index."""

from citeboard.records.content import Content, Kind
from citeboard.search.analysis import joined_terms
from citeboard.search.identity import identity_terms

INDEX_VERSION = 2
"""Raised whenever `index_units` would give other strings for the same content."""

UNSEARCHED = frozenset({Kind.CONTENTS, Kind.FURNITURE})

_SHORTEST = 600
_LONGEST = 2000


def unit_ranges(content: Content) -> list[range]:
    """The passages of each unit: a section, several short ones, or a stretch of a long one."""
    passages = content.passages
    ranges = []
    first = 0
    for index, passage in enumerate(passages):
        length = passage.start - passages[first].start
        opens_section = passage.lead_in is None and passage.section != passages[index - 1].section
        if length >= (_SHORTEST if opens_section else _LONGEST):
            ranges.append(range(first, index))
            first = index
    if passages:
        ranges.append(range(first, len(passages)))
    return ranges


def index_units(content: Content) -> list[str]:
    """The space-joined terms of each unit, with those of the heading that it stands under.

    One more string comes last: the keys by which a question may name the document.
    """
    units = []
    for unit in unit_ranges(content):
        passages = content.passages[unit.start : unit.stop]
        words = [content.text[passage.start : passage.end] for passage in passages if passage.kind not in UNSEARCHED]
        if words and passages[0].section is not None:
            words.append(content.sections[passages[0].section].heading)
        units.append(joined_terms(" ".join(words)))
    return [*units, " ".join(identity_terms(content))]
