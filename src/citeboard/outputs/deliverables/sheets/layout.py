"""A document as sheets: one for each table, one for the prose, and one for calculations that no cell shows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from citeboard.outputs import wording
from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.model import Row, Table, Text
from citeboard.outputs.deliverables.pages.flow import CHANGE, CLOSING_HEADING, one_line
from citeboard.outputs.deliverables.sheets.values import Value, calculated, formulas_of, text, value_of
from citeboard.records.results import Calculation, Citation

_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\]")
_LONGEST_NAME = 31
_SHORT_QUOTE = 160  # characters; repeating one is easier on the reader than a reference
_LOOSE_END = re.compile(r"(?:[ ,;]+(?:and|or|of|the|to|for|in|on|by|with|&))+$")
_BROAD = re.compile(r"[A-Z\u1100-\uffff]")
_BROADER, _SPACE = 0.35, 0.5  # in characters


class Column(NamedTuple):
    name: str
    role: Literal["value", "wording", "source", "quote", "remarks"] = "value"  # wording is a value that is quoted
    of: str = ""  # the column that a source, quote or remark belongs to; empty for the whole row
    alias: str = ""
    document: str = ""  # the only one that a column of wordings quotes


class Sheet(NamedTuple):
    name: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    headings: frozenset[int] = frozenset()  # rows
    is_prose: bool = False


def sheets_of(deliverable: model.Deliverable) -> list[Sheet]:
    """The tables come first, unless the reader must be warned."""
    tables = [sheet_of(table) for table in tables_of(deliverable)]
    prose = [prose_of(deliverable, "Notes" if tables else "Answer")]
    sheets = [*prose, *tables] if deliverable.warnings else [*tables, *prose]
    return with_free_names([*sheets, *calculations_of(deliverable, tables)])


def tables_of(deliverable: model.Deliverable, *, fields: bool = True) -> Iterator[Table]:
    heading = ""
    for block in deliverable.blocks:
        if isinstance(block, model.Heading):
            heading = block.words
        elif isinstance(block, Table) and block.columns:
            yield Table(block.columns, block.rows, block.name or heading or "Table", aliases=block.aliases)
    yield from cited_fields(deliverable) if fields else ()


def cited_fields(deliverable: model.Deliverable) -> list[Table]:
    """Those that are more than a caption make one table."""
    blocks = [block for block in deliverable.blocks if isinstance(block, model.Fields) and _is_cited(block)]
    rows = [Row([Text(label), value]) for block in blocks for label, value in block.pairs]
    return [Table(["Field", "Value"], rows, "Fields")] if rows else []


def sheet_of(table: Table) -> Sheet:
    columns: list[tuple[Column, Sequence[Value]]] = []
    for index, name in enumerate(table.columns):
        cells = [row.cells[index] if index < len(row.cells) else Text("") for row in table.rows]
        cited = [cell for cell in cells if cell.citations]
        is_wording = bool(cited) and all(map(_shows_quotes, cited))
        values = [cell_value(cell, name, row.calculations) for cell, row in zip(cells, table.rows, strict=True)]
        column = Column(one_line(name), "wording" if is_wording else "value", alias=table.aliases.get(name, ""))
        documents = {citation.document for cell in cited for citation in cell.citations}
        if is_wording and len(documents) == 1 and len(cited) > 1:
            column = column._replace(document=documents.pop())
        columns += [(column, values), *_beside(cells, column, quotes=not is_wording)]
    for column, beside in _beside(table.rows, Column(""), quotes=True):
        columns.append(
            (column._replace(name=f"{column.name} (row)") if column.name in table.columns else column, beside)
        )
    named = [column for column, _ in columns]
    return Sheet(table.name, named, list(zip(*(values for _, values in columns), strict=True)))


def cell_value(cell: Text, column: str, calculations: Sequence[Calculation] = ()) -> Value:
    if cell.redline:
        return text(
            CHANGE.sub(lambda found: f"[deleted: {found[1]}]" if found[1] else f"[inserted: {found[2]}]", cell.words)
        )
    return text(cell.words) if cell.quoted else value_of(cell.words, column, [*cell.calculations, *calculations])


def prose_of(deliverable: model.Deliverable, name: str) -> Sheet:
    lines = [Text(deliverable.title, strong=True)] if deliverable.title else []
    lines += [Text(warning, strong=True) for warning in deliverable.warnings]
    for block, following in zip(deliverable.blocks, [*deliverable.blocks[1:], None], strict=False):
        if not (isinstance(block, model.Heading) and isinstance(following, Table)):  # which names that sheet
            lines += _lines(block)
    if deliverable.closing:
        lines += [Text(CLOSING_HEADING, strong=True), *map(Text, deliverable.closing)]
    columns = [(Column(name), [text(line.words) for line in lines]), *_beside(lines, Column(""), quotes=True)]
    rows = list(zip(*(values for _, values in columns), strict=True))
    headings = frozenset(index for index, line in enumerate(lines) if line.strong)
    return Sheet(name, [column for column, _ in columns], rows, headings, is_prose=True)


def calculations_of(deliverable: model.Deliverable, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Each names the rows or sentences that use it, which have the sources."""
    shown = {value.formula for one in sheets for row in one.rows for value in row}
    uses = [(line.words, line.calculations) for block in deliverable.blocks for line in _lines(block)]
    for table in tables_of(deliverable):
        for row in table.rows:
            label = f"{table.name}: {_label(row)}"
            uses += [(label, holder.calculations) for holder in _holders(row)]
    users: defaultdict[tuple[Value, Value], dict[str, None]] = defaultdict(dict)
    for use, calculations in uses:
        for one in calculations:
            if one.expression != one.result and (not one.formula or shown.isdisjoint(formulas_of(one))):
                users[text(one.expression), calculated(one)][use] = None
    rows = [(*worked, text("\n".join(used_in))) for worked, used_in in users.items()]
    columns = [Column("Calculation"), Column("Result"), Column("Used in")]
    return [Sheet("Calculations", columns, rows)] if rows else []


