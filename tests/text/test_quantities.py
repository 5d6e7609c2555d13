from fractions import Fraction

import pytest

from citeboard.text.quantities import Date, find_dates, find_quantities, find_redactions, find_scale_note


def only(text, scale=""):
    (quantity,) = find_quantities(text, scale=scale)
    return quantity


@pytest.mark.parametrize(
    ("text", "kind", "value", "unit"),
    [
        ("$25MM", "money", "25e6", "USD"),
        ("USD 25 million", "money", "25e6", "USD"),
        ("25 million dollars", "money", "25e6", "USD"),
        ("US$1.2bn", "money", "1.2e9", "USD"),
        ("EUR500k", "money", "5e5", "EUR"),
        ("£3.5m", "money", "3.5e6", "GBP"),
        ("C$40", "money", "40", "CAD"),
        ("$40 CAD", "money", "40", "CAD"),
        ("1.234,56 €", "money", "1234.56", "EUR"),
        ("CHF 1'250'000", "money", "1250000", "CHF"),
        ("Rs. 5 crore", "money", "5e7", "INR"),
        ("500万元", "money", "5e6", "CNY"),
        ("$.05", "money", "0.05", "USD"),
        ("-$40", "money", "-40", "USD"),
        ("$(1.2) million", "money", "-1.2e6", "USD"),
        ("$(1.2 million)", "money", "-1.2e6", "USD"),
        ("Ten Dollars and Fifty Cents", "money", "10.5", "USD"),
        ("Five Thousand and 25/100 Dollars", "money", "5000.25", "USD"),
        ("1 234,56", "number", "1234.56", ""),
        ("1\u202f234\u202f567", "number", "1234567", ""),
        ("12,34,567", "number", "1234567", ""),
        ("(1,577)", "number", "-1577", ""),
        ("(168) thousand", "number", "-168000", ""),
        ("two-thirds", "number", "2/3", ""),
        ("one million, two hundred and five thousand", "number", "1205000", ""),
        ("310 bps", "percent", "3.1", "%"),
        ("1.125%", "percent", "1.125", "%"),
        ("(4.5)%", "percent", "-4.5", "%"),
        ("66 2/3%", "percent", "200/3", "%"),
        ("1½ per cent", "percent", "1.5", "%"),
        ("one-half of one percent", "percent", "0.5", "%"),
        ("1/2 of 1%", "percent", "0.5", "%"),
        ("two point two five percent", "percent", "2.25", "%"),
        ("4.50:1.00", "ratio", "4.5", ""),
        ("4.5x", "ratio", "4.5", ""),
        ("4.50 to 1.00", "ratio", "4.5", ""),
        ("3:2", "ratio", "1.5", ""),
        ("ninetieth day", "duration", "90", "day"),
        ("one hundred twentieth day", "duration", "120", "day"),
        ("ten Business Days", "duration", "10", "business day"),
        ("30 consecutive calendar days", "duration", "30", "day"),
        ("12-month", "duration", "12", "month"),
        ("third anniversary", "duration", "3", "year"),
        ("two and a half years", "duration", "2.5", "year"),
        ("250 MT", "measure", "250", "tonne"),
        ("25 mm", "measure", "25", "mm"),
        ("5:30 p.m. (New York time)", "time", "1050", "ET"),
        ("17:30", "time", "1050", ""),
        ("noon", "time", "720", ""),
    ],
)
def test_reads_each_spelling_whole(text, kind, value, unit):
    quantity = only(f"It says {text} here.")
    assert (quantity.text, quantity.kind, quantity.value, quantity.unit) == (text, kind, Fraction(value), unit)


