import io
import re

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches
from lxml import etree
from PIL import Image

import citeboard
from citeboard.outputs import deliverables
from citeboard.outputs.deliverables.extracts import extract
from citeboard.outputs.deliverables.model import Deliverable, Quotation, Text
from tests.support.deliverables import (
    RENT,
    W,
    answer,
    cited,
    claim,
    correction,
    memo,
    paragraphs,
    parts,
    row,
    saved,
    written,
)

# The schema's order of the children that are written, which Word insists on.
ORDERS = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr spacing ind jc outlineLvl sectPr",
    "rPr": "rStyle rFonts b strike color sz szCs highlight u vertAlign",
    "style": "name basedOn next qFormat pPr rPr tblPr tblStylePr",
    "tblPr": "tblStyle tblW tblBorders tblLayout tblCellMar tblLook",
    "tbl": "tblPr tblGrid tr",
    "sectPr": "footerReference pgSz pgMar",
    "numbering": "abstractNum num",
    "settings": "footnotePr compat",
}


@pytest.fixture(scope="module")
def file():
    return written(memo(), ".docx")


def opened(data):
    return docx.Document(io.BytesIO(data))


def wide_answer():
    columns = [f"Question {number}" for number in range(14)]
    return answer(claim("A long opening. " * 90), row(columns, ["A sentence of some length in a cell."] * 14, RENT))


def test_every_block_has_a_real_style_and_no_markup_or_id_shows(file):
    styles = {paragraph.text.split("\t")[-1]: paragraph.style.name for paragraph in opened(file).paragraphs}
    assert styles["Rent under the lease"] == "Title"
    assert (styles["Conclusion"], styles["Next steps"]) == ("Heading 1", "Heading 2")
    assert (styles["Ask for a cap."], styles["interest on it."]) == ("List Number", "Numbered Clause 3")
    assert not re.search(rb"\*\*|r4711|c9f3e1a7", b"".join(parts(file).values()))
    assert paragraphs(file)[-5] == "Read 2 documents in full. Nothing was unreadable."


def test_a_footnote_gives_file_clause_and_quote_and_a_repeat_refers_back(file):
    notes = paragraphs(file, "word/footnotes.xml")
    assert notes[:2] == [
        "lease.docx, § 4.1: “The Tenant shall pay rent of $4,000 a month.”",
        "lease.docx, § 4.1 (see note 1); calculated as $4,000 × 12 = $48,000.",
    ]
    references = opened(file).element.iter(W + "footnoteReference")
    assert [int(one.get(W + "id")) for one in references] == list(range(1, len(notes) + 1))


def test_unknowns_are_highlighted_but_not_the_brackets_of_a_quote():
    data = written(answer(claim("Pay to [account]."), claim("the [sic] sum [of rent]", RENT, quoted=True)), ".docx")
    assert [run.text for one in opened(data).paragraphs for run in one.runs if run.font.highlight_color] == [
        "[account]"
    ]


def test_a_numbered_list_goes_on_past_bullets_and_starts_again_after_a_heading():
    styles = ["numbered", "numbered", "bullet", "numbered", "heading", "numbered"]
    lines = written(answer(*(claim("Point", style=style) for style in styles)), ".txt").decode().splitlines()
    assert [line[0] for line in lines if line.endswith(". Point")] == ["1", "2", "3", "1"]


def test_a_wide_table_lies_on_landscape_pages_in_bands_with_repeating_headers():
    document = opened(written(wide_answer(), ".docx"))
    assert [section.page_width > section.page_height for section in document.sections] == [False, True]
    headers = [[cell.text for cell in table.rows[0].cells] for table in document.tables]
    assert {name for names in headers for name in names} == {f"Question {number}" for number in range(14)}
    assert len(headers) > 1 and all(names[0] == "Question 0" for names in headers)
    assert len(list(document.element.iter(W + "tblHeader"))) == len(headers)
    assert "PAGE" in document.sections[1].footer._element.xml


def test_elements_stand_in_the_order_of_the_schema_and_every_style_exists(file):
    for data in (file, written(wide_answer(), ".docx")):
        elements = [one for part in parts(data).values() for one in etree.fromstring(part).iter()]
        for one in elements:
            if order := ORDERS.get(etree.QName(one).localname):
                places = [order.split().index(etree.QName(child).localname) for child in one]
                assert places == sorted(places)
        used = {one.get(W + "val") for one in elements if one.tag in (W + "pStyle", W + "rStyle", W + "tblStyle")}
        assert used <= {one.get(W + "styleId") for one in elements}


