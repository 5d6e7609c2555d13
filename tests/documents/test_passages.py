from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.documents.builder import CellText, ContentBuilder
from citeboard.documents.places import leans_on, locator, page_at, reading
from citeboard.documents.relocation import Relocation
from citeboard.documents.structure import find_structure
from citeboard.documents.windows import check_coverage, windows
from citeboard.records.content import Kind, Table
from tests.support.structured import markdown, numbered, plain, sentences, span, words_of


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. J. Smith of Acme Inc. pays U.S. Dollars, e.g. No. 5.", "He owes $1.50."],
        ["It is paid to Acme Inc.", "The rest is kept."],
        ["It is called “final.”", "Nobody may appeal."],
        ["It is due under Section 4.2.", "Interest runs from Jan. 5."],
    ],
)
def test_sentence_ends(expected):
    assert sentences(plain(" ".join(expected))) == expected


def test_chinese_and_japanese_sentences_need_no_spaces():
    assert sentences(plain("价格为一百元。期限は一年です！谁付款？")) == [
        "价格为一百元。",
        "期限は一年です！",
        "谁付款？",
    ]


def test_a_long_sentence_is_cut_at_its_joints_and_the_parts_point_back():
    content = plain(
        "The Seller shall " + "; and shall ".join(["keep the goods dry, cool and safe " * 5] * 12) + "always."
    )
    first, *later = content.passages
    assert later and all(content.passages[passage.lead_in] is first for passage in later)
    assert all(len(words) <= 700 for words in sentences(content)[:-1])
    assert all(words.endswith(";") for words in sentences(content)[:-1])


@pytest.mark.parametrize("unit", ["x", "word ", "漢", "a" + " " * 900])
def test_nothing_is_longer_than_the_cap(unit):
    assert max(map(len, sentences(plain(unit * (5000 // len(unit)))))) <= 1200


def test_a_sentence_carries_on_after_a_page_number():
    content = plain("The Seller is not liable for any loss that is caused by the", "- 7 -", "Buyer or its agents.")
    assert [passage.kind for passage in content.passages] == [Kind.PARAGRAPH, Kind.FURNITURE, Kind.PARAGRAPH]
    assert content.passages[2].lead_in == 0


def test_bullets_point_to_their_lead_in():
    content = markdown("You may not:\n- Copy it.\n- Sell it.\n\nThat is all.")
    assert [passage.lead_in for passage in content.passages] == [None, 0, 0, None]


def test_rows_point_to_the_label_of_their_group():
    content = markdown("| | 2019 |\n|---|---|\n| Current: | |\n| State | 4 |\n| Total current | 4 |\n| Other | 1 |")
    assert [passage.lead_in for passage in content.passages[2:]] == [None, 2, 2, None]


def test_a_hash_ignores_spacing_and_the_automatic_number_but_not_a_digit():
    (wrapped,) = plain("The fee is due within thirty days of the date of each\ninvoice  of $15.").passages
    words = "The fee is due within thirty days of the date of each invoice of $15."
    content = numbered([words, words, words.replace("15", "16")])
    assert [passage.hash == wrapped.hash for passage in content.passages] == [True, True, False]
    assert [passage.occurrence for passage in content.passages] == [0, 1, 0]
    assert reading(content, content.passages[1]) == words


def test_locators_of_cells_slides_pages_and_scans():
    builder = ContentBuilder("xlsx")
    table = builder.add_table(Table(("", "2018")))
    builder.add_row(table, [CellText("Sales", 0, "Sheet1!A7"), CellText("1,577", 1, "Sheet1!B7")], place="Sheet1!A7:B7")
    builder.add("We grew.", place="slide 4")
    builder.add("It was scanned.", ocr=True)
    content = find_structure(builder.finish())
    cited = [locator(content, *span(content, words)) for words in ("1,577", "Sales | 1", "grew", "scanned")]
    assert cited == ["Sheet1!B7", "Sheet1!A7:B7", "slide 4", "¶ 3 (OCR)"]
    assert reading(content, content.passages[0]) == "Sales | 2018: 1,577"
    assert page_at(content, 0) is None
    paged = plain("It begins.\fIt ends.")
    assert locator(paged, *span(paged, "ends")) == "p. 2"


PIECES = [
    *["\n", "\n\n", "   ", " ", "\t", "\f", "\xa0", "\u2028", ". ", "; and ", ": ", "。", "• ", "²", "12"],
    *["|", "| --- |", "---", "```", "# ", "- ", "CONTENTS", "Definitions", "words go on " * 40],
    *["(a) ", "(b) ", "(i) ", "(ii) ", "1. ", "2. ", "1.1 ", "0.0 ", "A. ", "Section 1.1", "Section A", "clause (a)"],
    *["ARTICLE I", "§ IV ", "Paragraph B ", "Part 2 ", "Note 1 ", "Item 7. ", "第一条", "Exhibit A", "Schedule 1 to "],
    *["“Term” means ", "(the “Buyer”)", "between ", "Acme Inc."],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(texts, st.sampled_from([plain, markdown]))
def test_any_text_is_covered_in_order_and_can_be_cited(text, read):
    content = read(text)
    assert content.text == text
    assert "".join("".join(sentences(content)).split()) == "".join(text.split())
    assert all(before.end <= after.start for before, after in pairwise(content.passages))
    assert check_coverage(content, windows(content, 300)) == []
    relocation = Relocation(content, read(text))
    for index, passage in enumerate(content.passages):
        assert 0 < len(words_of(content, passage).strip()) == passage.end - passage.start <= 1200
        assert passage.lead_in is None or passage.lead_in < index
        assert locator(content, passage.start, passage.end)
        assert all(start < end for _, start, end in leans_on(content, passage.start, passage.end))
        assert relocation.follow(passage.start, passage.end) == (passage.start, passage.end)
        if passage.section is not None:
            assert content.sections[passage.section].start <= passage.start < content.sections[passage.section].end
