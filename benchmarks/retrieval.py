"""Does search find the clause among 174 contracts, and the page in a filing?"""

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import fmean

import pypdfium2

import citeboard
from benchmarks.bm25 import BM25, chunks
from benchmarks.contracts import is_held_back, room_of
from benchmarks.figures import Figure, read_rows

_BUDGETS = (2000, 8000)
_HITS = 100
_PAGES = 5
_OPENING = 3000


def run(data: Path) -> list[Figure]:
    return [*clauses(data / "legalbench_rag"), *pages(data / "financebench")]


def clauses(folder: Path) -> list[Figure]:
    rows = read_rows(folder / "labels.jsonl")
    subsets = sorted({row["subset"] for row in rows})
    rows.sort(key=lambda row: row["documents"])  # so that each contract is loaded once
    results = defaultdict(list)
    with room_of(folder / "documents") as room:
        plain = _Plain(room.texts)
        for row in rows:
            path = folder / row["documents"][0]
            gold = room.gold(path, row["evidence"])
            found = [(hit.document, hit.start, hit.end) for hit in room.board.search(row["question"], limit=_HITS).hits]
            for method, spans in (("ours", found), ("plain", plain.search(row["question"]))):
                for budget in _BUDGETS:
                    recall = _recall(spans, room.names[path], gold, budget)
                    results[method, budget, row["subset"], "all"].append(recall)
                    if is_held_back(path.name):
                        results[method, budget, row["subset"], "held back"].append(recall)
    groups = [(f"{len(rows)} questions", subsets, "all"), ("held-back documents", subsets, "held back")]
    groups += [(subset, [subset], "all") for subset in subsets]
    return [
        Figure(
            f"legalbench_rag recall at {budget:,} characters, {label}",
            *(fmean(fmean(results[method, budget, name, part]) for name in names) for method in ("ours", "plain")),
            "BM25 after choosing the document",
        )
        for label, names, part in groups
        for budget in _BUDGETS
    ]


def pages(folder: Path) -> list[Figure]:
    rows = read_rows(folder / "labels.jsonl")
    by_page = cache(lambda name: BM25(_page_texts(folder / name)))
    results = []
    with tempfile.TemporaryDirectory() as scratch, citeboard.open(scratch) as board:
        board.add([folder / "documents"])
        for row in rows:
            name, gold = row["documents"][0], {evidence["page"] for evidence in row["evidence"]}
            hits = board.search(row["question"], documents=[Path(name).name], limit=_HITS).hits
            ours = list(dict.fromkeys(hit.page for hit in hits))
            plain = [index + 1 for index in by_page(name).ranked(row["question"])]
            results.append((is_held_back(name), *(not gold.isdisjoint(found[:_PAGES]) for found in (ours, plain))))
    parts = {"all": results, "held-back": [result for result in results if result[0]]}
    return [
        Figure(
            f"financebench gold page in five, {label} {len(part)} questions",
            fmean(ours for _, ours, _ in part),
            fmean(plain for _, _, plain in part),
            "BM25 by page",
        )
        for label, part in parts.items()
    ]


class _Plain:
    """Told where the set's questions stop naming their document, it matches that part against each one's opening."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._names = list(texts)
        self._openings = BM25([text[:_OPENING] for text in texts.values()])
        self._indexes: dict[str, tuple[list[tuple[int, int]], BM25]] = {}

    def search(self, question: str) -> list[tuple[str, int, int]]:
        naming, _, topic = question.rpartition(";")
        name = self._names[self._openings.ranked(naming)[0]]
        if name not in self._indexes:
            spans = chunks(self._texts[name])
            self._indexes[name] = spans, BM25([self._texts[name][start:end] for start, end in spans])
        spans, index = self._indexes[name]
        return [(name, *spans[number]) for number in index.ranked(topic)]


def _recall(spans: Iterable[tuple[str, int, int]], document: str, gold: set[int], budget: int) -> float:
    covered: set[int] = set()
    for name, start, end in spans:
        length = min(end - start, budget)
        budget -= length
        if name == document:
            covered.update(range(start, start + length))
    return len(covered & gold) / len(gold)


def _page_texts(path: Path) -> list[str]:
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]
