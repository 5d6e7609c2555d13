import pytest

from tests.support.checking import found, quotes, table

CLAUSES = """# Services Agreement

## 1. Services

1.1 The supplier cleans the offices.

1.2 The supplier brings:

(a) its own tools; and

(b) its own staff.

## 2. Fees

2.1 Fees are paid monthly.

2.2 {}

## 3. Term

3.1 The term is one year.

## Schedule 1

The offices are on the ground floor.
"""
TERMS = """This deed is between Ash Ltd (the "Seller") and Elm Ltd (the "Buyer") for the yard (the "Land").

The Buyer pays on the Completion Date. The Seller leaves the Land by the Completion Date. {}
"""


def test_words_against_figures_is_one_finding_however_often_it_is_repeated():
    text = "Pay within ten (20) days.\n\nReply within five (5) days.\n\nAs said, pay within ten (20) days."
    (finding,) = found("words_vs_figures", text)
    assert finding.message == "In “ten (20) days” the words say 10 days and the figures 20 days."
    assert len(finding.citations) == 2


@pytest.mark.parametrize(("words", "count"), [("four thousand two hundred", 0), ("four thousand three hundred", 1)])
def test_an_amount_in_words_may_have_a_line_of_its_own(words, count):
    assert len(found("words_vs_figures", f"Amount due: $4,200.00\n\nAmount in words: {words} dollars")) == count


@pytest.mark.parametrize("target", ["clause 2.7", "Section 9", "clause 1.2(e)", "Schedule 4", "Section 14.2 above"])
def test_a_reference_to_nothing_is_broken(target):
    text = CLAUSES.format(f"Late fees are dealt with under {target}.")
    (finding,) = found("broken_reference", text)
    assert target in quotes(finding, text)[0]
    assert finding.sought.documents == (1,)


@pytest.mark.parametrize(
    "target",
    ["clause 3.1", "clause 1.2(b)", "Schedule 1", "section 9 of the Late Payment Act", "clause 7.4 of the lease"],
)
def test_a_reference_that_resolves_or_points_elsewhere_is_not(target):
    assert found("broken_reference", CLAUSES.format(f"Late fees are dealt with under {target}.")) == []


@pytest.mark.parametrize(("clause", "count"), [("2.1", 0), ("6.3", 1)])
def test_a_reference_into_another_document_is_followed(clause, count):
    letter = f"We give notice under clause {clause} of the Services Agreement."
    assert len(found("broken_reference", CLAUSES.format("Fees are fixed."), letter)) == count


def test_a_table_that_has_no_caption_is_not_there():
    (finding,) = found("broken_reference", "Table 1. Costs\n\nCosts are in Table 1, and savings in Table 3.")
    assert finding.topic == "Table 3"


@pytest.mark.parametrize(("number", "count"), [(1, 0), (3, 1)])
def test_tables_with_no_captions_are_counted(number, count):
    text = f"Costs are in Table {number} below.\n\n{table('Item;Cost', 'Roof;900')}"
    assert len(found("broken_reference", text)) == count


@pytest.mark.parametrize(
    "sentence",
    [
        "I attach the roof survey.",
        "We have enclosed a copy of the roof survey for your file.",
        "Please find attached the roof survey.",
        "Attached is the roof survey from last week.",
        "The roof survey is attached.",
        "The roof survey, which Ann wrote in May, is enclosed with this letter.",
        "The leak is described in the attached roof survey.",
        "The leak is described in the roof survey (copy enclosed).",
        "The roof survey is attached as Annex C.",
        "See Appendix 2 (Roof Survey), attached.",
        "Enclosure: roof survey",
        "Enc: Roof survey",
        "Attached: roof survey",
        "The roof survey, a copy of which is enclosed, shows the leak.",
        "The roof survey is included with this letter.",
        "I am sending the roof survey with this letter.",
        "The roof survey has been attached for your review.",
        "The roof survey is filed with this report as Annex C.",
        "A copy of the roof survey accompanies this letter.",
    ],
)
def test_an_enclosure_is_missing_until_it_is_in_the_room(sentence):
    letter = f"Dear Sam,\n\nThank you for calling.\n\nWe have been to the house.\n\n{sentence}"
    (finding,) = found("missing_document", letter, "# Customer Survey\n\nAll were content.")
    assert quotes(finding, letter) == [sentence]
    assert finding.sought
    assert found("missing_document", letter, "# Roof Survey\n\nThe roof leaks.") == []


