import pytest

from citeboard.documents.places import leans_on, terms_used
from tests.support.structured import markdown, plain, span, words_of


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("“Business Day” means a weekday.", ["Business Day"]),
        ('"Control" or "Controlled" shall mean ownership.', ["Control", "Controlled"]),
        ("“Affiliate” of any Person has the meaning given in the Act.", ["Affiliate"]),
        ("It lends $5 million (the “Loan”).", ["Loan"]),
        ("It sells bolts (each, a 'Unit' and together the 'Goods').", ["Unit", "Goods"]),
        ('Acme is hereinafter referred to as the "Seller".', ["Seller"]),
        ("Service Credits means the sums in the table.", ["Service Credits"]),
        ("1. Definitions\n\nCharges: the sums payable.", ["Charges"]),
        ("It was a serious adverse event (SAE).", ["SAE"]),
        ("“货物”是指螺栓。", ["货物"]),
        ("It is sold “as is” (as a “group” as defined in the Act).", []),
        pytest.param((" " * 200).join(f'"Mark {letter}"' for letter in "ABCDEFGH"), [], id="a wide list of marks ends"),
        ("Note: the sums are payable. This means nothing.", []),
    ],
)
def test_styles_of_definition(text, terms):
    assert [definition.term for definition in plain(text).definitions] == terms


def test_a_table_of_definitions():
    content = markdown("| Term | Meaning |\n|---|---|\n| Margin | two per cent |\n| Agent | the bank |")
    assert [definition.term for definition in content.definitions] == ["Margin", "Agent"]


def test_a_definition_runs_through_its_list_and_stops_at_the_next():
    content = plain("“Lien” means:", "(a) a charge; or", "(b) a pledge. It excludes leases.", "“Loan” means the loan.")
    assert words_of(content, content.definitions[0]).endswith("It excludes leases.")


def test_terms_are_found_inflected_and_the_longest_wins():
    terms = ["Loan", "Loan Party", "Event of Default", "Subsidiary", "Day"]
    content = plain(
        *(f"“{term}” means that." for term in terms),
        "Loan Parties cure Events of Default at a Subsidiary’s cost each day.",
    )
    used = terms_used(content, content.passages[-1].start, len(content.text))
    assert [definition.term for definition in used] == ["Loan Party", "Event of Default", "Subsidiary"]


def test_an_exhibit_may_define_a_term_afresh():
    content = plain(
        "1. Fees", "“Fee” means $5.", "Pay the Fee now.", "2. Law", "EXHIBIT A", "“Fee” means $9.", "Pay the Fee later."
    )
    for use, meaning in (("Fee now", "$5."), ("Fee later", "$9.")):
        (definition,) = terms_used(content, *span(content, use))
        assert words_of(content, definition).endswith(meaning)


def test_an_item_leans_on_its_lead_in_and_on_definitions_of_definitions():
    content = plain(
        "“Cap” means twice the Fee.", "“Fee” means $5.", "Nobody shall:", "(a) exceed the Cap; or", "(b) leave."
    )
    leaned = [(why, content.text[start:end]) for why, start, end in leans_on(content, *span(content, "exceed the Cap"))]
    assert leaned == [
        ("lead_in", "Nobody shall:"),
        ("definition", "“Cap” means twice the Fee."),
        ("definition", "“Fee” means $5."),
    ]


CLAUSES = (
    "ARTICLE I SALE",
    "1.01 Definitions.",
    "“Net Price” means:",
    "(i) the price; less",
    "(ii) tax.",
    "1.02 Price. It covers (x) freight and (y) duty.",
    "1.03 Duties.",
    "(a) The Buyer shall pay.",
    "(b) The Seller shall ship.",
    "(c) Mind {} at all times.",
    "SCHEDULE 1",
    "1. Rates",
)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Section 1.2", [("1.2", "1.02")]),
        ("Sections 1.01, 1.03(a) and (b)", [("1.01", "1.01"), ("1.03(a)", "1.03(a)"), ("1.03(b)", "1.03(b)")]),
        ("Sections 1.01 through 1.03", [("1.01", "1.01"), ("1.03", "1.03")]),
        ("clause (b) above", [("1.03(b)", "1.03(b)")]),
        ("Section 1.02(y)", [("1.02(y)", "1.02")]),
        ("Article 1 and 10 days", [("Article 1", "Article I")]),
        ("paragraph 1 of Schedule 1", [("1", "1"), ("Schedule 1", "Schedule 1")]),
        ("clause (ii) of the definition of “Net Price”", [("(ii)", "(ii)")]),
        ("Section 1.02 of this Agreement", [("1.02", "1.02")]),
        ("Section 1.02 of the Security Agreement", [("1.02", "external")]),
        ("Section 1.02 of Term Loans", [("1.02", "1.02")]),
        ("Section 1.01 (other than Section 1.02) or 1.03", [("1.01", "1.01"), ("1.02", "1.02"), ("1.03", "1.03")]),
        ("Code Section 409A", [("409A", "external")]),
        ("Section 1.03(f) and Exhibit Z", [("1.03(f)", None), ("Exhibit Z", None)]),
    ],
)
def test_references(words, expected):
    content = plain(*(clause.format(words) for clause in CLAUSES))

    def target(reference):
        if reference.section is not None:
            return content.sections[reference.section].number
        return "external" if reference.external else None

    assert [(reference.label, target(reference)) for reference in content.references] == expected
