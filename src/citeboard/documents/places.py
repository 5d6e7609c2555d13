"""What can be said of a span: how to cite it, how it reads, and what its meaning depends on."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter, itemgetter

from citeboard.documents.passages import fold, passages_in, words_start
from citeboard.documents.terms import terms_used
from citeboard.records.content import Block, Content, Kind, Passage, Section

__all__ = ["cautions", "heading_path", "leans_on", "locator", "page_at", "passages_in", "reading", "terms_used"]

_DEFINITION_DEPTH = 3
_LONGEST_HEADING = 60
_CAUTIONS = frozenset({"hidden", "struck"})
_LINE_FORMATS = frozenset({"txt", "md"})


def locator(content: Content, start: int, end: int) -> str:
    """What a person would cite: "§ 2.06(a)", "Schedule 1, § 3", "Sheet1!B7", "slide 4", "p. 12"."""
    touched = passages_in(content, start, end)
    if not touched:
        return _position(content, start, None)
    first, last = content.passages[touched[0]], content.passages[touched[-1]]
    block = content.blocks[first.block]
    place = _address(block, start, end) or _place_in_outline(content, first, last, start)
    if block.kind is Kind.COMMENT and place.startswith("comment") and first.section is not None:
        place = f"{_place_in_outline(content, first, last, start)}, {place}"
    notes = cautions(content, start, end)
    return f"{place} ({', '.join(notes)})" if notes else place


def cautions(content: Content, start: int, end: int) -> list[str]:
    """Why the file may look other than these words suggest: "hidden sheet", "partly struck out", "OCR"."""
    touched = passages_in(content, start, end)
    is_ocr = any(content.blocks[content.passages[index].block].ocr for index in touched)
    # Hidden text that is left out of the document takes up no room in it.
    notes = [
        note.text
        for note in content.annotations
        if note.kind in _CAUTIONS and max(note.start, start) < min(note.end, end)
    ]
    return [*dict.fromkeys(notes), *(["OCR"] if is_ocr else [])]


def page_at(content: Content, offset: int) -> int | None:
    if not content.pages:
        return None
    return content.pages[max(bisect_right(content.pages, offset, key=itemgetter(0)) - 1, 0)][1]


def heading_path(content: Content, passage: Passage) -> list[str]:
    """The headings above a passage, outermost first and without their numbers."""
    return [section.heading for section in _lineage(content, passage.section) if section.heading][::-1]


def reading(content: Content, passage: Passage) -> str:
    """The passage as a worker should see it: spacing folded, no automatic number, each cell with its header."""
    block = content.blocks[passage.block]
    start = words_start(content, passage)
    if block.table is None or passage.kind is not Kind.ROW or not block.cells:
        return fold(content.text[start : passage.end])
    columns = content.tables[block.table].columns
    parts = []
    for cell in block.cells:
        if value := fold(content.text[max(cell.start, start) : min(cell.end, passage.end)]):
            header = columns[cell.column] if cell.column < len(columns) else ""
            parts.append(f"{header}: {value}" if header else value)
    return " | ".join(parts) or fold(content.text[start : passage.end])


def leans_on(content: Content, start: int, end: int) -> list[tuple[str, int, int]]:
    """The lead-ins, table headers and definitions outside the span that its meaning depends on."""
    found: dict[tuple[int, int], str] = {}

    def note(why: str, span: tuple[int, int]) -> bool:
        is_new = span not in found and not (start <= span[0] and span[1] <= end)
        if is_new:
            found[span] = why
        return is_new

    spans = [(start, end)]
    for index in passages_in(content, start, end):
        passage = content.passages[index]
        if (table := content.blocks[passage.block].table) is not None:
            for span in content.tables[table].header_spans:
                note("header", span)
        while passage.lead_in is not None:
            passage = content.passages[passage.lead_in]
            if note("lead_in", span := (passage.start, passage.end)):
                spans.append(span)
    for _ in range(_DEFINITION_DEPTH):
        used = [(term.start, term.end) for span in spans for term in terms_used(content, *span)]
        spans = [span for span in used if note("definition", span)]
    return [(why, *span) for span, why in found.items()]


def _lineage(content: Content, index: int | None) -> Iterator[Section]:
    while index is not None:
        section = content.sections[index]
        yield section
        index = section.parent


def _address(block: Block, start: int, end: int) -> str:
    index = bisect_right(block.cells, start, key=attrgetter("start")) - 1
    if index >= 0 and end <= block.cells[index].end and block.cells[index].place:
        return block.cells[index].place
    return block.place


def _place_in_outline(content: Content, first: Passage, last: Passage, start: int) -> str:
    lineage = list(_lineage(content, first.section))
    shared = [section for section in lineage if section.end >= last.end]
    if any(section.number for section in shared):
        lineage = shared
    cited: list[str] = []
    for section in lineage:
        number = section.number
        if not number or number.startswith("("):
            continue
        is_named = section.annex or " " in number or number.startswith("第")
        if not cited:
            cited.append(number if is_named else f"§ {number}")
        elif section.annex or (is_named and _restarts_under(number, cited[0])):
            cited.append(number)
    if term := next((section.heading for section in lineage if section.heading.startswith("“")), ""):
        item = lineage[0].number if lineage[0].number.startswith("(") else ""
        return ", ".join([*reversed(cited), f"{term} {item}".rstrip()])
    heading = next((section.heading for section in lineage if section.heading), "")
    if not cited:
        if heading and heading != content.title and not content.pages:
            return heading if len(heading) <= _LONGEST_HEADING else heading[:_LONGEST_HEADING].rstrip() + "…"
        return _position(content, start, first)
    if content.pages and not cited[0].startswith("§"):  # an Item or a Schedule can run for many pages
        cited.insert(0, _position(content, start, first))
    return ", ".join(reversed(cited))


def _restarts_under(division: str, clause: str) -> bool:
    """Whether "§ 3" needs its "Article II" to be found, as "§ 2.3" does not."""
    return clause.startswith("§") and "." not in clause and not clause.startswith(division)


def _position(content: Content, offset: int, passage: Passage | None) -> str:
    if (page := page_at(content, offset)) is not None:
        return f"p. {page}"
    if passage is None or content.format in _LINE_FORMATS:
        line = content.text.count("\n", 0, offset) + 1
        return f"line {line}"
    if (table := content.blocks[passage.block].table) is not None:
        row = sum(block.table == table for block in content.blocks[: passage.block + 1])
        return f"table {table + 1}, row {row}"
    return f"¶ {passage.block + 1}"
