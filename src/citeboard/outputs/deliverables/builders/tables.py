"""A review table as a document."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from citeboard.outputs import wording
from citeboard.outputs.deliverables.builders.framing import framed, listed
from citeboard.outputs.deliverables.model import Block, Deliverable, Heading, Paragraph, Row, Table, Text
from citeboard.outputs.wording import counted
from citeboard.records import tables

_WORDY, _MOST_WORDY = 200, 3  # characters in a cell, and how many columns of such a page can hold side by side
_STATES = {
    "not_found": ("Not found", "it was searched for, so it may still be there"),
    "absent": ("Absent", "all the text was read for it"),
    "redacted": ("Redacted", "the clause is there, but its value is blanked out"),
    "unread": ("Unread", "nothing is known"),
}


def build(table: tables.Table) -> Deliverable:
    names = [column.name for column in table.column_details]
    rows = [Row([_document(row), *map(_cell, row.cells)]) for row in table.rows]
    aliases = dict(zip(names, table.columns, strict=True))
    is_wordy = len(names) > _MOST_WORDY and any(len(cell.words) > _WORDY for row in rows for cell in row.cells)
    on_pages = list(_by_document(names, rows)) if len(rows) == 1 or is_wordy else None
    blocks: list[Block] = [
        Paragraph(list(_summary(table))),
        Table(["Document", *names], rows, "Review", on_pages, aliases),
    ]
    if figures := list(_figures(table)):
        blocks += [Heading("Figures by period"), Table(["Filer", "Line", "Period", "Value"], figures)]
    cells = [cell for row in table.rows for cell in row.cells]
    return framed(table, "Review table", blocks, cells, list(_legend(table, cells)))


def _by_document(names: Sequence[str], rows: Sequence[Row]) -> Iterator[Block]:
    for document, *cells in (row.cells for row in rows):
        yield Heading(document.words)
        answers = [
            Row([Text(name, strong=True), *_answer(cell, document.words)])
            for name, cell in zip(names, cells, strict=True)
        ]
        yield Table(["Question", "Answer", "Where"], answers)


def _answer(cell: Text, document: str) -> tuple[Text, Text]:
    """A cell that is a clause needs no footnote: the heading names its file, and the next cell its place."""
    places = ("\nalso " if cell.quoted else "\n").join(dict.fromkeys(one.locator for one in cell.citations))
    is_one_file = all(citation.document == document for citation in cell.citations)
    return replace(cell, citations=()) if cell.quoted and is_one_file else cell, Text(places, quoted=True)


def _document(row: tables.Row) -> Text:
    return Text(row.document + (f", as amended by {listed(row.amendments)}" if row.amendments else ""), quoted=True)


def _cell(cell: tables.Cell) -> Text:
    marks = [f"For {cell.period}"] if cell.period else []
    if cell.replaces:
        marks.append(f"Before the amendment: {cell.replaces}")
    if cell.unsupported:
        marks.append(f"Unverified: its sources do not hold {', '.join(cell.unsupported)}")
    if cell.value is None:
        words = _STATES.get(cell.state, _STATES["unread"])[0]
    else:
        words = f"“{cell.value}”" if cell.quoted else cell.value
    return Text(words, cell.citations, marks + wording.marks(cell), quoted=cell.quoted)


def _summary(table: tables.Table) -> Iterator[Text]:
    asked = counted(len(table.columns), "question was", "questions were")
    yield Text(f"{asked} put to {counted(table.filter.rows if table.filter else len(table.rows), 'document')}.")
    if where := table.filter:
        yield Text(f"Shown: the {len(table.rows):,} where {' and '.join(where.where)}.", strong=True)
    if table.forecast:
        yield Text("This is a sample: other documents were left out.", strong=True)
    kinds = Counter(
        "with a clause to read"
        if cell.quoted
        else "answered"
        if cell.state == "found"
        else cell.state.replace("_", " ")
        for row in table.rows
        for cell in row.cells
    )
    if kinds:
        tally = listed([f"{count:,} {kind}" for kind, count in kinds.most_common()])
        yield Text(f"Of {counted(kinds.total(), 'cell')}: {tally}.")


def _figures(table: tables.Table) -> Iterator[Row]:
    for series in table.series:
        if len({figure.citation.document for figure in series.figures}) > 1:
            for figure in series.figures:
                value = Text(figure.value, [figure.citation], ["Restated"] if figure.restates else [])
                yield Row([Text(series.filer), Text(series.line), Text(figure.period), value])


def _legend(table: tables.Table, cells: list[tables.Cell]) -> Iterator[str]:
    if table.filter and table.filter.unjudged:
        yield f"Left out, as it is not known whether they meet the condition: {listed(table.filter.unjudged)}."
    if unverified := sum(bool(cell.unsupported) for cell in cells):
        yield f"Not verified against the documents, and marked so: {counted(unverified, 'cell')}."
    if any(cell.quoted for cell in cells):
        yield "Words in quotation marks are the clause that seemed closest. They must be read for the answer."
    for state, (label, meaning) in _STATES.items():
        if any(cell.state == state for cell in cells):
            yield f"“{label}” means that {meaning}."