def test_a_template_gives_its_styles_page_and_header_and_none_of_its_body():
    firm = docx.Document()
    firm.styles["Heading 1"].font.name = "Garamond"
    firm.styles["Heading 1"].element.set(W + "styleId", "berschrift1")
    firm.sections[0].left_margin = Inches(2)
    firm.sections[0].header.paragraphs[0].text = "Calder Wren LLP"
    firm.add_comment(firm.add_paragraph("Secret deal").runs, "Secret remark")
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "png")
    firm.add_picture(picture)
    firm.core_properties.subject = "Secret subject"
    firm.part._content_type = firm.part.content_type.replace("document.main", "template.main")

    data = written(memo(), ".docx", saved(firm))

    document = opened(data)
    assert next(one for one in document.paragraphs if one.text == "Conclusion").style.font.name == "Garamond"
    assert document.sections[0].left_margin == Inches(2)
    assert document.sections[0].header.paragraphs[0].text == "Calder Wren LLP"
    assert "footnote text" in [style.name for style in document.styles]
    assert not [name for name, part in parts(data).items() if b"Secret" in part or "media" in name]


@pytest.mark.parametrize("template", [b"", b"PK\x03\x04 cut off", written(memo(), ".xlsx")], ids=range(3))
def test_an_unusable_template_is_refused(template):
    with pytest.raises(citeboard.Error, match="Save it from Word"):
        written(memo(), ".docx", template)


def test_a_correction_shows_in_its_row():
    corrected = row(["Item", "Amount"], ["Rent", "$4,000"], RENT, decision=correction("It is $4,400"))
    assert "[Correction: It is $4,400] [Corrected by Ada on 2025-03-05]" in " ".join(
        paragraphs(written(answer(corrected), ".docx"))
    )


def test_unfinished_work_says_so_first():
    data = written(answer(claim("Rent is due.", cited("Rent is due.")), outcome="incomplete", reason="budget"), ".docx")
    assert paragraphs(data)[1] == "[This work is unfinished: its budget ran out. Do not take it to be complete.]"


def test_an_extract_keeps_the_figure_and_its_proviso_and_owns_up_to_other_conditions():
    filler = "the Agent keeps a register of the names and addresses of the Lenders; " * 6
    quote = f"The Borrower shall pay fees. {filler}the fee is $25,000; provided that it is waived in 2026; {filler}"
    short = extract(quote + "none of this applies unless agreed.", "The fee is $25,000.")
    assert short.startswith("“The Borrower shall pay fees.") and len(short) < len(quote) / 2
    assert "… the fee is $25,000; provided that it is waived in 2026; …" in short
    assert short.endswith("(extract; the rest may qualify it)")


def test_a_heavy_note_keeps_what_bears_on_its_row_and_an_annex_has_the_rest():
    asides = [cited(f"The {room} is let as it is seen. " * 4, locator=f"§ {at}") for at, room in enumerate("abcd", 5)]
    cells = ["Rent of $4,000", "Pay it."]
    data = written(answer(row(["Issue", "Action"], cells, *asides, RENT), claim("It is let.", asides[-1])), ".docx")
    notes, body = paragraphs(data, "word/footnotes.xml"), paragraphs(data)
    assert RENT.quote in notes[0] and "§ 7 (see annex)" in notes[0] and notes[0].count("“") == 3
    assert all(one.locator in notes[0] and one.quote.strip() in " ".join(notes + body) for one in asides)
    assert body[body.index("lease.docx, § 7") - 1] == "1"
    assert "§ 8 (see note 2)" in notes[0] and asides[-1].quote.strip() in notes[1] and "lease.docx, § 8" not in body


def test_a_cited_clause_number_says_where_and_is_not_quoted():
    number, clause = cited("D6.", locator="Section D"), cited("You are not bound.", locator="Section D")
    data = written(answer(claim("It is free.", number, clause.model_copy(update={"start": 4, "end": 22}))), ".docx")
    assert paragraphs(data, "word/footnotes.xml") == ["lease.docx, Section D, D6: “You are not bound.”"]


def test_four_columns_of_prose_do_not_turn_the_page_and_a_mark_stands_by_the_statement():
    cells = [
        "Account changed",
        "The invoice names another account. " * 6,
        "Do not pay until it is checked. " * 6,
        "Now",
    ]
    data = written(answer(row(["Issue", "Facts", "Action", "When"], cells, basis="outside")), ".docx")
    assert b"landscape" not in parts(data)["word/document.xml"]
    assert opened(data).tables[0].cell(1, 1).text.endswith("[Not from the documents]")


def test_an_account_has_its_figures_to_the_right_and_room_for_its_reasons():
    lines = [
        ["Works", "-£8,440,358.15", "Clause 10.1."],
        ["Fees", "Nil", "Excluded by clause 7.2, as is the cost of a claim."],
        ["Credits", "£12,050", "Agreed."],
    ]
    table = opened(written(answer(*(row(["Item", "Assessed", "Reason"], cells) for cells in lines)), ".docx")).tables[0]
    assert table.cell(2, 1).paragraphs[0].alignment == WD_ALIGN_PARAGRAPH.RIGHT
    assert table.columns[2].width > 2 * table.columns[1].width


def test_a_change_is_shown_without_its_marks():
    change = Text("on October 6, [-2024-] {+2025+}, as agreed", redline=True)
    data = deliverables.render(Deliverable("", [Quotation(change)]), ".docx")
    assert paragraphs(data) == ["on October 6, 2024 2025, as agreed"]
