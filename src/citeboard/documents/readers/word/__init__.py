"""Word documents as their author sees them with all changes accepted."""

from collections.abc import Iterator

from citeboard.documents.readers.ooxml import Element, Package, R
from citeboard.documents.readers.word.items import Item, Paragraph, flatten
from citeboard.documents.readers.word.names import W, switch
from citeboard.documents.readers.word.notes import Notes, ReadPart
from citeboard.documents.readers.word.numbering import Numbering
from citeboard.documents.readers.word.story import Story
from citeboard.documents.readers.word.styles import Styles
from citeboard.documents.readers.word.writer import write
from citeboard.records.content import Content, Kind


def read_word(data: bytes) -> Content:
    """Read a .docx, .docm or .dotx file."""
    return read_package(Package(data, "Word"))


def read_package(package: Package, origins: list[Element] | None = None) -> Content:
    """With `origins`, annotations of the kind `runs.ORIGIN` say which of its elements gave each stretch of text."""
    part, document = package.main_part("word/document.xml", "document")
    body = document.find(W + "body")
    if body is None:
        raise package.damaged("its document has no body")
    styles = Styles(package.related_xml(part, "styles"))
    numbering = Numbering(package.related_xml(part, "numbering"), styles)
    notes = Notes(package, part, body)

    def read(name: str, container: Element) -> list[Item]:
        return Story(package, name, styles, numbering, notes, origins).read(container)

    try:
        items = read(part, body)
        headers, footers = (_furniture(package, part, body, kind, read) for kind in ("header", "footer"))
        unanchored = Paragraph()
        notes.attach_remaining_comments(unanchored, read)
        content = write([*headers, *items, unanchored, *footers], notes.comments)
    except RecursionError:
        raise package.damaged("its parts are nested too deeply") from None
    # A letterhead round a scanned page is not a document that was read.
    has_pictures = body.find(".//{*}blip") is not None or body.find(".//{*}imagedata") is not None
    if not content.blocks or (has_pictures and all(block.kind is Kind.FURNITURE for block in content.blocks)):
        raise package.without_text()
    content.unread = package.unread
    return content


def _furniture(package: Package, part: str, body: Element, kind: str, read: ReadPart) -> list[Paragraph]:
    """Each different header, or footer, once."""
    found: dict[str, Paragraph] = {}
    for name in dict.fromkeys(_shown_parts(package, part, body, kind)):
        if (root := package.xml(name)) is None:
            continue
        waiting = [flatten(read(name, root))]
        for paragraph in waiting:
            waiting += [flatten([aside]) for aside in paragraph.asides]
            paragraph.asides, paragraph.kind, paragraph.place = [], Kind.FURNITURE, kind
            found.setdefault(paragraph.text, paragraph)
    return list(found.values())


def _shown_parts(package: Package, part: str, body: Element, kind: str) -> Iterator[str]:
    """A file keeps its first-page and even-page headers after they are switched off, often from an older deal."""
    even_pages = switch(package.related_xml(part, "settings"), "evenAndOddHeaders")
    inherited: dict[str, str] = {}
    for section in body.iter(W + "sectPr"):
        for reference in section.iterfind(f"{W}{kind}Reference"):
            inherited[reference.get(W + "type", "default")] = package.target(part, reference.get(R + "id"))
        shown = {"first": switch(section, "titlePg"), "default": True, "even": even_pages}
        yield from (inherited[pages] for pages, is_shown in shown.items() if is_shown and pages in inherited)
