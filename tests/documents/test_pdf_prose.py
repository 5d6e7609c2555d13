import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents.readers.pdf import read_pdf
from citeboard.records.content import Kind
from tests.support.pdfs import BOLD, HEIGHT, Pdf, embedded_font, page_of, rotated, texts, wrapped

RENT = (
    "The Tenant shall pay the rent quarterly in advance on the usual quarter days without any deduction or set-off, "
    "and shall pay interest on any sum that remains unpaid for more than ten business days after it has fallen due "
    "under the terms of this lease."
)
REPAIR = (
    "The Landlord shall keep the roof and the structure of the building in good repair throughout the term, and shall "
    "make good within a reasonable time any damage that is caused by a risk against which it has agreed to insure "
    "the building and its fixtures."
)


def test_lines_become_paragraphs_under_their_headings():
    pdf = Pdf().text(306, 80, "Lease of Unit 4", BOLD, 18, "centre").text(72, 120, "1. Rent", BOLD)
    content = read_pdf(pdf.paragraph(138, RENT).text(72, 190, "2. Repair", BOLD).paragraph(208, REPAIR).save())
    assert texts(content) == ["Lease of Unit 4", "1. Rent", RENT, "2. Repair", REPAIR]
    assert texts(content, Kind.HEADING) == ["1. Rent", "2. Repair"]
    assert content.title == "Lease of Unit 4"


def test_there_is_no_title_unless_one_heading_stands_out():
    pdf = Pdf().text(72, 80, "Rent", BOLD, 14).paragraph(100, RENT).text(72, 160, "Repair", BOLD, 14)
    assert read_pdf(pdf.paragraph(180, REPAIR).save()).title == ""


def test_double_spaced_lines_are_one_paragraph():
    assert texts(read_pdf(Pdf().paragraph(100, RENT, leading=24).paragraph(200, REPAIR, leading=24).save())) == [
        RENT,
        REPAIR,
    ]


def test_list_items_keep_their_markers_and_are_not_a_table():
    pdf = Pdf()
    for y, marker, text in ((100, "(a)", RENT), (136, "(b)", REPAIR)):
        pdf.text(72, y, marker).paragraph(y, text, x=108, width=432)
    assert texts(read_pdf(pdf.save()), Kind.PARAGRAPH) == [f"(a) {RENT}", f"(b) {REPAIR}"]


@pytest.mark.parametrize("edges", [(72, 320), (40, 225, 410)])
def test_columns_are_read_in_order_however_they_were_drawn(edges):
    width = edges[1] - edges[0] - 20
    paragraphs = [f"{RENT} {REPAIR[:-1]} number {number}." for number in range(len(edges))]
    lines = [
        (x, 120 + 12 * index, line)
        for x, text in zip(edges, paragraphs, strict=True)
        for index, line in enumerate(wrapped(text, width))
    ]
    random.Random(1).shuffle(lines)
    pdf = Pdf()
    for line in lines:
        pdf.text(*line)
    pdf.text(306, 80, "Terms that apply to every lease in the building", BOLD, 16, "centre").paragraph(420, RENT)
    assert texts(read_pdf(pdf.save()))[1:] == [*paragraphs, RENT]


def test_a_paragraph_runs_on_into_the_next_column():
    lines = wrapped(f"{RENT} {REPAIR}", 220)
    assert texts(read_pdf(Pdf().lines(72, 100, lines[:7]).lines(320, 100, lines[7:]).save())) == [f"{RENT} {REPAIR}"]


def test_a_sentence_runs_over_the_page_and_furniture_stays_out_of_it():
    first, *rest = wrapped(RENT)
    pdf = Pdf()
    for number, (y, lines) in enumerate([(700, [first]), (90, rest), (90, wrapped(REPAIR))], 1):
        pdf.text(72, 40, "Lease of Unit 4").lines(72, y, lines).text(72, 760, f"Confidential - {number + 6}").turn()
    content = read_pdf(pdf.save())
    assert texts(content, Kind.PARAGRAPH) == [RENT, REPAIR]
    assert len(texts(content, Kind.FURNITURE)) == 6
    assert [page_of(content, words) for words in (first, rest[0], "Confidential - 7", REPAIR)] == [1, 2, 1, 3]


