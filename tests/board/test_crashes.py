import os
import signal
import subprocess
import threading

import pytest

import citeboard
from benchmarks.kills import endure
from tests.support.model_server import MODEL, claiming
from tests.support.rooms import COMMAND, LEASE, RENT, run_json, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")
RIGHT = claiming("The monthly rent is $4,000.", "monthly rent is")


@pytest.mark.slow
def test_kills_lose_no_acknowledged_write():
    tally = endure(12, seed=2)
    assert (tally.kills, tally.lost, tally.unverified) == (12, [], [])
    assert tally.acknowledged > 12


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.slow
def test_a_run_stopped_in_a_call_goes_on_with_the_same_command(board, room, server, board_location, stop):
    board.add([write(room, "lease.txt", LEASE)])
    called, stopped = threading.Event(), threading.Event()
    server.script(lambda prompt: called.set() or (stopped.wait(60) and ""), RIGHT)
    words = ["ask", RENT, "--model", MODEL, "--board", str(board_location)]
    with subprocess.Popen([*COMMAND, *words], stderr=subprocess.PIPE, text=True) as asking:
        assert called.wait(60)
        asking.send_signal(stop)
        assert "Traceback" not in asking.stderr.read()
    stopped.set()
    assert asking.returncode == {signal.SIGKILL: -9, signal.SIGINT: 130}[stop]
    answer = board.ask(RENT, model=MODEL)
    assert (answer.run, answer.state, answer.usage.calls, board.verify().ok) == ("r1", "found", 2, True)
    # The lost call costs its whole reservation, which allows for a reply of full length.
    assert answer.usage.cost_usd > 8000 * 0.6 / 1e6


@pytest.mark.slow
def test_two_processes_start_and_fill_one_board(room, tmp_path):
    for number in range(12):
        write(room, f"note{number}.txt", f"Crate {number} weighs {number + 10} kg.")
    words = [*COMMAND, "add", str(room), "--board", str(tmp_path / "shared")]
    adding = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait(120) for process in adding] == [0, 0]
    status = run_json("status", "--board", tmp_path / "shared")
    assert [document["version"] for document in status["documents"]] == [1] * 12
    with citeboard.open(tmp_path / "shared") as board:
        assert board.verify().ok
