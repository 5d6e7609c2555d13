"""Each part is killed in mid-run, with calls in flight. No stored reply may be lost, and none applied twice."""

import json
import os
import signal
import subprocess
from collections import Counter

import pytest

from citeboard.runtimes import catalogue
from citeboard.store import journal, schema
from tests.support.cluster import FEE, Gate, Temporal, calls, every_fee, fees, patched, wait_until
from tests.support.governed import TASK, furnish
from tests.support.model_server import MODEL
from tests.support.postgres import Postgres
from tests.support.rooms import COMMAND, LEASE, write
from tests.support.scripted_runtimes import Scripted, kind_of

pytestmark = pytest.mark.cluster
ORDERS = 8

DIES_IN_ITS_LAST_STEP = """
import os
from citeboard.store import runs
conclude = runs.conclude
runs.conclude = lambda *arguments: (conclude(*arguments), os.kill(os.getpid(), 9))
"""
STOPS_BEFORE_ITS_LAST_COMMIT = """
import os, signal
from citeboard.runtimes import table
from citeboard.runtimes.step import Conclusion

def advance(view):
    if isinstance(step := table.advance(view), Conclusion):
        os.kill(os.getpid(), signal.SIGSTOP)
    return step

table.RUNTIME = table.RUNTIME._replace(advance=advance)
"""


def repeated(server):
    return sorted(prompt for prompt, times in Counter(server.prompts).items() for _ in range(times - 1))


def assert_whole(board, run="r1"):
    table = board.show(run)
    assert (table.outcome, fees(table), board.verify().problems) == ("completed", every_fee(ORDERS), [])
    with board._store.read() as db:
        assert len(db.execute(schema.replies.select()).all()) == ORDERS
        assert len(db.execute(schema.entries.select()).all()) == ORDERS


def test_a_killed_workers_jobs_are_taken_over_in_every_runtime(cluster, room, background):
    """All five runs are writing when it dies. Only those calls are made again."""

    def reply(prompt):
        return (gate if kind_of(prompt) in ("section", "draft", "integrator") else Scripted())(prompt)

    board, workers, server = cluster()
    (doomed,), gate = workers.start(), Gate(0, 5, Scripted())
    server.script(reply)
    board.add([write(room, "lease.txt", LEASE)])
    asked = [background(board.ask, f"{TASK} For {name}.", model=MODEL, runtime=name) for name in catalogue.NAMES]
    gate.await_full()
    doomed.kill(), gate.opened.set(), workers.start()
    answers = [one.result(120) for one in asked]
    assert all(answer.outcome == "completed" and answer.claims[-1].verified for answer in answers)
    made, jobs = calls(board), len({(call.job, call.attempt) for call in calls(board)})
    assert Counter(call.state for call in made) == {"answered": jobs, "lost": 5}
    assert (len(server.prompts), board.verify().problems) == (jobs + 5, [])


def test_the_client_and_then_the_worker_that_advances_are_killed(cluster, room):
    board, workers, server = cluster()
    (fragile,), gate = workers.start(command=patched(DIES_IN_ITS_LAST_STEP)), Gate(2, 2)
    server.script(gate)
    words = [*COMMAND, "table", furnish(room, ORDERS), "--column", FEE, "--model", MODEL, "--concurrency", "2"]
    client = subprocess.Popen([*words, *workers.where])
    gate.await_full()
    client.kill(), client.wait(), gate.opened.set()
    assert (fragile.wait(60), len(server.prompts)) == (-signal.SIGKILL, ORDERS)  # it went on with no client
    assert board.show("r1").outcome == "running"
    workers.start()
    again = subprocess.run([*words, *workers.where, "--json"], capture_output=True, timeout=120, check=True)
    assert (json.loads(again.stdout)["run"], repeated(server)) == ("r1", [])
    assert_whole(board)


def test_stopped_workers_that_wake_apply_nothing(cluster, room, background):
    """One holds replies that differ from those that took their place. The other holds the run's last step."""

    def reply(prompt):
        is_first, row = server.prompts.count(prompt) == 1, gate(prompt)
        if is_first and prompt in gate.held:
            row["cells"][0]["value"] = "$666"
        return row

    board, workers, server = cluster()
    (sleeper,), gate = workers.start(), Gate(0, 2)
    server.script(reply)
    asked = background(board.table, [FEE], [furnish(room, ORDERS)], model=MODEL, concurrency=2)
    gate.await_full()
    sleeper.send_signal(signal.SIGSTOP), gate.opened.set()
    (advancing,) = workers.start(command=patched(STOPS_BEFORE_ITS_LAST_COMMIT))
    wait_until(lambda: os.waitid(os.P_PID, advancing.pid, os.WSTOPPED | os.WNOHANG))
    assert Counter(call.state for call in calls(board)) == {"answered": ORDERS, "lost": 2}
    sleeper.send_signal(signal.SIGCONT)
    wait_until(lambda: all(call.state == "answered" for call in calls(board)))  # what they cost is now known
    asked.result(120)
    with board._store.read() as db:
        position = journal.head(db)
    advancing.send_signal(signal.SIGCONT), advancing.terminate()  # it finishes its step first
    assert (advancing.wait(60), repeated(server)) == (0, sorted(gate.held))
    with board._store.read() as db:
        assert journal.head(db) == position
    assert_whole(board)


def test_temporal_is_killed_and_comes_back(cluster, room, tmp_path, background, caplog):
    with Temporal(tmp_path / "temporal.db") as temporal:
        board, workers, server = cluster(temporal=temporal.address)
        workers.start(), server.script(gate := Gate(2, 2))
        asked = background(board.table, [FEE], [furnish(room, ORDERS)], model=MODEL, concurrency=2)
        gate.await_full()
        temporal.kill(), gate.opened.set()
        wait_until(lambda: "does not answer" in caplog.text)
        assert Counter(call.state for call in calls(board)) == {"answered": 4}
        temporal.start()
        asked.result(120)
    assert repeated(server) == []
    assert_whole(board)


def test_temporal_loses_everything_and_the_worker_dies_with_it(cluster, room, background):
    with Temporal() as temporal:
        board, workers, server = cluster(temporal=temporal.address)
        workers.start(), server.script(gate := Gate(2, 2))
        asked = background(board.table, [FEE], [furnish(room, ORDERS)], model=MODEL, concurrency=2)
        gate.await_full()
        temporal.kill(), workers.kill(), gate.opened.set()
        temporal.start(), workers.start()
        asked.result(120)
    assert repeated(server) == sorted(gate.held)
    assert_whole(board)


def test_postgres_is_killed_and_the_replies_that_came_meanwhile_are_kept(cluster, room, background):
    with Postgres() as postgres:
        board, workers, server = cluster(postgres.fresh_board())
        workers.start(), server.script(gate := Gate(2, 2))
        asked = background(board.table, [FEE], [furnish(room, ORDERS)], model=MODEL, concurrency=2)
        gate.await_full()
        postgres.kill(), gate.opened.set()
        wait_until(lambda: "A reply waits" in workers.log())
        postgres.start()
        asked.result(120)
        assert repeated(server) == []
        assert_whole(board)
