import zipfile
from email.message import EmailMessage

import pytest

import citeboard
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import LEASE, RENT, edit, states, write
from tests.support.stored import stored_bytes

WORD = "zyxquorum"
PRIVILEGED = f"Privileged memo on {WORD}\n\nThe settlement ceiling for {WORD} is $250,000.\n"


def traces(board, word=WORD):
    return word[:8].encode() in stored_bytes(board).lower()


@pytest.fixture
def memo(board, room):
    write(room, "lease.txt", LEASE)
    path = write(room, f"{WORD}-memo.txt", PRIVILEGED)
    board.add([room])
    return path


def test_a_unique_word_is_in_no_byte_of_the_board(board, memo, room, server, board_location):
    kept = board.ask(RENT)
    board.decide(kept.claims[0].id, "confirm")
    board.decide(board.ask(f"What is the settlement ceiling for {WORD}?").claims[0].id, "confirm", note=f"{WORD} ok")
    # A reply can repeat what it was shown and does not cite.
    server.script(claiming(f"The rent is $4,000, whatever becomes of {WORD}.", "monthly rent is"))
    board.ask("What is owed each month?", model=MODEL)
    board.ask("What could be owed?", model="agent")
    edit(memo, "250", "300")
    board.add([memo.rename(room / f"{WORD}-renamed.txt")])
    board.add([room])
    assert traces(board_location)

    for name in (f"{WORD}-renamed.txt", f"{WORD}-memo.txt"):
        board.remove(name, purge=True)
    board.add([room])
    assert not traces(board_location)
    assert board.verify().problems == []
    assert board.ask(RENT).claims[0].decision.verdict == "confirm"
    assert [run.outcome for run in board.runs().runs if run.model == "agent"] == ["cancelled"]
    assert board.history().documents[0].name == "lease.txt"


def test_it_names_what_it_cannot_reach(board, room, server, tmp_path):
    board.add([write(room, "lease.txt", LEASE)])
    board.backup(tmp_path / "before.db")
    memo = write(room, "memo.txt", PRIVILEGED)
    board.add([memo, write(room, "copy.txt", PRIVILEGED)])
    board.backup(tmp_path / "after.db")
    server.script({"state": "not_found", "claims": []})
    board.ask("Who won?", model=MODEL)
    beyond = "\n".join(board.remove("memo.txt", purge=True).out_of_reach)
    assert all(place in beyond for place in ("after.db", "copy.txt", server.address, str(memo)))
    assert "before.db" not in beyond
    assert board.text("copy.txt").text == PRIVILEGED


def test_a_purged_file_does_not_return_under_another_name(board, memo, room, board_location):
    board.remove(memo, purge=True)
    memo.rename(room / "innocent.txt")
    assert states(board.add([room]))["innocent.txt"] == "skipped"
    assert not traces(board_location)


def test_a_file_that_was_deleted_earlier_can_be_purged(board, memo, room, board_location):
    memo.unlink()
    board.add([room])
    board.remove(memo.name, purge=True)
    assert not traces(board_location)
    with pytest.raises(citeboard.Error, match="No document"):
        board.text(memo.name, version=1)


def test_an_attachment_goes_from_its_message_too(board, room, board_location):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "For your eyes"
    message.set_content("See the note.")
    message.add_attachment(PRIVILEGED, filename="note.txt", cte="7bit")
    (room / "mail.eml").write_bytes(bytes(message))
    with zipfile.ZipFile(room / "pack.zip", "w") as archive:
        archive.writestr("lease.txt", LEASE), archive.writestr("memo.txt", PRIVILEGED + "\nSecond copy.")
    board.add([room])
    board.remove("mail.eml/note.txt", purge=True), board.remove("pack.zip/memo.txt", purge=True)
    (room / "mail.eml").write_bytes(bytes(message).replace(b"See the", b"See this"))
    assert states(board.add([room])) == {"mail.eml": "changed", "pack.zip/lease.txt": "unchanged"}
    assert not traces(board_location)


def test_a_purge_takes_nothing_that_it_was_not_exactly_given(board, room):
    write(room, "draft.txt", PRIVILEGED), write(room, "signed/draft.txt", LEASE)
    board.add([room])
    board.remove("draft.txt", purge=True)
    for name, cause in [("draft.txt", "Did you mean"), (room.parent, "lies above")]:
        with pytest.raises(citeboard.Error, match=cause):
            board.remove(name, purge=True)
    assert board.text("signed/draft.txt").text == LEASE


def test_deleted_copies_and_questions_that_never_saw_it_go_too(board, memo, room, board_location):
    copy = write(room, "copy.txt", PRIVILEGED)
    asked = board.ask(f"Who is {WORD}?", documents=["lease.txt"])
    copy.unlink()
    board.add([room])
    assert board.remove(memo.name, purge=True).erased_runs == [asked.run]
    assert not traces(board_location)


def test_a_purged_folder_leaves_not_even_its_name(board, tmp_path, board_location):
    board.add([write(tmp_path, f"{WORD}/memo.txt", "Nothing much.").parent])
    board.remove(tmp_path / WORD, purge=True)
    assert not traces(board_location)


def test_another_file_in_a_purged_ones_place_is_read(board, memo):
    board.remove(memo.name, purge=True)
    memo.unlink()
    board.status()
    memo.write_text("A new memo.")
    assert memo.name in [document.name for document in board.status().documents]
