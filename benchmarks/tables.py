"""Review tables with the local worker, on CUAD's 41 terms asked in plain words.

The contracts are shuffled with seed 0. Thresholds were set on some of the first 66; the next 30 are held back.
A citation is right if it overlaps a labelled span for that term.
"""

import math
import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import citeboard
from benchmarks import table_filings
from benchmarks.figures import Figure, read_rows
from benchmarks.table_questions import QUESTIONS
from citeboard.search import terms

HELD_BACK = slice(66, 96)
_BASELINE = "BM25's best three sentences, if the best has half the question's weight"
_SENTENCE = re.compile(r"\S.{0,800}?(?:[.;](?=\s)|\n\n|\Z)|\S.{0,800}", re.DOTALL)

Spans = list[tuple[int, int]]


class Outcome(NamedTuple):
    expected: Spans  # empty if the contract has no such term
    cited: Spans


def run(data: Path) -> list[Figure]:
    folder = data / "cuad_terms"
    contracts = read_rows(folder / "labels.jsonl")
    random.Random(0).shuffle(contracts)
    return measure("30 held-back contracts", folder, contracts[HELD_BACK]) + table_filings.run(data)


def measure(name: str, folder: Path, contracts: list[dict[str, Any]]) -> list[Figure]:
    paths = [(folder / contract["documents"][0]).resolve() for contract in contracts]
    with tempfile.TemporaryDirectory() as scratch, citeboard.open(scratch) as board:
        rows = {row.document: row for row in board.table(QUESTIONS.values(), paths, model="local").rows}
    ours, plain = [], []
    for contract, path in zip(contracts, paths, strict=True):
        baseline = _Bm25(path.read_bytes().decode())
        for (term, question), cell in zip(QUESTIONS.items(), rows[path.name].cells, strict=True):
            expected = [(span["start"], span["end"]) for span in contract["fields"][term]["evidence"]]
            ours.append(Outcome(expected, [(citation.start, citation.end) for citation in cell.citations]))
            plain.append(Outcome(expected, baseline.cite(question)))
    return [
        Figure(f"{name}: right clause cited where there is one", _right(ours, 3), _right(plain, 3), _BASELINE),
        Figure(f"{name}: right clause cited first", _right(ours, 1), _right(plain, 1), _BASELINE),
        Figure(f"{name}: not found where there is none", _silent(ours), _silent(plain), _BASELINE),
    ]


def _right(outcomes: list[Outcome], most: int) -> float:
    return mean(
        any(start < right and left < end for start, end in cited[:most] for left, right in expected)
        for expected, cited in outcomes
        if expected
    )


def _silent(outcomes: list[Outcome]) -> float:
    return mean(not cited for expected, cited in outcomes if not expected)


class _Bm25:
    def __init__(self, text: str) -> None:
        self._sentences = {match.span(): Counter(terms(match[0])) for match in _SENTENCE.finditer(text)}
        self._holding = Counter(term for counts in self._sentences.values() for term in counts)
        self._length = mean(counts.total() for counts in self._sentences.values())

    def cite(self, question: str) -> Spans:
        total = len(self._sentences)
        weights = {
            term: math.log(1 + (total - self._holding[term] + 0.5) / (self._holding[term] + 0.5))
            for term in terms(question)
        }

        def score(span: tuple[int, int]) -> float:
            counts = self._sentences[span]
            damping = 1.2 * (0.25 + 0.75 * counts.total() / self._length)
            return sum(weight * counts[term] / (counts[term] + damping) for term, weight in weights.items())

        best = sorted(self._sentences, key=score, reverse=True)[:3]
        held = sum(weight for term, weight in weights.items() if term in self._sentences[best[0]])
        return best if 2 * held >= sum(weights.values()) else []
