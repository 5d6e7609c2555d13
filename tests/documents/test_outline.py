import pytest

from citeboard.documents.places import heading_path, locator, passages_in
from citeboard.records.content import Kind
from tests.support.structured import markdown, plain, span, words_of


def numbers(content):
    return [section.number for section in content.sections if section.number]


def cite(content, words):
    return locator(content, *span(content, words))


def test_run_in_headings_open_nested_sections():
    content = plain("ARTICLE V", "COVENANTS", "Section 5.6 Filings. (a) Proxy Statement. The Company shall file it.")
    assert numbers(content) == ["Article V", "5.6", "5.6(a)"]
    assert heading_path(content, content.passages[-1]) == ["COVENANTS", "Filings", "Proxy Statement"]
    assert [passage.kind for passage in content.passages] == [Kind.HEADING] * 4 + [Kind.PARAGRAPH]
    assert cite(content, "shall file") == "§ 5.6(a)"


def test_clauses_that_start_in_the_middle_of_a_line():
    content = plain(
        "ARTICLE 2 SUPPLY 2.1 Orders. Buyer may order. 2.2 Price. It is set by Section 2.1. 2.5 tons is a load."
    )
    assert numbers(content) == ["Article 2", "2.1", "2.2"]


@pytest.mark.parametrize(("after", "expected"), [("(j)", ["1(i)", "1(j)"]), ("(ii)", ["1(h)(i)", "1(h)(ii)"])])
def test_i_is_a_letter_or_a_numeral_by_what_follows(after, expected):
    items = [f"({letter}) The Buyer shall act." for letter in "abcdefghi"]
    assert numbers(plain("1. Duties", *items, f"{after} The Seller shall act."))[-2:] == expected


def test_a_list_inside_a_clause_does_not_take_over_its_numbering():
    content = plain("1. Goods", "The Seller shall supply:", "1. bolts;", "2. nuts.", "2. Price", "It is fixed.")
    assert cite(content, "nuts") == "§ 1(2)"
    assert cite(content, "It is fixed") == "§ 2"


def test_an_item_that_runs_in_a_sentence_is_never_cited_as_its_neighbour():
    filler = "the costs of carriage and of storage at the port " * 6
    content = plain(
        "4.1 Costs. The Buyer bears: (a) " + filler + ", (b) customs duty, (c) " + filler * 2 + "and no more."
    )
    assert cite(content, "customs duty") == "§ 4.1"


def test_schedules_number_their_own_clauses_and_a_filing_label_is_not_one():
    content = plain("Exhibit 10.5", "1. Term", "It is a year.", "SCHEDULE 1", "Fees", "1. Rates", "The rate is flat.")
    assert [section.number for section in content.sections if section.annex] == ["Schedule 1"]
    assert cite(content, "rate is flat") == "Schedule 1, § 1"


def test_the_signature_page_is_not_part_of_the_last_clause():
    content = plain("9. Law", "English law governs.", "IN WITNESS WHEREOF the parties have signed.")
    assert cite(content, "have signed") == "line 5"


def test_items_of_a_definition_are_cited_by_its_term():
    content = plain("1.1 Definitions.", "“Lien” means:", "(a) a charge; or", "(b) a pledge.", "“Loan” means the loan.")
    assert cite(content, "a pledge") == "§ 1.1, “Lien” (b)"
    assert cite(content, "the loan") == "§ 1.1, “Loan”"


@pytest.mark.parametrize(
    "contents",
    [
        "TABLE OF CONTENTS\n1. Goods ..... 1\n2. Price ..... 2\n3. Term ..... 2\n4. Law ..... 5",
        "TABLE OF CONTENTS    Page  1.  Goods    1  2.  Price    2  3.  Term    2  4.  Law    5",
        "Section 1 Goods 1\nSection 2 Price 2\nSection 3 Term 2\nSection 4 Law 5",
        "CONTENTS\nSection 1 Goods\nSection 2 Price\nSection 3 Term\nSection 4 Law",
    ],
)
def test_a_contents_page_gives_no_sections(contents):
    content = plain(contents, "Section 1 Goods", "The Seller shall supply the goods.")
    assert numbers(content) == ["1"]
    assert {content.passages[index].kind for index in passages_in(content, 0, len(contents))} == {Kind.CONTENTS}
    assert content.references == []


def test_a_running_link_to_the_contents_does_not_swallow_the_table_under_it():
    content = plain(
        "Table of Contents", "Sales    410    395\nCosts    120    98\nTax    75    60\nProfit    215    237"
    )
    assert Kind.CONTENTS not in {passage.kind for passage in content.passages}


def test_rows_that_end_by_citing_a_note_are_not_contents():
    content = markdown("Table of Contents\n\n" + "".join(f"| Loss {n} | See Note {n} |\n" for n in range(1, 7)))
    assert Kind.CONTENTS not in {passage.kind for passage in content.passages}


def test_stated_heading_levels_nest():
    content = markdown("# Terms\n\n## A. Accounts\n\n### 1. Control\n\nYou have it.\n\n## Contact\n\nWrite to us.")
    assert cite(content, "You have it") == "§ A.1"
    assert heading_path(content, content.passages[-1]) == ["Terms", "Contact"]
    assert words_of(content, content.sections[1]).endswith("You have it.")


def test_unnumbered_headings_are_found_in_plain_text():
    content = plain(
        "Governing Law. This deed is governed by English law.", "Notices", "Each notice must be in writing. " * 4
    )
    assert [section.heading for section in content.sections] == ["Governing Law", "Notices"]


def test_sections_with_letters_or_numerals():
    content = plain("Section A: Applicant", "See Section B.", "Section B: Goods", "Clause IV Price", "It is fixed.")
    assert numbers(content) == ["Section A", "Section B", "Clause IV"]
    assert [reference.section for reference in content.references] == [1]


def test_chinese_articles():
    content = plain("第一条 价格", "价格为一百元。", "第二条 期限", "期限为一年。")
    assert cite(content, "期限为一年") == "第二条"
