"""Runs a command as a process of its own, and says what it took."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

CITEBOARD = str(Path(sys.executable).with_name("citeboard"))


class Took(NamedTuple):
    seconds: float
    cpu_seconds: float  # with that of the processes it started
    megabytes: float  # the most that it and they held together
    output: str


def took(*command: object, watch_memory: bool = False, environment: Mapping[str, str] = {}) -> Took:
    started, peak = time.perf_counter(), 0
    as_installed = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile("w+") as printed:
        process = subprocess.Popen(list(map(str, command)), stdout=printed, env={**as_installed, **environment})
        while watch_memory and not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(0.02)
        _, status, usage = os.wait4(process.pid, 0)
        printed.seek(0)
        output = printed.read()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{command[:2]} ended with status {process.returncode}")
    return Took(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / 1e6, output)


def _resident_bytes(pid: int) -> int:
    """Of a process and all below it, on Linux."""
    folder = Path("/proc", str(pid))
    try:
        own = int((folder / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = [int(child) for task in folder.glob("task/*/children") for child in task.read_text().split()]
    except OSError:
        return 0
    return own + sum(map(_resident_bytes, children))
