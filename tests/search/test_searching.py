import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import citeboard
from citeboard.search import searcher


def nda(party, law, more=""):
    return f"""MUTUAL NON-DISCLOSURE AGREEMENT

This Agreement is made between Halcyon Labs Inc. (the "Discloser") and {party} (the "Recipient").

1. Definitions

"Material" means all information that the Discloser marks as secret.

2. Use

The Recipient shall use the Material only to assess the project, and shall keep the Material locked away.

3. Governing Law

This Agreement is governed by the laws of {law}.

{more}"""


@pytest.fixture
def add(board, room):
    def adding(files):
        for name, text in files.items():
            (room / name).write_text(text, encoding="utf-8")
        board.add([room])
        return board

    return adding


@pytest.fixture
def ndas(add):
    escrow = "4. Escrow\n\nThe Recipient shall deposit its source code with an escrow agent."
    return add(
        {
            "1.txt": nda("Acme Widgets LLC", "Ohio"),
            "2.txt": nda("Birchwood Foods Ltd", "Scotland", escrow),
            "3.txt": nda("Cobalt Mining plc", "Ontario"),
        }
    )


@pytest.mark.parametrize(
    "question",
    [
        "What law governs the NDA with Birchwood?",
        "Birchwood Foods agreement: what is the governing law?",
        "in the agreement with birchwood, what is the governing law",
        "What is the governing law of Birchwood's non-disclosure agreement?",
    ],
)
def test_a_named_party_chooses_the_document_and_the_rest_finds_the_clause(ndas, question):
    hits = ndas.search(question).hits
    assert "laws of Scotland" in hits[0].quote
    assert {hit.document for hit in hits} == {"2.txt"}


def test_a_clause_that_the_named_document_lacks_is_not_taken_from_another(ndas):
    assert ndas.ask("Is there a source code escrow in the NDA with Acme?").state == "not_found"
    assert ndas.ask("Is there a source code escrow in the NDA with Birchwood?").state == "found"


def test_two_named_documents_are_both_searched(ndas):
    hits = ndas.search("What law governs the Acme and Cobalt agreements?").hits
    assert {hit.document for hit in hits[:2]} == {"1.txt", "3.txt"}


def test_a_question_that_names_nothing_searches_everything(ndas):
    assert {hit.document for hit in ndas.search("governing law").hits[:3]} == {"1.txt", "2.txt", "3.txt"}


def test_a_capitalised_term_is_not_taken_for_a_name(ndas):
    hits = ndas.search("Who holds the Escrow of the agreement, and where?", documents=["2.txt"]).hits
    assert "escrow agent" in hits[0].quote


def test_a_file_name_chooses_by_company_and_year(add):
    names = ["BESTWAY_2022_10K.txt", "BESTWAY_2023_10K.txt", "CORVID_2022_10K.txt"]
    board = add({name: f"Revenue for the year was ${number + 4} million." for number, name in enumerate(names)})
    assert board.search("What was revenue in Best Way's 2022 10-K?").hits[0].document == names[0]


def test_asking_for_a_term_finds_its_definition_before_its_uses(ndas):
    assert '"Material" means' in ndas.search("What is Material?", documents=["1.txt"]).hits[0].quote


def test_a_row_is_found_by_its_column_and_its_heading(add):
    table = "| Item | Budget | Actual |\n| --- | --- | --- |\n| Travel | {} | 9 |\n| Rent | 70 | 71 |\n"
    board = add({"costs.md": f"# Leeds office\n\n{table.format(11)}\n# Perth office\n\n{table.format(22)}"})
    assert "22" in board.search("travel budget in the Perth office").hits[0].quote


def test_an_acronym_finds_what_it_stands_for(add):
    board = add(
        {"a.txt": "The office is in Leeds, beside the river.\n\n# People\n\nJo Bell is Chief Financial Officer."}
    )
    assert "Jo Bell" in board.search("Who is the CFO?").hits[0].quote


def test_chinese_is_searched_without_spaces(add):
    board = add({"合同.txt": "# 付款\n\n买方应在三十日内付款。\n\n# 保密\n\n双方应当承担保密义务。"})
    assert "保密义务" in board.search("保密义务是什么").hits[0].quote


def test_copies_give_one_hit(add):
    board = add({"b.txt": "The rent is due monthly.", "a.txt": "The rent is due monthly."})
    assert [hit.document for hit in board.search("rent").hits] == ["a.txt"]


def test_the_order_of_adding_does_not_change_the_hits(tmp_path, room):
    paths = [room / f"{letter}.txt" for letter in "abc"]
    for path in paths:
        path.write_text(f"The rent is due monthly at office {path.stem * 3}.")
    results = []
    for number, order in enumerate([paths, paths[::-1]]):
        with citeboard.open(tmp_path / f"board{number}") as board:
            for path in order:
                board.add([path])
            results.append([(hit.document, hit.score) for hit in board.search("rent due").hits])
    assert results[0] == results[1]
    assert len(results[0]) == 3


def test_a_room_too_large_to_rank_whole_is_narrowed_by_the_index(ndas, monkeypatch):
    monkeypatch.setattr(searcher, "_WHOLE_CHARACTERS", 0)
    hit = ndas.search("deposit of source code").hits[0]
    assert (hit.document, "escrow agent" in hit.quote) == ("2.txt", True)


WORDS = st.sampled_from("Acme's NDA with the law Recipient? how much ; : 2022 in under agreement 保密 and é .".split())  # noqa: SIM905


@settings(
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(WORDS | st.text(st.characters(categories=["L", "N", "P"]), min_size=1), min_size=1, max_size=12))
def test_any_query_gives_hits_in_order_that_do_not_overlap(ndas, words):
    hits = ndas.search(" ".join(words), limit=20).hits
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    places = [(hit.document, offset) for hit in hits for offset in range(hit.start, hit.end)]
    assert len(places) == len(set(places))
