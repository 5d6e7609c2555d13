"""Recognises a table of contents."""

import re
from itertools import pairwise

from citeboard.documents.readers.pdf.model import Line
from citeboard.documents.readers.pdf.patterns import MARKER, is_figure

_TITLE = re.compile(r"(?:table of )?contents\b.{0,15}|index(?: to .{1,80})?|.{0,40}\bpages?(?: no\.?)?", re.IGNORECASE)
_PAGE = re.compile(r"(?:[A-Z]-)?(\d{1,3})(?: ?[-–] ?\d{1,3})?|[ivx]{1,5}")


def contents_among(lines: list[Line], *, leaders: bool) -> range:
    """The lines, if any, that list titles against rising page numbers."""
    entries = [(index, page) for index, line in enumerate(lines) if (page := _page_named(line)) is not None]
    if len(entries) < 3:
        return range(0)
    first, last = entries[0][0], entries[-1][0]
    rising = sum(before <= after for (_, before), (_, after) in pairwise(entries))
    if rising < 0.8 * (len(entries) - 1) or len(entries) < 0.35 * (last - first) or entries[0][1] == entries[-1][1]:
        return range(0)
    titled = any(_TITLE.fullmatch(line.text) for line in lines[max(0, first - 6) : first])
    numbered = sum(MARKER.match(lines[index].text) is not None for index, _ in entries)
    if titled or (leaders and numbered + len(entries) > 5) or (len(entries) >= 10 and 2 * numbered > len(entries)):
        while first and len(lines[first - 1].text) < 60 and MARKER.match(lines[first - 1].text):
            first -= 1  # "PART I" has no page of its own
        return range(first, last + 1)
    return range(0)


def _page_named(line: Line) -> int | None:
    runs = line.runs
    if not 2 <= len(runs) <= 4 or not (page := _PAGE.fullmatch(runs[-1].text)):
        return None
    return None if len(runs[-2].text) < 3 or is_figure(runs[-2].text) else int(page[1] or 0)
