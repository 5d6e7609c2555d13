"""Markdown, with the tables and footnotes that GitHub and Pandoc read."""

import re
from collections.abc import Iterable

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.pages.flow import Notes, figure_columns, flow, one_line

# Text from a document or a model must not become a link, an image, a tag or a formula.
_MARKUP = re.compile(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^ *[#+=-]|(?<=\w):(?=//)", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^( *\d+)([.)](?: |$))", re.MULTILINE)
_STYLES = {"strong": "**{}**", "mark": "**{}**", "deleted": "~~{}~~", "inserted": "<ins>{}</ins>", "note": "[^{}]"}


def write(deliverable: model.Deliverable) -> bytes:
    notes = Notes()
    parts = [f"# {_escaped(one_line(deliverable.title))}"] if deliverable.title else []
    parts += [_block(block, notes) for block in flow(deliverable)]
    parts += [f"[^{number}]: {_escaped(note)}" for number, note in enumerate(notes.written(), 1)]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _block(block: model.Block, notes: Notes) -> str:
    match block:
        case model.Heading():
            return f"{'#' * (block.level + 1)} {_escaped(block.words)}"
        case model.Paragraph():
            return _inline(block.sentences, notes)
        case model.Quotation():
            return f"> {_inline([block.text], notes)}"
        case model.Listing():
            marks = (
                f"{number}." if block.numbered else "-" for number in range(block.start, block.start + len(block.items))
            )
            return "\n".join(f"{mark} {_inline(item, notes)}" for mark, item in zip(marks, block.items, strict=True))
        case model.Fields():
            return "  \n".join(
                f"**{_escaped(one_line(name))}:** {_inline([text], notes)}" for name, text in block.pairs
            )
        case model.Table():
            figures = figure_columns(block)
            rule = ["---:" if index in figures else "---" for index in range(len(block.columns))]
            rows = [[_inline([cell], notes) for cell in row.cells] for row in block.rows]
            return "\n".join(f"| {' | '.join(cells)} |" for cells in (map(_escaped, block.columns), rule, *rows))


def _inline(sentences: Iterable[model.Text], notes: Notes) -> str:
    line = "".join(_STYLES.get(style, "{}").format(_escaped(words)) for words, style in notes.pieces(sentences))
    return _LIST_NUMBER.sub(r"\1\\\2", line.strip()).replace("\n", "<br>")


def _escaped(words: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", words)
