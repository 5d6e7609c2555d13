"""What someone who adds a file and searches it is shown: the author's words, cited as a person would cite them."""

import io

import docx
import pptx
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.support.office import docx as word_file
from tests.support.office import paragraph, run, xlsx
from tests.support.pdfs import Pdf, needs_tesseract
from tests.support.reading import content_of, saved


@pytest.fixture
def find(board, room):
    """Adds a file, and gives the quote and locator of the best hit."""

    def best_hit(name, data, query):
        (room / name).write_bytes(data)
        assert {document.state for document in board.add([room]).documents} <= {"added", "unchanged"}
        hit = board.search(query, documents=[name]).hits[0]
        assert board.text(name).text[hit.start : hit.end] == hit.quote
        return hit.quote, hit.locator

    return best_hit


def test_hidden_sheets_and_rows_say_so(find):
    def fill(book, sheet):
        for row, values in enumerate([["Item", "Fee"], ["Agency", 5], ["Rebate", 7]]):
            sheet.write_row(row, 0, values)
        sheet.set_row(2, options={"hidden": True})
        other = book.add_worksheet("Old")
        other.write("A1", "floor price")
        other.hide()

    data = xlsx(fill)
    assert find("a.xlsx", data, "rebate")[1] == "Sheet1!A3:B3 (hidden row)"
    assert find("a.xlsx", data, "floor price")[1].endswith("(hidden sheet)")
    assert find("a.xlsx", data, "agency")[1] == "Sheet1!A2:B2"


def test_a_hidden_slide_says_so_and_struck_words_are_marked(find):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.element.set("show", "0")
    line = slide.placeholders[1].text_frame.paragraphs[0]
    for words in ("Savings of ", "200 ", "300"):
        line.add_run().text = words
    line.runs[1].font._element.set("strike", "sngStrike")
    assert find("a.pptx", saved(deck), "savings") == ("Savings of [struck out: 200] 300", "slide 1 (hidden slide)")


def test_a_field_alone_on_a_notes_page_is_no_note():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = "Plan"
    slide.notes_slide.notes_text_frame.text = "<number>"
    field = slide.notes_slide.notes_text_frame.paragraphs[0].runs[0]._r
    field.tag = field.tag.removesuffix("r") + "fld"
    assert content_of("a.pptx", saved(deck)).text == "Plan"


def test_a_struck_out_amount_in_word_is_a_deletion(find, board):
    document = docx.Document()
    line = document.add_paragraph("The deposit is ")
    line.add_run("$7,000").font.strike = True
    line.add_run("$9,000.")
    assert find("a.docx", saved(document), "deposit")[0] == "The deposit is $9,000."
    assert [(note.kind, note.text) for note in board.text("a.docx").annotations] == [("deletion", "$7,000")]


def test_struck_out_cells_are_marked():
    def fill(book, sheet):
        struck = book.add_format({"font_strikeout": True})
        sheet.write("A1", 77, struck)
        sheet.write_rich_string("B1", struck, "100", " 120")

    assert content_of("a.xlsx", xlsx(fill)).text.endswith("[struck out: 77] | [struck out: 100] 120")


def test_a_struck_out_amount_in_a_pdf_is_never_cited_without_a_caution(find):
    data = Pdf().text(72, 100, "The deposit is $7,000 $9,000.").rule(136, 166, 97).save()
    assert find("a.pdf", data, "deposit")[1] == "p. 1 (partly struck out)"


def test_a_comment_is_found_by_its_author_and_cited_with_its_clause(find):
    document = docx.Document()
    document.add_paragraph("1.1 The fee is due in May.")
    comment = document.add_comment(document.add_paragraph("1.2 The margin is 2%.").runs, "Too high", "Jane Roe")
    assert find("a.docx", saved(document), "Jane Roe") == (
        f"[Jane Roe, {comment.timestamp:%Y-%m-%d}] Too high",
        "§ 1.2, comment by Jane Roe",
    )


@pytest.mark.parametrize(
    ("lines", "title"),
    [(["Register of deviations"], "Register of deviations"), (["Acme Ltd", "Tax invoice"], "Tax invoice"), ([], "")],
)
def test_a_workbook_is_titled_by_its_title_row(lines, title):
    def fill(book, sheet):
        for row, values in enumerate([*([line] for line in lines), ["Item", "Fee"], ["Agency", 5]]):
            sheet.write_row(row, 0, values)

    assert content_of("a.xlsx", xlsx(fill)).title == title


def test_words_broken_at_line_ends_can_be_found_and_quoted(find):
    lines = [
        "The Supplier shall keep the terms secret and shall give the Buyer a full and prompt indemni-",
        "fication for any loss, and shall for two years after this agreement ends observe the strict non-",
        "compete covenant.",
    ]
    data = Pdf().lines(72, 100, lines).save()
    for word in ("indemnification", "non-compete"):
        assert word in find("a.pdf", data, word)[0]


def test_chinese_without_spaces_can_be_found_and_quoted(find):
    text = "本合同自签字之日起生效。\n\n租金为每月五千元。\n\n争议由仲裁解决。\n"
    assert "租金为每月五千元。" in find("a.txt", text.encode(), "每月租金")[0]


@needs_tesseract
@pytest.mark.parametrize("format", ["bmp", "gif", "webp"])
@pytest.mark.slow
def test_every_kind_of_picture_is_read_by_ocr(find, format):
    image = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(image).text((50, 70), "The rent is 4,500 dollars.", "black", ImageFont.load_default(48))
    image.save(file := io.BytesIO(), format)
    assert find(f"a.{format}", file.getvalue(), "rent") == ("The rent is 4,500 dollars.", "p. 1 (OCR)")


def test_an_unquoted_comma_in_a_row_is_reported(board, room):
    (room / "a.csv").write_text("Name,Amount\nSmith,200\nJones,1,300\nLee,5,\nKim,6\nRoe,7\n")
    (document,) = board.add([room]).documents
    assert document.state == "partial"
    assert "row 3" in document.reason
    assert "row 4" not in document.reason


def test_one_column_of_decimal_commas_is_not_two_columns():
    assert content_of("a.csv", b"Amount\n1,5\n2\n1.002,75\n").text.split() == ["Amount", "1,5", "2", "1.002,75"]


def test_a_note_mark_raised_by_hand_does_not_join_a_figure():
    mark = run("2", '<w:position w:val="6"/><w:sz w:val="12"/>')
    assert (
        content_of("a.docx", word_file(paragraph("The fee is 1", mark, " per cent."))).text == "The fee is 1² per cent."
    )


def test_a_row_outside_any_clause_is_cited_by_its_table(find):
    table = b"<table><tr><th>Item<th>Fee<tr><td>Agency<td>5<tr><td>Rebate<td>7</table>"
    assert find("a.html", table, "rebate")[1] == "table 1, row 3"


def test_a_typeset_fraction_keeps_its_value():
    line = paragraph(
        "Rate 7",
        run("3", '<w:vertAlign w:val="superscript"/>'),
        "/",
        "8",
        "% on $5",
        run("2", '<w:vertAlign w:val="superscript"/>'),
        "/share",
    )
    page = b"<p>Rate 7<sup>3</sup>/<sub>8</sub>% on $5<sup>2</sup>/share</p>"
    for name, data in (("a.docx", word_file(line)), ("a.html", page)):
        assert content_of(name, data).text == "Rate 7 3/8% on $5²/share"