def test_numbered_schedules_at_the_tops_of_pages_are_not_furniture():
    pdf = Pdf()
    for number in range(1, 5):
        pdf.text(72, 60, f"Schedule {number}", BOLD).paragraph(140, RENT).turn()
    assert texts(read_pdf(pdf.save()), Kind.HEADING) == [f"Schedule {number}" for number in range(1, 5)]


def test_a_footnote_does_not_interrupt_the_sentence_above_it():
    first, *rest = wrapped(RENT)
    pdf = Pdf().paragraph(100, REPAIR).text(72, 660, first).text(72, 700, "1 See the side letter.", size=8)
    content = read_pdf(pdf.turn().lines(72, 90, rest).save())
    assert texts(content) == [REPAIR, RENT, "1 See the side letter."]
    assert content.blocks[-1].kind is Kind.NOTE


def test_line_numbers_of_a_pleading_stay_out_of_its_sentences():
    pdf = Pdf().lines(50, 72, map(str, range(1, 29)), leading=24).paragraph(72, RENT, x=90, leading=24)
    assert texts(read_pdf(pdf.save()), Kind.PARAGRAPH) == [RENT]


@pytest.mark.parametrize("leader", ["", " " + "." * 60])
def test_a_contents_page_is_recognised(leader):
    pdf = Pdf().text(72, 80, "Contents", BOLD, 14)
    for index, (title, page) in enumerate([("1. Rent", "2"), ("2. Repair", "2"), ("3. Insurance", "5")]):
        pdf.row(110 + 14 * index, title + leader, ["", "", page])
    content = read_pdf(pdf.save())
    assert texts(content, Kind.CONTENTS) == ["1. Rent 2", "2. Repair 2", "3. Insurance 5"]
    assert not content.tables


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "expected"),
    [
        ("indemni-", "fication", "", "indemnification"),
        ("non-", "compete", "", "non-compete"),
        ("sub-", "contract", "Each sub-contract is listed.", "sub-contract"),
        ("sub-", "contract", "Each subcontract is listed.", "subcontract"),
        ("non-", "exclusive", "It is nonexclusive.", "nonexclusive"),
        ("short-", "and long-term", "", "short- and long-term"),
        ("2019-", "2021", "", "2019-2021"),
        ("Sarbanes-", "Oxley", "", "Sarbanes-Oxley"),
        ("forty-", "five", "", "forty-five"),
    ],
)
def test_hyphens_at_line_ends(end, start, elsewhere, expected):
    lines = [
        f"Nothing in this agreement or in any schedule to it shall be read as limiting the {end}",
        f"{start} terms.",
    ]
    content = read_pdf(Pdf().lines(72, 100, lines).text(72, 200, elsewhere).save())
    assert f"limiting the {expected} terms." in content.text


def test_a_word_broken_over_a_page_is_joined():
    pdf = (
        Pdf().text(72, 700, "Nothing in this agreement shall limit the indemni-").turn().text(72, 90, "fication below.")
    )
    content = read_pdf(pdf.save())
    assert content.text == "Nothing in this agreement shall limit the indemnification below."
    assert page_of(content, "fication") == 2


def test_ligatures_are_spelled_out():
    assert (
        read_pdf(Pdf().text(72, 100, "conﬁdential cash ﬂow", embedded_font()).save()).text == "confidential cash flow"
    )


def test_letters_drawn_one_by_one_keep_a_doubled_italic_f():
    pdf, x = Pdf(), 72
    for letter in "staff of the office":
        pdf.text(x, 100, letter, "Times-Italic", 12)
        x += pdf.canvas.stringWidth(letter, "Times-Italic", 12)
    assert read_pdf(pdf.save()).text == "staff of the office"


