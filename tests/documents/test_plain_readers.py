import pytest

from citeboard.documents.errors import Unreadable
from citeboard.documents.places import leans_on, locator, reading
from citeboard.documents.readers.json import read_json
from citeboard.documents.readers.markdown import read_markdown
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.records.content import Kind
from tests.support.structured import markdown, plain, span, words_of


def blocks(content, kind=Kind.PARAGRAPH):
    return [words_of(content, block) for block in content.blocks if block.kind is kind]


def rows(content):
    return [reading(content, passage) for passage in content.passages if passage.kind is Kind.ROW]


def test_hard_wrapped_lines_are_one_paragraph_even_where_a_reference_starts_a_line():
    first = (
        "The Seller shall deliver the goods to the Buyer as is stated in\n"
        "Section 4.2. Risk passes when they are loaded on the ship in\nRotterdam."
    )
    assert blocks(read_plain(f"{first}\n(a) The Buyer shall insure them.")) == [
        first,
        "(a) The Buyer shall insure them.",
    ]


def test_one_paragraph_to_a_line():
    lines = ["NOTICE", "Acme Inc.", "The rent rises in May. " * 9 + "It is final.", "Please sign."]
    assert blocks(read_plain("\n".join(lines))) == lines


def test_line_breaks_that_became_runs_of_spaces():
    text = "LEASE     The parties agree  as follows:     1.   Rent. It is due   monthly.   2. Term. A year."
    assert blocks(read_plain(text)) == [
        "LEASE",
        "The parties agree  as follows:",
        "1.   Rent. It is due   monthly.",
        "2. Term. A year.",
    ]


def test_the_indent_of_a_wrapped_line_that_was_collapsed_does_not_end_its_sentence():
    text = "1.2 The Seller will use only skilled people to perform the Outsourcing          Services for the Buyer."
    assert blocks(read_plain(text)) == [text]


def test_page_numbers_and_repeated_footers_are_furniture_and_form_feeds_are_pages():
    bodies = ["Rent is due.", "Repairs are shared.", "Notice is given."]
    content = read_plain(
        "\f".join(f"{body}\n\nAcme lease, draft\n\nPage {n} of 3\n" for n, body in enumerate(bodies, 1))
    )
    assert blocks(content) == bodies
    assert [page for _, page in content.pages] == [1, 2, 3]


def test_an_aligned_table_reads_with_its_headers_and_scale():
    content = plain(
        "Cash flows (in millions)",
        "                      2018       2017\n"
        "                   -------    -------\n"
        "Capital spending   (1,577)    (1,373)\n"
        "Disposals                     $    49",
    )
    assert rows(content) == ["Capital spending | 2018: (1,577) | 2017: (1,373)", "Disposals | 2017: $ 49"]
    assert content.tables[0].scale == "in millions"
    leaned = {content.text[start:end] for _, start, end in leans_on(content, *span(content, "(1,577)"))}
    assert leaned == {"2018       2017", "Cash flows (in millions)"}


def test_numbered_lines_with_wide_spacing_are_not_a_table():
    assert read_plain("(a)    bolts;\n(b)    nuts; and\n(c)    washers.").tables == []


def test_a_markdown_table_with_stacked_headers():
    content = markdown("|  | Year |  |\n|---|---|---|\n|  | 2019 | 2018 |\n| A \\| B | 5 |  |\n| Tax | 1 | 2 |")
    assert rows(content) == ["A \\| B | Year 2019: 5", "Tax | Year 2019: 1 | Year 2018: 2"]


def test_markdown_front_matter_headings_and_code():
    content = read_markdown(
        "---\ntitle: 'Terms'\ndate: 2024-05-01\n---\nFees\n====\n\n```\n# no heading\n```\n## Tax\nIt is\ndue."
    )
    assert (content.title, content.date) == ("Terms", "2024-05-01")
    assert blocks(content, Kind.HEADING) == ["Fees", "## Tax"]
    assert blocks(content)[-1] == "It is\ndue."


def test_a_day_that_does_not_exist_is_no_documents_date():
    assert read_markdown("---\ndate: 2025-02-30\n---\nFees are due.").date == ""


def test_json_values_read_with_their_paths_and_numbers_keep_their_spelling():
    content = read_json('{"loan": {"rate": 1.10, "cap": 1e6, "a.b": [true, null], "rate": "again", "fees": {}}}')
    assert blocks(content) == [
        "loan.rate: 1.10",
        "loan.cap: 1e6",
        'loan["a.b"][0]: true',
        'loan["a.b"][1]: null',
        "loan.rate: again",
        "loan.fees: {}",
    ]


@pytest.mark.parametrize("text", ['[{"id": 1, "fee": 2.50}, {"fee": 3}]', '{"id": 1, "fee": 2.50}\n{"fee": 3}\n'])
def test_flat_objects_read_as_rows(text):
    content = find_structure(read_json(text))
    assert rows(content) == ["id: 1 | fee: 2.50", "fee: 3"]
    assert locator(content, *span(content, "2.50")) == "[0].fee"


@pytest.mark.parametrize(("text", "cause"), [('{"a": 1}\n{"a": }', "line 2"), ("[" * 100_000, "nested too deeply")])
def test_bad_json_is_refused_with_its_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_json(text)
