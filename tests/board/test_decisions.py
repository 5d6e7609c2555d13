import pytest

import citeboard
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import LEASE, RENT, edit, write

AMENDMENT = "FIRST AMENDMENT\n\n1. From 1 March 2026 the monthly rent is $4,400.\n"


@pytest.fixture
def lease(board, room):
    path = write(room, "lease.txt", LEASE)
    board.add([room])
    return path


def test_a_confirmation_says_who_and_when_and_survives_other_edits(board, lease):
    decided = board.decide(board.ask(RENT).claims[0].id[:6], "confirm", note="Checked against the signed copy")
    edit(lease, "1. Definitions.", "Background. The parties have met.\n\n1. Definitions.")
    decision = board.ask(RENT).claims[0].decision
    assert (decision, decision.by, decision.reopened) == (decided.decision, "Ada", False)
    assert decision.at.endswith("Z")


def test_a_correction_outranks_any_worker(board, lease, server):
    board.decide(board.ask(RENT).claims[0].id, "correct", value="$4,000, before tax.", by="Bo")
    server.script(claiming("Rent is $4,000.", "monthly rent is"))
    for answer in (board.ask(RENT), board.ask(RENT, model=MODEL)):
        assert [(claim.text, claim.decision.by) for claim in answer.claims] == [("$4,000, before tax.", "Bo")]


def test_a_decision_reopens_only_when_its_source_changes(board, lease):
    old = board.ask(RENT).claims[0]
    board.decide(old.id, "correct", value="$4,000, before tax.")
    edit(lease, "$4,000", "$4,500")
    assert [entry.decision.reopened for entry in board.status().reopened] == [True]
    with pytest.raises(citeboard.Error, match="refresh"):
        board.decide(old.id, "confirm")
    new = board.ask(RENT).claims[0]
    assert ("$4,500" in new.text, new.decision) == (True, None)
    board.decide(new.id, "confirm")
    assert board.status().reopened == []


def test_a_rejected_claim_leaves_the_answer_and_does_not_come_back(board, lease):
    first = board.ask(RENT)
    board.decide(first.claims[0].id, "reject")
    shown = board.show(first.run)
    assert (shown.claims, shown.state, len(shown.rejected)) == ([], "not_found", 1)
    assert "$4,000" not in board.ask(RENT).answer


def test_a_person_can_supply_what_was_not_found(board, lease):
    gap = board.ask("Are parrots allowed?").gaps[0]
    assert [signal.entry for signal in board.status().signals] == [gap.id]
    board.decide(gap.id, "correct", value="Yes: agreed by telephone.")
    answer = board.ask("Are parrots allowed?")
    assert (answer.state, answer.claims[0].text, board.status().signals) == ("found", "Yes: agreed by telephone.", [])


def test_notes_add_up_beside_a_verdict(board, lease):
    id = board.ask(RENT).claims[0].id
    board.decide(id, "reject"), board.decide(id, "annotate", note="Ask Bo"), board.decide(id, "confirm")
    claim = board.ask(RENT).claims[0]
    assert (claim.decision.verdict, [note.note for note in claim.notes]) == ("confirm", ["Ask Bo"])


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [({"verdict": "correct"}, "--value"), ({"verdict": "annotate"}, "--note"), ({"verdict": "bless"}, "confirm")],
)
def test_an_incomplete_decision_is_refused(board, lease, arguments, remedy):
    with pytest.raises(citeboard.Error, match=remedy):
        board.decide(board.ask(RENT).claims[0].id, **arguments)


def test_newer_is_not_truer_until_the_user_says_so(board, lease, room):
    write(room, "amendment.txt", AMENDMENT)
    assert [claim.standing for claim in board.ask(RENT).claims] == [None, None]
    for ruling in [("amendment.txt", "amends", "lease.txt"), ("lease.txt", "governs", "amendment.txt")]:
        board.rule(*ruling)
        quoted = [(claim.citations[0].document, claim.standing) for claim in board.ask(RENT).claims]
        assert quoted == [(ruling[0], "current"), (ruling[2], "displaced")]
    assert board.rule("amendment.txt", "unrelated", "lease.txt").rulings == []


def test_a_model_is_told_of_a_ruling(board, lease, room, server):
    board.add([write(room, "amendment.txt", AMENDMENT)])
    board.rule("amendment.txt", "amends", "lease.txt")
    server.script(claiming("Rent is now $4,400, up from $4,000.", "$4,400", "$4,000"))
    assert len(board.ask(RENT, model=MODEL).citations) == 2
    letter = next(line[13] for line in server.prompts[0].splitlines() if line.startswith("===") and "FIRST" in line)
    assert f"ruled that document {letter} amends" in server.prompts[0]


def test_rulings_cannot_go_round_in_a_circle(board, room):
    board.add([write(room, f"{name}.txt", f"Version {name}.") for name in "abc"])
    board.rule("a.txt", "governs", "b.txt"), board.rule("b.txt", "governs", "c.txt")
    with pytest.raises(citeboard.Error, match="through other rulings"):
        board.rule("c.txt", "governs", "a.txt")


def test_a_correction_holds_however_the_question_is_typed_or_scoped(board, lease):
    board.decide(board.ask(RENT).claims[0].id, "correct", value="$4,000, before tax.")
    for answer in (board.ask("what is the monthly rent"), board.ask(RENT, documents=["lease.txt"])):
        assert answer.claims[0].text == "$4,000, before tax."


def test_a_rejected_conflict_stays_rejected_through_a_rename_and_a_third_document(board, lease, room):
    letter = (
        "Letter {}\n\nHarbour Estates Ltd writes to Quill Press LLC on 14 Dock Street.\n\nThe monthly rent is $4,600."
    )
    first = write(room, "a.txt", letter.format("one"))
    board.decide(board.check().findings[0].id, "reject")
    first.rename(room / "z.txt")
    assert board.check().findings == []
    write(room, "y.txt", letter.format("two"))
    assert board.check().findings == []
