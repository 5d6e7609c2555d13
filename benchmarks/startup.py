"""Whole processes, as a user waits for them."""

import random
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, read_rows
from benchmarks.processes import CITEBOARD, took

QUESTIONS = 20


def run(data: Path) -> Iterator[Figure]:
    def median_seconds(*command: object) -> float:
        return statistics.median(took(*command).seconds for _ in range(9))

    empty = median_seconds(sys.executable, "-c", "pass")
    yield Figure("citeboard --help: seconds", median_seconds(CITEBOARD, "--help"), empty, "python -c pass")

    folder = data / "legalbench_rag"
    first, *follow_ups = random.Random(0).sample(read_rows(folder / "labels.jsonl"), QUESTIONS + 1)
    with tempfile.TemporaryDirectory() as board:
        opening = took(CITEBOARD, "ask", first["question"], folder / "documents", "--board", board).seconds
        # Each is a new question, mostly on a contract of which nothing is embedded yet.
        seconds = [took(CITEBOARD, "ask", row["question"], "--board", board).seconds for row in follow_ups]
        unnamed = [
            took(CITEBOARD, "ask", row["question"].rpartition("; ")[2], "--board", board).seconds
            for row in {row["question"].rpartition("; ")[2]: row for row in follow_ups}.values()
        ]
    yield Figure("follow-up ask on 174 contracts: median seconds", statistics.median(seconds), opening, "the first ask")
    yield Figure(f"  slowest of {QUESTIONS}", max(seconds))
    yield Figure("  naming no contract: median", statistics.median(unnamed))
    yield Figure("  naming no contract: slowest", max(unnamed))