def sources_of(table: Table, name: str) -> Sheet:
    """For a table whose values stand elsewhere: a line for each citation, and each long quote once."""
    rows, firsts = list[list[Value]](), dict[str, str]()
    for row in table.rows:
        label, holders = _label(row), _holders(row)
        cited = {(wording.source(one), wording.folded(one.quote)): None for at in holders for one in at.citations}
        remarks = "\n".join(mark for holder in holders for mark in holder.marks)
        for source, quote in cited or [("", "")] * bool(remarks):
            words = f"(Quoted for {firsts[quote]})" if firsts.get(quote, label) != label else quote
            if len(quote) > _SHORT_QUOTE:
                firsts.setdefault(quote, label)
            rows.append([text(label), text(source), text(words), text(remarks)])
            remarks = ""
    columns = [Column("Row"), Column("Source", "source"), Column("Quote", "quote")]
    columns += [Column("Remarks", "remarks")] if any(row[-1].words for row in rows) else []
    return Sheet(name, columns, [row[: len(columns)] for row in rows])


def with_free_names(sheets: Sequence[Sheet], taken: Sequence[str] = ()) -> list[Sheet]:
    used, named = {"history", *(name.casefold() for name in taken)}, []
    for sheet in sheets:
        words = one_line(_NOT_IN_NAMES.sub(" ", sheet.name))
        if len(words) > _LONGEST_NAME:
            words = _LOOSE_END.sub("", words[: _LONGEST_NAME + 1].rsplit(" ", 1)[0][:_LONGEST_NAME])
        name, count = (words := words.strip("' ,;") or "Table"), 1
        while name.casefold() in used:
            count += 1
            name = f"{words[: _LONGEST_NAME - 6]} ({count})"
        used.add(name.casefold())
        named.append(sheet._replace(name=name))
    return named


