"""The cluster as its user meets it: commands, settings, credentials, and a worker's own options."""

import json
import signal
import subprocess
import time
from contextlib import closing

import pytest

import citeboard
from citeboard.board.workspace import Workspace
from citeboard.remote import staging
from tests.support.cluster import (
    FEE,
    Gate,
    Workers,
    calls,
    every_fee,
    fee_row,
    fees,
    free_port,
    histories,
    in_transit,
    patched,
    shared_temporal,
    wait_until,
)
from tests.support.gateway import Gateway
from tests.support.governed import furnish
from tests.support.model_server import KEY, MODEL
from tests.support.rooms import COMMAND, LEASE, RENT, run, run_json, write

pytestmark = pytest.mark.cluster
API_KEY = "key-of-the-gateway"


def health(*words):
    checks = json.loads(run("doctor", *words, "--json").stdout)["checks"]
    return {check["name"]: (check["state"], check["detail"]) for check in checks}


def test_waiting_for_a_worker_detaching_and_a_worker_that_is_told_to_stop(cluster, room, tmp_path):
    board, workers, server = cluster()
    checks = health(*workers.where)
    assert (checks["temporal"][0], checks["workers"][0]) == ("ok", "failed")
    with closing(Workspace(workers.board, workers.temporal)) as workspace, pytest.raises(citeboard.Error) as raised:
        workspace.upload([("lease.txt", LEASE.encode())], local_only=False)  # a browser is not kept waiting
    assert "No worker is polling" in str(raised.value)
    server.script(gate := Gate(0, 2))
    words = ["table", furnish(room, 4), "--column", FEE, "--model", MODEL, "--concurrency", "2", *workers.where]
    with (said := tmp_path / "said").open("w") as log:
        client = subprocess.Popen([*COMMAND, *words], stderr=log)
    try:
        wait_until(lambda: "No worker is polling" in said.read_text())
        (worker,) = workers.start()
        gate.await_full()
        client.send_signal(signal.SIGINT)
        assert client.wait(30) == 130 and "`citeboard cancel r1` ends it" in said.read_text()
    finally:
        client.kill()
    state, detail = health(*workers.where, "--model", MODEL)["workers"]
    assert (state, server.address in detail) == ("ok", True)

    worker.terminate()
    wait_until(lambda: "Stopping" in workers.log())
    gate.opened.set()
    assert (worker.wait(30), [call.state for call in calls(board)]) == (0, ["answered"] * 2)
    workers.start()
    assert (run_json(*words)["outcome"], len(server.prompts)) == ("completed", 4)
    assert KEY not in workers.log() and board._store.location.password not in workers.log()


def test_a_long_round_continues_as_new_and_the_rate_holds_across_workers(cluster, room):
    def reply(prompt):
        came.append(time.monotonic())
        return fee_row(prompt)

    small = "from citeboard.cluster import steps, workflows\nsteps.MOST_JOBS, workflows._MOST_EVENTS = 5, 20"
    (board, workers, server), came = cluster(), []
    workers.start("--calls-per-minute", "120", count=2, command=patched(small))
    server.script(reply)
    assert fees(board.table([FEE], [furnish(room, 20)], model=MODEL, concurrency=20)) == every_fee(20)
    assert len(came) == 20 and came[-1] - came[0] > (20 - 5) / 2  # Temporal allows a small burst
    assert len(histories(board)["r1"]) >= 4


def test_staged_files_are_found_again_and_a_purge_reaches_them(cluster, room, tmp_path, monkeypatch):
    board, workers, _ = cluster()
    with citeboard.open(workers.board) as embedded:
        embedded.add([lease := write(tmp_path, "lease.txt", LEASE)])
    lease.write_text(LEASE + "\n6. Zanzibarite.\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(staging._Lot, "results", lambda lot: signal.raise_signal(signal.SIGINT))
        board.add([lease, furnish(room, 2)])
    assert in_transit(board) == {"unread": 3}
    board.remove("lease.txt", purge=True)
    assert not in_transit(board)
    workers.start()
    assert [one.state for one in board.add([room]).documents] == ["added"] * 2 and not in_transit(board)


def test_tls_a_client_certificate_and_a_key(tmp_path, room, monkeypatch):
    """The board is a folder, which the processes of one machine can share."""
    with Gateway(shared_temporal(), API_KEY, tmp_path) as gateway:
        for name, value in gateway.environment.items():
            monkeypatch.setenv(name, value)
        with Workers(tmp_path / "board", gateway.address, tmp_path) as workers:
            workers.start()
            assert "$4,000" in run_json("ask", RENT, write(room, "lease.txt", LEASE), *workers.where)["answer"]

        def refusal(**changes):
            with monkeypatch.context() as patch, citeboard.open(workers.board, temporal=gateway.address) as board:
                for name, value in changes.items():
                    patch.setenv(f"TEMPORAL_{name}", value) if value else patch.delenv(f"TEMPORAL_{name}")
                with pytest.raises(citeboard.Error) as raised:
                    board.check()
            assert API_KEY not in str(raised.value)
            return str(raised.value)

        assert "TEMPORAL_API_KEY" in refusal(API_KEY=f"not-the-{API_KEY}")
        assert "TLS failed" in refusal(TLS_SERVER_CA_CERT_PATH=None)
        assert "TEMPORAL_TLS_" in refusal(TLS_CLIENT_CERT_PATH=None, TLS_CLIENT_KEY_PATH=None)
        assert "nowhere.pem cannot be read" in refusal(TLS_CLIENT_KEY_PATH="nowhere.pem")
        assert "no namespace elsewhere" in refusal(NAMESPACE="elsewhere")


def test_a_server_that_is_not_there_leaves_nothing_in_the_board(tmp_path, room):
    with citeboard.open(tmp_path / "board", temporal=f"127.0.0.1:{free_port()}") as board:
        with pytest.raises(citeboard.Error, match="No connection could be made to Temporal"):
            board.add([furnish(room, 1)])
        assert not in_transit(board)
        assert board.status().documents  # a look at the board reads what has changed in this process