@pytest.mark.parametrize(
    ("text", "value", "unit", "disagree"),
    [
        ("thirty (30) days", "30", "day", False),
        ("thirty (45) days", "45", "day", True),
        ("30 (thirty) days", "30", "day", False),
        ("ninetieth (90th) day", "90", "day", False),
        ("one and     one-half (1.5) hours", "1.5", "hour", False),
        ("five percent (5%)", "5", "%", False),
        ("five (5%) percent", "5", "%", False),
        ("one-half of one percent (0.75%)", "0.75", "%", True),
        ("two-thirds (66.67%)", "66.67", "%", False),
        ("two-thirds (60%)", "60", "%", True),
        ("fifty (50) basis points", "0.5", "%", False),
        ("Five Thousand Dollars ($50,000)", "50000", "USD", True),
        ("USD 620,000 (six hundred and twenty thousand US dollars only)", "620000", "USD", False),
        ("Six (6,000,000) Million", "6e6", "", False),
    ],
)
def test_words_and_figures_are_one_quantity(text, value, unit, disagree):
    quantity = only(text)
    assert (quantity.text, quantity.value, quantity.unit) == (text, Fraction(value), unit)
    assert quantity.words_value is not None
    assert quantity.words_disagree is disagree


@pytest.mark.parametrize(
    ("text", "bound", "per"),
    [
        ("not exceeding USD 620,000", "at most", ""),
        ("shall not be less than 3.00x", "at least", ""),
        ("in no event shall the fee under Section 4.2 exceed $5", "at most", ""),
        ("in excess of $5", "more than", ""),
        ("fewer than 10 days", "less than", ""),
        ("within 10 days", "at most", ""),
        ("paid over 5 years", "", ""),
        ("50% or more", "at least", ""),
        ("approximately 4% per annum", "about", "year"),
        ("USD 2,640/MT", "", "tonne"),
        ("$900 a month", "", "month"),
        ("$1.10 per diluted share", "", "share"),
    ],
)
def test_takes_bound_and_rate_from_the_words_around(text, bound, per):
    assert (only(text).bound, only(text).per) == (bound, per)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5-10%", [(5, "%", "at least"), (10, "%", "at most")]),
        ("30 to 60 days", [(30, "day", "at least"), (60, "day", "at most")]),
        ("between $5 and $10 million", [(5 * 10**6, "USD", "at least"), (10**7, "USD", "at most")]),
        ("between one million and two million", [(10**6, "", "at least"), (2 * 10**6, "", "at most")]),
        ("between one hundred and two hundred days", [(100, "day", "at least"), (200, "day", "at most")]),
        ("$500 to $1 million", [(500, "USD", "at least"), (10**6, "USD", "at most")]),
        ("cut from 200 to 100 bps", [(2, "%", ""), (1, "%", "")]),
        ("5 and 10 days", [(5, "", ""), (10, "day", "")]),
    ],
)
def test_the_ends_of_a_range_share_scale_and_unit(text, expected):
    assert [(q.value, q.unit, q.bound) for q in find_quantities(text)] == expected


@pytest.mark.parametrize(
    ("text", "scale", "value", "unit"),
    [
        ("(1,577)", "in thousands", "-1577000", ""),
        ("Tax | (12)", "USD '000", "-12000", "USD"),
        ("Sales | 4.5", "£m", "4.5e6", "GBP"),
        ("Sales | $ 4.5", "in millions of Canadian dollars", "4.5e6", "CAD"),
        ("Earnings per share | $1.25", "in thousands, except per share data", "1.25", "USD"),
        ("Shares in issue | 1,200", "$ in thousands, except share and per share data", "1200", ""),
        ("Margin | 12%", "in millions", "12", "%"),
        ("a loan of $2.5 million", "in thousands", "2.5e6", "USD"),
    ],
)
def test_a_table_note_scales_only_what_it_governs(text, scale, value, unit):
    assert (only(text, scale).value, only(text, scale).unit) == (Fraction(value), unit)


def test_finds_a_texts_own_scale_note():
    assert only("7", find_scale_note("Sales (in millions, except per share data)")).value == 7 * 10**6
    assert find_scale_note("a fee of $5,000") == ""


def test_brackets_in_prose_are_an_aside():
    assert only("the fee ($5,000) is due").sign == 1
    assert only("Fee | ($5,000) |").sign == -1


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("67.5% (81/120)", [1, 1]),
        ("14 (6.5)", [1, 1]),
        ("Rash 14 (6.5) 20 (9.1)", [1, 1, 1, 1]),
        ("Age | 62.4 (8.1) |", [1, 1]),
        ("(3,110 )", [-1]),
        ("Net income 1,200 (300) 450", [1, -1, 1]),
        ("Margin 4.2 (6.5)", [1, -1]),
        ("14 | (6.5)", [1, -1]),
    ],
)
def test_brackets_mark_a_loss_but_not_a_fraction_or_a_share(text, signs):
    assert [quantity.sign for quantity in find_quantities(text)] == signs


