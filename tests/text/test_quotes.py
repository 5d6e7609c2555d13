import pytest

from citeboard.text.quotes import Found, Missing, locate


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("rent is due", "rent  is\ndue"),
        ("indemnification", "indemni-\nfication"),
        ("indemnification", "indemni\u00adfication"),
        ("non-compete", "non-\ncompete"),
        ("confidential", "conﬁdential"),
        ('the "Buyer\'s" cost - in full', "the “Buyer’s” cost — in full"),
        ("café", "cafe\u0301"),
        ("The fee", "the fee"),
        ("$50,000", "$ 50,000"),
        ("... rent is due ...", "rent is due"),
        ("租金为5000元", "租金为 5000 元"),
    ],
)
def test_forgives_typography(quote, source):
    assert locate(quote, f"So: {source}; end.") == Found(4, 4 + len(source), exact=False)


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("50,000", "a cap of $150,000"),
        ("$50", "a cap of $50,000"),
        ("000", "a cap of $50,000"),
        ("$5", "a cap of $5m"),
        ("5%", "growth of -5%"),
        ("5%", "growth of 2.5%"),
        ("a cap of $150,000", "a cap of $50,000"),
        ("a cap of $1,500", "a cap of $1.500"),
        ("a cap of €500", "a cap of $500"),
        ("rows 150", "rows 1 50"),
        ("1015 days", "10-15 days"),
        ("102 metres", "10² metres"),
        ("shall be liable", "shall not be liable"),
        ("shall ... be liable", "shall not be liable"),
        ("lawful", "it is unlawful"),
        ("refundable", "it is non-refundable"),
        ("Buyer can", "Buyer can't assign"),
        ("is notable", "is not able"),
        ("买方承担", "买方不承担"),
        ("", "anything"),
        ("...", "wait ... what"),
    ],
)
def test_rejects_any_change_of_word_or_digit(quote, source):
    assert isinstance(locate(quote, source), Missing)


def test_chinese_is_quotable_without_spaces():
    assert locate("承担运费", "买方应承担运费和保险费。") == Found(3, 7, exact=True)


def test_passes_over_a_partial_number_and_a_lenient_copy_for_the_exact_one():
    text = "150 days, 50  days, 50 days"
    assert locate("50 days", text) == Found(20, 27, exact=True)


def test_offers_the_nearest_text():
    missing = locate("liability is capped at $150,000", "Fees are due. Total liability is capped at $50,000 a year.")
    assert "liability is capped at $50,000" in missing.nearest
    assert locate("zzzz", "Fees are due.") == Missing("")
