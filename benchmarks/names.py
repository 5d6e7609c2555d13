"""Same party or not, on OpenSanctions' name pairs.

The rules were developed on the even curated rows, so the odd ones show what to expect of unseen pairs.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, utils

from benchmarks.figures import Figure, read_rows
from citeboard.text.names import blocking_keys, match_names

Pair = dict[str, Any]
_BASELINE = "token sort ratio above 80"


def run(data: Path) -> list[Figure]:
    pairs = read_rows(data / "name_pairs" / "labels.jsonl")
    curated = [pair for pair in pairs if pair["hand_curated"]]
    groups = {
        "curated": curated,
        "curated, development half": curated[::2],
        "curated, held-out half": curated[1::2],
        "synthetic": [pair for pair in pairs if not pair["hand_curated"]],
    }
    figures = [
        Figure(f"{group}: {measure}", score(rows, _ours), score(rows, _plain), _BASELINE)
        for group, rows in groups.items()
        for measure, score in (("F1", _f1), ("different parties kept apart", _kept_apart))
    ]
    matched = [pair for pair in pairs if _ours(pair)]
    indexed = sum(bool(blocking_keys(pair["name1"]) & blocking_keys(pair["name2"])) for pair in matched)
    return [*figures, Figure("matches that share a blocking key", indexed / len(matched))]


def _ours(pair: Pair) -> bool:
    return match_names(pair["name1"], pair["name2"]) > 0.5


def _plain(pair: Pair) -> bool:
    return fuzz.token_sort_ratio(pair["name1"], pair["name2"], processor=utils.default_process) > 80


def _f1(pairs: list[Pair], same: Callable[[Pair], bool]) -> float:
    claimed = [pair for pair in pairs if same(pair)]
    return 2 * sum(pair["answer"] for pair in claimed) / (len(claimed) + sum(pair["answer"] for pair in pairs))


def _kept_apart(pairs: list[Pair], same: Callable[[Pair], bool]) -> float:
    different = [pair for pair in pairs if not pair["answer"]]
    return sum(not same(pair) for pair in different) / len(different)
