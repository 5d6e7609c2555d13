"""Builds Word, Excel and PowerPoint files for tests, and looks into what was read from them."""

import io
import zipfile

import xlsxwriter

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:r="{OFFICE}/relationships" xmlns:m="{OFFICE}/math" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
)
TRACKED = 'w:author="Ann Lee" w:date="2025-03-01T10:00:00Z"'


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, part, old, new):
    parts = unzipped(data)
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def relation(kind, target, relation_id):
    return f'<Relationship Id="{relation_id}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'


def with_part(data, source, kind, name, xml):
    """Add a part that `source` links to, by the id `kind`."""
    folder, _, file = source.rpartition("/")
    end = "</Relationships>"
    linked = edited(data, f"{folder}/_rels/{file}.rels", end, relation(kind, f"/{name}", kind) + end)
    return zipped(unzipped(linked) | {name: xml})


def docx(body, **parts):
    """A Word file. Each keyword is a part's name and relation id: `styles`, `numbering`, `header1`."""

    def relations(links):
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(links)}</Relationships>'

    return zipped(
        {
            "_rels/.rels": relations([relation("officeDocument", "word/document.xml", "main")]),
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": relations(relation(n.rstrip("123"), f"{n}.xml", n) for n in parts),
            **{f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{xml}</w:{name}>" for name, xml in parts.items()},
        }
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*pieces, properties=""):
    """Each piece is XML, or the text of a run."""
    content = "".join(piece if piece.startswith("<") else run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def xlsx(fill, **options):
    """A workbook that `fill(book, sheet)` writes."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, **options}) as book:
        fill(book, book.add_worksheet())
    return data.getvalue()


def texts(content, kind=None):
    return [content.text[block.start : block.end] for block in content.blocks if kind in (None, block.kind)]


def marked(content, kind):
    """The text under each annotation of a kind, and the annotation's own text."""
    return [(content.text[note.start : note.end], note.text) for note in content.annotations if note.kind == kind]


def records(content):
    """Each table row as its values by column name."""
    return [
        {content.tables[block.table].columns[cell.column]: content.text[cell.start : cell.end] for cell in block.cells}
        for block in content.blocks
        if block.kind == "row" and content.tables[block.table].columns
    ]
