import pytest

from citeboard.workers.sources import Source, Sources
from citeboard.workers.statements import check, named_in, repeats

TEXTS = [
    "A serious adverse event was reported by Acme Trials on 3 May 2024.",
    "Each SAE goes to the Data Monitoring Committee.",
    "Goods are sold CIF.",
    "The invoice is FOB.",
    "Signed by Ivo Marsh. The lender is Heron Point Bank. No L/C is issued.",
    "He asked for 35 days at half a per cent, and for fifty crates.",
    "In 2024: 1 January, 6 and 27 May, and 23 to 31 December.",
    '"Quantity Surveyor" means the firm that values the work.',
    "Percentage growth | Consolidated: 31",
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
        ("It was reported on 3 May 2024, a Friday.", [1], ()),
        ("It was reported on 3 May 2024, a Monday.", [1], ("Monday",)),
        ("It was reported on Monday 3 May 2024.", [1], ("Monday",)),
        ("It came on 3 May 2024, so act by Friday {{ 3 May 2024 + 35 days + 1 day }}.", [1, 6], ("Friday",)),
        ("He asked for [fifty million dollars] from [name].", [1], ("fifty million dollars",)),
        ("{{ 77 * 12 }}. He asked for that.", [6], ("77",)),
        ("He asked for nearly {{ 36 days * 2 }}, or nearly {{ 40 days * 2 }}.", [6], ("36 days", "40 days")),
        ("Act by the Friday before.", [1], ()),
        ("It grew by 31%.", [9], ()),
        ("Headline slide: 10.4 mmHg.", [1], ("10.4 mmHg",)),
        ("Ivo Marsh asked for time.", [6], ()),
        ("Ivo Marsh values the work.", [8], ("Ivo Marsh",)),
        ("The Quantity Surveyor saw the invoice.", [4], ()),
        ("There is no invoice, but the lender needs one to pay.", [5], ()),
        ("No invoice was sent, so send one now.", [5], ()),
        ("He asked for one and a half per cent.", [6], ("one and a half per cent",)),
        ("Of crates he asked for fifty-one.", [6], ("fifty-one",)),
        ("Days | 35 claimed. | 0 | ", [6], ()),
        ("He asked for 35 refrigerated crates.", [6], ("35",)),
        ("6 May 2024 and 23 December 2024 are holidays.", [7], ()),
        ("7 May 2024 is a holiday.", [7], ("7 May 2024",)),
    ],
)
def test_a_writers_own_words_pass_and_facts_still_need_their_passage(line, cited, lacking):
    assert check(SOURCES, line, cited).unsupported == lacking


@pytest.mark.parametrize(
    ("line", "lacking"),
    [
        ("It rose ${{ 1,577 - 1,200 }} million.", ()),
        ("It rose {{ $1,577 - $1,200 }} million.", ()),
        ("It rose ${{ 1,577 - 1,200 }}M.", ()),
        ("It rose ${{ 1,577 - 1,200 }}.", ("$1,577", "$1,200")),
        ("It rose €{{ 1,577 - 1,200 }} million.", ("€1,577 million", "€1,200 million")),
        ("Tax is {{ 1,577 * 21% }} billion.", ("1,577 billion",)),
        ("The rate fell {{ 23.5 - 21.2 }} percentage points.", ()),
        ("The rate fell {{ 23.5 - 21.2 }} bps.", ("23.5 bps", "21.2 bps")),
        ("Half is ${{ @rise / 2 }} million.", ()),
        ("Half is ${{ @rise / 2 }} billion.", ("$1,577 billion", "$1,200 billion")),
    ],
)
def test_a_currency_or_scale_outside_the_braces_needs_its_passage(line, lacking):
    table = Source(0, "Revenue | 1,577 | 1,200", scale="$ in millions")
    sources = Sources(("Accounts",), (table, Source(0, "Tax is 21%. The rate fell from 23.5% to 21.2%.")), ("",))
    named = named_in([("It rose ${{ @rise = 1,577 - 1,200 }} million.", [1], ())])
    assert check(sources, line, [1, 2], named=named).unsupported == lacking


def test_the_passage_that_names_a_pronoun_is_cited_too():
    assert check(SOURCES, "Ivo Marsh asked for time.", [6]).passages == (6, 5)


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
