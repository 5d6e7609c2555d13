"""A document's blocks as WordprocessingML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.pages import flow
from citeboard.outputs.deliverables.pages.flow import Piece
from citeboard.outputs.deliverables.pages.word.shell import Shell

_CHARACTER_STYLES = {"strong": "Strong", "mark": "Caution", "deleted": "Deleted Words", "inserted": "Inserted Words"}
_MOST_COLUMNS = 10
_MOST_PROSE_COLUMNS = 6
_FEWEST_CLAUSES = 5
_LETTER = 92  # twips, for an average letter of a table's text
_UNBROKEN_ROW = 18  # lines, with its footnotes; a row that may not break is cut off where it outgrows the page
_TOO_LITTLE = 900  # characters
_UNBROKEN_QUOTE = 1000  # characters
_QUOTES_IN_A_NOTE = 280  # characters
_ANNEX_HEADING = "Annex: further quotations"
_NAMED_NUMBER = re.compile(r"(?:article|section|clause|part|schedule|exhibit|annex) +\w|[\dIVX]+[. ]", re.IGNORECASE)
_NO_NUMBER = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="0"/></w:numPr>'


class Body:
    def __init__(self, shell: Shell, deliverable: model.Deliverable) -> None:
        self._shell, self._styles, self._notes = shell, shell.styles, flow.Notes(_QUOTES_IN_A_NOTE)
        self._title = flow.one_line(deliverable.title)
        self._blocks = list(flow.flow(deliverable, _MOST_COLUMNS))
        if any(self._is_cramped(block) for block in self._blocks):
            self._blocks = list(flow.flow(deliverable, _MOST_PROSE_COLUMNS))
        # A template's own numbering of headings would stand beside numbers that were typed, and contradict them.
        self._has_typed_numbers = any(map(_has_typed_number, self._blocks))
        self._clauses, self._last_letter = 0, ""

    def xml(self) -> str:
        parts = [self._paragraph("Title", _run(self._title))] if self._title else []
        sections = list(self._sections()) or [(False, [])]
        for index, (wide, blocks) in enumerate(sections):
            for block, following in zip(blocks, [*blocks[1:], None], strict=False):
                parts += self._block(block, wide)
                is_last = following is None and index == len(sections) - 1
                needs_gap = is_last or not isinstance(following, model.Heading | None)
                if isinstance(block, model.Table | model.Fields) and needs_gap:
                    parts.append(self._paragraph("Table Gap", ""))
            if index == len(sections) - 1:
                parts += self._annex(self._shell.text_width(wide=wide))
            ending = self._shell.section(wide=wide, first=index == 0)
            parts.append(ending if index == len(sections) - 1 else self._paragraph("Table Gap", "", ending))
        return "".join(parts if len(parts) > 1 else ["<w:p/>", *parts])

    def footnotes(self) -> str:
        reference = (
            f'<w:r><w:rPr><w:rStyle w:val="{self._styles.id("footnote reference")}"/></w:rPr><w:footnoteRef/></w:r>'
        )
        notes = []
        for number, note in enumerate(self._notes.finished(), 1):
            runs = "".join(_run(bit) if isinstance(bit, str) else _note_number(bit) for bit in (" ", *note))
            notes.append(
                f'<w:footnote w:id="{number}">{self._paragraph("footnote text", reference + runs)}</w:footnote>'
            )
        return "".join(notes)

    def _annex(self, width: int) -> Iterator[str]:
        """The quotes that the footnotes had no room for."""
        if not (annex := self._notes.noter.annex()):
            return
        unnumbered = _NO_NUMBER if self._styles.is_numbered("heading 1") else ""
        yield self._paragraph("heading 1", _run(_ANNEX_HEADING), f"<w:pageBreakBefore/>{unnumbered}")
        header = [self._paragraph("Table Heading", _run(name)) for name in ("Note", "Source", "Words")]
        rows = [("<w:cantSplit/><w:tblHeader/>", header)]
        for number, (document, place, words) in annex:
            cells = _note_number(number), _run(flow.one_line(f"{document}, {place}")), _run(flow.one_line(words))
            rows.append(
                (
                    "<w:cantSplit/>" if len(words) < _UNBROKEN_QUOTE else "",
                    [self._paragraph("Table Text", runs) for runs in cells],
                )
            )
        numbers, sources = 8 * _LETTER, width * 3 // 10
        yield self._grid("Report Table", [numbers, sources, width - numbers - sources], rows)
        yield self._paragraph("Table Gap", "")

    def _sections(self) -> Iterator[tuple[bool, list[model.Block]]]:
        """Wide tables lie on landscape pages, and so does whatever is too little for a page of its own beside them."""
        blocks = self._blocks
        # Tables with the same columns lie the same way.
        turned = [block.columns for block in blocks if isinstance(block, model.Table) and self._is_wide(block)]
        wide = [isinstance(block, model.Table) and block.columns in turned for block in blocks]
        for index in reversed(range(len(blocks) - 1)):
            wide[index] |= wide[index + 1] and isinstance(blocks[index], model.Heading)
        for is_wide, run in groupby(range(len(blocks)), key=list(wide).__getitem__):
            stretch = list(run)
            if not is_wide and any(wide) and sum(_length(blocks[index]) for index in stretch) < _TOO_LITTLE:
                wide[stretch[0] : stretch[-1] + 1] = [True] * len(stretch)
        for is_wide, run in groupby(range(len(blocks)), key=wide.__getitem__):
            yield is_wide, [blocks[index] for index in run]

    def _is_wide(self, block: model.Block) -> bool:
        if not isinstance(block, model.Table) or len(block.columns) < 4:
            return False
        # Turning the page leaves the last one part empty, and a few columns of prose read well upright.
        squeeze = {4: 2, 5: 1.6}.get(len(block.columns), 1.25)
        return sum(liked for _, liked in flow.needs(block)) * _LETTER > self._shell.text_width(wide=False) * squeeze

    def _is_cramped(self, block: model.Block) -> bool:
        if not isinstance(block, model.Table) or len(block.columns) <= _MOST_PROSE_COLUMNS:
            return False
        return sum(liked for _, liked in flow.needs(block)) * _LETTER > self._shell.text_width(wide=True) * 1.6

    def _block(self, block: model.Block, wide: bool) -> Iterator[str]:
        match block:
            case model.Heading():
                yield self._heading(block)
            case model.Paragraph():
                yield self._prose(block)
            case model.Quotation():
                yield self._paragraph("Quote", self._runs([block.text]))
            case model.Listing():
                style = "List Number" if block.numbered else "List Bullet"
                number = self._styles.new_list(style, block.start)
                numbering = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{number}"/></w:numPr>'
                yield from (self._paragraph(style, self._runs(item), numbering) for item in block.items)
            case model.Fields() if block.pairs:
                yield self._fields(block, self._shell.text_width(wide=wide))
            case model.Table():
                yield self._table(block, self._shell.text_width(wide=wide))

    def _heading(self, heading: model.Heading) -> str:
        style, is_closing = f"heading {heading.level}", heading.words == flow.CLOSING_HEADING
        # The closing note is no clause of an agreement, so it stands on a page that can be taken off.
        properties = "<w:pageBreakBefore/>" if is_closing and self._clauses >= _FEWEST_CLAUSES else ""
        if (is_closing or self._has_typed_numbers) and self._styles.is_numbered(style):
            properties += _NO_NUMBER
        return self._paragraph(style, self._runs([model.Text(heading.words)]), properties)

    def _prose(self, paragraph: model.Paragraph) -> str:
        pieces = self._notes.pieces(paragraph.sentences)
        number = flow.typed_number(pieces[0].words) if pieces else ""
        if not number:
            return self._paragraph("Body Text", "".join(map(self._piece, pieces)))
        self._clauses += 1
        pieces[0] = pieces[0]._replace(words=f"{number}\t{pieces[0].words[len(number) :].lstrip()}")
        return self._paragraph(f"Numbered Clause {self._depth(number)}", "".join(map(self._piece, pieces)))

    def _depth(self, number: str) -> int:
        """An "(i)" is a letter after "(h)", and otherwise a numeral."""
        letters = number.strip("()")
        if letters == number or not letters.islower():
            return 1
        follows = len(letters) == 1 and self._last_letter == chr(ord(letters) - 1)
        if not follows and set(letters) <= set("ivx"):
            return 3
        self._last_letter = letters
        return 2

    def _fields(self, fields: model.Fields, width: int) -> str:
        labels = min(max(len(label) for label, _ in fields.pairs) * 125 + 400, width * 2 // 5)
        rows = [
            [self._paragraph("Field Text", self._runs([text])) for text in (model.Text(label, strong=True), value)]
            for label, value in fields.pairs
        ]
        return self._grid("Field Table", [labels, width - labels], [("", cells) for cells in rows])

    def _table(self, table: model.Table, width: int) -> str:
        sides = dict.fromkeys(flow.figure_columns(table), '<w:jc w:val="right"/>')
        header = [
            self._paragraph("Table Heading", _run(name), sides.get(at, "")) for at, name in enumerate(table.columns)
        ]
        rows = [("<w:cantSplit/><w:tblHeader/>", header)]
        widths = [round(width * share) for share in flow.shares(table, width / _LETTER)]
        for row in table.rows:
            before = len(self._notes.notes)
            cells = [self._cell(cell, sides.get(at, "")) for at, cell in enumerate(row.cells)]
            lines = max(len(cell.words) / size for cell, size in zip(row.cells, widths, strict=True))
            lines += len(str(self._notes.notes[before:])) / width
            rows.append(("<w:cantSplit/>" if lines * _LETTER < _UNBROKEN_ROW else "", cells))
        return self._grid("Report Table", widths, rows)

    def _cell(self, cell: model.Text, properties: str) -> str:
        """Each of its lines is a paragraph."""
        lines = [""]
        for piece in self._notes.pieces([cell]):
            first, *others = (self._piece(piece._replace(words=words)) for words in re.split(r"\n+", piece.words))
            lines[-1:] = [lines[-1] + first, *others]
        return "".join(self._paragraph("Table Text", line, properties) for line in lines)

    def _grid(self, style: str, widths: Sequence[int], rows: Iterable[tuple[str, Sequence[str]]]) -> str:
        parts = [
            f'<w:tbl><w:tblPr><w:tblStyle w:val="{self._styles.id(style)}"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
            '<w:tblLayout w:type="fixed"/><w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/>'
            "</w:tblPr><w:tblGrid>",
            *(f'<w:gridCol w:w="{width}"/>' for width in widths),
            "</w:tblGrid>",
        ]
        for properties, cells in rows:
            parts.append(f"<w:tr><w:trPr>{properties}</w:trPr>" if properties else "<w:tr>")
            for width, cell in zip(widths, cells, strict=True):
                parts.append(f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>{cell}</w:tc>')
            parts.append("</w:tr>")
        return "".join([*parts, "</w:tbl>"])

    def _paragraph(self, style: str, runs: str, properties: str = "") -> str:
        return f'<w:p><w:pPr><w:pStyle w:val="{escape(self._styles.id(style))}"/>{properties}</w:pPr>{runs}</w:p>'

    def _runs(self, sentences: Iterable[model.Text]) -> str:
        return "".join(map(self._piece, self._notes.pieces(sentences)))

    def _piece(self, piece: Piece) -> str:
        words, style = piece
        if style == "note":
            return (
                f'<w:bookmarkStart w:id="{_bookmark(int(words))}" w:name="_Ref{_bookmark(int(words))}"/><w:r><w:rPr>'
                f'<w:rStyle w:val="{self._styles.id("footnote reference")}"/></w:rPr>'
                f'<w:footnoteReference w:id="{words}"/></w:r><w:bookmarkEnd w:id="{_bookmark(int(words))}"/>'
            )
        if style in _CHARACTER_STYLES:
            return _run(words, f'<w:rStyle w:val="{self._styles.id(_CHARACTER_STYLES[style])}"/>')
        return _run(words, '<w:highlight w:val="yellow"/>' if style == "unknown" else "")


def _run(words: str, properties: str = "") -> str:
    breaks = {"\n": "<w:br/>", "\t": "<w:tab/>"}
    parts = filter(None, re.split("([\n\t])", words))
    inside = "".join(breaks.get(part) or f'<w:t xml:space="preserve">{escape(part, False)}</w:t>' for part in parts)
    return inside and f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{inside}</w:r>"


def _bookmark(note: int) -> int:
    return 700_000_000 + note  # clear of any in the template's headers


def _note_number(note: int) -> str:
    """A field, so that it stays right when the user adds a footnote."""
    return f'<w:fldSimple w:instr=" NOTEREF _Ref{_bookmark(note)} \\h ">{_run(str(note))}</w:fldSimple>'


def _has_typed_number(block: model.Block) -> bool:
    if isinstance(block, model.Heading):
        return bool(flow.typed_number(block.words) or _NAMED_NUMBER.match(block.words))
    return isinstance(block, model.Paragraph) and any(flow.typed_number(one.words) for one in block.sentences[:1])


def _length(block: model.Block) -> int:
    match block:
        case model.Heading():
            return len(block.words)
        case model.Paragraph():
            texts = block.sentences
        case model.Quotation():
            texts = [block.text]
        case model.Listing():
            texts = [text for item in block.items for text in item]
        case model.Fields():
            texts = [text for _, text in block.pairs]
        case model.Table():
            texts = [cell for row in block.rows for cell in row.cells]
    return sum(len(text.words) for text in texts)
