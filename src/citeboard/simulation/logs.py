"""The event log: one JSON object a line, only ever added to. Another system's log in this form is measured alike."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from citeboard.documents.decoding import Undecodable, decode
from citeboard.governance.interactions import Interaction
from citeboard.governance.metrics import measure
from citeboard.governance.payoffs import Payoffs
from citeboard.records.errors import Error
from citeboard.simulation.results import MeasuredLog
from citeboard.simulation.scenario import Scenario
from citeboard.simulation.world import Log

_MOST_BYTES = 500_000_000


class _Event(msgspec.Struct):
    event: str = "interaction"


class _Start(msgspec.Struct):
    payoff: Payoffs = Payoffs()


@contextmanager
def appending(file: Path, scenario: Scenario) -> Iterator[Log]:
    if file.suffix.lower() != ".jsonl":
        raise Error(f"{file} cannot be an event log. Give it the ending .jsonl.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a+b") as log:
            if log.tell():
                log.seek(-1, os.SEEK_END)
                log.write(b"" if log.read(1) == b"\n" else b"\n")

            def write(event: str, fields: object) -> None:
                log.write(b'{"event":"%s",%s\n' % (event.encode(), msgspec.json.encode(fields)[1:]))

            seed = scenario.simulation.seed or 0
            write("start", {"scenario": scenario.scenario_id, "seed": seed, "payoff": scenario.payoff})
            yield write
    except OSError as failure:
        raise Error(f"{file} cannot be written ({failure.strerror}). Choose another place for the log.") from failure


def measure_log(file: str | os.PathLike[str]) -> MeasuredLog:
    """The metrics of a JSONL log, overall and for each initiator. A line needs only `p` and `accepted`."""
    payoffs, runs = Payoffs(), 0
    interactions: list[Interaction] = []
    for number, line in enumerate(_text(Path(file)).split("\n"), 1):
        try:
            event = msgspec.json.decode(line, type=_Event).event if line.strip() else None
            if event == "start":
                payoffs, runs, interactions = msgspec.json.decode(line, type=_Start).payoff, runs + 1, []
            elif event == "interaction":
                interactions.append(msgspec.json.decode(line, type=Interaction))
        except (msgspec.DecodeError, RecursionError) as failure:
            problem = str(failure).replace("`", "").replace("$.", "")
            raise Error(f"Line {number} of {file} cannot be read: {problem}. Mend or remove it.") from None
    if not interactions and not runs:
        raise Error(f"{file} holds no interaction. Give one JSON object a line, with “p” and “accepted”.")
    by_agent = defaultdict(list)
    for work in interactions:
        by_agent[work.initiator].append(work)
    return MeasuredLog(
        log=os.fspath(file),
        runs=max(runs, 1),
        metrics=asdict(measure(interactions, payoffs)),
        agents={name: asdict(measure(own, payoffs)) for name, own in sorted(by_agent.items()) if name},
    )


def _text(file: Path) -> str:
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise Error(f"{file} is over {_MOST_BYTES:,} bytes. Split it.")
        return decode(data) if (data := file.read_bytes()) else ""
    except OSError as failure:
        raise Error(f"{file} cannot be read ({failure.strerror}). Check its name.") from failure
    except Undecodable as failure:
        raise Error(f"{file} is not text. Give a JSONL file.") from failure
