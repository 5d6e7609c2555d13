"""A workbook, sheet by sheet, with what is written on and beside the cells."""

from collections.abc import Iterator

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.readers.comments import comment_by, signed
from citeboard.documents.readers.drawings import body_text, read_chart
from citeboard.documents.readers.grid import Starts, write_grid
from citeboard.documents.readers.ooxml import Package, R, integer
from citeboard.documents.readers.sheets.addresses import position, sheet_prefix
from citeboard.documents.readers.sheets.layout import write_sheet
from citeboard.documents.readers.sheets.worksheet import Sheet, SheetReader, Workbook, rich_text
from citeboard.records.content import Annotation, Content, Kind


def read_workbook(data: bytes) -> Content:
    """Read an .xlsx or .xlsm file."""
    package = Package(data, "Excel")
    part, root = package.main_part("xl/workbook.xml", "workbook")
    workbook = Workbook(package, part, root)
    people = {
        person.get("id", ""): person.get("displayName", "")
        for name in package.related(part, "person")
        for person in package.stream(name, "person")
    }
    builder = ContentBuilder("xlsx")
    blocks = builder.content.blocks
    headings = 0
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        name = entry.get("name", "").strip() or "Sheet"
        prefix = sheet_prefix(entry.get("name") or name)
        sheet_part = package.target(part, entry.get(R + "id"))
        if not package.has(sheet_part):
            package.report_damage(prefix[:-1])
            continue
        sheet = SheetReader(workbook, sheet_part, prefix).read()
        heading = builder.add(name, Kind.HEADING, level=1, place=prefix[:-1])
        headings += 1
        comments = list(_comments(package, sheet_part, people))
        remarked = {*sheet.formulas, *sheet.hidden, *filter(None, (position(reference) for reference, _ in comments))}
        starts = write_sheet(builder, sheet.cells.values(), prefix, expect_header=False, locate=remarked)
        builder.content.annotations += _cell_annotations(sheet, starts)
        _write_drawings(builder, package, sheet_part, prefix[:-1], with_data=not sheet.cells)
        for reference, comment in comments:
            block = builder.add(
                signed(comment), Kind.COMMENT, place=f"{prefix}{reference}, {comment_by(comment.author)}"
            )
            comment.start = comment.end = block.start
            if (at := position(reference)) is not None and at in starts:
                comment.start, comment.end = starts[at], starts[at] + len(sheet.cells[at].text)
            builder.content.annotations.append(comment)
        if entry.get("state", "visible") != "visible":
            builder.content.annotations.append(Annotation("hidden", heading.start, blocks[-1].end, "hidden sheet"))
    if len(blocks) == headings:
        raise package.without_text()
    builder.content.annotations.sort(key=lambda annotation: annotation.start)
    builder.content.unread = package.unread
    return builder.finish()


def _cell_annotations(sheet: Sheet, starts: Starts) -> Iterator[Annotation]:
    for kind, notes in (("formula", sheet.formulas), ("hidden", sheet.hidden)):
        for at, text in notes.items():
            if at in starts:
                yield Annotation(kind, starts[at], starts[at] + len(sheet.cells[at].text), text)


def _write_drawings(builder: ContentBuilder, package: Package, part: str, place: str, *, with_data: bool) -> None:
    """Text boxes and charts. A chart beside cells only repeats them, so its titles are enough."""
    for name in package.related(part, "drawing"):
        if (drawing := package.xml(name)) is not None:
            for text in dict.fromkeys(filter(None, map(body_text, drawing.iter("{*}txBody")))):
                builder.add(text, place=f"{place}, text box")
        for root in map(package.xml, package.related(name, "chart")):
            if root is not None:
                chart = read_chart(root)
                above = [(title, builder.add(title, place=f"{place}, chart")) for title in chart.titles]
                if with_data:
                    write_grid(builder, chart.cells, above=above, header_rows=1, place=f"{place}, chart")


def _comments(package: Package, part: str, people: dict[str, str]) -> Iterator[tuple[str, Annotation]]:
    """Each comment with the address of its cell. Excel saves a thread twice: also as a note, for older versions."""
    threaded = set()
    for name in package.related(part, "threadedComment"):
        for element in package.stream(name, "threadedComment"):
            threaded.add(reference := element.get("ref", ""))
            if text := element.findtext("{*}text", "").strip():
                author = people.get(element.get("personId", ""), "")
                yield reference, Annotation("comment", 0, 0, text, author, element.get("dT", ""))
    if (root := package.related_xml(part, "comments")) is not None:
        authors = dict(enumerate(author.text or "" for author in root.iter("{*}author")))
        for element in root.iter("{*}comment"):
            author = authors.get(integer(element.get("authorId")), "")
            text = rich_text(element.find("{*}text")).removeprefix(f"{author}:").strip()
            if text and (reference := element.get("ref", "")) not in threaded:
                yield reference, Annotation("comment", 0, 0, text, author)
