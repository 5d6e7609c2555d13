"""Types, values, duties, periods and conditions, without a board."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard import Error
from citeboard.checks.cells.asking import inferred_type
from citeboard.checks.cells.conditions import read_condition
from citeboard.checks.cells.duties import duty_in
from citeboard.checks.cells.periods import period_in
from citeboard.checks.cells.series import Filing, line_up
from citeboard.checks.cells.values import Taken, take
from citeboard.records.content import PartyMention
from citeboard.records.entries import LineItem
from citeboard.records.runs import Column
from citeboard.records.tables import Cell

PARTIES = [PartyMention("Quill Press LLC", 0, 0, ("Tenant",)), PartyMention("Harbour Ltd", 0, 0, ("Landlord",))]
QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("question", "type"),
    [
        ("Governing law?", "text"),
        ("Is there a cap on the fee?", "yes_no"),
        ("What is the monthly rent?", "amount"),
        ("Interest rate", "amount"),
        ("How many patients were enrolled?", "amount"),
        ("How much notice is needed?", "duration"),
        ("What is the term of the lease?", "duration"),
        ("What are the payment terms?", "text"),
        ("When does it expire?", "date"),
        ("Date of the first price review", "date"),
        ("Who is the guarantor?", "party"),
        ("Who must do what, by when?", "obligation"),
        ("What happens to the deposit?", "text"),
        ("How is the rent reviewed?", "text"),
    ],
)
def test_a_question_implies_its_type(question, type):
    assert inferred_type(question) == type


@pytest.mark.parametrize(
    ("type", "question", "clause", "taken"),
    [
        ("amount", "Rent?", "Under Section 4.2 the rent is $4,000 per month.", Taken("$4,000 per month")),
        ("amount", "Liability amount?", "Liability shall not exceed $2 million.", Taken("at most $2 million")),
        ("amount", "Rent?", "The rent is $[***], payable in 12 parts.", Taken(is_blank=True)),
        ("amount", "Fee?", "The fee is between $5 and $10 million.", Taken()),
        ("amount", "Rent?", "Rent is $10, and once all works on the site are at an end a $7 levy.", Taken("$10")),
        ("duration", "Notice?", "On ten (10) Business Days' notice.", Taken("ten (10) Business Days")),
        ("duration", "Notice?", "On thirty (45) days' notice.", Taken()),
        ("date", "When does it expire?", "Under the Act of 1954 it expires on 9 May 2030.", Taken("9 May 2030")),
        ("date", "Expiry?", "It expires three years after signing.", Taken()),
        ("date", "Start date?", "The term runs from the Start Date and ends on 9 May 2030.", Taken()),
        ("duration", "How long is the warranty?", "Invoices are due in 30 days.", Taken()),
        ("yes_no", "Exclusive?", "The licence is exclusive.", Taken()),
        ("party", "Who insures?", "The Tenant shall insure for the Landlord.", Taken("Quill Press LLC (Tenant)")),
        ("party", "Who insures?", "The Tenant shall not insure the roof.", Taken()),
        ("party", "Who audits?", "The auditor is Marlow Finch LLP.", Taken("Marlow Finch LLP")),
    ],
)
def test_code_takes_a_value_only_where_it_is_plain(type, question, clause, taken):
    assert take(Column(question, type=type), clause, PARTIES) == taken


def test_a_figure_keeps_its_tables_scale_and_sign():
    assert take(Column("Loss?", type="amount"), "Loss | (1,577)", [], "USD '000") == Taken("-$1,577 thousand")
    assert take(Column("Sales?", type="amount"), "Sales | 1,250", [], "₹ in crores") == Taken("INR 1,250 crore")
    assert take(Column("Sales?", type="amount"), "Sales | 1,250", [], "Rs. in lakhs") == Taken("INR 1,250 lakh")


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        (
            "The Tenant shall pay rent within 10 days of a bill.",
            "Tenant: shall pay rent | When: within 10 days of a bill",
        ),
        ("4. Leaks. If a pipe bursts, the Landlord must mend it.", "Landlord: must mend it | When: If a pipe bursts"),
        ("Neither party shall assign this lease.", "Neither party: shall assign this lease"),
        ("The Tenant shall promptly report damage.", "Tenant: shall promptly report damage | When: promptly"),
        (
            "3.3 Within two days after sailing the Seller shall say so.",
            "Seller: shall say so | When: Within two days after sailing",
        ),
        ("Neither the Landlord nor the Tenant shall sublet.", "None"),
        ("A claim of the Tenant shall lapse.", "None"),
        ("The Rent shall be paid by 1 May 2025.", "None"),
        ("The Tenant may park within 10 days.", "None"),
    ],
)
def test_a_duty_has_a_party_for_its_subject(sentence, said):
    assert str(duty_in(sentence, PARTIES)) == said


@pytest.mark.parametrize(
    ("header", "period"),
    [
        ("Year Ended Jan 26, 2025", "2025-01-26"),
        ("FY2024 Q1", "2024 Q1"),
        ("Three Months Ended June 30, 2024", "2024-06-30 (3 months)"),
        ("Twelve months ended 30 June 2024", "2024-06-30"),
        ("2019 v 2018", ""),
        ("01/02/2024", ""),
    ],
)
def test_a_header_names_one_period_or_none(header, period):
    assert period_in(header) == period


def filing(name, *figures, filer="Acme Inc.", label="Revenue"):
    return Filing(name, LineItem(filer, label, figures))


def restated(*filings):
    return [(point.period, point.value) for series in line_up(filings) for point in series if point.restates]


def test_only_the_same_filers_same_line_restates_and_rounding_does_not():
    old = filing("z.pdf", ("2023-12-31", "11,171,297 thousand"))
    assert restated(filing("a.pdf", ("2024", "12,000 million"), ("2023", "11,171 million")), old) == []
    later = [("2024", "12,000 million"), ("2023", "11,050 million")]
    assert restated(filing("a.pdf", *later, label="Total revenue"), old) == [("2023-12-31", "11,050 million")]
    assert restated(filing("a.pdf", *later, filer="Globex Inc."), old) == []
    assert restated(filing("a.pdf", *later, label="Other revenue"), old) == []


def test_a_year_that_ends_in_february_is_not_taken_for_its_calendar_year():
    assert restated(filing("a", ("2024-02-03", "90")), filing("b", ("2025", "120"), ("2024", "100"))) == []


def holds(condition, type, value, state="found", **fields):
    plain = {"quoted": False, "unsupported": [], "replaces": None, "period": None}
    cell = Cell(id="t", citations=[], state=state, value=value, **plain | fields)
    return read_condition(condition, [Column("What is it?", "It", type)]).holds(cell)


@pytest.mark.parametrize(
    ("condition", "type", "value", "verdict"),
    [
        ("It > 2000", "amount", "$4,000 per month", True),
        ("it >= $2.5m", "amount", "2,500 thousand", True),
        ("1 < 4%", "amount", "310 bps", True),
        ("It > €5", "amount", "$9", None),
        ("It > 1000", "amount", "EUR 1.234", None),
        ("It = 1 year", "duration", "twelve (12) months", True),
        ("It > 60 days", "duration", "3 months", True),
        ("It > 30 days", "duration", "1 month", None),
        ("It < 12 days", "duration", "10 business days", None),
        ("It < 2026", "date", "9 May 2025", True),
        ("It = 2025", "date", "9 May 2025", True),
        ("It < 2024-01-15", "date", "01/02/2024", None),
        ("It < 2024-06-15", "date", "June 2024", None),
        ("It = no", "yes_no", "No, unless the Landlord agrees", True),
        ("It = no", "yes_no", "No later than May", None),
        ("It = Acme Corporation", "party", "Globex Ltd; ACME CORP (Buyer)", True),
        ("It != Ohio", "text", "Texas", True),
        ("It != Ohio", "text", "The law of Ohio", None),
        ("It ~ ohio", "text", "The law of Ohio", True),
    ],
)
def test_a_condition_holds_fails_or_cannot_be_judged(condition, type, value, verdict):
    assert holds(condition, type, value) is verdict


def test_what_is_not_known_is_never_judged():
    for state in ("not_found", "redacted", "unread"):
        assert holds("It = no", "yes_no", None, state) is None
        assert holds(f"It is {state}", "yes_no", None, state) is True
    assert holds("It is found", "yes_no", None, "unread") is None
    for doubt in ({"quoted": True}, {"unsupported": ["$9"]}, {"stale": True}):
        assert holds("It > 5", "amount", "$9", **doubt) is None


@pytest.mark.parametrize(
    ("condition", "complaint"),
    [
        ("Rent", "not a condition"),
        ("Rnet > 5", "Did you mean “Rent”"),
        ("Rent > lots", "Write it like"),
        ("Law > 5", "no order"),
        ("Law is Ohio", "takes a state"),
        ("End < 01/02/2024", "not one clear date"),
    ],
)
def test_a_faulty_condition_names_its_remedy(condition, complaint):
    columns = [Column("a", "Rent", "amount"), Column("b", "Law"), Column("c", "End", "date")]
    with pytest.raises(Error, match=complaint):
        read_condition(condition, columns)


@QUICK
@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_amounts_compare_as_their_numbers_do(ours, theirs):
    assert holds(f"It > {theirs}", "amount", f"${ours:,}") is (ours > theirs)


WORDS = ["The Tenant", "shall", "pay", "$5", "(7)", "[***]", "within", "3 days", "9 May 2025", ",", ".", "0", "-", "½"]


@QUICK
@given(st.lists(st.sampled_from(WORDS), max_size=12), st.sampled_from(["", "in millions"]))
def test_a_taken_value_has_no_digit_that_the_clause_lacks(words, scale):
    clause = " ".join(words)
    for type in ("date", "amount", "duration", "party"):
        value = take(Column("Pay?", type=type), clause, PARTIES, scale).value
        assert set(filter(str.isdigit, value)) <= set(clause)
