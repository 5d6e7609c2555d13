"""What only a server can do: go away, stall, refuse, and keep another time."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import citeboard
from citeboard.board.health import examine
from citeboard.cli.app import app
from citeboard.records.observer import Observer
from citeboard.store import journal
from citeboard.store.database import Store, Unreachable, has_board
from citeboard.store.location import place_of
from citeboard.store.purge import UNSWEPT
from tests.support import postgres
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import LEASE, RENT, run_json, write
from tests.support.stored import connected, stored_bytes
from tests.support.workspace import Held, serving

pytestmark = pytest.mark.cluster


def test_an_open_board_outlives_a_crash_of_the_server(room):
    with postgres.Postgres() as server, citeboard.open(server.fresh_board()) as board:
        answer = board.ask(RENT, [write(room, "lease.txt", LEASE)])
        store = board._store
        with store.read(), store.read(), store.read() as db:  # leaves three connections in the pool
            position = journal.head(db)
        server.kill(), server.start()
        assert board.show(answer.run).answer == answer.answer

        with pytest.raises(Unreachable, match="was lost"), store.write() as tx:
            tx.record("snapshot")
            server.kill()
        with pytest.raises(Unreachable, match="cannot be reached"):
            board.verify()
        server.start()
        assert (board.verify().ok, board.verify().records, board.snapshot("after").position) == (
            True,
            position,
            position + 1,
        )


def test_a_workspace_says_that_the_server_is_away_and_then_goes_on_with_its_run(server, monkeypatch, caplog):
    model = Held(claiming("The rent is $4,000.", "monthly rent is"))
    server.script(model)
    # The reply that the crash kept from being stored is asked for again when its lease is up.
    monkeypatch.setattr("citeboard.runtimes.ledger._GRACE_SECONDS", -10_000)
    with postgres.Postgres() as database, serving(database.fresh_board()) as api:
        api.upload({"lease.txt": LEASE})
        run = api.do("runs", command="ask", question=RENT, model=MODEL)
        assert model.asked.wait(60)
        with api.stream("GET", "/api/events") as events:
            database.kill()
            events.read()
        model.release()
        away = api.get("/api/runs/r1")
        assert away.status_code == 503 and database.password not in away.text
        time.sleep(0.5)
        database.start()
        assert "$4,000" in api.finished(run)["answer"]
    assert "Traceback" not in caplog.text


def test_many_start_one_board_at_once_and_write_one_chain(board_location):
    def work(worker):
        with closing(Store(place_of(board_location))) as store:
            for _ in range(25):
                with store.write() as tx:
                    tx.record("noted", worker=worker)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(work, range(6)))
    with citeboard.open(board_location) as board:
        assert (board.verify().problems, board.verify().records) == ([], 150)


def test_a_reader_keeps_its_view_and_holds_up_nobody(board):
    with board._store.read() as db:
        before = journal.head(db)
        assert board.snapshot("meanwhile").position == before + 1
        assert journal.head(db) == before


STALLING = """
import os, signal, sys
from citeboard.store.database import Store, Unreachable
from citeboard.store.location import place_of
try:
    with Store(place_of(sys.argv[1])).write() as tx:
        tx.record("snapshot")
        if sys.argv[2] == "in a statement":
            wire = tx.db.connection.driver_connection.pgconn
            wire.enter_pipeline_mode(), wire.send_query_params(b"SELECT", None), wire.send_flush_request(), wire.flush()
        os.kill(os.getpid(), signal.SIGSTOP)
        if sys.argv[2] == "in a statement":
            os._exit(7)
except Unreachable:
    sys.exit(7)
