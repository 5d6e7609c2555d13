"""The export of 5,000 entries: how long it takes to write, and how soon Chromium makes it usable."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import networkx
from playwright.sync_api import Browser, CDPSession, sync_playwright

import citeboard
from benchmarks.figures import Figure
from citeboard.outputs import evidence
from tests.support import browser, swarmed
from tests.support.rooms import EXAMPLES

ENTRIES = 5000
VISITS = 5
FRAMES = 20
_PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"
_USE = f"""async () => {{
    const briefing = await {_PAINTED};
    location.hash = "map";
    await new Promise((done) => addEventListener("hashchange", done));
    await {_PAINTED};
    const search = document.querySelector("input[type=search]");
    search.value = "shipment";
    search.dispatchEvent(new Event("input"));
    document.querySelector(".eg-row").click();
    const usable = await {_PAINTED};
    if (!document.querySelector(".eg-words")) throw new Error("No entry opened.");
    return [briefing / 1000, usable / 1000];
}}"""
_PAN = """async (frames) => {
    document.querySelector("input[type=search]").value = "";
    document.querySelector("input[type=search]").dispatchEvent(new Event("input"));
    document.querySelector(".eg-zoom button:last-child").click();
    for (let frame = 0; frame < frames; frame++) {
        const key = frame % 2 ? "ArrowUp" : "ArrowDown";
        document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key }));
        await new Promise(requestAnimationFrame);
    }
}"""


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, citeboard.open(Path(scratch, "board")) as board:
        board.add(sorted(EXAMPLES.glob("*/documents")))
        swarmed.fill(board, ENTRIES)
        page, whole = Path(scratch, "map.html"), Path(scratch, "board.json")
        yield Figure(f"export of {ENTRIES:,} entries as .html: CPU seconds", _cpu(board.export, page))
        yield Figure("  megabytes", page.stat().st_size / 1e6)
        map = evidence.gather(board._store)
        springs = _cpu(networkx.spring_layout, _as_graph(map), seed=0, iterations=2)
        yield Figure("  of which the layout", _cpu(evidence.graph_data, map), springs, "networkx, 2 of its 50 rounds")
        yield Figure("  as .json: CPU seconds", _cpu(board.export, whole))
        yield Figure("  restoring that, with its verification", _cpu(board.restore, whole))
        with sync_playwright() as playwright, browser.launch(playwright) as chromium:
            for name, device in (("desk", browser.DESK), ("phone", browser.PHONE)):
                briefing, usable, cpu, frame, requests = zip(
                    *(_visit(chromium, page, device) for _ in range(VISITS)), strict=True
                )
                yield Figure(
                    f"{name} width: seconds until the briefing is painted, median", statistics.median(briefing)
                )
                yield Figure(
                    "  until the map is drawn, searched and an entry is open", statistics.median(usable), 2, "target"
                )
                yield Figure(f"  slowest of {VISITS}", max(usable))
                yield Figure("  the page's CPU seconds until then, median", statistics.median(cpu))
                yield Figure("  CPU milliseconds a frame, panning the whole map", statistics.median(frame))
                yield Figure("  network requests", sum(requests))


def _cpu(work, *arguments, **options) -> float:
    started = time.process_time()
    work(*arguments, **options)
    return time.process_time() - started


def _as_graph(map: evidence.EvidenceMap) -> networkx.Graph:
    graph = networkx.Graph((edge.source, edge.target) for edge in map.edges)
    graph.add_edges_from((index, f"d{one}") for index, node in enumerate(map.nodes) for one in node.sources)
    return graph


def _visit(chromium: Browser, file: Path, device: dict) -> tuple[float, ...]:
    """Times are the page's own, from the start of navigation, in a new context each time."""
    requests = []
    with chromium.new_page(**device) as page:
        page.on("request", lambda request: requests.append(request.url))
        meter = page.context.new_cdp_session(page)
        meter.send("Performance.enable")
        page.goto(file.as_uri())
        briefing, usable = page.evaluate(_USE)
        before = _renderer_seconds(meter)
        page.evaluate(_PAN, FRAMES)
        return briefing, usable, before, 1000 * (_renderer_seconds(meter) - before) / FRAMES, len(requests) - 1


def _renderer_seconds(meter: CDPSession) -> float:
    return next(one["value"] for one in meter.send("Performance.getMetrics")["metrics"] if one["name"] == "ProcessTime")
