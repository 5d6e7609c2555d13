"""An agent's writes and searches on a blackboard of 100,000 entries, through the SDK's client in this process."""

import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from anyio.from_thread import start_blocking_portal
from mcp import Client

import citeboard
from benchmarks.figures import Figure
from citeboard.board.blackboards import adding, state
from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.sight import Sight, looking
from citeboard.board.wiring import Wiring
from citeboard.documents.places import reading
from citeboard.ingest.reindex import index_entries
from citeboard.mcp.server import Server
from citeboard.records.content import Kind
from citeboard.records.documents import Span
from citeboard.records.entries import NoteDetail, Posting
from citeboard.records.hashing import short_id
from citeboard.records.observer import Observer
from citeboard.store import blackboards

ENTRIES = 100_000
CONTRACTS = 20
CALLS = 200
_WARM_UP = 10


class Sentence(NamedTuple):
    name: str
    span: Span
    quote: str
    words: str


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        contracts = data / "legalbench_rag" / "documents"
        wiring = Wiring(folder, Observer(), create=True)
        with closing(wiring.store):
            desk = Desk(wiring, [contracts])
            id = state.create(desk, "Review the contracts")["blackboard_id"]
            files = random.Random(0).sample(sorted(contracts.rglob("*.txt")), CONTRACTS)
            adding.add_files(desk, list(map(str, files)), id)
            sentences = list(_sentences(desk))
            fill(desk, id, sentences)
            yield from measure(desk, id, sentences)
        with citeboard.open(folder) as board:
            yield Figure("  status: seconds", _took(board.status)[0])
            yield Figure("  verify: seconds", _took(board.verify)[0])
            yield Figure("  purge of one contract: seconds", _took(partial(board.remove, files[0], purge=True))[0])


def _sentences(desk: Desk) -> Iterator[Sentence]:
    with looking(desk) as sight:
        for id, version in sight.shelf.versions.items():
            name, content = sight.shelf.documents[id].name, sight.content(version)
            for one in content.passages:
                if one.kind is Kind.PARAGRAPH and 60 <= one.end - one.start <= 300:
                    quote = content.text[one.start : one.end]
                    yield Sentence(name, Span(id, one.start, one.end), quote, reading(content, one))


def _finding(sentence: Sentence, chance: random.Random) -> str:
    """Most of a sentence's words, so that each entry has dozens of near twins to be compared with."""
    return " ".join(word for word in sentence.words.split() if chance.random() > 0.2)


def fill(desk: Desk, id: str, sentences: Sequence[Sentence]) -> None:
    """In bulk, through the store: every row and index is as the tools leave it, but no contradiction is sought."""
    chance, endless = random.Random(1), cycle(sentences)
    for first in range(0, ENTRIES, 5000):
        postings = [
            Posting(
                id=short_id("e", number),
                kind="observation",
                text=_finding(sentence, chance),
                detail=NoteDetail(),
                citations=(sentence.span,),
            )
            for number, sentence in enumerate(islice(endless, 5000), first)
        ]
        with desk.store.write() as tx:
            sight = Sight(desk, tx.db)
            blackboards.post(tx, id, [(one, "grounded") for one in postings], sight.shelf.versions, sight.content)
            index_entries(tx.db, sight.content)


def measure(desk: Desk, id: str, sentences: Sequence[Sentence]) -> Iterator[Figure]:
    chance = random.Random(2)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(Server(desk))) as client:

        def call(tool: str, **arguments: Any) -> None:
            result = portal.call(client.call_tool, tool, {"blackboard_id": id, **arguments})
            assert not result.is_error and not result.structured_content.get("rejected"), result

        def write(sentence: Sentence) -> None:
            source = {"document": sentence.name, "evidence": sentence.quote}
            call("bb_add_entries", entries=[{"content": _finding(sentence, chance), "source": source}])

        def search(sentence: Sentence) -> None:
            call("bb_search", query=" ".join(chance.sample(sentence.words.split(), 5)))

        baselines = _one_file(sentences, Path(desk.store.folder) / "baseline.json")
        for (name, act), (how, baseline) in zip([("write", write), ("search", search)], baselines, strict=True):
            chosen = chance.sample(sentences, CALLS + _WARM_UP)
            waits, work = zip(*[_took(partial(act, sentence)) for sentence in chosen][_WARM_UP:], strict=True)
            yield Figure(f"{name} among {ENTRIES:,} entries: median ms", 1e3 * statistics.median(waits), baseline, how)
            yield Figure("  95th percentile", 1e3 * statistics.quantiles(waits, n=20)[-1])
            yield Figure("  CPU: median ms", 1e3 * statistics.median(work))
            yield Figure("  CPU: 95th percentile", 1e3 * statistics.quantiles(work, n=20)[-1])
        for tool in ("bb_list", "bb_get_state", "bb_convergence"):
            yield Figure(f"  {tool}: seconds", _took(partial(call, tool))[0])


def _one_file(sentences: Sequence[Sentence], file: Path) -> list[tuple[str, float]]:
    """A board kept as one JSON file, with no check of anything."""
    kept = [{"content": one.words, "evidence": one.quote} for one in islice(cycle(sentences), ENTRIES)]
    write = _took(lambda: file.write_text(json.dumps(kept)))[0]
    search = _took(lambda: [entry for entry in kept if "terminat" in entry["content"].lower()])[0]
    file.unlink()
    return [("rewriting one JSON file", 1e3 * write), ("a scan in memory for one word", 1e3 * search)]


def _took(act: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    started, working = time.perf_counter(), time.process_time()
    act()
    return time.perf_counter() - started, time.process_time() - working
