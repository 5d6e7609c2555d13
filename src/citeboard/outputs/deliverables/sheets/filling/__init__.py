"""Fills the user's own workbook. What has no place in it goes on sheets added behind its own."""

from collections.abc import Sequence

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.sheets import layout
from citeboard.outputs.deliverables.sheets.filling import matching
from citeboard.outputs.deliverables.sheets.filling.book import Book
from citeboard.outputs.deliverables.sheets.filling.page import Page
from citeboard.outputs.deliverables.sheets.filling.references import Area, Place, address
from citeboard.outputs.deliverables.sheets.filling.rows import Header, headers_for, rows_for
from citeboard.outputs.deliverables.sheets.layout import Sheet
from citeboard.outputs.deliverables.sheets.values import Value, text, value_of

_MOST_NAMED = 8


def fill(deliverable: model.Deliverable, template: bytes) -> tuple[bytes, list[str]]:
    form = _Form(Book(template))
    for table in layout.tables_of(deliverable, fields=False):
        form.take_table(table)
    form.take_fields([pair for block in deliverable.blocks if isinstance(block, model.Fields) for pair in block.pairs])
    form.warn(deliverable.warnings)
    extra = [*form.extra, *(layout.sheet_of(table) for table in layout.cited_fields(deliverable))]
    extra += [layout.prose_of(deliverable, "Notes"), *layout.calculations_of(deliverable, [*form.placed, *extra])]
    for sheet in layout.with_free_names([sheet for sheet in extra if sheet.rows], form.book.names()):
        form.book.add(sheet)
    return form.book.saved(), form.notes


