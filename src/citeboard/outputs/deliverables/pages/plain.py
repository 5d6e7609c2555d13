"""Plain text, as for the body of an e-mail. Lines are left for the reader's program to wrap."""

from collections.abc import Iterable, Sequence
from textwrap import indent

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.pages.flow import Notes, flow, one_line

_STYLES = {"deleted": "[deleted: {}]", "inserted": "[inserted: {}]", "note": " [{}]"}
_WIDEST_TABLE = 100


def write(deliverable: model.Deliverable) -> bytes:
    notes = Notes()
    parts = [_underlined(one_line(deliverable.title), "=")] if deliverable.title else []
    parts += [_block(block, notes) for block in flow(deliverable)]
    if notes.notes:
        parts.append(_underlined("Sources", "-"))
        parts.append("\n".join(f"[{number}] {note}" for number, note in enumerate(notes.written(), 1)))
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _block(block: model.Block, notes: Notes) -> str:
    match block:
        case model.Heading():
            return _underlined(block.words, "-") if block.level == 1 else block.words
        case model.Paragraph():
            return _inline(block.sentences, notes)
        case model.Quotation():
            return indent(_inline([block.text], notes), "    ")
        case model.Listing():
            items = enumerate((_inline(item, notes) for item in block.items), block.start)
            return "\n".join(_hanging(f"{number}." if block.numbered else "•", item) for number, item in items)
        case model.Fields():
            return "\n".join(_hanging(f"{one_line(name)}:", _inline([text], notes)) for name, text in block.pairs)
        case model.Table():
            return _table(block.columns, [[_inline([cell], notes) for cell in row.cells] for row in block.rows])


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A grid if it fits a line, and otherwise each row as a record."""
    widths = [max(map(len, column)) for column in zip(columns, *rows, strict=True)]
    if sum(widths) + 2 * len(widths) > _WIDEST_TABLE or any("\n" in cell for row in rows for cell in row):
        records = (
            [_hanging(f"{name}:", cell) for name, cell in zip(columns, row, strict=True) if cell] for row in rows
        )
        return "\n\n".join(map("\n".join, records))
    lines = (columns, ["-" * width for width in widths], *rows)
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _inline(sentences: Iterable[model.Text], notes: Notes) -> str:
    return "".join(_STYLES.get(style, "{}").format(words) for words, style in notes.pieces(sentences))


def _hanging(lead: str, words: str) -> str:
    return f"{lead} " + words.replace("\n", "\n" + " " * (len(lead) + 1))


def _underlined(words: str, rule: str) -> str:
    return f"{words}\n{rule * min(len(words), _WIDEST_TABLE)}"
