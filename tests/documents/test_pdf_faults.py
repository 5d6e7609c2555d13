import io
import re
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image

from citeboard.documents import limits, progress
from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.pdf import boxes, read_image, read_pdf
from tests.support.pdfs import HEIGHT, WIDTH, Pdf, needs_tesseract, page_of, rendered, rotated, rows, texts

CLAUSE = "The Borrower shall repay the loan of $250,000 in full on the final maturity date."
LATER = "Interest accrues daily and is payable at the end of each quarter."


def typeset():
    return Pdf().text(72, 100, CLAUSE, size=12).text(72, 150, LATER, size=12).save()


def scan(degrees=0):
    return rendered(typeset()).rotate(degrees, expand=degrees % 90 == 0, fillcolor=255, resample=Image.BICUBIC)


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def assert_covers(box, words, image):
    """Blotting out the box must remove the ink of those words, and no other."""
    everything, scale = image.point(lambda shade: 255 * (shade < 128)), image.width / box.width
    (rectangle,) = box.rectangles
    ink = everything.crop([round(side * scale) for side in rectangle]).getbbox()
    length = max(ink[2] - ink[0], ink[3] - ink[1]) / scale
    assert length == pytest.approx(Pdf().canvas.stringWidth(words, "Helvetica", 12), abs=3)


def box_of(data, content, words):
    start = content.text.rindex(words)
    (box,) = boxes(data, content, start, start + len(words))
    return box


@pytest.fixture
def without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@needs_tesseract
def test_a_scan_is_read_by_ocr_and_marked_and_its_stamp_is_read_once():
    data = Pdf().picture(scan()).text(480, 770, "WEALD-0O0I17").turn().text(72, 100, "Signed as a deed.").save()
    content = read_pdf(data)
    assert texts(content) == [CLAUSE, LATER, "WEALD-0O0I17", "Signed as a deed."]
    assert [block.ocr for block in content.blocks] == [True, True, True, False]


@needs_tesseract
@pytest.mark.parametrize("degrees", [90, 180, 1.5])
@pytest.mark.slow
def test_a_turned_or_crooked_scan_is_read_and_can_be_highlighted(degrees):
    image = scan(degrees)
    data = saved(image, "PNG")
    content = read_image(data)
    assert texts(content) == [CLAUSE, LATER]
    box = box_of(data, content, "$250,000")
    box = box._replace(rectangles=[[side * WIDTH / min(box.width, box.height) for side in box.rectangles[0]]])
    assert_covers(box._replace(width=HEIGHT if degrees == 90 else WIDTH), "$250,000", image)


@needs_tesseract
def test_a_scanned_table_keeps_its_headers_on_the_second_page_of_a_tiff():
    pdf = (
        Pdf()
        .row(100, "", ["2024", "2023"])
        .row(116, "Revenue", ["9,410", "8,102"])
        .row(132, "Costs", ["7,200", "6,950"])
    )
    data = saved(Image.new("L", (1700, 2200), 255), "TIFF", save_all=True, append_images=[rendered(pdf.save())])
    content = read_image(data)
    assert rows(content)[0] == {"": "Revenue", "2024": "9,410", "2023": "8,102"}
    assert page_of(content, "Revenue") == 2


def unmappable():
    """The glyphs are right, but the file says that they are characters for private use."""
    pairs = b" ".join(b"<%02X> <E0%02X>" % (code, code) for code in range(33, 127))
    cmap = b"1 begincodespacerange <00> <FF> endcodespacerange 94 beginbfchar %s endbfchar" % pairs
    data = typeset().replace(b"/BaseFont /Helvetica ", b"/ToUnicode 99 0 R /BaseFont /Helvetica ")
    stream = b"99 0 obj <</Length %d>> stream\n%s\nendstream endobj\n" % (len(cmap), cmap)
    return data.replace(b"\nxref", b"\n" + stream + b"xref", 1)


@needs_tesseract
def test_an_unmappable_font_is_read_by_ocr():
    content = read_pdf(unmappable())
    assert texts(content) == [CLAUSE, LATER]
    assert content.blocks[0].ocr


def test_without_tesseract_a_scanned_page_is_reported(without_tesseract):
    content = read_pdf(Pdf().text(72, 100, CLAUSE).turn().picture(scan()).text(306, 760, "2").save())
    (unread,) = content.unread
    assert unread.place == "page 2"
    assert "apt install tesseract-ocr" in unread.reason
    assert CLAUSE in content.text


