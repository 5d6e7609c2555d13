"""Study files, datasets and scorers."""

from pathlib import Path

import pytest

import citeboard
from citeboard.evaluation.studies.cases import load_cases
from citeboard.evaluation.studies.corpora import Corpora
from citeboard.evaluation.studies.design import read_design
from citeboard.evaluation.studies.scorers import Evidence, Key, Reply, passes

ARM = '[[arms]]\nname = "a"\nmodel = "agent"\n'


def loaded(data, top="", arm=ARM):
    Path("cases.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    Path("trial.toml").write_text(f'dataset = "cases.csv"\n{top}\n{arm}')
    return load_cases(read_design(Path("trial.toml")), Path.cwd(), Corpora(()))


@pytest.mark.parametrize(
    ("scorer", "expected", "line", "is_right"),
    [
        ("exact", "Lisbon", " “LISBON”. ", True),
        ("exact", "Sa\u0303o Paulo", "São Paulo", True),
        ("exact", "5", "-5", False),
        ("exact", "15", "1.5", False),
        ("contains", "New York", "It is under new  york law.", True),
        ("contains", "York", "Yorkshire", False),
        ("contains", "5", "It is 1.5, -5, 5,000 or 15.", False),
        ("numeric", "4000", "For Unit 7 the rent is $4,000 a month.", True),
        ("numeric", "$2.5 million", "USD 2,510,000", True),
        ("numeric", "$2.5 million", "USD 2,530,000", False),
        ("numeric", "$100", "€100", False),
        ("numeric", "$100", "On 9 May 2025, 3 tenants paid $100.", True),
        ("numeric", "4%", "400 bps", True),
        ("numeric", "5", "-5", False),
        ("numeric", "3.142", "It is about 3.142.", True),
        ("numeric", "1912", "It sank in 1912.", True),
        ("numeric", "30", "It is 10, 20 or 30.", False),
        ("numeric", "9 May 2025", "It expires on May 9, 2025.", True),
        ("numeric", "9 May 2025", "It expires on 10 May 2025.", False),
        ("numeric", "9 May 2025", "It expires on 09/05/2025.", True),
        ("numeric", "0.0425", "The margin is 425 bps.", True),
        ("numeric", "50%", "They pay one-half.", True),
        ("numeric", "$4,000 per month", "It is $4,000 per year.", False),
        ("exact", "09-May-25", "May 9, 2025.", True),
        ("exact", "09-May-25", "Not before 9 May 2025.", False),
        ("choice", "B", "(b) Porto", True),
        ("choice", "Porto", "The answer is B.", True),
        ("choice", "B", "Porto", True),
        ("choice", "A", "A city on the Douro.", False),
        ("choice", "A", "A, B or C", False),
    ],
)
def test_scorers(scorer, expected, line, is_right):
    key = Key((scorer,), (expected,), choices=("lisbon", "porto", "faro"), tolerance=0.01)
    assert passes(scorer, key, "What of Unit 7?", Reply("found", line)) is is_right


def test_a_citation_must_cover_the_evidence_in_the_right_document():
    key = Key(("citation",), evidence=(Evidence("the rent is due on the first day", "lease.txt"),), overlap=0.5)

    def cited(*citations):
        return passes("citation", key, "", Reply("found", "", tuple(Evidence(*one) for one in citations)))

    assert cited(("2. The rent is due on the\nfirst day of May.", "old/lease.txt"))
    assert not cited(("The rent is due on the first day.", "sublease.txt"))
    assert not cited(("The deposit is held on the day.", "lease.txt"))
    assert not cited(*[("Other words.", "lease.txt")] * 5, ("The rent is due on the first day.", "lease.txt"))


def test_only_declining_is_right_where_there_is_no_answer():
    (case,) = loaded("question,expected\nWho?,not_found\n")
    marks = [passes("exact", case.key, "", Reply(state, "not_found")) for state in ("not_found", "absent", "found")]
    assert marks == [True, True, False]


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeffID,Question ,Expected\r\n1,"Rent, in €?",12.5\r\n,,\r\n'.encode(),
        "sep=;\r\nCases;;\r\n;;\r\nid;input;answer\r\n1;Rent, in €?;12.5\r\n".encode("cp1252"),
        'id\tquestion\texpected\t\r\n1\t"Rent,\nin €?"\t12.5\t\r\n'.encode("utf-16"),
    ],
)
def test_a_dataset_as_excel_saves_it_is_the_same_dataset(saved):
    assert loaded(saved) == loaded('id,question,expected\n1,"Rent, in €?",12.5\n')


@pytest.mark.parametrize(
    ("data", "top", "arm", "message"),
    [
        ("", "repetitons = 2", ARM, "Did you mean “repetitions”"),
        ("", "", ARM + 'efort = "quick"', "Arm 1 .* Did you mean “effort”"),
        ("", "", ARM + 'effort = "max"', "one of quick, standard"),
        ("", "", ARM + "margin = 0.1", "Move it above"),
        ("", "repetitions = 0", ARM, "“repetitions” is not right"),
        ("", "", ARM * 2, "2 arms named"),
        ("", "", "", "has no “arms”"),
        ("Who?,", "", ARM, "Row 2 .* no “expected”"),
        ("Who?,1,300", "", ARM, "Row 2 .* more values"),
        ('"Who?,A\nWhy?,B', "", ARM, "Row 2 .* quotation marks"),
        ("Who?,A\nwho,B", "", ARM, "Cases 1 and 2 ask the same"),
        ("Who?,Ada", 'scorers = "numeric"', ARM, "not one clear figure"),
        ("When?,5/9/2025", "", ARM, "Row 2 .* day or month first"),
        ("Which?,1.23457E+11", "", ARM, "Row 2 .* error or rounding"),
        ("", 'margin = "5%"', ARM, "0.05 for 5%"),
        ("Who?,Ada", 'slices = "topic"', ARM, "No case has a “topic”"),
        ("Who?,Ada", 'documents = "nowhere"', ARM, "no documents at"),
    ],
)
def test_bad_input_is_refused_with_its_place(data, top, arm, message):
    with pytest.raises(citeboard.Error, match=message):
        loaded(f"question,expected\n{data}\n", top, arm)


def test_a_figure_that_a_german_spreadsheet_makes_ambiguous_is_refused():
    with pytest.raises(citeboard.Error, match="thousands or decimals"):
        loaded("question;expected\nRent?;1.250\n", 'scorers = "numeric"')
