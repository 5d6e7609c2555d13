"""Kills a process that is writing to a board, again and again, and counts acknowledged writes that are lost.

Half of the kills come at a random moment. The others come at a named point: just before or just after the commit of
one kind of journal record.
"""

import itertools
import json
import os
import random
import signal
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import citeboard
from benchmarks.figures import Figure
from citeboard.store.database import Store
from citeboard.store.journal import Transaction

RECORDS = (
    *("added", "changed", "renamed", "admitted", "round", "computed", "posted", "completed"),
    *("leased", "call_answered", "decided", "snapshot", "purged", "backed_up"),
)
POINTS = [(kind, when) for kind in RECORDS for when in ("before", "after")]
BOARD_LIFE = 25  # kills, so that checking all that was acknowledged stays quick


class Tally(NamedTuple):
    kills: int
    acknowledged: int
    lost: list[str]
    unverified: list[str]


def run(data: Path) -> list[Figure]:
    tally = endure(200, seed=1)
    return [
        Figure("kills", tally.kills),
        Figure("acknowledged writes checked after them", tally.acknowledged),
        Figure("acknowledged writes lost", len(tally.lost)),
        Figure("problems that verify found", len(tally.unverified)),
    ]


def endure(kills: int, seed: int) -> Tally:
    chance, points = random.Random(seed), itertools.cycle(random.Random(seed).sample(POINTS, len(POINTS)))
    killed, acknowledged, lost, unverified = 0, 0, [], []
    with mock.patch.dict(os.environ, CITEBOARD_EMBEDDINGS="off"):
        while killed < kills:
            with tempfile.TemporaryDirectory() as scratch:
                folder, promises = Path(scratch), list[dict[str, Any]]()
                _work(folder, "warm-up", promises.append, turns=1)
                for _ in range(min(BOARD_LIFE, kills - killed)):
                    point = next(points) if killed % 2 else None
                    promises += _work_until_killed(folder, f"life{killed}", point, chance.uniform(0, 0.5))
                    killed += 1
                    with citeboard.open(folder / "board") as board:
                        unverified += board.verify().problems
                        lost += _broken(board, folder, promises)
                acknowledged += len(promises)
    return Tally(killed, acknowledged, lost, unverified)


def _work_until_killed(folder: Path, life: str, point: tuple[str, str] | None, delay: float) -> list[dict[str, Any]]:
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            if point:
                _die_at(*point)
            _work(folder, life, lambda promise: os.write(writing, f"{json.dumps(promise)}\n".encode()), turns=50)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writing)
    if point is None:
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
    with os.fdopen(reading) as pipe:
        promises = [json.loads(line) for line in pipe]
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL:
        raise RuntimeError(f"The writer was not killed at {point}: it failed, or never got there.")
    return promises


def _die_at(kind: str, when: str) -> None:
    record, write, recorded = Transaction.record, Store.write, set()

    def noting(self: Transaction, kind: str, **facts: Any) -> int:
        recorded.add(kind)
        return record(self, kind, **facts)

    def die_if(now: str) -> None:
        if now == when and kind in recorded:
            os.kill(os.getpid(), signal.SIGKILL)

    @contextmanager
    def dying(self: Store) -> Iterator[Transaction]:
        with write(self) as tx:
            yield tx
            die_if("before")
        die_if("after")

    mock.patch.object(Transaction, "record", noting).start()
    mock.patch.object(Store, "write", dying).start()


def _work(folder: Path, life: str, acknowledge: Callable[[dict[str, Any]], object], turns: int) -> None:
    room = folder / "room"
    room.mkdir(exist_ok=True)
    with citeboard.open(folder / "board") as board:
        for turn in range(turns):
            name, secret = f"{life}-{turn}.txt", f"zq{life.replace('-', '')}x{turn}qz"
            draft = room / f"draft-{name}"
            draft.write_text(f"Lease {life} {turn}\n\nThe monthly rent is $900.\n")
            board.add([room])
            draft.write_text(text := f"Lease {life} {turn}\n\nThe monthly rent is ${1000 + turn}.\n")
            board.add([room])
            draft.rename(room / name)
            board.add([room])
            acknowledge({"document": name, "text": text})

            answer = board.ask("What is the monthly rent?", documents=[name])
            acknowledge({"run": answer.run, "claim": answer.claims[0].text})
            board.decide(answer.claims[0].id, "confirm", by=life)
            acknowledge({"entry": answer.claims[0].id, "by": life})

            waiting = board.ask("Is rent due?", documents=[name], model="agent")
            job = board.next_job(waiting.run).job
            reply = {"state": "found", "claims": [{"text": "Rent is due.", "passages": [2]}]}
            assert job is not None and board.submit_job(job.grant, json.dumps(reply)).accepted
            acknowledge({"run": waiting.run, "claim": "Rent is due."})

            acknowledge({"snapshot": board.snapshot(f"after {name}").label})
            (room / f"secret-{name}").write_text(f"The password is {secret}.")
            board.add([room])
            board.remove(f"secret-{name}", purge=True)
            acknowledge({"purged": secret})
            board.backup(folder / "backup.db")


def _broken(board: citeboard.Board, folder: Path, promises: list[dict[str, Any]]) -> list[str]:
    stored = b"".join(file.read_bytes() for file in (folder / "board").iterdir())
    labels = {snapshot.label for snapshot in board.history().snapshots}

    def kept(promise: dict[str, Any]) -> bool:
        match promise:
            case {"document": name, "text": text}:
                return bool(board.text(name).text == text)
            case {"run": run, "claim": claim}:
                return [one["text"] for one in board.resume(run).model_dump()["claims"]] == [claim]
            case {"entry": id, "by": by}:
                decision = board.trace(id).entry.decision
                return decision is not None and decision.by == by
            case {"snapshot": label}:
                return label in labels
            case _:
                return promise["purged"].encode() not in stored

    return [json.dumps(promise) for promise in promises if not kept(promise)]
