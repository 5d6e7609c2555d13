import pytest

from citeboard.documents.errors import Unreadable
from citeboard.documents.readers.word import read_word
from tests.support.office import TRACKED, docx, marked, paragraph, records, run, texts, unzipped, zipped


def read(*blocks, **parts):
    return read_word(docx("".join(blocks), **parts))


def struck(text, tag="del"):
    return f"<w:{tag} {TRACKED}><w:r><w:delText>{text}</w:delText></w:r></w:{tag}>"


def added(content, tag="ins"):
    return f"<w:{tag} {TRACKED}>{content}</w:{tag}>"


def field_mark(kind, inner=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'


def field_start(code):
    return field_mark("begin") + f"<w:r><w:instrText>{code}</w:instrText></w:r>" + field_mark("separate")


def cell(content="", properties=""):
    content = content if content.startswith(("<w:p>", "<w:tbl>")) else paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def row(*cells, properties=""):
    return (
        f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(c if c.startswith('<w:tc>') else cell(c) for c in cells)}</w:tr>"
    )


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def test_replaced_amount_is_the_text_and_the_old_one_a_revision():
    content = read(paragraph(" The fee is ", struck("$50,000"), added(run("$75") + run(",000", "<w:b/>")), "."))
    assert content.text == "The fee is $75,000."
    assert marked(content, "insertion") == [("$75,000", "$75,000")]
    deletion = content.annotations[0]
    assert (deletion.start, deletion.end, deletion.text) == (11, 11, "$50,000")
    assert (deletion.author, deletion.date) == ("Ann Lee", "2025-03-01T10:00:00Z")


def test_moved_text_appears_once_and_a_struck_insertion_not_at_all():
    content = read(paragraph(struck("A", "moveFrom"), "B", added(struck("C")), added(run("A"), "moveTo")))
    assert content.text == "BA"


def test_deleted_paragraph_mark_joins_two_paragraphs():
    joined = paragraph("Rent is due ", properties=f"<w:rPr><w:del {TRACKED}/></w:rPr>")
    assert texts(read(joined, paragraph("monthly."))) == ["Rent is due monthly."]


def test_hidden_paragraph_mark_runs_a_heading_into_its_clause():
    heading = paragraph("Notices.", properties='<w:outlineLvl w:val="1"/><w:rPr><w:vanish/></w:rPr>')
    assert texts(read(heading, paragraph("They are in writing.")), "paragraph") == ["Notices. They are in writing."]


def test_content_controls_and_check_boxes():
    control = (
        f'<w:sdt><w:sdtPr><w:alias w:val="Party"/></w:sdtPr><w:sdtContent>{run("Acme Ltd")}</w:sdtContent></w:sdt>'
    )
    box = field_mark("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + field_mark("end")
    block = f"<w:sdt><w:sdtContent>{paragraph(box, ' Insured')}</w:sdtContent></w:sdt>"
    assert texts(read(paragraph("Between ", control), block)) == ["Between Acme Ltd", "☒ Insured"]


def test_note_marks_never_fuse_with_a_figure():
    reference = '<w:r><w:footnoteReference w:id="7"/></w:r>'
    typed = run("2", '<w:vertAlign w:val="superscript"/>')
    content = read(
        paragraph("Pay $5,000", reference, " or $6,000", typed, "."),
        footnotes=f'<w:footnote w:id="7">{paragraph("<w:r><w:footnoteRef/></w:r>", " Net of tax.")}</w:footnote>',
    )
    assert texts(content) == ["Pay $5,000 or $6,000².", "Net of tax."]
    assert (content.blocks[1].kind, content.blocks[1].place) == ("note", "footnote 1")


def test_comment_is_a_block_and_marks_its_range():
    end = '<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>'
    content = read(
        paragraph("Pay ", '<w:commentRangeStart w:id="1"/>', "now"),
        paragraph("or later", end, "."),
        comments=f'<w:comment w:id="1" {TRACKED}>{paragraph("Which?")}</w:comment>',
    )
    assert marked(content, "comment") == [("now\n\nor later", "Which?")]
    assert (content.blocks[-1].kind, content.blocks[-1].place) == ("comment", "comment by Ann Lee")


def test_headers_appear_once_and_only_if_shown():
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="{}"/><w:headerReference w:type="first" r:id="header3"/>'
    )
    content = read(
        paragraph("Body", properties=section.format("header1") + "</w:sectPr>"),
        section.format("header2") + "</w:sectPr>",
        header1=paragraph("Confidential"),
        header2=paragraph("Confidential"),
        header3=paragraph("Another client"),
    )
    assert texts(content, "furniture") == ["Confidential"]


