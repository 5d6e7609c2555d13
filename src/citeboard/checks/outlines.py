"""What is kept of a document to tell whether something that another mentions is there."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from citeboard.checks.scan import Scan
from citeboard.documents.structure.markers import ANNEX_WORDS
from citeboard.records.content import Kind
from citeboard.search import terms

ANNEX = re.compile(
    rf"\b(?P<word>(?i:{'|'.join(ANNEX_WORDS)}|enclosure))[\s_-]{{1,3}}(?:No\.\s?)?[\"“]?(?P<label>[0-9]{{1,3}}(?:\.[0-9]{{1,3}})*|[A-Za-z]|[IVX]{{2,5}})(?![^\W_])"
)
_BREAK_BEFORE = re.compile(r"\n\s*\n\s*[0-9]*\s*\Z")
_WORD_BEFORE = re.compile(r"\b[a-z]+\s+\Z")
_SENTENCE_GOES_ON = re.compile(r"[,;)]|\s[a-z]")
_SHORTEST_ANNEX = 150
_FIRST_LINES = 3
_LONGEST_HEADING = 120


class Outline(NamedTuple):
    id: int
    name: str
    called: frozenset[str]  # the terms of its title, file name and first lines
    headings: tuple[str, ...]  # the terms of each of its main headings
    annexes: frozenset[str]  # those that it is or holds, as `annex_key` gives them
    clauses: frozenset[str]  # as `clause_key` gives them


def outline(scan: Scan) -> Outline:
    content = scan.content
    first = [scan.words(one.start, one.end) for one, _ in scan.passages() if one.end - one.start <= _LONGEST_HEADING]
    titles = [content.title, PurePosixPath(scan.document.name).stem]
    if not scan.is_mail:
        titles += first[:_FIRST_LINES]
    headings = [scan.words(one.start, one.end) for one in content.blocks if one.kind in (Kind.TITLE, Kind.HEADING)]
    headings += _annex_headings(scan.text)
    annexes = [f"{one.number} {one.heading}" for one in content.sections if one.annex]
    held = [*annexes, *(one for one in headings if ANNEX.match(one.lstrip("#* ")))]
    is_workbook = content.format in ("xlsx", "xls", "ods")
    return Outline(
        scan.document.id,
        scan.document.name,
        frozenset(terms(" ".join(titles).replace("_", " "))),
        tuple(" ".join(terms(one)) for one in (headings if is_workbook else held)),
        frozenset(annex_key(match[0]) for words in (*titles, *held) for match in [ANNEX.search(words)] if match),
        frozenset(clause_key(one.number) for one in content.sections if one.number and not one.annex),
    )


def _annex_headings(text: str) -> Iterator[str]:
    """Those that the outline missed, as in text that lost its line breaks. Lines of a list of annexes are not."""
    mentions = list(ANNEX.finditer(text))
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        before, after = text[max(0, mention.start() - 12) : mention.start()], text[mention.end() : mention.end() + 12]
        is_set_apart = _BREAK_BEFORE.search(before) or (mention[0].isupper() and not _WORD_BEFORE.search(before))
        has_body = (len(text) if following is None else following.start()) - mention.end() > _SHORTEST_ANNEX
        if is_set_apart and not _SENTENCE_GOES_ON.match(after) and (has_body or after.startswith("\n\n")):
            yield mention[0]


def annex_key(label: str) -> str:
    """ "Exhibit A-1" and "EXHIBIT_A" are filed together."""
    match = ANNEX.match(label)
    return f"{match['word']} {match['label']}".lower() if match else label.lower()


def clause_key(number: str) -> str:
    """ "Article 2.06(a)" gives "2.6"."""
    match = re.search(r"[0-9]+(?:\.[0-9]+)*", number.partition("(")[0])
    return ".".join(part.lstrip("0") or "0" for part in match[0].split(".")) if match else ""
