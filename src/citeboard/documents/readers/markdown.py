"""Markdown. The text stays as it was typed, marks and all, so that offsets are the file's own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from citeboard.documents.readers.plain_tables import Span, add_table, piped_rows, trimmed
from citeboard.documents.structure import headings
from citeboard.documents.structure.markers import read_marker
from citeboard.records.content import Block, Content, Kind

_LINE = re.compile(r"[^\n]*\n?")
_FRONT_MATTER = re.compile(r"\ufeff?---\n(?=[\w-]+:)(?:[^\n]*\n){1,200}?(?:---|\.\.\.)(?=\n|\Z)")
_TITLE_FIELD = re.compile(r"^title:[ \t]*(.+)$", re.MULTILINE)
_DATE_FIELD = re.compile(r"^date:[ \t\"']*(\d{4}-\d\d-\d\d)", re.MULTILINE)
_HASHES = re.compile(r"\ufeff?(#{1,6})[ \t]")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_RULE = re.compile(r"[-*_][-*_ ]{2,}")
_FENCE = re.compile(r"`{3,}|~{3,}")
_BULLET = re.compile(r"[-*+][ \t]")
_FOOTNOTE = re.compile(r"\[\^([^\]\s]{1,40})\]:")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,100}[^*\n.:]\*\*")
_FIELD = re.compile(r"\*{0,2}[A-Z][\w ]{1,30}(?::\*{0,2}|\*\*:)\s")


def read_markdown(text: str) -> Content:
    content = Content(text, "md")
    body = _add_front_matter(content)
    for lines, is_code in _runs(text, body):
        if is_code:
            content.blocks.extend(Block(*line) for line in lines)
        else:
            _add_lines(content, lines)
    return content


def _add_front_matter(content: Content) -> int:
    matter = _FRONT_MATTER.match(content.text)
    if not matter:
        return 0
    if title := _TITLE_FIELD.search(matter[0]):
        content.title = title[1].strip("\"' \t")
    if day := _DATE_FIELD.search(matter[0]):
        with suppress(ValueError):
            content.date = date.fromisoformat(day[1]).isoformat()
    content.blocks.append(Block(*matter.span(), Kind.NOTE, place="front matter"))
    return matter.end()


def _runs(text: str, start: int) -> Iterator[tuple[list[Span], bool]]:
    """Runs of lines without a blank one, and whether each is fenced code."""
    run: list[Span] = []
    fence = ""
    for match in _LINE.finditer(text, start):
        line = trimmed(text, *match.span())
        marks = _FENCE.match(text, *line)
        if marks and not fence and text.find(marks[0], marks.end(), line[1]) < 0:
            yield run, False
            run, fence = [line], marks[0]
        elif marks and fence and marks[0].startswith(fence):
            yield [*run, line], True
            run, fence = [], ""
        elif line[0] < line[1]:
            run.append(line)
        elif not fence:
            yield run, False
            run = []
    yield run, bool(fence)


def _add_lines(content: Content, lines: list[Span]) -> None:
    text, blocks = content.text, content.blocks
    paragraph: Block | None = None
    index = 0
    while index < len(lines):
        line = lines[index]
        before, paragraph = paragraph, None
        rows = piped_rows(text, lines, index)
        if rows:
            add_table(content, rows)
        elif hashes := _HASHES.match(text, *line):
            blocks.append(Block(*line, Kind.HEADING, len(hashes[1])))
        elif before and _UNDERLINE.fullmatch(text, *line) and before.end - before.start <= headings.LONGEST:
            before.kind, before.level = Kind.HEADING, 1 if text[line[0]] == "=" else 2
            blocks.append(Block(*line, Kind.FURNITURE))
        elif _RULE.fullmatch(text, *line):
            blocks.append(Block(*line, Kind.FURNITURE))
        elif len(lines) == 1 and _BOLD_LINE.fullmatch(text, *line):
            blocks.append(Block(*line, Kind.HEADING))
        elif footnote := _FOOTNOTE.match(text, *line):
            blocks.append(paragraph := Block(*line, Kind.NOTE, place=f"footnote {footnote[1]}"))
        elif before and not _starts_item(text, line, before):
            paragraph = before
            paragraph.end = line[1]
        else:
            blocks.append(paragraph := Block(*line))
        index += len(rows) or 1


def _starts_item(text: str, line: Span, before: Block) -> bool:
    if _BULLET.match(text, *line) or _FIELD.match(text, *line):
        return True
    marker = read_marker(text, *line)
    if not marker or marker.form == "bare":
        return False
    return (marker.form == "." and marker.label.isdigit()) or not text[before.end - 1].islower()
