import sqlite3
import threading
from contextlib import closing

import pytest

import citeboard
from tests.support.rooms import LEASE, RENT, SUPPLY, run_json, write


@pytest.fixture
def backup(board, room, tmp_path):
    board.ask(RENT, [write(room, "lease.txt", LEASE)])
    board.backup(tmp_path / "monday.db")
    board.add([write(room, "supply.txt", SUPPLY)])
    return tmp_path / "monday.db"


def names(board):
    return [document.name for document in board.status().documents]


def test_restore_keeps_a_safety_copy_of_what_it_replaces(board, backup):
    restored = board.restore(backup)
    assert (names(board), board.show("r1").state, board.verify().ok) == (["lease.txt"], "found", True)
    board.restore(restored.safety_copy)
    assert names(board) == ["lease.txt", "supply.txt"]


@pytest.mark.parametrize("damage", ["altered", "cut", "text"])
def test_a_bad_backup_replaces_nothing(board, backup, damage):
    if damage == "altered":
        with closing(sqlite3.connect(backup)) as db:
            db.executescript("DELETE FROM journal WHERE position = 2")
    else:
        backup.write_bytes(backup.read_bytes()[:9000] if damage == "cut" else b"Dear Sir")
    with pytest.raises(citeboard.Error, match="was not restored"):
        board.restore(backup)
    assert names(board) == ["lease.txt", "supply.txt"]


@pytest.mark.embedded
def test_a_damaged_board_can_be_restored(board, backup, board_location):
    board.close()
    (board_location / "board.db").write_bytes(b"\xff" * 5000)
    assert run_json("restore", backup, "--board", board_location)["safety_copy"]
    with citeboard.open(board_location) as restored:
        assert names(restored) == ["lease.txt"]


@pytest.mark.embedded
def test_a_backup_overwrites_only_a_backup(board, backup, room, board_location):
    assert board.backup(backup).size == backup.stat().st_size
    for file, cause in [(room / "lease.txt", "not a backup"), (board_location / "copy.db", "inside the board")]:
        with pytest.raises(citeboard.Error, match=cause):
            board.backup(file)
    assert (room / "lease.txt").read_text() == LEASE


def test_a_backup_is_consistent_while_runs_are_writing(board, backup, tmp_path, board_location):
    done = threading.Event()

    def keep_asking():
        with citeboard.open(board_location) as other:
            for number in range(500):
                if not done.is_set():
                    other.ask(f"What is the monthly rent in year {number}?")

    writer = threading.Thread(target=keep_asking)
    writer.start()
    try:
        made = [board.backup(tmp_path / f"busy{number}.db") for number in range(4)]
    finally:
        done.set()
        writer.join()
    assert made[-1].position - made[0].position > 3
    with citeboard.open(tmp_path / "elsewhere") as elsewhere:
        for one in made:
            assert elsewhere.restore(one.file).position > one.position