def test_keeps_the_precision_as_written():
    assert [q.precision for q in find_quantities("$2.5 million, 4.00%")] == [100_000, Fraction("0.01")]


def test_an_ambiguous_number_carries_both_readings():
    assert only("EUR 1.234").readings == (Fraction("1.234"), 1234)
    assert not only("$1.234").ambiguous


@pytest.mark.parametrize(
    "text",
    [
        "under Section 4.2(a), Sections 5.1, 5.2 and 7, Exhibit 10 and § 12",
        "Section 4.2 Business Days",
        "1. Scope\n2) Fees\n(3) Term\n4.2 Termination for cause",
        "call +44 20 7946 0958, (212) 555-1234 or 212-555-1234",
        "1600 Amphitheatre Parkway, 3rd Floor, Mountain View, CA 94043",
        "HMB-25-0417, COVID-19, Form 10-K, 3M, 5G, 401(k), version 1.2.3, account 001234",
        "no one, a third party, a one-time fee, one of the parties, the later one, in millions",
        "ends here.\n\n12\n\nNext page -13- and on",
        "clause 5 may apply",
    ],
)
def test_labels_are_not_amounts(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *[
            (spelling, Date(2025, 5, 29))
            for spelling in ("May 29, 2025", "29 May 2025", "2025-05-29", "29/05/2025", "5/29/25", "29-May-25")
        ],
        ("30th day of June 1999", Date(1999, 6, 30)),
        ("thirtieth day of June, 1999", Date(1999, 6, 30)),
        ("Sept. 3rd, 2021", Date(2021, 9, 3)),
        ("3. März 2021", Date(2021, 3, 3)),
        ("2021年3月3日", Date(2021, 3, 3)),
        ("29 February", Date(0, 2, 29)),
        ("June 2024", Date(2024, 6)),
        ("2024", Date(2024)),
        ("FY24", Date(2024, fiscal=True)),
        ("Q3 2023", Date(2023, quarter=3)),
        ("second quarter of fiscal 2020", Date(2020, quarter=2, fiscal=True)),
        ("H1 2022", Date(2022, half=1)),
    ],
)
def test_reads_dates(text, date):
    assert [(found.text, found.dates) for found in find_dates(f"Pay $5 by {text}, please.")] == [(text, (date,))]


def test_an_ambiguous_date_carries_both_readings():
    assert only("01/02/2024").dates == (Date(2024, 2, 1), Date(2024, 1, 2))
    assert not only("02/02/2024").ambiguous


@pytest.mark.parametrize("text", ["5-9 May 2025", "May 5-9, 2025"])
def test_a_range_of_days_shares_month_and_year(text):
    assert [found.dates for found in find_dates(text)][:2] == [(Date(2025, 5, 5),), (Date(2025, 5, 9),)]


@pytest.mark.parametrize("text", ["1,000 USD 2,000 USD", "USD 1,000 USD 2,000", "$ 1,000 $ 2,000"])
def test_sums_side_by_side_each_keep_their_currency(text):
    assert [(q.value, q.unit) for q in find_quantities(text)] == [(1000, "USD"), (2000, "USD")]


def test_an_impossible_day_is_no_date():
    assert find_dates("31/02/2024") == []


def test_a_year_over_a_column_keeps_clear_of_the_columns_unit():
    assert [q.kind for q in find_quantities("2019 $'000 | 2018 %")] == ["date", "date"]


def test_finds_blanked_values_but_not_signature_lines():
    text = "Pay [***] and $____ or [●]% by [REDACTED].\n________\nBy: ______\n***\n[1] [Reserved]"
    assert [text[start:end] for start, end in find_redactions(text)] == ["[***]", "$____", "[●]%", "[REDACTED]"]
