import pytest

from citeboard.workers.sources import Source, Sources
from citeboard.workers.statements import check, repeats

TEXTS = [
    "A serious adverse event was reported by Acme Trials on 3 May 2024.",
    "Each SAE goes to the Data Monitoring Committee.",
    "Goods are sold CIF.",
    "The invoice is FOB.",
    "Signed by Ivo Marsh. The lender is Heron Point Bank. No L/C is issued.",
]
SOURCES = Sources(("A report",), tuple(Source(0, text) for text in TEXTS), ("",))


@pytest.mark.parametrize(
    ("line", "cited", "lacking"),
    [
        ("Rank 2: an event was reported.", [1], ()),
        ("3. An event was reported.", [1], ()),
        ("The SAE was reported.", [1], ()),
        ("Tell the Data Monitoring Committee.", [], ()),
        ("Expect Acme Trials to object.", [1], ()),
        ("Ivo Marsh of Heron Point Bank issues no L/Cs.", [5], ()),
        ("Ivo Marsh of Crane Point Bank signed.", [5], ("Ivo Marsh of Crane Point Bank",)),
        ("There were 2 events.", [1], ("2",)),
        ("The invoice is CIF.", [4], ("CIF",)),
        ("Tell Zenith Holdings Ltd.", [], ("Zenith Holdings Ltd",)),
        ("Act by 3 May 2024.", [], ("3 May 2024",)),
    ],
)
def test_a_writers_own_words_pass_and_facts_still_need_their_passage(line, cited, lacking):
    assert check(SOURCES, line, cited).unsupported == lacking


def test_a_questions_figure_may_be_an_operand_and_nothing_more():
    question = "What is left of $500 for Zenith Holdings Ltd after the fee?"
    sources = Sources(("A lease",), (Source(0, "The fee is $120."),), ("",))
    assert check(sources, "{{ $500 - $120 }} is left.", [1], question=question)[:3] == ("$380 is left.", (1,), ())
    stated = check(sources, "Zenith Holdings Ltd has $500.", [1], question=question)
    assert stated.unsupported == ("Zenith Holdings Ltd", "$500")


@pytest.mark.parametrize(("figure", "is_held"), [("23.71%", True), ("23.7%", True), ("23.8%", False), ("24%", False)])
def test_a_result_may_lose_a_decimal(figure, is_held):
    assert (not check(SOURCES, f"It grew by {figure}.", [1], given=["23.71%"]).unsupported) == is_held


@pytest.mark.parametrize(
    ("line", "result", "is_repeated"),
    [
        ("It grew 23.71% in 2019.", "about 23.71%", True),
        ("It grew 23.7% in 2019.", "about 23.71%", True),
        ("It fell by $0.31 billion.", "$310 million", True),
        ("It grew 15.19% in 2020.", "about 23.71%", False),
        ("It was signed in 2024.", "March 15, 2024", False),
    ],
)
def test_a_line_that_repeats_a_result_in_any_spelling_is_known_to(line, result, is_repeated):
    assert repeats(line, result) == is_repeated
