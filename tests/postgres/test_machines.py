"""Two machines, which see different files, share one board."""

import platform
import shutil
from contextlib import contextmanager

import pytest

import citeboard
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, states, write

pytestmark = pytest.mark.cluster


@pytest.fixture
def elsewhere(board, board_location, room, tmp_path, monkeypatch):
    """The board from a second machine, whose disk has nothing where the first has its room."""
    write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY), write(room, "draft.txt", "Not agreed.")
    board.add([room, write(room, "single/note.txt", "Keys are at the desk.")])
    board.remove("draft.txt")

    @contextmanager
    def other_machine():
        room.rename(tmp_path / "unseen")
        with monkeypatch.context() as patched, citeboard.open(board_location) as other:
            patched.setenv("XDG_CONFIG_HOME", str(tmp_path / "its-settings"))
            patched.setattr(platform, "node", lambda: "second")
            yield other
        shutil.rmtree(room, ignore_errors=True)
        (tmp_path / "unseen").rename(room)

    return other_machine


def names(board):
    return [document.name for document in board.status().documents]


ALL = ["lease.txt", "single/note.txt", "supply.txt"]


@pytest.mark.parametrize("at_that_path", ["nothing", "other files"])
def test_another_machine_neither_removes_nor_reads_nor_nags(board, elsewhere, room, caplog, at_that_path):
    with elsewhere() as other:
        if at_that_path == "other files":
            write(room, "lease.txt", "Somebody else's."), write(room, "single/diary.txt", "Private.")
        answer = other.ask(RENT)
        assert ("$4,000" in answer.answer, answer.synced, names(other), caplog.text) == (True, [], ALL, "")
    edit(room / "lease.txt", "$4,000", "$4,500")
    assert (names(board), board.show(answer.run).stale) == (ALL, True)  # and what it had removed stays off


def test_the_same_files_elsewhere_are_no_move(board, elsewhere, tmp_path):
    with elsewhere() as other:
        assert set(states(other.add([write(tmp_path, "mine/lease.txt", LEASE).parent])).values()) == {"added"}
    shutil.rmtree(tmp_path / "mine")
    assert names(board) == sorted([*ALL, "mine/lease.txt"])


def test_a_path_is_taken_over_only_where_it_has_the_same_files(board, elsewhere, room, tmp_path, caplog):
    with elsewhere() as other:
        write(room, "diary.txt", "Private.")
        with pytest.raises(citeboard.Error, match="has other files there"):
            other.add([room])
        shutil.rmtree(room)
        shutil.copytree(tmp_path / "unseen", room)
        edit(room / "lease.txt", "$4,000", "$4,500")
        assert states(other.add([room]))["lease.txt"] == "changed" and "now follows" in caplog.text
    assert "$4,500" in board.ask(RENT).answer


def test_a_machine_that_lost_its_settings_is_told_how_to_go_on(board, elsewhere, room, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "new"))
    assert names(board) == ALL and f"{room} was added by another user or installation" in caplog.text


def test_a_copied_board_follows_its_folders_from_the_machine_that_copied_it(
    room, tmp_path, board_location, monkeypatch
):
    with citeboard.open(tmp_path / "embedded") as embedded:
        embedded.add([write(room, "lease.txt", LEASE).parent])
        embedded.copy(board_location)
    edit(room / "lease.txt", "$4,000", "$4,500")
    with citeboard.open(board_location) as served:
        with monkeypatch.context() as patched:
            patched.setenv("XDG_CONFIG_HOME", str(tmp_path / "other"))
            assert "$4,000" in served.ask(RENT).answer
        assert "$4,500" in served.ask(RENT).answer
