import pytest

import citeboard
from citeboard.search import Models

LEASE = """# Rent

The annual rent is USD 48,000, payable quarterly in advance.

# Service charge

The Tenant shall pay the service charge set out in a side letter.

# Royalty

The royalty rate is [***]% of net sales.

# Insurance

The Tenant shall insure the contents with a reputable company.

# Ending the lease

Either party may terminate this lease on ninety (90) days' written notice.

# Disputes

Any dispute shall be finally decided by a sole arbitrator sitting in Singapore.
"""


@pytest.fixture(params=["off", "download"])
def lease(request, room, tmp_path, monkeypatch):
    if request.param == "download" and not Models(None, print).available:
        pytest.skip("the search models could not be downloaded")
    monkeypatch.setenv("CITEBOARD_EMBEDDINGS", request.param)
    (room / "lease.md").write_text(LEASE)
    with citeboard.open(tmp_path / "board") as board:
        board.add([room])
        yield board


def test_only_the_deciding_sentence_is_quoted(lease):
    answer = lease.ask("How much is the annual rent?")
    assert answer.state == "found"
    assert ["USD 48,000" in citation.quote for citation in answer.citations] == [True]


def test_a_passage_that_only_shares_words_is_not_offered(lease):
    for question in [
        "How much is the service charge?",
        "Which company insures the contents?",
        "What is the Tenant's VAT number?",
        "Is there a right to keep livestock?",
    ]:
        assert lease.ask(question).state == "not_found", question


def test_a_blanked_value_is_redacted(lease):
    answer = lease.ask("What is the royalty rate?")
    assert (answer.state, "[***]" in answer.citations[0].quote) == ("redacted", True)
    assert lease.ask("Is there a royalty on net sales?").state == "found"


def test_documents_that_disagree_are_both_quoted(lease, room):
    (room / "variation.md").write_text("From the second year, the annual rent is increased to USD 52,000.")
    answer = lease.ask("How much is the annual rent?")
    assert {citation.document for citation in answer.citations} == {"lease.md", "variation.md"}


@pytest.mark.parametrize("lease", ["download"], indirect=True)
def test_the_models_find_a_passage_in_other_words(lease):
    assert "ninety (90) days" in lease.search("How much warning is needed to cancel?").hits[0].quote
    assert "Singapore" in lease.ask("Where is a disagreement settled?").citations[0].quote


def test_a_cell_is_filled_where_the_document_has_the_clause_and_only_there(lease):
    (row,) = lease.table(["Must the contents be insured?", "Must the source code be put in escrow?"]).rows
    assert [cell.state for cell in row.cells] == ["found", "not_found"]


def test_a_title_in_lower_case_names_its_document(board, room):
    for kind, state in [("DISTRIBUTORSHIP", "Ohio"), ("EMPLOYMENT", "Texas")]:
        (room / f"{state}.txt").write_text(f"{kind} AGREEMENT\n\n1. This Agreement is governed by the law of {state}.")
    answer = board.ask("Which law governs the distributorship agreement?", [room])
    assert (answer.coverage.chosen, [one.document for one in answer.citations]) == (["Ohio.txt"], ["Ohio.txt"])
