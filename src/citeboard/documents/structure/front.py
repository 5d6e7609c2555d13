"""The title and date that a document gives itself on its first page."""

import re
from itertools import islice, takewhile

from citeboard.documents.passages import fold
from citeboard.documents.structure import headings
from citeboard.documents.structure.markers import read_marker
from citeboard.records.content import Content, Kind, Passage
from citeboard.text.quantities import Date, find_dates

_FRONT_PASSAGES = 80
_TITLE_PASSAGES = 30
_TITLE_ROWS = 4
_NOT_OWN_WORDS = frozenset({Kind.CONTENTS, Kind.FURNITURE, Kind.COMMENT, Kind.QUOTED, Kind.NOTE})
_GENRE = re.compile(
    r"""\b(?:agreement|contract|amendment|addendum|lease|licen[cs]e|deed|indenture|guarant(?:y|ee)|terms|term\ sheet
    |policy|memorandum|minutes|report|protocol|plan|letter|certificate|declaration|application|invoice|statement|notice
    |order|resolutions?|by-?laws|charter|prospectus|undertaking|form\ \d+-[A-Z])\b""",
    re.IGNORECASE | re.VERBOSE,
)
_STAMP = re.compile(
    r"""(?:execution|conformed|redacted|final)\ (?:copy|version)|(?:strictly\ )?(?:confidential|private|draft)$|source:
    |confidential\ (?:treatment|portions|material)|ex-\d|table\ of\ contents|page\b|sheet\ ?\d*$|dated?\b|certain\ """,
    re.IGNORECASE | re.VERBOSE,
)
_CELL_ADDRESS = re.compile(r"(?:^|!)[A-Z]{1,3}\d+$")
_FILING_LABEL = re.compile(r"\A(?:Exhibit|EXHIBIT|EX-)\s*[\d(][\w.()]*\s*")
_TITLE_END = re.compile(r"\s+(?:(?i:by and between|by and among|between|among|dated)\b|This\s|THIS\s|\((?:the|this)\s)")
_NAMES_ITSELF = re.compile(
    r"\b(?:This|THIS)\s+((?:[A-Z][\w&/,-]*\s+(?:and\s+|of\s+|to\s+)?){1,10}?(?:Agreement|AGREEMENT))\b"
)
_DATING = re.compile(
    r"\b(?:(dated?|made|entered\s+into|executed|signed|issued)|effective)\b[^.;]{0,60}$", re.IGNORECASE
)
_OTHER_INSTRUMENT = re.compile(
    r"\b(?:that certain|whereas|to the|under the|pursuant to|(?:amend|varie)s the|the \w+ was|by the \w+ of)\b",
    re.IGNORECASE,
)
_DEADLINE = re.compile(r"\b(?:by|before|until|later than)\s+$", re.IGNORECASE)
_OTHER_DAY = re.compile(
    r"\b(?:completion|expiry|expiration|delivery|due|termination|maturity|end|payment)\s+date\b[^.;]{0,20}$",
    re.IGNORECASE,
)
_BYLINE_PASSAGES = 4
_DATED = re.compile(r"dated?:?(?:\s+as\s+of)?\s*", re.IGNORECASE)


def front_passages(content: Content) -> list[Passage]:
    """The document's first words of its own, leaving out contents pages."""
    return list(
        islice((passage for passage in content.passages if passage.kind not in _NOT_OWN_WORDS), _FRONT_PASSAGES)
    )


def find_title(content: Content, front: list[Passage]) -> str:
    text = content.text
    if title := _title_row(content, front):
        return title
    candidates = []
    for passage in front[:_TITLE_PASSAGES]:
        block = content.blocks[passage.block]
        words = _FILING_LABEL.sub("", headings.clean(text[passage.start : passage.end]))
        if block.kind is Kind.TITLE and words:
            return words
        if passage.kind is Kind.PARAGRAPH and (named := _NAMES_ITSELF.match(words)):
            candidates.append(named[1])
            break
        if block.table is not None or _STAMP.match(words) or read_marker(words, 0, len(words)):
            continue
        if _GENRE.search(head := _TITLE_END.split(words, 1)[0]):
            words = head.rstrip(", ")
        is_set_apart = block.kind is Kind.HEADING or (headings.is_title_case(words) and ":" not in words)
        if is_set_apart and passage.start == block.start and len(words) <= headings.LONGEST:
            if block.level == 1 and block.kind is Kind.HEADING and passage is front[0] and not content.pages:
                return words
            if _GENRE.search(words) or passage is front[0]:
                candidates.append(words)
    return next((words for words in candidates if _GENRE.search(words)), candidates[0] if candidates else "")


def _title_row(content: Content, front: list[Passage]) -> str:
    """Of the lone cells that open a sheet, the one that names it. It says more than the name on the sheet's tab."""
    blocks = (content.blocks[passage.block] for passage in front[:_TITLE_ROWS])
    blocks = (block for block in blocks if block.kind is not Kind.HEADING)
    lone = takewhile(lambda block: block.table is None and _CELL_ADDRESS.search(block.place), blocks)
    lines = [fold(content.text[block.start : block.end]) for block in lone]
    titles = [line for line in lines if len(line) <= headings.LONGEST and line[0].isalnum() and line[-1] != ":"]
    titles = [line for line in titles if not _STAMP.match(line) and any(map(str.isalpha, line))]
    return next((line for line in titles if _GENRE.search(line) and line[-1] != "."), titles[0] if titles else "")


def find_date(content: Content, front: list[Passage]) -> str:
    """The day that it says it was made; failing that, a date on its own, the day it takes effect, or a byline's."""
    fallbacks: list[tuple[int, int, str]] = []
    for position, passage in enumerate(front):
        words = content.text[passage.start : passage.end]
        if not re.search(r"\d\d", words):
            continue
        for quantity in find_dates(words):
            before = words[: quantity.start]
            if len(quantity.dates) != 1 or not (day := _iso(quantity.dates[0])) or _OTHER_INSTRUMENT.search(before):
                continue
            if _DATED.fullmatch(before):
                return day
            if _DEADLINE.search(before[-20:]) or _OTHER_DAY.search(before[-40:]):
                continue
            dating = _DATING.search(before[-90:])
            is_field = len(before) < 40 and len(words) - quantity.end < 40
            if dating and dating[1] and (not is_field or dating.start() < 3 or _GENRE.search(before)):
                if is_field or _GENRE.search(before):
                    return day
            elif len(words) - len(quantity.text) < 4 and not content.blocks[passage.block].cells:
                fallbacks.append((0, position, day))
            elif dating and (_GENRE.search(before) or dating[0].lower().startswith("effective date")):
                fallbacks.append((1, position, day))
            elif position < _BYLINE_PASSAGES and before.endswith(", ") and len(words) - quantity.end < 2:
                fallbacks.append((2, position, day))  # "Prepared by Ada Lee, 2 May 2025."
    return min(fallbacks)[2] if fallbacks else ""


def _iso(date: Date) -> str:
    return f"{date.year:04}-{date.month:02}-{date.day:02}" if date.year and date.month and date.day else ""