class _Form:
    def __init__(self, book: Book) -> None:
        self.book, self.notes = book, list[str]()
        self.placed, self.extra = list[Sheet](), list[Sheet]()
        self._used: set[object] = set()  # header rows, by element, since their numbers move

    def take_table(self, table: model.Table) -> None:
        sheet = layout.sheet_of(table)
        headers = headers_for(sheet, self.book.visible)
        if not headers:
            self.extra.append(sheet)
            names = _named([column.name for column in sheet.columns])
            self.notes.append(f"No row of the template has headers like {names}, so that table is on a new sheet.")
            return
        header = min(headers, key=lambda one: one.page.rows.get(one.row) in self._used)
        self._used.add(header.page.rows.get(header.row))
        rows = rows_for(sheet, header, self.book)
        kept, strange = list[str](), list[str]()
        for number, (row, values) in enumerate(zip(rows, sheet.rows, strict=True), 1):
            for across, value in self._cells(sheet, header, row, values, number).items():
                place = (row, across)
                if header.page.is_open(place):
                    strange += self._put(header.page, place, value, self._look(header, place))
                elif (
                    _differs(header.page, place, value) and matching.key(header.names[across]) not in matching.NUMBERING
                ):
                    kept.append(address(place))
        self.placed.append(sheet)
        left = [column for index, column in enumerate(sheet.columns) if index not in header.ours.values()]
        lacking = f"The template has no column for {_named([column.name for column in left])}."
        if kept or any(column.role in ("value", "wording") for column in left):
            self.extra.append(sheet._replace(name=f"{header.page.name[:23]} in full"))
            self.notes += [f"{lacking} An added sheet has the table in full."] if left else []
        elif left:
            self.extra.append(layout.sources_of(table, f"{header.page.name[:23]} sources"))
            self.notes.append(f"{lacking} An added sheet has the sources of each row.")
        self._report(sheet, header, kept, strange)

    def take_fields(self, pairs: Sequence[tuple[str, model.Text]]) -> None:
        left = []
        for label, said in pairs:
            found = self._blank_for(label)
            if found is None:
                left += [] if said.quoted and not said.citations else [label]  # a file's name is in the notes
                continue
            page, place = found
            value = _marked(layout.cell_value(said, label), said.marks)
            self._put(page, place, value, wraps=page.has_border(place) or not page.is_open((place[0], place[1] + 1)))
        if left:
            self.notes.append(f"The template has no blank labelled {_named(left)}.")

    def warn(self, warnings: Sequence[str]) -> None:
        """On the form itself, which may be all that is read: in the empty row above its table, or else below all."""
        for page in self.book.visible if warnings else ():
            if page.written:
                used = {
                    down for down, across in page.cells if page.words((down, across)) or page.formula((down, across))
                }
                used |= {down for merge in page.merges for down in range(merge.top, merge.bottom + 1)}
                above = [down - 1 for down, row in page.rows.items() if row in self._used and down > 1]
                down = next((one for one in above if one not in used), max(page.rows) + 2)
                filled = [across for (_, across), cell in page.cells.items() if cell in page.written]
                page.merge(Area(down, min(filled), down, max(filled)))
                page.put((down, min(filled)), text(" ".join(warnings)), self.book.looks.plain(bold=True))

    def _cells(self, sheet: Sheet, header: Header, row: int, values: Sequence[Value], number: int) -> dict[int, Value]:
        """Remarks that have no column of their own join the row's longest text: they must be seen with it."""
        cells = {across: values[index] for across, index in header.ours.items() if values[index].words}
        for across in cells:  # the header says which document it is
            if (column := sheet.columns[header.ours[across]]).role == "source" and column.document:
                cells[across] = text(cells[across].words.replace(f"{column.document}, ", ""))
        remarks = [
            mark
            for index, column in enumerate(sheet.columns)
            if column.role == "remarks" and index not in header.ours.values()
            for mark in (f"{column.of}: {line}".removeprefix(": ") for line in values[index].words.splitlines())
        ]
        # Without its status, a term that conforms would read as one more issue.
        for index, column in enumerate(sheet.columns):
            if column.name == "Status" and index not in header.ours.values() and values[index].words:
                labels = (at for at in sorted(cells) if cells[at].number is None and header.page.is_open((row, at)))
                if label := next(labels, None):
                    cells[label] = _marked(cells[label], [values[index].words])
        if remarks and (vacant := [across for across in cells if header.page.is_open((row, across))]):
            across = max(vacant, key=lambda at: (cells[at].number is None, len(cells[at].words)))
            cells[across] = _marked(cells[across], remarks)
        first, name = next(iter(header.names.items()))
        return ({first: value_of(str(number))} if matching.key(name) in matching.NUMBERING else {}) | cells

    def _look(self, header: Header, place: Place) -> int:
        return header.page.look(place) or self.book.looks.plain()

    def _put(self, page: Page, place: Place, value: Value, look: int | None = None, wraps: bool = True) -> list[str]:
        """Gives the value back if the cell's drop-down list has nothing like it."""
        choices = self.book.choices(page, place)
        choice = matching.chosen(value.words, choices)
        page.put(place, text(choice) if choice and value.number is None else value, look, wraps=wraps)
        return [value.words] if choices and not choice else []

    def _blank_for(self, label: str) -> tuple[Page, Place] | None:
        """Beside its label or, failing that, below it."""
        found = []
        for page in self.book.visible:
            for place, cell in page.cells.items():
                is_theirs = cell not in page.written and page.rows[place[0]] not in self._used
                if is_theirs and (score := matching.names_field(page.words(place), label)):
                    span = page.span(place)
                    beside, below = (span.top, span.right + 1), (span.bottom + 1, span.left)
                    is_boxed = page.has_border(below) and not page.has_border(beside)
                    blanks = (below, beside) if is_boxed else (beside,)
                    found += [(score, page, blank) for blank in blanks if page.is_open(blank)]
        return max(found, key=lambda one: one[0])[1:] if found else None

    def _report(self, sheet: Sheet, header: Header, kept: list[str], strange: list[str]) -> None:
        taken = [
            f"“{header.names[across]}” from “{sheet.columns[index].name}”"
            for across, index in header.ours.items()
            if not matching.is_exact(header.names[across], sheet.columns[index])
        ]
        empty = [
            name
            for across, name in header.names.items()
            if across not in header.ours
            and matching.key(name) not in matching.NUMBERING
            and not header.page.formula((header.row + 1, across))
        ]
        for items, note in (
            (taken, f"Filled {', '.join(taken)}."),
            (empty, f"Nothing matched the template's {_named(empty)}."),
            (kept, f"The template's own {_named(kept)} differ from what was found, and were kept."),
            (strange, f"Written although the template's lists do not offer it: {_named(strange)}."),
        ):
            self.notes += [note] if items else []


def _differs(page: Page, place: Place, value: Value) -> bool:
    content = page.content(place)
    if page.formula(place):
        return False
    if isinstance(content, float) and value.number is not None:
        return abs(content - value.number) > value.step / 2
    return not matching.key(page.words(place)).endswith(matching.key(value.words))


def _marked(value: Value, marks: Sequence[str]) -> Value:
    return text(" ".join([value.words, *(f"[{mark}]" for mark in marks)])) if marks else value


def _named(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - _MOST_NAMED
    return ", ".join(f"“{name[:60]}”" for name in names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
