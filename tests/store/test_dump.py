import base64
import json
import re
from pathlib import Path

import pytest
from sqlalchemy import select

import citeboard
from citeboard.store import schema
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, run, run_json, write


@pytest.fixture
def file(board, room, tmp_path):
    write(room, "lease.txt", LEASE), write(room, "prix é.txt", SUPPLY)
    (room / "old.txt").write_bytes("Caf\xe9 terms: the fee is \xa35.".encode("cp1252"))
    board.decide(board.ask(RENT, [room]).claims[0].id, "confirm", note="Seen")
    board.ask("What is the price of paper?")
    edit(room / "prix é.txt", "850", "900")
    return Path(board.export(tmp_path / "board.json").file)


def rows(board):
    """Of every table but the caches and those that a restore adds to."""
    apart = {"board", "files", "vectors", "transit", "withdrawals", "backups", "journal", "payloads"}
    with board._store.read() as db:
        return {
            name: set(db.execute(select(table))) for name, table in schema.metadata.tables.items() if name not in apart
        }


def secret(board):
    with board._store.read() as db:
        return db.scalar(select(schema.board.c.secret))


def test_a_restored_export_verifies_and_shows_the_same(board, file, tmp_path):
    with citeboard.open(tmp_path / "copy") as copy:
        copy.restore(file)
        assert copy.verify().ok and rows(copy) == rows(board)
        assert [copy.show(run) for run in ("r1", "r2")] == [board.show(run) for run in ("r1", "r2")]
        assert copy.show("r2").stale and copy.search("deposit") == board.search("deposit") != copy.search("zebra")
        assert secret(copy) != secret(board)


def test_it_is_readable_documented_and_holds_no_secret(board, file):
    text = file.read_text(encoding="utf-8")
    tables = json.loads(text)["tables"]
    assert tables["entries"][0]["detail"]["json"]["type"] == "claim"
    assert LEASE in [row["data"] for row in tables["sources"]]
    assert not any(form in text for form in (secret(board).hex(), base64.b64encode(secret(board)).decode(), "secret"))
    manual = (Path(__file__).parents[2] / "docs" / "export.md").read_text(encoding="utf-8")
    assert json.loads(text).keys() <= set(re.findall(r"`(\w+)`", manual))


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_may_be_saved_again_by_another_program(board, file, encoding):
    file.write_text(json.dumps(json.loads(file.read_bytes()), indent=2), encoding=encoding, newline="\r\n")
    board.restore(file)
    assert board.show("r1").claims[0].decision.note == "Seen"


@pytest.mark.slow
def test_a_bad_export_replaces_nothing(board, file):
    good, before = file.read_text(encoding="utf-8"), rows(board)
    for text, why in (
        (good[: len(good) // 2], "cut short"),
        ("", "cut short"),
        (good.replace('"name":"old.txt"', '"name":"new.txt"'), "checksum"),
        (good.replace('"characters":', '"characters":[1],"x":'), "damaged"),
        (good.replace('"runs": [', '"walks": ['), "damaged"),
        (good.replace('"version": 1', '"version": 2', 1), "newer release"),
        (good.replace('"board_format": ', '"board_format": 9', 1), "newer release"),
        ('{"hits": []}', "not a board's export"),
    ):
        file.write_text(text, encoding="utf-8")
        with pytest.raises(citeboard.Error, match=f"was not restored.*{why}"):
            board.restore(file)
    assert rows(board) == before


@pytest.mark.slow
def test_what_was_removed_purged_or_written_stays_off_a_restored_board(board, file, room, tmp_path):
    board.remove("lease.txt")
    assert any(file.name in place for place in board.remove("prix é.txt", purge=True).out_of_reach)
    board.export(room / "map.html")
    board.export(room / "board.json")
    assert "Norvane" not in (room / "board.json").read_text(encoding="utf-8")
    with citeboard.open(tmp_path / "copy") as copy:
        copy.restore(room / "board.json")
        assert [document.name for document in copy.status().documents] == ["old.txt"]


@pytest.mark.slow
def test_local_only_documents_are_in_it_and_stay_marked(board, room, tmp_path):
    board.add([write(room, "lease.txt", LEASE)], local_only=True)
    assert board.export(tmp_path / "board.json").notes == ["It holds 1 local-only document in full."]
    with citeboard.open(tmp_path / "copy") as copy:
        copy.restore(tmp_path / "board.json")
        assert copy.status().documents[0].local_only


@pytest.mark.slow
def test_the_commands(file, tmp_path):
    run_json("restore", file, "--board", tmp_path / "copy")
    assert run_json("export", tmp_path / "map.mmd", "--board", tmp_path / "copy")["size"] > 0
    assert "It holds quotes" in run("export", tmp_path / "map.html", "--board", tmp_path / "copy").stdout
    assert run("export", tmp_path / "map.txt", "--board", tmp_path / "copy").returncode == 2
