import pytest

from citeboard.documents.builder import ContentBuilder
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.records.content import Kind


def test_a_heading_under_a_running_link_to_the_contents_is_still_a_section():
    builder = ContentBuilder("pdf")
    builder.add("Item 1. Business", Kind.HEADING)
    builder.add("We make glass.")
    builder.add("Table of Contents", Kind.FURNITURE)
    builder.add("Item 2. Financial Statements", Kind.HEADING)
    builder.add("Index to the Financial Statements", Kind.HEADING)
    for page, name in enumerate(["Balance Sheets", "Income", "Cash Flows", "Equity", "Notes"], 50):
        builder.add(f"{name} {page}")
    builder.add("Cash was $5 million at the end of the year.")
    assert [section.number for section in find_structure(builder.finish()).sections] == ["Item 1", "Item 2"]


@pytest.mark.parametrize(("opening", "called"), [("RECITALS", "Recital "), ("It is noted that:", "")])
def test_a_titled_first_clause_ends_the_recitals(opening, called):
    paragraphs = [
        "COOPERATION AGREEMENT",
        opening,
        "1. Party A sells tours and hotel rooms over the internet, and wishes to have its software looked after.",
        "2. Party B writes software.",
        "The Parties agree as follows:",
        *("1. Business Cooperation", "They shall cooperate.", "2. Governing Law", "Ohio law governs."),
    ]
    text = "\n\n".join(paragraphs)
    numbers = [section.number for section in find_structure(read_plain(text)).sections if section.number]
    assert numbers == [f"{called}1", f"{called}2", "1", "2"]


@pytest.mark.parametrize(
    ("dating", "day"),
    [
        ("Dated 18 March 2025, between Harbeck Estates Limited and Oakhollow Property LLP", "2025-03-18"),
        ("By the parties", ""),
    ],
)
def test_an_amendment_does_not_take_the_date_of_what_it_amends(dating, day):
    text = f"Deed of Variation\n\n{dating}\n\n1. This deed varies the Agreement for Sale dated 14 February 2025."
    assert find_structure(read_plain(text)).date == day


@pytest.mark.parametrize(
    "mention",
    [
        "The contract was executed on 6 February 2023 in the agreed sum.",
        "Contract completion date taken as 27 September 2024",
        "This is not the date fixed by the deed of 18 December 2023, and the certificate says so.",
    ],
)
def test_a_report_takes_the_date_of_its_byline_and_not_of_what_it_mentions(mention):
    text = f"Board update\n\nHarbeck Estates Limited, 15 May 2025\n\nThe works are done.\n\n{mention}"
    assert find_structure(read_plain(text)).date == "2025-05-15"


def test_a_schedule_that_the_body_only_lists_does_not_take_in_the_rest():
    items = ["Item 15. EXHIBITS", "This schedule is filed.", "SCHEDULE II - VALUATION ACCOUNTS", "Others are omitted."]
    text = "\n\n".join(["ANNUAL REPORT", "We report as follows.", *items, "Item 16. SUMMARY", "Assets rose."])
    sections = find_structure(read_plain(text)).sections
    assert [(one.number, one.parent) for one in sections[-2:]] == [("Schedule II", None), ("Item 16", None)]