@pytest.mark.parametrize("stamp", ["", "WEALD-000117"])
def test_without_tesseract_a_file_of_scans_is_never_an_empty_success(without_tesseract, stamp):
    with pytest.raises(Unreadable, match="install tesseract"):
        read_pdf(Pdf().picture(scan()).text(480, 770, stamp).save())


def test_a_tesseract_that_fails_costs_only_that_page(without_tesseract, tmp_path):
    (tmp_path / "tesseract").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "tesseract").chmod(0o755)
    content = read_pdf(Pdf().text(72, 100, CLAUSE).turn().picture(scan()).save())
    assert [unread.place for unread in content.unread if "tesseract" in unread.reason] == ["page 2"]


def test_blank_pages_are_no_fault(without_tesseract):
    content = read_pdf(Pdf().turn().picture(Image.new("L", (850, 1100), 245)).turn().text(72, 100, CLAUSE).save())
    assert (content.unread, page_of(content, CLAUSE)) == ([], 3)


def test_a_wholly_blank_file_is_refused():
    with pytest.raises(Unreadable, match="blank"):
        read_pdf(Pdf().turn().save())


def three_pages():
    return Pdf().text(72, 100, CLAUSE).turn().text(72, 100, "Lost.").turn().text(72, 100, LATER).save()


@pytest.mark.parametrize(
    "part", [rb"/Kids \[ \d 0 R (\d)", rb"(?s)endstream.*?>>\s*stream\s+(.{20})"], ids=["page", "stream"]
)
def test_a_broken_page_is_named_and_costs_that_page_only(part):
    data = three_pages()
    found = re.search(part, data)
    content = read_pdf(data[: found.start(1)] + b"0" * len(found[1]) + data[found.end(1) :])
    assert texts(content) == [CLAUSE, LATER]
    assert [unread.place for unread in content.unread] == ["page 2"]


def test_an_attached_file_is_reported_as_unread():
    file = io.BytesIO()
    with pypdfium2.PdfDocument(typeset()) as document:
        document.new_attachment("prices.xlsx").set_data(b"PK")
        document.save(file)
    assert [unread.place for unread in read_pdf(file.getvalue()).unread] == ["attachment prices.xlsx"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (Pdf(encrypt="secret").text(72, 100, CLAUSE).save(), "password"),
        (three_pages()[:900], "truncated"),
        (three_pages() + b"20 0 obj << /Type /Page", "truncated"),
        (b"Dear Sir", "not a PDF"),
    ],
    ids=["locked", "cut", "revision cut", "text"],
)
def test_files_that_cannot_be_opened_say_why(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_pdf(data)


@pytest.mark.parametrize("length", [20, 3000])
def test_a_truncated_image_says_so(length):
    with pytest.raises(Unreadable, match="truncated"):
        read_image(saved(scan(), "PNG")[:length])


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    with pytest.raises(Unreadable, match=r"3 pages.*Split"):
        read_pdf(three_pages())


def test_a_long_file_shows_progress_and_loses_no_page():
    pdf, beats = Pdf(), []
    for number in range(450):
        pdf.text(72, 300, f"Clause {number} applies.").turn()
    token = progress.listener.set(lambda: beats.append(1))
    content = read_pdf(pdf.save())
    progress.listener.reset(token)
    assert texts(content) == [f"Clause {number} applies." for number in range(450)]
    assert len(beats) == 450


def test_threads_may_read_at_once():
    files = [three_pages(), typeset()] * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_pdf, files)) == [read_pdf(data) for data in files]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_box_covers_its_words_on_the_page_as_displayed(degrees):
    data = rotated(typeset(), degrees)
    assert_covers(box_of(data, read_pdf(data), "loan of $250,000"), "loan of $250,000", rendered(data))


def test_of_like_figures_the_one_cited_is_boxed():
    pdf = (
        Pdf()
        .text(72, 40, "45")
        .row(100, "Sales", ["45", "45"])
        .row(114, "Costs", ["45", "45"])
        .row(128, "Tax", ["45", "7"])
    )
    data = pdf.save()
    ((left, top, right, bottom),) = box_of(data, read_pdf(data), "45").rectangles
    assert left < 375 < right < 385
    assert top < 124 < bottom


def test_a_span_over_a_page_end_has_a_box_on_each_page():
    pdf = Pdf().text(72, 700, "Nothing in this agreement shall limit the indemni-").text(300, 760, "1").turn()
    data = pdf.text(72, 90, "fication below.").text(300, 760, "2").save()
    content = read_pdf(data)
    start = content.text.index("indemnification")
    first, second = boxes(data, content, start, start + len("indemnification"))
    assert (first.page, second.page) == (1, 2)
    assert first.rectangles[0][0] > 240
    assert second.rectangles[0][2] < 110
