"""What windows cost to read, and how often the coherence check fails neighbours that are sound."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean
from time import process_time

from benchmarks.figures import Figure
from citeboard.continuity import check_coherence
from citeboard.continuity.coherence import contradiction
from citeboard.continuity.statements import read_statement
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.documents.windows import DEFAULT_SIZE, windows
from citeboard.records.content import Content

_INSTRUCTIONS = 1500  # characters sent with every window
_SMALL = 1500
_EVERY = 4  # of the contracts


def run(data: Path) -> list[Figure]:
    paths = sorted((data / "legalbench_rag" / "documents").rglob("*.txt"))[::_EVERY]
    contents = [find_structure(read_plain(path.read_text(encoding="utf-8"))) for path in paths]
    return [*_costs(contents), *_false_failures(contents), *_pairs()]


def _costs(contents: list[Content]) -> Iterator[Figure]:
    """In characters, with each line numbered as a prompt numbers it."""
    for size in (DEFAULT_SIZE, _SMALL):
        made = [window for content in contents for window in windows(content, size)]
        sent = [
            window.packet.characters + sum(len(f"[{n}] {line.text}\n") for n, line in enumerate(window.lines, 1))
            for window in made
        ]
        yield Figure(f"size {size}: mean window with its packet", mean(sent))
        yield Figure(f"size {size}: largest window with its packet", max(sent))
        if size == DEFAULT_SIZE:
            ratio = (sum(sent) + _INSTRUCTIONS * len(sent)) / sum(len(content.text) for content in contents)
            yield Figure(f"size {size}: prompt characters per source character", ratio, 1.0, "the text alone")


def _false_failures(contents: list[Content]) -> Iterator[Figure]:
    """A signed contract is taken to be coherent, so every failure counts as false."""
    for size in (DEFAULT_SIZE, _SMALL):
        texts = [[[line.text for line in window.lines] for window in windows(content, size)] for content in contents]
        read_statement.cache_clear()
        began = process_time()
        results = [check_coherence(before, after) for text in texts for before, after in pairwise(text)]
        yield Figure(f"size {size}: CPU ms for a pair of windows", 1000 * (process_time() - began) / len(results))
        name = f"size {size}: of {len(results)} neighbouring pairs, failed for"
        yield Figure(f"{name} a contradiction", sum(bool(result.contradictions) for result in results))
        yield Figure(f"{name} drift", sum(result.drift for result in results))


def _pairs() -> Iterator[Figure]:
    """Model-written and model-labelled. They have since been used to mend faults, so they are no longer unseen."""
    lines = Path(__file__).with_name("sentence_pairs.txt").read_text(encoding="utf-8").splitlines()
    pairs = [line.split(" | ") for line in lines]
    read_statement.cache_clear()
    began = process_time()
    found = [contradiction(a, b) is not None for _, a, b in pairs]
    yield Figure("CPU ms for a pair of uncached sentences", 1000 * (process_time() - began) / len(pairs))
    for label in ("close", "reworded", "compatible"):
        ours = [is_found for is_found, pair in zip(found, pairs, strict=True) if pair[0] == label]
        plain = [_differ_slightly(a, b) for one, a, b in pairs if one == label]
        yield Figure(f"{len(ours)} {label} pairs: flagged", mean(ours), mean(plain), "most words shared, but not all")


def _differ_slightly(a: str, b: str) -> bool:
    ours, theirs = set(a.lower().split()), set(b.lower().split())
    return 0.5 <= len(ours & theirs) / len(ours | theirs) < 1
