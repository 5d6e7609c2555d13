"""The short pieces of text by which a layout is recognised."""

import re

from citeboard.documents.readers.notation import CURRENCIES, CURRENCY_CODES, SCALE

BULLETS = "•●○◦▪■□◆◇►▸➢✓·‣⁃∙"

FIGURE = re.compile(
    rf"""
    [(+\-−–~<>]? \ ? (?: [A-Z]{{0,3}}[{CURRENCIES}] | (?:{CURRENCY_CODES})\ ? )? \ ? [(+\-−–]? \ ?
    (?: \.?\d (?: [\d,.'’] | (?<=\d)\ \d{{3}}(?!\d) ){{0,30}} | [—–-]{{1,3}} )
    (?: \ ? (?: [)%x×*¢{CURRENCIES}] | bps? | pts? | bn | [mkMKB] ) ){{0,3}}
    (?: \ ? (?: \(\w{{1,2}}\) | [⁰¹²³⁴-⁹]{{1,2}} ) ){{0,3}}    # footnote marks
    """,
    re.VERBOSE,
)
YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?(?: ?(?:\(\w{1,2}\)|\*|[⁰¹²³⁴-⁹])){0,3}")
PERIOD = re.compile(
    r"""\b(?: (?:19|20)\d\d | FY\ ?\d+ | Q[1-4]
    | years? | quarters? | months | weeks | ended | ending | fiscal | as\ (?:of|at)
    | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?\ \d\d? )\b""",
    re.VERBOSE | re.IGNORECASE,
)
MARKER = re.compile(
    rf"""
    (?: [{BULLETS}*†‡§o–—-] | [⁰¹²³⁴-⁹]{{1,2}}
      | \(? (?: \d{{1,3}} | [a-zA-Z]{{1,2}} | [ivxlIVXL]{{1,6}} ) \)
      | (?: \d{{1,3}} | [a-zA-Z] | [ivxlIVXL]{{1,6}} ) \.
      | \d{{1,3}} (?: \.\d{{1,3}} ){{1,5}} \.?
      | (?i: item | section | article | note | part | clause ) \ [\dIVXL][\w.]{{0,8}}
    ) (?= \ | $ )
    """,
    re.VERBOSE,
)


def is_figure(text: str) -> bool:
    return len(text) < 40 and FIGURE.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    """A figure that could not be the heading of a column."""
    return is_figure(text) and not YEAR.fullmatch(text) and not text.endswith(("'000", "’000"))


def is_scale_note(text: str) -> bool:
    """Whether the text is there to give a scale, as "(Dollars in millions)" is."""
    return len(text) < 160 and (found := SCALE.search(text)) is not None and found.start() < 25


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)]⁰¹²³⁴⁵⁶⁷⁸⁹ ").endswith((".", ":", ";", "!", "?", "。"))
