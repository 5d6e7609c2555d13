import pytest

from tests.support.model_server import MODEL, claiming, number_of
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, write

REPAINT = "How often must the Tenant repaint the Premises?"
PETS = "Are parrots allowed?"


@pytest.fixture
def lease(board, room):
    path = write(room, "lease.txt", LEASE)
    board.add([room])
    return path


def test_a_changed_amount_gives_a_new_answer_and_marks_the_old(board, lease):
    old, other = board.ask(RENT), board.ask("What is the security deposit?")
    edit(lease, "$4,000", "$4,500")
    (stale,) = board.status().stale
    assert "rent is $4,000" in stale.changes[0].old and "rent is $4,500" in stale.changes[0].new
    assert "$4,500" in board.ask(RENT).answer
    shown = board.show(old.run)
    assert (shown.stale, shown.claims[0].stale, shown.citations[0].version) == (True, True, 1)
    assert {run.run: run.stale for run in board.runs().runs} == {old.run: True, other.run: False, "r3": False}
    assert board.status().stale == []


def test_an_untouched_passage_carries_over_with_its_new_offsets(board, lease):
    old = board.ask(RENT)
    edit(lease, "LEASE AGREEMENT", "AMENDED AND RESTATED LEASE AGREEMENT")
    shown = board.show(old.run)
    citation = shown.citations[0]
    assert (shown.stale, citation.version, citation.start) == (False, 2, old.citations[0].start + 21)
    assert board.text("lease.txt").text[citation.start : citation.end] == citation.quote


def test_a_changed_definition_marks_what_uses_it(board, lease):
    uses, does_not = board.ask(REPAINT), board.ask(RENT)
    edit(lease, "the second floor of", "the whole of")
    assert [change.what for change in board.show(uses.run).claims[0].changes] == ["definition"]
    assert not board.show(does_not.run).stale


def test_a_changed_table_header_marks_its_rows(board, room):
    table = write(
        room, "costs.md", "| Item | 2023 | 2024 |\n|---|---|---|\n| Freight | 10 | 12 |\n| Wages | 70 | 75 |\n"
    )
    answer = board.ask("What was freight in 2024?", [room])
    edit(table, "| 2023 | 2024 |", "| 2024 | 2025 |")
    assert "header" in [change.what for change in board.show(answer.run).claims[0].changes]


def test_undoing_an_edit_clears_the_mark(board, lease):
    old = board.ask(RENT)
    edit(lease, "$4,000", "$4,500")
    assert board.show(old.run).stale
    edit(lease, "$4,500", "$4,000")
    assert not board.show(old.run).stale


def test_only_the_sentences_on_changed_text_are_marked(board, lease, server):
    said = {"Rent is $4,000.": "monthly rent", "The deposit is $12,000.": "deposit is"}
    claims = lambda prompt: [{"text": text, "passages": [number_of(prompt, words)]} for text, words in said.items()]  # noqa: E731
    server.script(lambda prompt: {"state": "found", "claims": claims(prompt)})
    answer = board.ask("What must be paid?", model=MODEL)
    edit(lease, "$12,000", "$16,000")
    assert [claim.stale for claim in board.show(answer.run).claims] == [False, True]


def test_a_new_document_marks_the_not_found_answers_that_it_may_overturn(board, lease, room):
    answer = board.ask(PETS)
    write(room, "supply.txt", SUPPLY)
    assert (answer.state, board.show(answer.run).stale) == ("not_found", False)
    rules = write(room, "rules.txt", "House rules\n\nParrots are allowed on the second floor.\n")
    assert board.status().stale[0].changes[0].new == "Parrots are allowed on the second floor."
    rules.unlink()
    assert not board.show(answer.run).stale


def test_a_document_outside_the_scope_overturns_nothing(board, lease, room):
    answer = board.ask(PETS, documents=["lease.txt"])
    write(room, "rules.txt", "Parrots are allowed.\n")
    assert not board.show(answer.run).stale


def test_any_new_text_marks_absent(board, lease, room, server):
    server.script({"state": "not_found", "claims": []})
    answer = board.ask(PETS, model=MODEL)
    write(room, "rules.txt", "Birds may be kept.\n")
    assert (answer.state, board.show(answer.run).stale) == ("absent", True)


