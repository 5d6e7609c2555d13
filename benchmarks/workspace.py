"""The web workspace as its own process: readers during a run, a long agreement, and a table of 2,000 rows."""

import http.client
import os
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import citeboard
from benchmarks.figures import Figure
from tests.support import browser
from tests.support.model_server import MODEL, ModelServer
from tests.support.rooms import LEASE, RENT, write
from tests.support.scripted_swarm import ScriptedSwarm
from tests.support.workspace import Client, serve_command

READERS = 20
SECONDS = 15
ROWS = 2000
REPLY_SECONDS = 0.5
BASELINE, DRAFT = "commitment-letter.docx", "draft-credit-agreement.docx"


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as model:
        model.script(lambda prompt: time.sleep(REPLY_SECONDS) or ScriptedSwarm()(prompt))
        settings = {"XDG_CONFIG_HOME": f"{scratch}/config", "CITEBOARD_EMBEDDINGS": "off", **model.environment()}
        with mock.patch.dict(os.environ, settings):
            yield from _matters(data, Path(scratch, "matters"))
            yield from _long_table(Path(scratch))


def _matters(data: Path, folder: Path) -> Iterator[Figure]:
    with citeboard.open(folder) as board:
        board.add(sorted((data / "matters").glob("*/documents")))
        comparison = board.compare(BASELINE, DRAFT)
    with serve_command(folder) as api:
        api.perform("ask", question=RENT, model=MODEL, effort="quick")  # so that its client is loaded
        pages = [
            *("documents", "runs", f"runs/{comparison.run}", "entries?query=fee"),
            *(f"entries/{comparison.findings[0].id}", f"source?document={BASELINE}", f"source?document={DRAFT}"),
        ]
        idle, _ = _read(api, pages, None)
        orders = {
            "a swarm's run": {"command": "ask", "question": "Write a memo on every amount.", "model": MODEL},
            "a local run": {"command": "table", "sets": ["contract-review", "obligations"]},
        }
        for name, order in orders.items():
            live = api.do("runs", **order, effort="thorough")["run"]
            seconds, errors = _read(api, [*pages, f"runs/{live}", f"runs/{live}/work"], live)
            measure = f"{READERS} readers that never rest, during {name}: 95th percentile, ms"
            yield Figure(measure, _high(seconds), _high(idle), "no run")
            yield Figure("  median, ms", 1000 * statistics.median(seconds), 1000 * statistics.median(idle), "no run")
            yield Figure(f"  errors in {len(seconds):,} requests", errors)
            if "model" in order:
                yield Figure("  calls that the run made meanwhile", api.read(f"runs/{live}")["usage"]["calls"])
            api.post(f"/api/runs/{live}/cancel")
        if browser.executable():
            yield _opening(api, comparison.run)


def _read(api: Client, pages: list[str], live: str | None) -> tuple[list[float], int]:
    """How long each request took, and how many failed: for `SECONDS`, or until the run ends."""
    over = threading.Event()

    def reader(seed: int) -> list[tuple[float, int]]:
        chance, timings = random.Random(seed), []
        connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port)
        while not over.is_set():
            started = time.perf_counter()
            connection.request("GET", f"/api/{chance.choice(pages)}", headers={"Authorization": f"Bearer {api.token}"})
            reply = connection.getresponse()
            reply.read()
            timings.append((time.perf_counter() - started, reply.status))
        connection.close()
        return timings

    deadline = time.monotonic() + SECONDS
    with ThreadPoolExecutor(READERS) as threads:
        readers = threads.map(reader, range(READERS))
        try:
            while time.monotonic() < deadline and (not live or api.read(f"runs/{live}")["outcome"] == "running"):
                time.sleep(0.2)
        finally:
            over.set()
        timings = [timing for theirs in readers for timing in theirs]
    return [seconds for seconds, _ in timings], sum(status != 200 for _, status in timings)


def _high(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20)[-1]


def _opening(api: Client, comparison: str) -> Figure:
    """From the click until the frame after the passage is marked, with the agreement not yet in the page."""
    from playwright.sync_api import sync_playwright

    click = """async (chip) => {
        const started = performance.now();
        chip.click();
        do await new Promise(requestAnimationFrame); while (!document.querySelector(".sheet mark"));
        await new Promise(requestAnimationFrame);
        return performance.now() - started;
    }"""
    with sync_playwright() as playwright, browser.launch(playwright) as chromium:
        page = chromium.new_page(**browser.DESK)
        page.goto(f"{api.address}#/runs/{comparison}")
        page.locator(".sheet mark").first.wait_for()
        timings = []
        for index in range(9):
            page.keyboard.press("Escape")
            timings.append(page.locator(".cite", has_text=DRAFT).nth(3 * index).evaluate(click))
    return Figure("a citation in 392,000 characters, click to highlight: median ms", statistics.median(timings))


def _long_table(scratch: Path) -> Iterator[Figure]:
    chance = random.Random(0)
    for number in range(ROWS):
        write(scratch / "leases", f"lease {number}.txt", LEASE.replace("4,000", f"{chance.randrange(500, 90_000):,}"))
    with citeboard.open(scratch / "table") as board:
        table = board.table([RENT, "What is the security deposit?", "What is the governing law?"], [scratch / "leases"])
    with serve_command(scratch / "table") as api:

        def took(**parameters: object) -> float:
            started = time.perf_counter()
            api.read(f"runs/{table.run}", **parameters)
            return 1000 * (time.perf_counter() - started)

        api.read("runs")
        yield Figure(f"a table of {ROWS:,} rows: first page, ms", took())
        yield Figure("  sorted by amount, ms", took(sort=1))
        yield Figure("  filtered by amount, ms", took(where="1 > $40,000"))
        yield Figure("  next page, ms", took(sort=1, offset=100))
        api.do(f"entries/{table.rows[0].cells[0].id}/decide", verdict="confirm")
        yield Figure("  again after a decision, ms", took())