def test_a_footnote_mark_does_not_become_a_digit_of_the_figure():
    pdf = Pdf().text(200, 100, "The price is $4,500", align="right").text(200, 96, "2", size=6)
    assert read_pdf(pdf.save()).text == "The price is $4,500 ²"


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotated_pages_read_like_upright_ones(degrees):
    data = Pdf().paragraph(100, RENT).paragraph(160, REPAIR).save()
    assert texts(read_pdf(rotated(data, degrees))) == [RENT, REPAIR]


def test_a_watermark_stays_out_of_the_text_that_it_crosses():
    pdf = Pdf().paragraph(380, RENT)
    pdf.canvas.translate(200, 300)
    pdf.canvas.rotate(45)
    content = read_pdf(pdf.text(0, HEIGHT, "DRAFT COPY", size=60).save())
    assert texts(content, Kind.PARAGRAPH) == [RENT]
    assert texts(content, Kind.FURNITURE) == ["DRAFT COPY"]


def test_comments_are_kept_apart_and_tied_to_their_paragraph():
    pdf = Pdf().paragraph(100, RENT).paragraph(160, REPAIR)
    pdf.canvas.textAnnotation("Is the roof ours?", Rect=(545, HEIGHT - 175, 565, HEIGHT - 155), name="note")
    content = read_pdf(pdf.save())
    (note,) = content.annotations
    assert texts(content, Kind.COMMENT) == [note.text] == ["Is the roof ours?"]
    assert content.text[note.start : note.end] == REPAIR


WORDS = [
    "Total",
    "rent",
    "1,200",
    "(35)",
    "$",
    "2024",
    "(a)",
    "%",
    "Year ended",
    "—",
    "Name:",
    "in millions",
    RENT[:60],
]
PIECE = st.tuples(st.integers(0, 5), st.integers(0, 14), st.sampled_from(WORDS), st.booleans(), st.booleans())


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.lists(PIECE, min_size=1, max_size=40, unique_by=lambda piece: piece[:2]), min_size=1, max_size=3))
def test_no_layout_loses_or_repeats_a_character(pages):
    pdf = Pdf()
    for pieces in pages:
        for column, line, words, bold, boxed in pieces:
            x, y = 30 + 95 * column, 60 + 13 * line
            pdf.text(x, y, words, BOLD if bold else "Helvetica", 3.1 if len(words) > 20 else 9)
            if boxed:
                pdf.box(x - 2, y - 10, x + 93, y + 3)
        pdf.turn()
    content = read_pdf(pdf.save())
    drawn = "".join(piece[2] for pieces in pages for piece in pieces)
    assert sorted("".join(content.text.replace("|", "").split())) == sorted(drawn.replace(" ", ""))
    for block in content.blocks:
        columns = content.tables[block.table].columns if block.cells else ()
        assert all(cell.column < len(columns) for cell in block.cells) or not columns


def test_a_headings_last_letter_is_joined_if_the_document_has_the_word():
    pdf = Pdf().text(72, 80, "Repair of the Buildin g", font=BOLD, size=14).paragraph(110, REPAIR)
    pdf.text(72, 200, "Rent under Option b", font=BOLD, size=14).paragraph(230, RENT)
    assert texts(read_pdf(pdf.save()), Kind.HEADING) == ["Repair of the Building", "Rent under Option b"]


def test_a_line_through_words_is_noted_and_one_under_them_is_not():
    pdf = Pdf().paragraph(100, RENT).rule(150, 220, 97).paragraph(160, REPAIR).rule(150, 220, 161.5)
    content = read_pdf(pdf.save())
    assert [(note.kind, content.text[note.start : note.end]) for note in content.annotations] == [("struck", RENT)]


def test_a_reviewers_strike_is_noted():
    pdf = Pdf().paragraph(100, RENT).paragraph(160, REPAIR)
    pdf.canvas.highlightAnnotation("", Rect=(150, HEIGHT - 163, 220, HEIGHT - 151))
    content = read_pdf(pdf.save().replace(b"/Highlight", b"/StrikeOut"))
    assert [(note.kind, content.text[note.start : note.end]) for note in content.annotations] == [("struck", REPAIR)]
