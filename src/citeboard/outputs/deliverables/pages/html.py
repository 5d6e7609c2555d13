"""One page that needs nothing else, runs nothing and prints well."""

from collections.abc import Iterable
from html import escape

from citeboard.outputs.deliverables import model
from citeboard.outputs.deliverables.pages.flow import Notes, figure_columns, flow, one_line

_STYLES = {
    "plain": "{}",
    "strong": "<strong>{}</strong>",
    "mark": '<span class="warning">{}</span>',
    "unknown": "<mark>{}</mark>",
    "deleted": "<del>{}</del>",
    "inserted": "<ins>{}</ins>",
    "note": '<sup><a id="at{0}" href="#note{0}" role="doc-noteref">{0}</a></sup>',
}
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2330; background: #fff; margin: 3rem auto; padding: 0 1.5rem;
  max-width: 46rem; overflow-wrap: break-word }
body:has(th:nth-child(5)) { max-width: 76rem }
h1, h2, h3, h4 { color: #1f3864; line-height: 1.25; margin: 1.6em 0 .5em; break-after: avoid }
h1 { font-size: 1.7rem } h2 { font-size: 1.25rem } h3, h4 { font-size: 1.05rem }
blockquote { margin: 1em 0; padding-left: 1em; border-left: 3px solid #c5cedd }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .2em 1.2em }
dt { font-weight: 600 } dd { margin: 0 }
.table { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse; width: 100%; font-size: .875rem }
th, td { padding: .4em .6em; border: 1px solid #c5cedd; text-align: left; vertical-align: top }
th { background: #e8edf5 } .figure { text-align: right } tr { break-inside: avoid }
sup { line-height: 0; padding-left: .1em } a { color: #1f4e9e; text-decoration: none }
.warning { color: #9c2a00; font-weight: 600 } del { color: #b00020 } ins { color: #0b5cad }
.sources { font-size: .85rem } :target { background: #fff3c4 }
@media print { body { margin: 0; max-width: none; font-size: 10.5pt } }
</style>"""


def write(deliverable: model.Deliverable) -> bytes:
    notes, title = Notes(), escape(one_line(deliverable.title))
    parts = [_HEAD, f"<title>{title or 'Document'}</title>", "<main>", f"<h1>{title}</h1>" if title else ""]
    parts += [_block(block, notes) for block in flow(deliverable)]
    if notes.notes:
        parts.append('<h2>Sources</h2>\n<ol class="sources">')
        for number, note in enumerate(notes.finished(), 1):
            words = "".join(escape(bit) if isinstance(bit, str) else f'<a href="#note{bit}">{bit}</a>' for bit in note)
            parts.append(
                f'<li id="note{number}">{words} <a href="#at{number}" aria-label="Back to the text">↑</a></li>'
            )
        parts.append("</ol>")
    return "\n".join([*filter(None, parts), "</main>", "</html>", ""]).encode()


def _block(block: model.Block, notes: Notes) -> str:
    match block:
        case model.Heading():
            return f"<h{block.level + 1}>{escape(block.words)}</h{block.level + 1}>"
        case model.Paragraph():
            return f"<p>{_inline(block.sentences, notes)}</p>"
        case model.Quotation():
            return f"<blockquote>{_inline([block.text], notes)}</blockquote>"
        case model.Listing():
            opening, closing = (f'<ol start="{block.start}">', "</ol>") if block.numbered else ("<ul>", "</ul>")
            return "\n".join([opening, *(f"<li>{_inline(item, notes)}</li>" for item in block.items), closing])
        case model.Fields():
            pairs = (
                f"<dt>{escape(one_line(name))}</dt><dd>{_inline([text], notes)}</dd>" for name, text in block.pairs
            )
            return "\n".join(["<dl>", *pairs, "</dl>"])
        case model.Table():
            return _table(block, notes)


def _table(table: model.Table, notes: Notes) -> str:
    kinds = dict.fromkeys(figure_columns(table), ' class="figure"')
    head = "".join(f'<th scope="col"{kinds.get(at, "")}>{escape(name)}</th>' for at, name in enumerate(table.columns))
    rows = [
        "".join(f"<td{kinds.get(at, '')}>{_inline([cell], notes)}</td>" for at, cell in enumerate(row.cells))
        for row in table.rows
    ]
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="table"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>'


def _inline(sentences: Iterable[model.Text], notes: Notes) -> str:
    pieces = notes.pieces(sentences)
    return "".join(_STYLES[style].format(escape(words).replace("\n", "<br>")) for words, style in pieces)
