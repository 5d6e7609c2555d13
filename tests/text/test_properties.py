from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from citeboard.text.names import blocking_keys, find_names, match_names, name_key
from citeboard.text.quantities import Date, difference, find_dates, find_quantities, rounds_to, same_value
from citeboard.text.quotes import Found, Missing, locate
from citeboard.text.support import unsupported

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

PIECES = """$|€|USD|(|)|-|–|/|.|,|:|%|'|0|1|2|12|30|000|2024|1.5|1,577|½|²|٣|x|m|million|one|thirty|hundred|half|third
|and|to|of|per|days|business|May|FY|Q1|pm|Section|about|not|Acme|Ltd|Co|&|Mr.|John|A.|İ|ﬁ|年|万|\n|\t|\u00a0"""
jumble = st.lists(st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from(["", " ", " "])), max_size=25).map(
    lambda pieces: "".join(piece + gap for piece, gap in pieces)
)
texts = jumble | st.text(max_size=60)
sums = st.decimals(min_value=1, max_value=10**11, places=2)
plain_words = st.lists(st.text("abcdefghij", min_size=1, max_size=7), min_size=1, max_size=12)

SMALL = """- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen"""
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"


def in_words(number):
    for size, word in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            head, rest = divmod(number, size)
            return f"{in_words(head)} {word}" + (f"{' and' if rest < 100 else ''} {in_words(rest)}" if rest else "")
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10] + (f"-{in_words(number % 10)}" if number % 10 else "")


@seeded
@given(texts, st.sampled_from(["", "USD '000"]))
def test_whatever_is_found_lies_in_order_at_its_offsets(text, scale):
    for found in (find_quantities(text, scale=scale), find_names(text)):
        assert all(item.text and text[item.start : item.end] == item.text for item in found)
        assert all(before.end <= after.start for before, after in pairwise(found))


@seeded
@given(sums)
def test_a_sum_reads_the_same_in_each_convention(amount):
    english = f"{amount:,}"
    german = english.translate(str.maketrans(",.", ".,"))
    for text in (f"EUR {english}", f"{german} €", f"{german.replace('.', ' ')} euros", f"€{amount / 10**6:.8f}m"):
        assert [(q.value, q.unit) for q in find_quantities(text)] == [(Fraction(amount), "EUR")]


@seeded
@given(st.integers(1, 10**11), st.integers(0, 1))
def test_words_disagree_with_figures_exactly_when_they_differ(number, slip):
    (quantity,) = find_quantities(f"{in_words(number)} dollars (${number + slip:,})")
    assert (quantity.words_value, quantity.value, quantity.words_disagree) == (number, number + slip, bool(slip))


@seeded
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_a_date_is_among_the_readings_of_each_spelling(day):
    for form in ("%d %B %Y", "%b. %d, %Y", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"):
        (found,) = find_dates(f"due on {day.strftime(form)}.")
        assert Date(day.year, day.month, day.day) in found.dates


@seeded
@given(jumble)
def test_comparison_is_reflexive_and_symmetric(text):
    quantities = find_quantities(text)
    for a in quantities:
        assert same_value(a, a) and rounds_to(a, a)
        for b in quantities:
            assert same_value(a, b) is same_value(b, a)
            assert (difference(a, b) == "the same") is (same_value(a, b) is True)


@seeded
@given(texts, texts)
def test_name_scores_are_symmetric_and_in_range(a, b):
    assert 0 <= match_names(a, b) == match_names(b, a) <= 1


@seeded
@given(plain_words, st.sampled_from(["Ltd", "GmbH", "L.L.C."]))
def test_case_and_punctuation_change_no_key(words, form):
    name, shouted = f"{' '.join(words).title()} {form}", f"{'-'.join(words)}, {form}".upper()
    assert name_key(name) == name_key(shouted)
    assert blocking_keys(name) & blocking_keys(shouted)


@seeded
@given(plain_words, st.data())
def test_a_run_of_words_is_found_however_spaced_and_not_with_one_added(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    chosen = words[first : data.draw(st.integers(first + 1, len(words)))]
    text = " \n".join(words)
    found = locate(" ".join(chosen), text)
    assert isinstance(found, Found) and text[found.start : found.end].split() == chosen
    assert isinstance(locate(" ".join([*chosen, "not"]), text), Missing)


@seeded
@given(sums, sums, st.sampled_from(["${:,}", "{} days", "{}%", "{:,}", "Section {}", "REF-{}"]))
def test_another_figure_is_never_quoted_or_supported(true, other, form):
    other += Decimal("0.01") if other == true else 0
    source, claim = (f"it is {form.format(amount)} in all" for amount in (true, other))
    assert unsupported(claim, [source])
    assert isinstance(locate(form.format(other), source), Missing)


@seeded
@given(texts)
def test_a_text_supports_itself(text):
    assert unsupported(text, [text]) == []