def test_refresh_redoes_only_what_is_stale(board, lease):
    board.ask(RENT), board.ask("What is the security deposit?")
    edit(lease, "$4,000", "$4,500")
    (redone,) = board.refresh().runs
    assert (redone.task, "$4,500" in redone.answer) == (RENT, True)
    assert (board.status().stale, board.refresh().runs) == ([], [])


LETTER = """Letter to Quill Press LLC

Harbour Estates Ltd writes about your lease of the second floor of 14 Dock Street.

The monthly rent is $4,600.
"""


def test_a_new_document_is_checked_against_the_answers_that_the_board_holds(board, lease, room):
    rent, deposit = board.ask(RENT), board.ask("What is the security deposit?")
    letter = write(room, "letter.txt", LETTER)
    status = board.status()
    assert [(entry.id, entry.status) for entry in status.disputed] == [(rent.claims[0].id, "disputed")]
    assert "$4,600" in status.signals[0].text and not board.show(deposit.run).claims[0].disputed
    (conflict,) = board.trace(rent.claims[0].id).contradicted_by
    assert {citation.document for citation in conflict.citations} == {"lease.txt", "letter.txt"}
    assert board.verify().ok
    edit(letter, "$4,600", "$4,000")
    status = board.status()
    assert (status.disputed, status.signals, status.stale) == ([], [], [])


@pytest.mark.parametrize("settled_by", ["rejection", "ruling", "purge"])
def test_a_person_can_settle_a_dispute(board, lease, room, settled_by):
    rent = board.ask(RENT)
    write(room, "letter.txt", LETTER)
    conflict = board.status().signals[0].entry
    if settled_by == "rejection":
        board.decide(conflict, "reject")
    elif settled_by == "ruling":
        board.rule("lease.txt", "governs", "letter.txt")
    else:
        board.remove("letter.txt", purge=True)
    assert (board.show(rent.run).claims[0].disputed, board.verify().problems) == (False, [])


def test_a_definition_that_grows_marks_what_uses_it(board, lease):
    answer = board.ask(REPAINT)
    edit(lease, "14 Dock Street.", "14 Dock Street. From 2027 it includes the roof.")
    assert "the roof" in board.show(answer.run).claims[0].changes[0].new


def test_a_document_that_joins_a_folder_joins_the_questions_put_to_it(board, lease, room):
    write(room, "rules/noise.txt", "No music after ten.")
    board.ask(PETS, documents=["rules"])
    write(room, "rules/pets.txt", "Parrots are allowed.")
    assert [run.state for run in board.refresh().runs] == ["found"]
    assert board.status().stale == []


def test_a_ruling_marks_the_answers_that_it_displaces(board, lease, room):
    first = board.ask(RENT)
    board.add([write(room, "letter.txt", LETTER)])
    board.rule("letter.txt", "governs", "lease.txt")
    assert [change.what for change in board.show(first.run).claims[0].changes] == ["ruling"]
    (second,) = board.refresh().runs
    assert ("$4,600" in second.claims[0].text, second.claims[0].standing) == (True, "current")
    board.rule("letter.txt", "unrelated", "lease.txt")
    assert (board.show(second.run).stale, board.verify().problems) == (True, [])


def test_a_run_that_has_not_seen_new_text_says_so(board, lease, room):
    checked = board.check()
    write(room, "supply.txt", SUPPLY)
    shown = board.show(checked.run)
    assert (checked.outdated, shown.outdated, shown.stale) == (False, True, False)
    assert "`citeboard check` again" in " ".join(board.status().next_steps)


def test_a_task_that_cannot_be_redone_does_not_hold_up_the_others(board, lease, server, monkeypatch):
    server.script(claiming("Rent is $4,000.", "monthly rent"))
    board.ask(RENT, model="anthropic"), board.ask(RENT)
    edit(lease, "$4,000", "$4,500")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    refreshed = board.refresh()
    assert ([run.model for run in refreshed.runs], "ANTHROPIC_API_KEY" in refreshed.problems[0]) == (["local"], True)