"""


@pytest.mark.parametrize("where", ["between statements", "in a statement"])
def test_a_stopped_writer_loses_the_lock_and_its_write(board, board_location, monkeypatch, where):
    monkeypatch.setattr("citeboard.store.postgres.server.STALL_SECONDS", 0.3)
    monkeypatch.setattr("citeboard.store.postgres.server._LOOK_SECONDS", 0.1)
    with subprocess.Popen([sys.executable, "-c", STALLING, board_location, where]) as stalled:
        try:
            assert os.WIFSTOPPED(os.waitpid(stalled.pid, os.WUNTRACED)[1])
            assert board.snapshot("past it").position == 1
        finally:
            stalled.send_signal(signal.SIGCONT)
    assert (stalled.returncode, board.verify().ok, board.verify().records) == (7, True, 1)


def test_time_is_the_servers(board_location, monkeypatch):
    right = time.time
    monkeypatch.setattr(time, "time", lambda: right() + 86_400)
    with closing(Store(place_of(board_location))) as store:
        assert store.clock() == pytest.approx(right(), abs=60)
        monkeypatch.setattr(time, "time", lambda: right() - 86_400)
        with store.write() as tx:
            assert tx.now == pytest.approx(right(), abs=60)


def test_a_purge_that_a_reader_held_up_says_so_and_is_finished_later(room, monkeypatch):
    write(room, "lease.txt", LEASE), write(room, "zyzzogeton.txt", "The zyzzogeton offer is $9.")
    with postgres.Postgres() as server, citeboard.open(url := server.fresh_board()) as board:
        board.ask("What is the zyzzogeton offer?", [room])
        with connected(url) as db, monkeypatch.context() as patched:
            patched.setattr("citeboard.store.postgres.upkeep.SWEEP_SECONDS", 0.2)
            db.execute("ANALYZE")
            db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT")  # it has touched none of the board's tables
            out_of_reach = board.remove("zyzzogeton.txt", purge=True).out_of_reach
        assert UNSWEPT in out_of_reach and "write-ahead log" in " ".join(out_of_reach)
        assert b"zyzzog" in stored_bytes(url)
        with citeboard.open(url) as again:
            assert b"zyzzog" not in stored_bytes(url) and again.verify().ok


def test_a_board_that_lost_a_table_is_set_aside_by_a_restore(board, board_location, room, tmp_path):
    board.ask(RENT, [write(room, "lease.txt", LEASE)])
    board.backup(tmp_path / "monday.db")
    with connected(board_location) as db:
        db.execute("DROP TABLE entries")
    with pytest.raises(citeboard.Error, match="restore"):
        citeboard.open(board_location)
    assert "before" in run_json("restore", tmp_path / "monday.db", "--board", board_location)["safety_copy"]
    assert board.show("r1").claims and board.verify().ok


def test_asking_what_there_is_starts_no_board(board_location):
    assert CliRunner().invoke(app, ["status", "--board", board_location]).exit_code == 0
    with pytest.raises(citeboard.Error, match="There is no board"):
        Store(place_of(board_location), create=False)
    assert not has_board(place_of(board_location))


def diagnosis(address):
    (check,) = (one for one in examine(address, None, False, Observer()).checks if one.name == "postgres")
    return f"{check.state}: {check.detail}"


def test_doctor_and_errors_name_what_a_role_lacks_and_a_plain_one_will_do(board_location, room):
    name = f"test_{secrets.token_hex(6)}"
    admin = place_of(board_location)
    admin = replace(admin, server=admin.server.replace("/postgres", f"/{name}"))
    plain = replace(admin, user=name, password="hunter22")
    with connected(board_location) as db:
        db.execute(f"CREATE ROLE {name} LOGIN PASSWORD 'hunter22'"), db.execute(f"CREATE DATABASE {name}")
    with connected(admin) as db:
        db.execute("CREATE SCHEMA tools; CREATE TABLE public.alembic_version AS SELECT 'theirs' AS version_num")
        for lack, remedy in [
            ("CREATE EXTENSION vector", "CREATE EXTENSION vector SCHEMA tools; GRANT USAGE ON SCHEMA tools TO public"),
            ("granted CREATE", f"GRANT CREATE ON DATABASE {name} TO {name}"),
        ]:
            with pytest.raises(citeboard.Error, match=lack) as refusal:
                citeboard.open(plain)
            assert diagnosis(plain) == f"failed: {refusal.value}"
            db.execute(remedy)
        with citeboard.open(plain) as board:
            board.ask(RENT, [write(room, "lease.txt", LEASE)])
            assert diagnosis(plain).startswith("ok: Postgres")
            db.execute(f"ALTER TABLE jobs OWNER TO {admin.user}; GRANT SELECT ON jobs TO {name}")
            assert diagnosis(plain).startswith("failed: This role may not read and write")
            db.execute(f"GRANT INSERT, UPDATE, DELETE ON jobs TO {name}")
            assert diagnosis(plain).startswith("warning:") and "cannot finish a purge" in diagnosis(plain)
            assert UNSWEPT in board.remove("lease.txt", purge=True).out_of_reach


def test_a_refused_login_is_no_passing_fault_and_an_absent_server_is(board_location):
    address = place_of(board_location)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for wrong, kind, cause in [
            (replace(address, password="hunter22"), citeboard.Error, "password authentication failed"),
            (replace(address, server=f"{address.server}_x"), citeboard.Error, "does not exist"),
            (replace(address, server=f"127.0.0.1:{unused.getsockname()[1]}/x"), Unreachable, "refused"),
        ]:
            with pytest.raises(citeboard.Error, match=cause) as refusal:
                citeboard.open(wrong)
            assert type(refusal.value) is kind and wrong.password not in str(refusal.value)


def test_the_password_reaches_no_output_file_or_row(board_location, room, tmp_path, caplog):
    write(room, "task/documents/lease.txt", LEASE)
    write(room, "task/task.json", json.dumps({"title": "Rent", "instructions": RENT, "deliverables": {"a.md": "a.md"}}))
    said = ""
    for words in [
        ["run", room / "task", "--output-dir", "results"],
        ["run", room / "task", "--output-dir", "waiting", "--model", "agent"],
        ["copy", postgres.fresh_board()],
        *(["export", name] for name in ("board.json", "board.html")),
        ["backup", "monday.db"],
        ["restore", "board.json"],
        ["doctor"],
    ]:
        done = CliRunner().invoke(app, [*map(str, words), "--board", board_location, "--json"], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        said += done.output
    with serving(board_location) as api:
        said += api.get("/api/health").raise_for_status().text
    files = b"".join(file.read_bytes() for file in Path.cwd().rglob("*") if file.is_file())
    address = place_of(board_location)
    assert str(address) in said and str(address).encode() in files
    assert address.password.encode() not in (said + caplog.text).encode() + files + stored_bytes(board_location)
