import re
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import citeboard
from citeboard.store import schema
from citeboard.store.database import Store
from citeboard.store.embedded import Embedded
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import LEASE, RENT, write
from tests.support.stored import connected, stored_bytes


def sql(board, script):
    with connected(board) as db:
        for statement in script.split("; "):
            if not isinstance(db, sqlite3.Connection):
                statement = re.sub(
                    r"CAST\((replace.*) AS BLOB\)|(replace\(.*?\))", r"convert_to(\1\2, 'UTF8')", statement
                )
                statement = statement.replace("replace(body", "replace(convert_from(body, 'UTF8')")
            db.execute(statement)


@pytest.fixture
def used(board, room, board_location):
    board.decide(board.ask(RENT, [write(room, "lease.txt", LEASE)]).claims[0].id, "confirm")
    assert board.verify().ok
    return board_location


LAST = "(SELECT max(position) FROM journal)"
REWIND = "UPDATE board SET position = position - 1, head = (SELECT hash FROM journal ORDER BY position DESC LIMIT 1)"


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE journal SET kind = 'removed' WHERE position = 2", "record 2 was altered"),
        ("UPDATE journal SET at = '2001-01-01T00:00:00Z' WHERE position = 3", "record 3 was altered"),
        ("UPDATE payloads SET body = replace(body, 'lease', 'least') WHERE position = 2", "record 2 was altered"),
        ("DELETE FROM payloads WHERE position = 3", "no purge erased it"),
        ("DELETE FROM journal WHERE position = 3", "record 3 is missing"),
        (f"DELETE FROM journal WHERE position = {LAST}", "cut short"),
        (f"DELETE FROM journal WHERE position = {LAST}; {REWIND}", "cut short"),
        ("UPDATE contents SET body = CAST(replace(body, '4,000', '9,000') AS BLOB)", "stored text"),
        ("UPDATE grounds SET start = start + 1", "same words"),
        ("UPDATE entries SET text = 'The rent is waived.'", "altered or removed"),
        ("DELETE FROM entries", "altered or removed"),
        ("UPDATE decisions SET \"by\" = 'Eve'", "decision"),
    ],
)
def test_verify_catches_tampering(board, used, tampering, problem):
    sql(used, tampering)
    verification = board.verify()
    assert not verification.ok and problem in " ".join(verification.problems)


def test_verify_catches_an_altered_reply(board, used, server):
    server.script(claiming("A deposit is due.", "deposit is"))
    board.ask("Is there a deposit?", model=MODEL)
    sql(used, "UPDATE replies SET body = CAST(replace(body, 'A deposit', 'No deposit') AS BLOB)")
    assert "reply" in board.verify().problems[0]


def test_the_journal_holds_no_text_or_names(used):
    with connected(used) as db:
        journal = str(db.execute("SELECT * FROM journal").fetchall()).lower()
    assert not any(word in journal for word in ("lease", "rent", "quill"))


def test_a_row_cannot_be_written_without_its_journal_record(tmp_path):
    with closing(Store(tmp_path)) as store, pytest.raises(RuntimeError), store.write() as tx:
        tx.add(schema.snapshots, {"label": "unrecorded"})


@pytest.mark.embedded
def test_a_board_from_a_newer_release_is_refused_untouched(board, used):
    board.close()
    sql(used, "UPDATE board SET format = format + 1")
    before = stored_bytes(used)
    with pytest.raises(citeboard.Error, match="newer release"):
        citeboard.open(used)
    assert stored_bytes(used) == before


def test_what_is_no_board_is_refused(tmp_path):
    sql(tmp_path, "CREATE TABLE recipes (name)")
    with pytest.raises(citeboard.Error, match="some other database"):
        citeboard.open(tmp_path)
    (tmp_path / "board.db").write_text("These are my notes, not a database. " * 20)
    with pytest.raises(citeboard.Error, match="restore"):
        citeboard.open(tmp_path)
    with pytest.raises(citeboard.Error, match="is a file"):
        citeboard.open(tmp_path / "board.db")


@pytest.mark.filterwarnings("ignore:Did not recognize type .*halfvec")
def test_the_migrations_build_the_schema(board):
    options = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith(("unit", "entry_t"))}
    with board._store.read() as db:
        assert compare_metadata(MigrationContext.configure(db, opts=options), schema.metadata) == []


def test_the_index_is_rebuilt_for_another_analyser(board, used):
    sql(used, "UPDATE units SET rowid = rowid + (1 << 30); UPDATE board SET index_version = -1")
    with citeboard.open(used) as reopened:
        assert "$12,000" in reopened.search("security deposit").hits[0].quote


@pytest.mark.parametrize(("limit", "cause"), [("max_page_count = 1", "is full"), ("query_only = ON", "read-only")])
@pytest.mark.embedded
def test_a_full_or_read_only_board_says_so_and_loses_nothing(used, room, monkeypatch, limit, cause):
    connect = Embedded._connect

    def limited(store):
        connection = connect(store)
        connection.execute(f"PRAGMA {limit}")
        return connection

    big = write(room, "big.txt", "\n\n".join(f"Crate {number} is in bay {number}." for number in range(1500)))
    with monkeypatch.context() as patched:
        patched.setattr(Embedded, "_connect", limited)
        with citeboard.open(used) as board:
            with pytest.raises(citeboard.Error, match=cause):
                board.add([big])
            assert board.search("monthly rent").hits and board.show("r1").claims[0].decision
    with citeboard.open(used) as board:
        assert board.verify().ok and board.add([big]).documents[0].state == "added"
