"""Hands files to reading processes and gives their results back in order."""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple, TypeVar

import msgspec

from citeboard.documents.formats import detect
from citeboard.documents.parsed import Parsed
from citeboard.documents.pool.process import Died, ReadingProcess
from citeboard.documents.reading import read_file

K = TypeVar("K")

# How far the pool reads ahead of its caller: far enough that one slow file does not idle the other cores.
_FILES_AHEAD_PER_PROCESS = 16
_BYTES_AHEAD = 128_000_000
# So much plain text is read sooner than a process starts, and no parser of binary files touches it.
_BYTES_IN_PROCESS = 256_000
_BYTES_THAT_BLOAT = 16_000_000  # a process that gave so much keeps hundreds of megabytes that it no longer needs
_MOST_PROCESSES = 16  # the caller stores results one at a time, and cannot keep up with more


def read_files(
    files: Iterable[tuple[K, str, bytes]], *, processes: int | None = None
) -> Generator[tuple[K, list[Parsed]], None, None]:
    """`read_file` for each (key, name, data), in the order given, on up to `processes` cores (by default, all).

    Input is drawn only as needed, in the caller's thread. Closing the generator ends every process.
    """
    pool = Pool(processes)
    ahead: deque[tuple[K, int, Future[list[Parsed]]]] = deque()
    bytes_ahead = 0
    try:
        for key, name, data in files:
            ahead.append((key, len(data), pool.submit(name, data)))
            bytes_ahead += len(data)
            while ahead and (
                ahead[0][2].done() or bytes_ahead > _BYTES_AHEAD or len(ahead) >= pool.size * _FILES_AHEAD_PER_PROCESS
            ):
                first, size, result = ahead.popleft()
                bytes_ahead -= size
                yield first, result.result()
        while ahead:
            first, _, result = ahead.popleft()
            yield first, result.result()
    finally:
        pool.close()


class _Job(NamedTuple):
    name: str
    data: bytes
    result: Future[list[Parsed]]


class Pool:
    """A thread tends each process. They are daemons, so that a generator left open cannot hold up Python's exit."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(_usable_cores(), _MOST_PROCESSES)
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._idle = threading.Semaphore(0)
        self._threads: list[threading.Thread] = []
        self._processes: dict[int, ReadingProcess] = {}  # by the thread that tends it
        self._starting = threading.Lock()
        self._closed = False
        self._in_process_bytes = _BYTES_IN_PROCESS

    def submit(self, name: str, data: bytes) -> Future[list[Parsed]]:
        job = _Job(name, data, Future())
        if len(data) <= self._in_process_bytes and _is_plain_text(name, data):
            self._in_process_bytes -= len(data)
            job.result.set_result(read_file(name, data))
            return job.result
        self._jobs.put(job)
        if not self._idle.acquire(blocking=False) and len(self._threads) < self.size:
            thread = threading.Thread(target=self._serve, name="citeboard-reader", daemon=True)
            thread.start()
            self._threads.append(thread)
        return job.result

    def close(self) -> None:
        with self._starting:
            self._closed = True
            for process in list(self._processes.values()):
                process.kill()
        for _ in range(self.size):
            self._jobs.put(None)
        for thread in self._threads:
            thread.join(timeout=10)

    def _serve(self) -> None:
        try:
            while (job := self._jobs.get()) is not None and not self._closed:
                try:
                    job.result.set_result(self._read(job))
                except Exception as error:
                    job.result.set_exception(error)
                self._idle.release()
        finally:
            self._retire_process()

    def _read(self, job: _Job) -> list[Parsed]:
        """If a member of an archive or message kills its process, read the file again without that member."""
        lost: dict[str, str] = {}
        while process := self._own_process():
            try:
                packed = process.read(job.name, job.data, lost)
            except Died as death:
                self._retire_process()
                if not death.member or death.member in lost:
                    return [Parsed("", b"", None, "failed", death.reason)]
                lost[death.member] = death.reason
            else:
                if sum(map(len, packed)) > _BYTES_THAT_BLOAT:
                    self._retire_process()
                return [msgspec.msgpack.decode(document, type=Parsed) for document in packed]
        return []  # the pool has closed, and nobody is waiting

    def _own_process(self) -> ReadingProcess | None:
        thread = threading.get_ident()
        if thread in self._processes and self._processes[thread].has_ended():
            self._retire_process()  # killed while idle, which is no fault of the next file
        with self._starting:
            if not self._closed and thread not in self._processes:
                self._processes[thread] = ReadingProcess()
            return None if self._closed else self._processes[thread]

    def _retire_process(self) -> None:
        if process := self._processes.pop(threading.get_ident(), None):
            process.close()


def _is_plain_text(name: str, data: bytes) -> bool:
    try:
        return name.lower().endswith((".txt", ".md")) and detect(name, data[:4096]) in ("txt", "md")
    except Exception:  # whatever is wrong with it, a reading process will say
        return False


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:  # a container sees all of its host's cores, but may use only its quota
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(cores, round(int(quota) / int(period))))
    except (OSError, ValueError):
        return cores
