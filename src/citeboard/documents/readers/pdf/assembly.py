"""Writes laid-out pages as one text, joining the paragraphs and tables that run over from one to the next."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from citeboard.documents.builder import CellText, ContentBuilder
from citeboard.documents.readers.comments import comment_by, signed
from citeboard.documents.readers.notation import scale_in
from citeboard.documents.readers.pdf.furniture import Sheet
from citeboard.documents.readers.pdf.headings import Typography
from citeboard.documents.readers.pdf.hyphens import Dehyphenator
from citeboard.documents.readers.pdf.layout import lay_out
from citeboard.documents.readers.pdf.model import Comment, Grid, Item, Paragraph, Row, line_of
from citeboard.documents.readers.pdf.paragraphs import as_kind
from citeboard.documents.readers.pdf.patterns import MARKER, ends_sentence, is_scale_note
from citeboard.records.content import Annotation, Block, Content, Kind, Table, Unread

_LONGEST_CAPTION = 300


class _Leaf(NamedTuple):
    """What is kept of a page until the whole document has been seen."""

    number: int
    height: float
    ocr: bool
    header: list[Paragraph]
    columns: list[list[Item]]
    footer: list[Paragraph]
    comments: list[Comment]


class _Placed(NamedTuple):
    paragraph: Paragraph
    leaf: _Leaf


class _OpenTable(NamedTuple):
    number: int
    columns: list[tuple[float, float]]
    names: list[str]


def assemble(sheets: Iterable[Sheet], format: str) -> Content:
    leaves, unread = [], []
    for sheet in sheets:
        leaves.append(_leaf(sheet))
        if sheet.page.fault:
            unread.append(Unread(f"page {sheet.page.number}", sheet.page.fault))
    content = _Writer(leaves, format).write()
    content.unread = unread
    return content


def _leaf(sheet: Sheet) -> _Leaf:
    page = sheet.page
    columns = lay_out(page, sheet.body)
    header, footer = ([as_kind(line, Kind.FURNITURE) for line in edge] for edge in (sheet.header, sheet.footer))
    for run in page.sideways:
        stamped = run.size > 24 or not 0.1 * page.width < run.left < 0.9 * page.width
        footer.append(as_kind(line_of([run]), Kind.FURNITURE if stamped else Kind.PARAGRAPH))
    for item in (item for column in columns for item in column):  # runs would be most of the memory
        for holder in [item] if isinstance(item, Paragraph) else (cell for row in item.rows for cell in row):
            if page.struck:
                holder.struck = any(not page.struck.isdisjoint(run.words) for run in holder.runs)
            holder.runs.clear()
    return _Leaf(page.number, page.height, page.ocr, header, columns, footer, page.comments)


class _Writer:
    def __init__(self, leaves: list[_Leaf], format: str) -> None:
        self._leaves = leaves
        self._builder = ContentBuilder(format)
        self._content = self._builder.content
        self._hyphens = Dehyphenator(self._texts())
        self._type = Typography([paragraph for leaf in leaves for paragraph in _paragraphs(leaf)])
        self._title = self._type.title(_paragraphs(leaves[0]), leaves[0].height) if leaves else None
        self._open: list[_Placed] = []  # the parts of a paragraph that may yet run on
        self._waiting: list[_Placed] = []  # furniture and footnotes that must not interrupt it
        self._above: list[tuple[str, Block]] = []  # the paragraphs since the last table
        self._table: _OpenTable | None = None
        self._anchors: dict[int, list[tuple[float, Block]]] = {leaf.number: [] for leaf in leaves if leaf.comments}

    def write(self) -> Content:
        for leaf in self._leaves:
            self._waiting += [_Placed(paragraph, leaf) for paragraph in leaf.header]
            for number, column in enumerate(leaf.columns):
                for index, item in enumerate(column):
                    if isinstance(item, Grid):
                        self._close()
                        self._add_grid(item, leaf, tops_page=not number and index < 4)
                    else:
                        self._take(item, leaf, tops_column=not index)
            self._waiting += [_Placed(paragraph, leaf) for paragraph in leaf.footer]
            leaf.columns.clear()  # so that a long file is never in memory twice
        self._close()
        for leaf in self._leaves:
            for comment in leaf.comments:
                self._add_comment(comment, leaf)
        return self._builder.finish()

    def _texts(self) -> Iterator[str]:
        for item in (item for leaf in self._leaves for column in leaf.columns for item in column):
            if isinstance(item, Paragraph):
                yield item.text
            else:
                yield " ".join([row[0].text for row in item.rows])

    def _take(self, paragraph: Paragraph, leaf: _Leaf, *, tops_column: bool) -> None:
        if paragraph.kind is Kind.PARAGRAPH:
            if paragraph is self._title:
                paragraph.kind = Kind.TITLE
            elif self._type.is_footnote(paragraph, leaf.height):
                paragraph.kind = Kind.NOTE
                self._waiting.append(_Placed(paragraph, leaf))
                return
            elif self._type.is_heading(paragraph):
                paragraph.kind = Kind.HEADING
        if tops_column and self._open and _runs_on(self._open[-1], _Placed(paragraph, leaf)):
            self._open[0].paragraph.kind = Kind.PARAGRAPH
        else:
            self._close()
        self._open.append(_Placed(paragraph, leaf))

    def _close(self) -> None:
        if self._open:
            self._above.append(self._add_paragraph(self._open))
        for placed in self._waiting:
            self._add_paragraph([placed])
        self._open, self._waiting = [], []

    def _add_paragraph(self, parts: list[_Placed]) -> tuple[str, Block]:
        texts = [self._hyphens.unwrap(part.paragraph.text) for part in parts]
        for index in range(len(texts) - 1):
            texts[index] = self._hyphens.before(texts[index], texts[index + 1])
        first = parts[0].paragraph
        if first.kind is Kind.HEADING:
            texts[-1] = self._hyphens.with_last_letter(texts[-1])
        text = "".join(texts)
        level = self._type.level(first) if first.kind is Kind.HEADING else 0
        block = self._builder.add(text, first.kind, level=level, ocr=any(part.leaf.ocr for part in parts))
        offset = block.start
        for (paragraph, leaf), piece in zip(parts, texts, strict=True):
            self._mark(offset, leaf, block, paragraph.top)
            offset += len(piece)
        if any(part.paragraph.struck for part in parts):
            self._mark_struck(block)
        if first.kind is Kind.TITLE:
            self._content.title = text
        return text, block

    def _mark(self, offset: int, leaf: _Leaf, block: Block, top: float) -> None:
        pages = self._content.pages
        if not pages or pages[-1][1] != leaf.number:
            pages.append((offset, leaf.number))
        if leaf.comments and block.kind not in (Kind.FURNITURE, Kind.COMMENT):
            self._anchors[leaf.number].append((top, block))

    def _mark_struck(self, block: Block) -> None:
        """The words stay: a rule that only seems to cross them must not cost the text."""
        self._content.annotations.append(Annotation("struck", block.start, block.end, "partly struck out"))

    def _add_grid(self, grid: Grid, leaf: _Leaf, *, tops_page: bool) -> None:
        names = [self._hyphens.unwrap(name) for name in grid.names]
        if carried := self._carried_over(grid, names, tops_page=tops_page):
            self._add_rows(grid.header, carried.number, Kind.TABLE_HEADER, grid, leaf)
        else:
            table = Table(tuple(names))
            self._table = carried = _OpenTable(self._builder.add_table(table), grid.columns, names)
            self._describe(table, grid, self._add_rows(grid.header, carried.number, Kind.TABLE_HEADER, grid, leaf))
        self._add_rows(grid.rows, carried.number, Kind.ROW, grid, leaf)
        self._above = []

    def _carried_over(self, grid: Grid, names: list[str], *, tops_page: bool) -> _OpenTable | None:
        """The table before, if this is more of it after a page end or subheading. Cells then take its columns."""
        table = self._table
        if not table or not grid.columns or not table.columns:
            return None
        resumes = tops_page and all("continued" in text.lower() or is_scale_note(text) for text, _ in self._above)
        subheading = [block.kind for _, block in self._above] == [Kind.HEADING] and not names
        level = (any(abs(right - other) < 4 for _, other in table.columns) for _, right in grid.columns[1:])
        if not resumes and not (subheading and len(grid.columns) > 3 and all(level)):
            return None
        if names:
            return table if names == table.names else None
        moved = []
        for left, right in grid.columns:
            shared = [min(right, other[1]) - max(left, other[0]) for other in table.columns]
            moved.append(shared.index(max(shared)) if max(shared) > -6 else -1)
        if -1 in moved or len(set(moved)) < len(moved):
            # Browsers size a table anew on each page.
            ends_level = abs(grid.columns[-1][1] - table.columns[-1][1]) < 20
            return table if ends_level and len(grid.columns) == len(table.columns) else None
        for cell in (cell for row in grid.rows for cell in row):
            cell.column = moved[cell.column]
        return table

    def _add_rows(self, rows: list[Row], table: int, kind: Kind, grid: Grid, leaf: _Leaf) -> list[Block]:
        blocks = []
        for row in rows:
            cells = [CellText(self._hyphens.unwrap(cell.text), cell.column) for cell in row]
            if block := self._builder.add_row(table, cells, kind, ocr=leaf.ocr):
                self._mark(block.start, leaf, block, grid.top)
                blocks.append(block)
                if any(cell.struck for cell in row):
                    self._mark_struck(block)
        return blocks

    def _describe(self, table: Table, grid: Grid, header: list[Block]) -> None:
        """Find the caption and the scale, in the header or just above it."""
        spans = [(block.start, block.end) for block in header]
        own = [cell.text for row in grid.header for cell in row] + [
            row[0].text for row in grid.rows[:1] if len(row) == 1
        ]
        table.scale = next(filter(None, map(scale_in, own)), "")
        captions: list[str] = []
        for text, block in reversed(self._above[-4:]):
            titled = block.kind in (Kind.HEADING, Kind.TITLE)
            scale = scale_in(text[-_LONGEST_CAPTION:])
            note = (is_scale_note(text) or text[0] == "(") and not titled and len(text) < _LONGEST_CAPTION
            introduces = not captions and (text.endswith(":") or text.lower().startswith(("table ", "the following")))
            subtitle = not captions and len(text) < 120 and not ends_sentence(text) and ": " not in text
            if not (titled or note or introduces or subtitle):
                break
            table.scale = table.scale or scale
            start = block.start
            if len(text) > _LONGEST_CAPTION:
                cut = text.rfind(". ", 0, -1)
                start, text = (start + cut + 2, text[cut + 2 :]) if cut > 0 else (start, text)
            spans.append((start, block.end))
            if not note:
                captions.append(text)
                if not (titled or subtitle):
                    break
        if not self._above and len(self._content.tables) > 1 and grid.header:  # the next panel of the same table
            before = self._content.tables[-2]
            if len(before.columns) == len(table.columns):
                captions, table.scale = [before.caption], table.scale or before.scale
        table.caption = " ".join(reversed(captions))
        table.header_spans = tuple(sorted(spans))

    def _add_comment(self, comment: Comment, leaf: _Leaf) -> None:
        note = Annotation("comment", 0, 0, comment.text, comment.author, comment.date)
        block = self._builder.add(signed(note), Kind.COMMENT, place=f"p. {leaf.number}, {comment_by(note.author)}")
        self._mark(block.start, leaf, block, 0)
        middle = (comment.area[1] + comment.area[3]) / 2
        above = [anchor for anchor in self._anchors[leaf.number] if anchor[0] <= middle]
        _, about = max(above, key=lambda anchor: anchor[0], default=(0, block))
        note.start, note.end = about.start, about.end
        self._content.annotations.append(note)


def _paragraphs(leaf: _Leaf) -> list[Paragraph]:
    items = (item for column in leaf.columns for item in column)
    return [item for item in items if isinstance(item, Paragraph) and item.kind is Kind.PARAGRAPH]


def _runs_on(before: _Placed, after: _Placed) -> bool:
    """Whether the paragraph at the top of a column or page is the rest of the one before."""
    first, second = before.paragraph, after.paragraph
    only_looked_like_heading = first.kind is Kind.HEADING and first.full and second.text[0].islower()
    if not (first.kind is Kind.PARAGRAPH or only_looked_like_heading) or second.kind is not Kind.PARAGRAPH:
        return False
    if after.leaf.number > before.leaf.number + 1 or not 0.88 < first.size / second.size < 1.13:
        return False
    if MARKER.match(second.text) and (ends_sentence(first.text) or first.text.endswith((" and", " or"))):
        return False
    if second.text[0].islower():
        return first.full or first.text.endswith(".") or not ends_sentence(first.text)
    return first.full and not (ends_sentence(first.text) or second.indented or second.centred)