@pytest.mark.parametrize(
    "sentence",
    [
        "The sign is attached to the wall.",
        "The yard is enclosed by a fence.",
        "A receipt must be attached to every claim.",
        "If a report is attached, read it.",
        "The report is not attached, as it is too large.",
        "We attach great importance to safety.",
        "The prices are in Schedule 1 attached hereto.",
        "The survey does not agree with this report.",
        "The survey was attached to my last letter.",
    ],
)
def test_not_everything_attached_is_a_missing_paper(sentence):
    assert found("missing_document", CLAUSES.format(sentence)) == []


def test_an_absent_annex_is_not_also_a_broken_reference():
    text = CLAUSES.format("The rates in Schedule 2, attached, apply. Schedule 2 may be updated.")
    assert [len(found(kind, text)) for kind in ("missing_document", "broken_reference")] == [1, 0]


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("Harrowgate Freight Ltd", "Harrogate Freight Ltd"),
        ("Harrowgate Freight Ltd", "Harrowgate Frieght Limited"),
        ("Harrowgate Freight LLC", "Harrowgate Freight Inc."),
        ("Zenith Petrochemical LLC", "Zenith Petrochem LLC"),
        ("Dr Katherine Okonjo", "Dr Catherine Okonjo"),
        ("Mr Mohammed Al-Rashid", "Mr Muhammad Al-Rashid"),
        ("Mr Jon Eriksen", "Mr John Eriksen"),
        ("Ms Ann Marsh", "Ms Anne Marsh"),
        ("Thornbury Wharf", "Thornbery Wharf"),
        ("Halden County Council", "Haldon County Council"),
        ("Tarrant & Boone", "Tarant & Boone"),
        ("Mohammed Al-Rashid", "Muhammad Al Rasheed"),
        ("Pellam Ridge Partners", "Pelham Ridge Partners"),
    ],
)
def test_another_spelling_is_reported_against_the_usual_one(usual, other):
    texts = [f"Claim AB-20441 was made by {name} in May." for name in (usual, other, usual)]
    (finding,) = found("name_variant", *texts)
    assert finding.facts["usual"] in usual
    assert finding.facts["variant"] in other
    assert quotes(finding, *texts) == [texts[1], texts[0], texts[2]]


@pytest.mark.parametrize(
    "names",
    [
        ("Acme Corp", "ACME CORP", "AcmeCorp"),
        ("Harrowgate Freight Ltd", "Harrowgate Freight Limited", "Harrowgate Freight"),
        ("Harrowgate Freight Ltd", "Harrowgate Storage Ltd"),
        ("Kestrel RSUs", "Kestrel RSAs"),
        ("Kestrel Fund II LP", "Kestrel Fund III LP"),
        ("Dr Jane Q. Whitfield", "Jane Whitfield", "Dr Whitfield", "Dr J. Whitfield"),
        ("Mr Daniel Moreno", "Ms Daniela Moreno"),
        ("Orbis Trading GmbH and its subsidiary Orbis Trading Ltd", "Orbis Trading Ltd"),
        ("Lumen Optics Ltd, formerly Lumin Optics Ltd,", "Lumen Optics Ltd"),
    ],
)
def test_one_spelling_or_two_parties_is_no_variant(names):
    assert found("name_variant", *(f"Claim AB-20441 was made by {name} in May." for name in names)) == []


def test_a_capitalised_term_with_no_definition():
    (finding,) = found("undefined_term", TERMS.format(""))
    assert (finding.topic, finding.severity, finding.sought.words) == ("Completion Date", "low", "Completion Date")


@pytest.mark.parametrize(
    "addition",
    [
        '"Completion Date" means 1 May 2025.',
        "The Completion Date is 1 May 2025.",
        "Capitalised terms have the meanings given in the Option Agreement.",
    ],
)
def test_a_term_may_be_defined_loosely_or_elsewhere(addition):
    assert found("undefined_term", TERMS.format(addition)) == []