def test_text_box_is_read_once():
    box = f"<w:drawing><w:txbxContent>{paragraph('Subject to contract')}</w:txbxContent></w:drawing>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    content = read(paragraph("Before ", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", "after."))
    assert texts(content) == ["Before after.", "Subject to contract"]


def test_fields_show_their_results_and_a_contents_page_is_known():
    content = read(
        paragraph(field_start("TOC \\o"), "Fees", "<w:r><w:tab/></w:r>", "2"),
        paragraph("Term", "<w:r><w:tab/></w:r>", field_start("PAGEREF x"), "3", field_mark("end"), field_mark("end")),
        paragraph("See clause ", field_start("REF _Ref1 \\r"), "4.2", field_mark("end")),
    )
    assert texts(content, "contents") == ["Fees\t2", "Term\t3"]
    assert texts(content, "paragraph") == ["See clause 4.2"]


def test_field_that_never_ends_does_not_swallow_the_document():
    assert texts(read(paragraph(field_mark("begin")), paragraph("Still here."))) == ["Still here."]


def test_hidden_text_is_kept_out_of_the_text():
    content = read(paragraph("Shown", run(" drafting note", "<w:vanish/>")))
    assert (content.text, marked(content, "hidden")) == ("Shown", [("", " drafting note")])


def test_symbols_breaks_and_equations():
    signs = '<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:t>5</w:t><w:br/><w:t>non</w:t><w:noBreakHyphen/></w:r>'
    top, bottom = "<m:r><m:t>A+1</m:t></m:r>", "<m:r><m:t>360</m:t></m:r>"
    fraction = f"<m:oMath><m:f><m:num>{top}</m:num><m:den>{bottom}</m:den></m:f></m:oMath>"
    assert texts(read(paragraph(signs, "com\u00adpete"), paragraph(fraction))) == ["≤5\nnon-compete", "(A+1)/360"]


def test_headings_and_title():
    content = read(
        paragraph("Lease", properties='<w:pStyle w:val="Titel"/>'),
        paragraph("Rent", properties='<w:pStyle w:val="Heading2"/>'),
        paragraph("The tenant shall pay the rent on each quarter day.", properties='<w:pStyle w:val="Heading2"/>'),
        paragraph(run("Repairs", "<w:b/>")),
        paragraph(run("Note", "<w:b/>"), " well"),
        styles='<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>',
    )
    assert [block.kind for block in content.blocks] == ["title", "heading", "paragraph", "heading", "paragraph"]
    assert (content.title, content.blocks[1].level) == ("Lease", 2)


def test_merged_table_with_tracked_changes():
    start, go_on = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    content = read(
        table(
            row(cell("Region", start), cell("FY2024", '<w:gridSpan w:val="2"/>')),
            row(cell("", go_on), "Q1", "Q2"),
            row(cell("North", start), "1", added(run("2"))),
            row("South", struck("8"), struck("9"), properties=f"<w:del {TRACKED}/>"),
            row(cell("", go_on), "3", "4"),
        )
    )
    assert records(content) == [
        {"Region": "North", "FY2024 Q1": "1", "FY2024 Q2": "2"},
        {"Region": "North", "FY2024 Q1": "3", "FY2024 Q2": "4"},
    ]
    assert marked(content, "insertion") == [("2", "2")]
    assert marked(content, "deletion") == [("", "South | 8 | 9")]


def test_nested_table_stays_in_its_row_and_a_frame_is_no_table():
    grid = table(row("Level", "Margin"), row("I", "1.5%"), row("II", "2.0%"))
    content = read(table(row("Borrower", "Acme"), row("Pricing", grid)))
    assert texts(content) == ["Borrower | Acme", "Pricing | Level | Margin\nI | 1.5%\nII | 2.0%"]
    assert records(read(table(row(grid))))[1] == {"Level": "II", "Margin": "2.0%"}


def test_only_pictures_is_never_an_empty_success():
    data = zipped(unzipped(docx(paragraph("<w:r><w:drawing><a:blip/></w:drawing></w:r>"))) | {"word/media/1.png": "x"})
    with pytest.raises(Unreadable, match=r"pictures but no text.*OCR"):
        read_word(data)


def test_embedded_file_is_reported():
    content = read(paragraph("See", '<w:r><w:object><w:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>'))
    assert [unread.place for unread in content.unread] == ["embedded object (Excel.Sheet.12)"]


def test_scanned_page_among_text_is_reported():
    picture = '<a:extent cx="5900000" cy="8200000"/><a:graphic><a:graphicData><a:pic/></a:graphicData></a:graphic>'
    content = read(paragraph("Signed copy:", f"<w:r><w:drawing><a:inline>{picture}</a:inline></w:drawing></w:r>"))
    assert [unread.place for unread in content.unread] == ["picture that fills a page"]