def widths(sheet: Sheet) -> list[int]:
    """In characters. A number always fits, or Excel would show hashes for it."""
    found = []
    for index, column in enumerate(sheet.columns):
        values = [row[index] for row in sheet.rows]
        lengths = sorted(max(map(len, value.words.split("\n"))) for value in values if value.words) or [0]
        is_label = index == (sheet.columns[0].name == "No.") and len(sheet.columns) > 3
        most = 100 if sheet.is_prose and not index else 34 if is_label or column.role in ("source", "remarks") else 60
        most = 90 if column.role == "quote" and lengths[len(lengths) // 2] > 300 else most  # or every row is tall
        usual = lengths[-1] if lengths[-1] <= 30 or sheet.is_prose else max(lengths[len(lengths) * 4 // 5], 24)
        header = min(len(column.name), max([18, *map(len, column.name.split())])) + 3  # with the filter's button
        numbers = max((len(value.words) + 1 for value in values if value.number is not None), default=0)
        found.append(max(min(usual, most), min(header, most), numbers) + 2)
    return found


def lines_needed(words: str, width: float) -> int:
    """Lines break between words, and capitals are broader than other letters."""
    lines, width = 0, max(width, 1)
    for line in words.split("\n"):
        lines, used = lines + 1, 0.0
        for word in line.split():
            size = len(word) + len(_BROAD.findall(word)) * _BROADER
            if used and used + size > width:
                lines, used = lines + 1, 0
            lines, used = lines + int((used + size) // (width + 1)), (used + size) % (width + 1) + _SPACE
    return lines


def sources(citations: Sequence[Citation]) -> Value:
    return _numbered(list(_by_place(citations)))


def quotes(citations: Sequence[Citation]) -> Value:
    return _numbered([" … ".join(words) for words in _by_place(citations).values()])


def _by_place(citations: Sequence[Citation]) -> dict[str, list[str]]:
    """The quotes of each place, in the order in which they stand there."""
    places: dict[str, list[str]] = {wording.source(citation): [] for citation in citations}
    for citation in sorted(citations, key=lambda citation: citation.start):
        places[wording.source(citation)].append(wording.folded(citation.quote))
    return places


def _holders(row: Row) -> list[Text | Row]:
    return [row, *row.cells]


def _label(row: Row) -> str:
    """Its first cell, and the next too if that is only its number."""
    first, second, *_ = (*(cell.words for cell in row.cells), "", "")
    return f"{first.rstrip('.')}. {second}" if first.rstrip(".").isdecimal() and second else first


def _numbered(lines: Sequence[str]) -> Value:
    return text("\n".join(f"({number}) {line}" if len(lines) > 1 else line for number, line in enumerate(lines, 1)))


def _beside(holders: Sequence[Text | Row], owner: Column, *, quotes: bool) -> Iterator[tuple[Column, list[Value]]]:
    """The columns of remarks, sources and quotes that any of them needs."""
    beside = (
        (Column("remarks", "remarks"), [text("\n".join(one.marks)) for one in holders]),
        (Column("source", "source"), [sources(one.citations) for one in holders]),
        (Column("quote", "quote"), [_unshown_quotes(one) for one in holders] if quotes else []),
    )
    for column, values in beside:
        if any(value.words for value in values):
            name = f"{owner.name} ({column.name})" if owner.name else column.name.capitalize()
            yield Column(name, column.role, owner.name, owner.alias, owner.document), values


def _unshown_quotes(holder: Text | Row) -> Value:
    return Value("") if isinstance(holder, Text) and _shows_quotes(holder) else quotes(holder.citations)


def _shows_quotes(cell: Text) -> bool:
    return cell.quoted and all(wording.folded(one.quote) in wording.folded(cell.words) for one in cell.citations)


def _is_cited(fields: model.Fields) -> bool:
    return any(value.citations or value.calculations or value.marks for _, value in fields.pairs)


def _lines(block: model.Block) -> Iterator[Text]:
    match block:
        case model.Heading():
            yield Text(block.words, strong=True)
        case model.Paragraph():
            yield from block.sentences
        case model.Quotation():
            yield Text(f"“{block.text.words}”", block.text.citations, block.text.marks, quoted=True)
        case model.Listing():
            for number, item in enumerate(block.items, block.start):
                for index, one in enumerate(item):
                    lead = "" if index else f"{number}. " if block.numbered else "• "
                    yield Text(lead + one.words, one.citations, one.marks, one.calculations, one.quoted)
        case model.Fields() if not _is_cited(block):
            yield from (Text(f"{label}: {value.words}") for label, value in block.pairs)
