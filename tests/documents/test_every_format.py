"""Whatever the format, no word is lost, offsets hold, and the windows cover all of the text."""

import csv
import html
import io
import json
from collections import Counter
from itertools import pairwise

import docx
import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents.places import locator
from citeboard.documents.reading import read_file
from citeboard.documents.windows import check_coverage, windows
from tests.support.containers import compound_file, message, outlook_item, zipped
from tests.support.office import xlsx
from tests.support.pdfs import Pdf
from tests.support.reading import saved

WORDS = ("Rent", "payable", "café", "$1,200", "4.25%")
OTHERS = ("1.1", "(a)", "Section 2", "means", "“Fee”", "due.", "2024", "Schedule 1", "and;", "&")
LINES = st.lists(st.sampled_from(WORDS + OTHERS), min_size=1, max_size=9).map(" ".join)
ROWS = st.lists(st.lists(st.sampled_from(("", *WORDS, "2024")), min_size=3, max_size=3), min_size=1, max_size=5)


def as_text(lines, rows):
    return "\n\n".join([*lines, "\n".join(f"| {' | '.join(row)} |" for row in rows)])


def as_html(lines, rows):
    table = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines) + f"<table>{table}</table>"


def as_csv(lines, rows):
    csv.writer(file := io.StringIO()).writerows([*([line, "", ""] for line in lines), *rows])
    return file.getvalue().encode()


def fill_table(table, rows):
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            table.cell(number, column).text = text


def as_word(lines, rows):
    document = docx.Document()
    for number, line in enumerate(lines):
        document.add_paragraph(line, ("Normal", "List Number", "Heading 1")[number % 3])
    fill_table(document.add_table(len(rows), 3), rows)
    return saved(document)


def as_slides(lines, rows):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = lines[0], "\n".join(lines[1:])
    fill_table(slide.shapes.add_table(len(rows), 3, 0, 0, 900, 900).table, rows)
    return saved(deck)


def as_workbook(lines, rows):
    def fill(book, sheet):
        for number, row in enumerate([*([line] for line in lines), *rows]):
            sheet.write_row(number, 0, row)

    return xlsx(fill)


def as_pdf(lines, rows):
    pdf = Pdf().lines(72, 150, lines, leading=18)
    for number, row in enumerate(rows):
        pdf.row(400 + 14 * number, row[0], row[1:])
    return pdf.save()


WRITERS = {
    "txt": lambda *parts: as_text(*parts).encode("utf-16"),
    "md": lambda *parts: as_text(*parts).encode(),
    "json": lambda lines, rows: json.dumps({"lines": lines, "rows": rows}).encode(),
    "html": lambda *parts: as_html(*parts).encode(),
    "eml": lambda *parts: bytes(message(as_text(*parts), html=as_html(*parts))),
    "mbox": lambda *parts: b"From a@example.org Tue Mar 25 10:42:00 2025\n" + bytes(message(as_text(*parts))),
    "msg": lambda *parts: compound_file(outlook_item({0x1000: as_text(*parts)})),
    "zip": lambda *parts: zipped({"a.txt": as_text(*parts)}),
    "csv": as_csv,
    "docx": as_word,
    "pptx": as_slides,
    "xlsx": as_workbook,
    "pdf": as_pdf,
}


@pytest.mark.parametrize("format", WRITERS)
@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(st.lists(LINES, min_size=1, max_size=8), ROWS)
def test_words_offsets_and_windows(format, lines, rows):
    (parsed,) = read_file(f"a.{format}", WRITERS[format](lines, rows))
    content = parsed.content
    text = content.text
    assert Counter({word: text.count(word) for word in WORDS}) == Counter(
        {word: as_text(lines, rows).count(word) for word in WORDS}
    )
    assert all(one.end <= following.start for one, following in pairwise(content.passages))
    for passage in content.passages:
        block = content.blocks[passage.block]
        assert block.start <= passage.start < passage.end <= block.end
        assert text[passage.start : passage.end] == text[passage.start : passage.end].strip()
        assert locator(content, passage.start, passage.end)
    for block in content.blocks:
        assert all(block.start <= cell.start < cell.end <= block.end for cell in block.cells)
    assert check_coverage(content, windows(content, 80)) == []
