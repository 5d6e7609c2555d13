import pytest

from tests.support.drafts import CLAUSES, DRAFT, TERM_SHEET, about, agreement
from tests.support.rooms import edit, run, write
from tests.support.stored import stored_bytes


@pytest.fixture
def pair(room):
    return write(room, "terms.md", TERM_SHEET), write(room, "draft.txt", DRAFT)


@pytest.fixture
def versions(room):
    return write(room, "v1.txt", agreement()), write(room, "v2.txt", agreement().replace("30 days", "45 days"))


def progress(result):
    return {finding.topic: (finding.kind, finding.facts["progress"]) for finding in result.findings}


def test_each_term_gets_one_finding_that_cites_the_baseline_first(board, pair):
    result = board.compare(*pair)
    expected = {
        "200 bps": "changed",
        "30 days": "conforming",
        "8% per year": "changed",
        "10 business days": "changed",
        "$2MM": "conforming",
        "$15,000": "omitted",
        "trained people": "review",
        "exit charge": "added",
    }
    assert {words: about(result, words).kind for words in expected} == expected
    for finding in result.findings:
        assert finding.citations[0].document == ("draft.txt" if finding.kind == "added" else "terms.md")
        assert finding.kind != "review" or len(finding.citations) <= 4
    assert board.verify().ok


def test_a_change_says_who_gains_and_by_how_much(board, pair):
    finding = about(board.compare(*pair), "200 bps")
    assert (finding.facts["difference"], finding.facts["favours"]) == ("25 bps higher", "Warehouseman")
    assert "USD 10,000 higher on the Stock Value" in finding.message


def test_a_definition_is_followed_to_its_figure(board, pair):
    quotes = [citation.quote for citation in about(board.compare(*pair), "8% per year").citations[1:]]
    assert quotes == ['"Late Rate" means 11% per annum.', "Overdue invoices bear interest at the Late Rate."]


@pytest.mark.parametrize("is_new_file", [False, True])
def test_a_later_draft_is_fixed_still_open_or_newly_changed(board, room, pair, is_new_file):
    assert not any("progress" in finding.facts for finding in board.compare(*pair).findings)
    later = DRAFT.replace("2.25%", "2.00%").replace("$2,000,000", "$1,000,000")
    later = later.replace("The Customer shall pay an exit charge of $50,000 when it removes its last pallet.", "None.")
    result = board.compare(pair[0], write(room, "later.txt" if is_new_file else "draft.txt", later))
    found = progress(result)
    assert found["Handling fee"] == found["Exit Charge"] == ("conforming", "fixed")
    assert found["Insurance"] == ("changed", "newly changed")
    assert (found["Inspection"], found["Loyalty rebate"]) == (("changed", "still open"), ("omitted", "still open"))
    assert about(result, "30 days").facts["progress"] == "unchanged"
    assert about(result, "200 bps").message.startswith("Fixed since the last draft.")


def test_purging_the_earlier_draft_erases_its_words_from_the_later_findings(board, room, pair, board_location):
    edit(pair[1], "last pallet", "last zorblatt")
    board.compare(*pair)
    later = write(room, "later.txt", DRAFT.replace("shall pay an exit charge of $50,000", "leaves freely"))
    assert any("zorblatt" in finding.message for finding in board.compare(pair[0], later).findings)
    board.remove("draft.txt", purge=True)
    assert b"zorblatt" not in stored_bytes(board_location)


def test_a_later_version_that_restores_the_wording_is_fixed(board, room, versions):
    board.compare(*versions)
    third = write(room, "v3.txt", agreement([clause for clause in CLAUSES if not clause.startswith("Audit")]))
    assert progress(board.compare(versions[0], third)) == {
        "Payment": ("conforming", "fixed"),
        "Audit": ("omitted", "newly changed"),
    }


def test_a_refresh_after_the_draft_is_gone_says_so(board, room, pair):
    board.add([room])
    board.compare("terms.md", "draft.txt")
    pair[1].unlink()
    (redone,) = board.refresh().runs
    assert (redone.outcome, redone.findings) == ("incomplete", [])
    assert redone.reason.startswith("The draft has no text")


def test_a_baseline_without_terms_is_not_a_clean_result(board, room, pair):
    result = board.compare(write(room, "note.txt", "Dear Noor,\n\nThank you for lunch.\n"), pair[1])
    assert (result.outcome, result.reason[:17]) == ("incomplete", "No term was found")


def test_the_terminal_shows_the_words_that_changed(versions, board_location):
    shown = run("compare", *versions, "--board", board_location).stdout
    assert "within [-30-] {+45+} days" in shown
    assert "15 days longer" in shown
