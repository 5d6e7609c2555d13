import pytest

import citeboard
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, states, write


@pytest.fixture
def lease(board, room):
    path = write(room, "lease.txt", LEASE)
    board.add([room])
    return path


def test_the_board_can_be_seen_as_it_was(board, lease, room):
    first = board.ask(RENT)
    board.snapshot("sent to client")
    edit(lease, "$4,000", "$4,500"), write(room, "supply.txt", SUPPLY)
    now = board.status()
    assert (len(now.documents), len(now.stale)) == (2, 1)
    for moment in ("sent to client", first.run):
        then = board.status(at=moment)
        assert ([(one.name, one.version) for one in then.documents], then.entries, then.stale) == (
            [("lease.txt", 1)],
            1,
            [],
        )
    assert board.status(at=f"{first.run}.1").entries == 0


def test_history_says_what_changed_between_two_moments(board, lease, room):
    old = board.ask(RENT).claims[0].id
    board.snapshot("monday")
    edit(lease, "$4,000", "$4,500"), write(room, "supply.txt", SUPPLY)
    new = board.ask(RENT).claims[0].id
    board.snapshot("tuesday")
    lease.unlink()
    changes = board.history("monday", "tuesday")
    assert states(changes) == {"lease.txt": "changed", "supply.txt": "added"}
    ids = [[entry.id for entry in part] for part in (changes.posted, changes.went_stale, changes.withdrawn)]
    assert ids == [[new], [old], [old]]
    assert states(board.history("tuesday")) == {"lease.txt": "removed"}


@pytest.mark.parametrize("moment", ["friday", "r9", "999999"])
def test_an_unknown_moment_is_refused(board, lease, moment):
    with pytest.raises(citeboard.Error, match=r"citeboard (history|runs)"):
        board.status(at=moment)


def test_undo_retracts_and_rewrites_nothing(board, lease):
    first = board.ask(RENT)
    edit(lease, "$4,000", "$4,500")
    second = board.ask(RENT)
    assert board.undo(second.run).claims == []
    assert [entry.run for entry in board.status().stale] == [first.run]
    assert (board.status(at=second.run).stale, board.verify().ok) == ([], True)
    assert "$4,500" in board.ask(RENT).answer


def test_a_trace_runs_down_to_the_definitions_that_a_quote_leans_on(board, lease):
    trace = board.trace(board.ask("How often must the Tenant repaint the Premises?").claims[0].id)
    assert "every five years" in trace.entry.citations[0].quote
    assert any(support.role == "definition" and "Dock Street" in support.quote for support in trace.leans_on)


def test_a_party_has_its_names_roles_and_entries(board, lease, room):
    write(room, "supply.txt", SUPPLY.replace("Quill Press LLC", "QUILL PRESS, L.L.C."))
    repaint = board.ask("How often must the Tenant repaint the Premises?").claims[0].id
    board.ask("What is the governing law?")
    party = board.party("quill")
    assert {name.name: name.variant for name in party.names} == {"Quill Press LLC": False, "QUILL PRESS, L.L.C.": False}
    assert sorted(role.role for role in party.roles) == ["Buyer", "Tenant"]
    assert [entry.id for entry in party.entries] == [repaint]
    assert board.party("Landlord").name == "Harbour Estates Ltd"


def test_three_spellings_are_one_party(board, room):
    for number, name in enumerate(["Acme Corp", "ACME CORP", "AcmeCorp"]):
        write(room, f"{number}.txt", f"We have received the goods from {name} in good order.")
    board.add([room])
    assert {name.name: name.variant for name in board.party("Acme Corp").names} == dict.fromkeys(
        ["Acme Corp", "ACME CORP", "AcmeCorp"], False
    )


def test_status_says_what_to_do_next(board, lease, room):
    board.ask(RENT), board.ask("Who signs?", model="agent")
    edit(lease, "$4,000", "$4,500"), write(room, "empty.txt", "")
    status = board.status()
    steps = " ".join(status.next_steps)
    assert all(step in steps for step in ("citeboard refresh", "jobs next --run r2", "Mend 1 file"))
    assert "New version of lease.txt" in [event.what for event in status.recent]
