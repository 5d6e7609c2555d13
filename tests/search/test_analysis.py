import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.search import terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The licences TERMINATE", "licence termination"),
        ("Société Générale", "societe generale"),
        ("con\ufb01dential indemni\u00adfication", "confidential indemnification"),
        ("USD 620,000.00", "usd 620000"),
        ("the U.S. buyer’s 10-K", "US buyer 10K"),
        ("FY2018", "fy 2018"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_a_decimal_is_not_its_digits():
    assert set(terms("4.2")).isdisjoint(terms("42 4 2"))


def test_words_without_spaces_are_found_inside_a_sentence():
    assert set(terms("保密义务")) <= set(terms("双方应当承担保密义务。"))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.text())
def test_terms_hold_only_letters_and_digits(text):
    assert all(term.isalnum() for term in terms(text))
