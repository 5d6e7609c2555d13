import os
import shutil
import time
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

import citeboard
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, states, write


def test_a_folder_is_added_once(board, room):
    write(room, "lease.txt", LEASE), write(room, "vendors/supply é.md", SUPPLY), write(room, "~$lease.docx", "lock")
    assert states(board.add([room])) == {"lease.txt": "added", "vendors/supply é.md": "added"}
    assert set(states(board.add([room])).values()) == {"unchanged"}
    assert board.text("lease.txt").text == LEASE


def test_one_bad_file_costs_only_itself_and_is_tried_again(board, room):
    for number in range(9):
        write(room, f"note{number}.txt", f"Note number {number}.")
    bad = write(room, "bad.txt", "")
    added = board.add([room])
    assert sorted(states(added).values()) == ["added"] * 9 + ["failed"]
    assert "empty" in added.documents[0].reason
    assert states(board.add([room]))["bad.txt"] == "failed"
    bad.write_text("Now it has words.")
    assert states(board.add([room]))["bad.txt"] == "added"


def test_a_rewrite_that_keeps_size_and_modification_time_is_noticed(board, room, monkeypatch):
    lease = write(room, "lease.txt", LEASE)
    later = time.time_ns() + 10**10
    monkeypatch.setattr(time, "time_ns", lambda: later)  # so that the file is not simply too fresh to trust
    board.add([room])
    before = lease.stat()
    time.sleep(0.02)
    edit(lease, "$4,000", "$5,000")
    os.utime(lease, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert states(board.add([room])) == {"lease.txt": "changed"}
    assert (board.text("lease.txt").version, board.text("lease.txt", version=1).text) == (2, LEASE)


def test_saving_again_with_the_same_text_is_no_new_version(board, room):
    lease = write(room, "lease.txt", LEASE)
    board.add([room])
    lease.write_bytes(LEASE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert states(board.add([room])) == {"lease.txt": "unchanged"}


@pytest.mark.parametrize("added_alone", [False, True])
def test_citations_follow_a_rename(board, room, added_alone):
    lease = write(room, "lease.txt", LEASE)
    first = board.ask(RENT, [lease if added_alone else room])
    lease.rename(room / "signed.txt")
    shown = board.show(first.run)
    assert (shown.stale, shown.citations[0].document, shown.citations[0].version) == (False, "signed.txt", 1)


def test_a_rename_costs_no_call(board, room, server):
    from tests.support.model_server import MODEL, claiming

    server.script(claiming("The monthly rent is $4,000.", "monthly rent is"))
    write(room, "lease.txt", LEASE)
    board.ask(RENT, [room], model=MODEL)
    (room / "lease.txt").rename(room / "signed.txt")
    answer = board.ask(RENT, model=MODEL)
    assert (answer.citations[0].document, len(server.prompts)) == ("signed.txt", 1)


def test_a_deleted_file_is_cited_by_nothing_current(board, room):
    lease, _ = write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    first = board.ask(RENT, [room])
    lease.unlink()
    assert states(board.add([room])) == {"lease.txt": "removed", "supply.txt": "unchanged"}
    assert all(hit.document == "supply.txt" for hit in board.search("monthly rent paper").hits)
    assert board.ask(RENT).state == "not_found"
    old = board.show(first.run)
    assert (old.stale, old.citations[0].quote) == (True, first.citations[0].quote)


def test_a_missing_folder_is_reported_and_nothing_is_removed(board, room):
    write(room, "lease.txt", LEASE)
    first = board.ask(RENT, [room])
    room.rename(room.with_name("unplugged"))
    assert (board.add([room]).missing, board.status().missing) == ([str(room)], [str(room)])
    assert (board.ask(RENT).run, board.show(first.run).stale) == (first.run, False)
    assert states(board.remove(room)) == {"lease.txt": "removed"}
    assert board.status().missing == []


def test_a_folder_that_may_no_longer_be_opened_is_missing_and_can_be_purged(board, room, monkeypatch):
    def guarded(call, refused):
        def refusing(path, *arguments, **options):
            if str(path).startswith(refused):
                raise PermissionError(13, "Permission denied")
            return call(path, *arguments, **options)

        return refusing

    write(room, "hr/lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    board.add([room])
    monkeypatch.setattr(os, "scandir", guarded(os.scandir, str(room / "hr")))  # modes do not bind every user
    monkeypatch.setattr(os, "stat", guarded(os.stat, f"{room / 'hr'}{os.sep}"))
    added = board.add([room])
    assert (added.missing, states(added)) == ([str(room / "hr")], {"supply.txt": "unchanged"})
    assert states(board.remove("hr/lease.txt", purge=True)) == {"hr/lease.txt": "removed"}


def test_a_file_that_gives_way_to_a_folder_of_its_name_is_removed(board, room):
    board.add([write(room, "terms", LEASE).parent])
    (room / "terms").unlink()
    write(room, "terms/supply.txt", SUPPLY)
    assert states(board.add([room])) == {"terms": "removed", "terms/supply.txt": "added"}


def test_a_moved_folder_keeps_its_documents(board, room):
    write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    first = board.ask(RENT, [room])
    moved = room.rename(room.with_name("moved"))
    edit(moved / "supply.txt", "850", "900")
    assert states(board.add([moved])) == {"lease.txt": "unchanged", "supply.txt": "changed"}
    assert (board.status().missing, board.show(first.run).stale) == ([], False)


def test_the_later_of_two_equal_names_gets_its_folder_in_front(board, room):
    write(room, "ours/terms.txt", LEASE), write(room, "theirs/terms.txt", SUPPLY)
    board.add([room / "ours"])
    assert states(board.add([room / "theirs"])) == {"theirs/terms.txt": "added"}


def test_a_file_reached_two_ways_is_one_document(board, room):
    lease = write(room, "sub/lease.txt", LEASE)
    board.add([room])
    assert states(board.add([lease, room / "sub"])) == {"sub/lease.txt": "unchanged"}


def test_a_copy_is_recognised(board, room):
    write(room, "a.txt", LEASE), write(room, "b.txt", LEASE)
    assert board.add([room]).documents[1].reason == "It has the same text as a.txt."
    assert len(board.ask(RENT).claims) == 1


def test_attachments_and_archive_members_are_documents(board, room):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "Lease"
    message.set_content("The lease is attached.")
    message.add_attachment(LEASE.encode(), maintype="text", subtype="plain", filename="lease.txt")
    (room / "mail.eml").write_bytes(bytes(message))
    with zipfile.ZipFile(room / "pack.zip", "w") as archive:
        archive.writestr("inner/supply.txt", SUPPLY)
    assert list(states(board.add([room]))) == ["mail.eml", "mail.eml/lease.txt", "pack.zip/inner/supply.txt"]
    assert board.search("price", documents=["pack.zip"]).hits[0].document == "pack.zip/inner/supply.txt"
    assert list(states(board.remove("mail.eml"))) == ["mail.eml", "mail.eml/lease.txt"]


def test_links_cannot_lead_outside_or_round_in_a_loop(board, room, tmp_path):
    write(room, "lease.txt", LEASE)
    (room / "loop").symlink_to(room)
    (room / "self").symlink_to(room / "self")
    (room / "secret.txt").symlink_to(write(tmp_path, "outside.txt", "The code is 4711."))
    os.mkfifo(room / "pipe.txt")
    assert states(board.add([room])) == {
        "lease.txt": "added",
        "loop": "skipped",
        "pipe.txt": "skipped",
        "secret.txt": "skipped",
        "self": "failed",
    }


def test_a_name_that_is_not_valid_text_is_still_read(board, room):
    write(room, os.fsdecode(b"bail r\xe9vis\xe9.txt"), LEASE)
    assert board.ask(RENT, [room]).citations[0].document == "bail r\ufffdvis\ufffd.txt"


def test_a_board_inside_the_folder_is_not_a_document(room):
    write(room, "lease.txt", LEASE)
    with citeboard.open(room / "board") as board:
        assert states(board.add([room])) == {"lease.txt": "added"}


def test_a_removed_document_stays_off_until_it_is_named(board, room):
    lease = write(room, "lease.txt", LEASE)
    board.add([room])
    board.remove("lease.txt")
    assert states(board.add([room])) == {"lease.txt": "skipped"}
    assert states(board.add([lease])) == {"lease.txt": "added"}


def test_a_wrong_path_or_name_says_what_to_do(board, room):
    with pytest.raises(citeboard.Error, match="no file or folder"):
        board.add([room, room / "nowhere"])
    with pytest.raises(citeboard.Error, match="no documents"):
        board.ask(RENT)
    board.add([shutil.copy(write(room, "x/lease.txt", LEASE), room)])
    with pytest.raises(citeboard.Error, match=r"Did you mean lease\.txt"):
        board.text("leese.txt")


def test_a_removed_document_stays_off_when_it_is_moved(board, room):
    write(room, "old/lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    board.add([room])
    board.remove("old/lease.txt")
    (room / "old").rename(room / "new")
    assert [document.name for document in board.status().documents] == ["supply.txt"]


def test_a_file_is_compared_even_if_another_document_has_its_name(board, room):
    write(room, "lease.txt", LEASE), write(room, "draft.txt", LEASE)
    board.add([room])
    write(Path.cwd(), "draft.txt", LEASE.replace("$4,000", "$9,500"))
    assert "$9,500" in board.compare("lease.txt", "draft.txt").findings[0].citations[1].quote


@pytest.mark.parametrize("path", ["~nobody-at-all/a", "x" * 300, "a\0b"])
def test_an_impossible_path_is_an_error_and_no_crash(board, path):
    for attempt in (board.add, citeboard.open, board.text, lambda path: board.compare(path, "b.txt")):
        with pytest.raises(citeboard.Error):
            attempt(path)
