import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest

from citeboard.documents import limits
from citeboard.documents.pool import read_files
from citeboard.documents.reading import read_file
from citeboard.records.errors import Error
from tests.support.containers import zipped

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# Python imports this as each reading process starts. It makes the text reader misbehave on request.
SABOTAGE = """
import os, subprocess, sys, time
from citeboard.documents.progress import still_working
from citeboard.documents.readers import plain

print("noise while starting", end="", flush=True)
read_plain = plain.read_plain

def sabotaged(text):
    print("noise while reading", flush=True)
    if text == "crash":
        os._exit(9)
    if text == "exhaust":
        bytes(2**60)
    if text == "plod":
        for _ in range(25):
            time.sleep(0.1)
            still_working()
    if text == "hang":
        child = subprocess.Popen([sys.executable, "-I", "-c", "import time; time.sleep(120)"])
        with open(os.environ["PIDS"], "a") as pids:
            print(os.getpid(), child.pid, file=pids)
        time.sleep(120)
    return read_plain(text)

plain.read_plain = sabotaged
"""


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(SABOTAGE)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PIDS", str(tmp_path / "pids"))
    return tmp_path / "pids"


def files(*texts):
    return [(text, "a.log", text.encode()) for text in texts]


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.025)
    return False


def hanging_processes(pids):
    assert eventually(lambda: pids.exists() and pids.read_text().endswith("\n"))
    return [int(pid) for pid in pids.read_text().split()]


def has_ended(pid):
    try:
        os.kill(pid, 0)
        # An orphan stays listed until it is reaped, which in a container may be never.
        return sys.platform == "linux" and Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except (ProcessLookupError, FileNotFoundError):
        return True


def test_results_are_those_of_read_file_in_the_order_given():
    given = [(n, f"{n}.{('log', 'txt', 'pdf')[n % 3]}", b"Rent is due. " * (n * 37 % 50)) for n in range(40)]
    with ThreadPoolExecutor() as thread:
        results = thread.submit(lambda: list(read_files(given, processes=2))).result()
    assert results == [(key, read_file(name, data)) for key, name, data in given]


def test_input_is_drawn_lazily():
    drawn = count()
    results = read_files(((n, "a.log", b"Rent.") for n in drawn), processes=1)
    assert [key for key, _ in islice(results, 3)] == [0, 1, 2]
    results.close()
    assert next(drawn) < 25


def test_a_little_plain_text_needs_no_process_and_a_missing_python_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert next(read_files([(1, "a.txt", b"Rent.")]))[1][0].state == "read"
    with pytest.raises(Error, match="could not be started"):
        list(read_files(files("Rent.")))


def test_a_crash_or_lack_of_memory_costs_one_file(sabotage):
    results = dict(read_files(files("Before.", "crash", "exhaust", "After."), processes=1))
    assert [documents[0].state for documents in results.values()] == ["read", "failed", "failed", "read"]
    assert "crashed" in results["crash"][0].reason
    assert "memory" in results["exhaust"][0].reason


def test_a_crash_inside_an_archive_costs_one_member(sabotage):
    ((_, documents),) = read_files([(1, "a.zip", zipped({"a.txt": "One.", "b.txt": "crash", "c.txt": "Two."}))])
    assert [parsed.state for parsed in documents] == ["read", "failed", "read"]


@posix_only
def test_a_hang_is_stopped_and_slow_progress_is_not(sabotage, monkeypatch):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 2)
    results = dict(read_files(files("hang", "plod", "After."), processes=2))
    assert [documents[0].state for documents in results.values()] == ["failed", "read", "read"]
    assert "no progress for 2 seconds" in results["hang"][0].reason
    assert eventually(lambda: all(map(has_ended, hanging_processes(sabotage))))


@posix_only
def test_closing_the_generator_ends_every_process(sabotage):
    results = read_files(files("First.", "hang"), processes=1)
    next(results)
    pids = hanging_processes(sabotage)
    results.close()
    assert eventually(lambda: all(map(has_ended, pids)))


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_nothing_outlives_an_unguarded_script_beside_a_json_py(sabotage, tmp_path, ending):
    (tmp_path / "temp").mkdir()
    (tmp_path / "work").mkdir()
    for module in ("json", "queue"):
        (tmp_path / "work" / f"{module}.py").write_text("raise SystemExit('imported from the working folder')")
    (tmp_path / "script.py").write_text(f"""
import signal, sys
from citeboard.documents.pool import read_files
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.path[:0] = ["", {str(tmp_path / "site")!r}]
try:
    list(read_files([(1, "a.log", b"hang")]))
except KeyboardInterrupt:
    pass
""")
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        cwd=tmp_path / "work",
        env=os.environ | {"TMPDIR": str(tmp_path / "temp")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as script:
        pids = hanging_processes(sabotage)
        os.killpg(script.pid, getattr(signal, ending))
        assert script.stdout.read() == b""
    assert eventually(lambda: all(map(has_ended, pids)))
    assert not list((tmp_path / "temp").iterdir())
