import pytest

from citeboard.text.quantities import comparable, difference, find_quantities, rounds_to, same_value


def read(*texts):
    return [find_quantities(text)[0] for text in texts]


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("400 bps", "4.00%", True),
        ("one-half", "50%", True),
        ("12 months", "1 year", True),
        ("2 weeks", "14 days", True),
        ("USD 2.64 per kg", "USD 2,640 per tonne", True),
        ("$1,000 per month", "$12,000 a year", True),
        ("4.50:1.00", "4.5x", True),
        ("9 May 2025", "May 9, 2025", True),
        ("01/02/2024", "01/02/2024", True),
        ("10 business days", "10 days", False),
        ("90 days", "1 month", False),
        ("$5 per month", "$5 per year", False),
        ("$5 per day", "$5 per month", False),
        ("01/02/2024", "3 March 2024", False),
        ("EUR 1.234", "EUR 5", False),
        ("30 days", "1 month", None),
        ("$5", "€5", None),
        ("$5", "5%", None),
        ("$5 per share", "$5 per tonne", None),
        ("01/02/2024", "1 February 2024", None),
        ("EUR 1.234", "EUR 1,234", None),
        ("May 2025", "9 May 2025", None),
        ("5 pm ET", "5 pm CET", None),
    ],
)
def test_same_value_either_way_round(a, b, verdict):
    assert same_value(*read(a, b)) is verdict
    assert same_value(*read(b, a)) is verdict


def test_comparable():
    assert comparable(*read("10 business days", "1 year"))
    assert not comparable(*read("5 kg", "5 litres"))


@pytest.mark.parametrize(
    ("exact", "stated", "verdict"),
    [
        ("$24,960,000", "$25.0 million", True),
        ("$24,940,000", "$25.0 million", False),
        ("$24,960,000", "$25,000,000", False),
        ("two-thirds", "66.7%", True),
        ("€24,960,000", "$25 million", False),
    ],
)
def test_rounds_to(exact, stated, verdict):
    assert rounds_to(*read(exact, stated)) is verdict


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ("3.00%", "3.25%", "25 bps higher"),
        ("50%", "35%", "15 percentage points lower"),
        ("30 days", "45 days", "15 days longer"),
        ("1 year", "6 months", "6 months shorter"),
        ("$25 million", "$20,000,000", "USD 5,000,000 lower"),
        ("USD 2,640 per tonne", "USD 2.70 per kg", "USD 60 per tonne higher"),
        ("4.50:1.00", "4.25x", "0.25x lower"),
        ("21 April 2025", "9 May 2025", "18 days later"),
        ("21 April 2025", "21 April 2026", "1 year later"),
        ("1 pm", "11:00 am", "2 hours earlier"),
        ("10 days", "10 business days", "10 business days instead of 10 days"),
        ("400 bps", "4%", "the same"),
    ],
)
def test_difference_says_how_the_second_stands_to_the_first(a, b, words):
    assert difference(*read(a, b)) == words
