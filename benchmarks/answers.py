"""Does the local worker cite what decides a question, and decline when nothing does?

The baseline quotes BM25's three best chunks, and declines if the best has under half of the question's words.
"""

import json
import re
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import citeboard
from benchmarks.bm25 import BM25, chunks
from benchmarks.contracts import Room, is_held_back, room_of, sample
from benchmarks.figures import Figure, read_rows
from citeboard.search import terms

_SAMPLE = 80
_CITATIONS = 3
_LONGEST_QUOTE = 1500
_HELD_BACK_MATTERS = ("clinical-trial", "software-licence")


class _Cited(NamedTuple):
    start: int
    end: int
    quote: str


# A measure, and whether we and the baseline passed it.
_Result = tuple[str, bool, bool]


def run(data: Path) -> list[Figure]:
    results = defaultdict(list)
    for measure, *passes in [*_matters(data / "matters"), *_terms(data), *_labelled(data)]:
        results[measure].append(passes)
    return [
        Figure(f"{measure} ({len(passes)})", *map(fmean, zip(*passes, strict=True)), "BM25")
        for measure, passes in sorted(results.items())
    ]


def _matters(folder: Path) -> Iterator[_Result]:
    for matter in sorted(path.parent for path in folder.glob("*/questions.jsonl")):
        with tempfile.TemporaryDirectory() as scratch, citeboard.open(scratch) as board:
            names = [document.name for document in board.add([matter / "documents"]).documents]
            texts = [board.text(name).text for name in names]
            for row in read_rows(matter / "questions.jsonl"):
                replies = _asked(board, row["question"]), _plain(texts, row["question"])
                measure = "unanswerable declined" if row["answer"] is None else "answer cited"
                ours, plain = (_shows(reply, row["evidence"]) if row["answer"] else not reply for reply in replies)
                yield f"matters: {measure}", ours, plain
                if matter.name in _HELD_BACK_MATTERS:
                    yield f"matters, held back: {measure}", ours, plain


def _terms(data: Path) -> Iterator[_Result]:
    questions = json.loads((data / "cuad_terms/categories.json").read_text(encoding="utf-8"))
    cells = [
        ((data / "cuad_terms" / row["documents"][0]).resolve(), questions[name], field.get("evidence") or [])
        for row in read_rows(data / "cuad_terms/labels.jsonl")
        for name, field in row["fields"].items()
    ]
    with room_of(data / "legalbench_rag/documents/cuad") as room:
        yield from _held_back("cuad_terms", room, cells)


def _labelled(data: Path) -> Iterator[_Result]:
    for name in ("contractnli", "tatqa"):
        rows = read_rows(data / name / "labels.jsonl")
        cells = [(data / name / row["documents"][0], row["question"], row["evidence"]) for row in rows]
        with room_of(data / name / "documents") as room:
            yield from _held_back(name, room, cells)


def _held_back(label: str, room: Room, cells: list[tuple[Path, str, list[dict[str, Any]]]]) -> Iterator[_Result]:
    """Each question is put to its own document."""
    for is_present, measure in ((True, "evidence cited"), (False, "declined where there is none")):
        chosen = [cell for cell in cells if is_held_back(cell[0].name) and bool(cell[2]) == is_present]
        for path, question, evidence in sample(chosen, _SAMPLE):
            name, gold = room.names[path], room.gold(path, evidence)
            replies = _asked(room.board, question, name), _plain([room.texts[name]], question)
            ours, plain = (_touches(reply, gold) if is_present else not reply for reply in replies)
            yield f"{label}, held back: {measure}", ours, plain


def _asked(board: citeboard.Board, question: str, *documents: str) -> list[_Cited]:
    answer = board.ask(question, documents=documents, model="local")
    citations = answer.citations[:_CITATIONS] if answer.state == "found" else []
    return [_Cited(citation.start, citation.end, citation.quote) for citation in citations]


def _plain(texts: list[str], question: str) -> list[_Cited]:
    spans = [_Cited(start, end, text[start:end]) for text in texts for start, end in chunks(text)]
    best = [spans[index] for index in BM25([span.quote for span in spans]).ranked(question)[:_CITATIONS]]
    asked = set(terms(question))
    return best if best and 2 * len(asked.intersection(terms(best[0].quote))) >= len(asked) else []


def _shows(reply: list[_Cited], evidence: list[dict[str, Any]]) -> bool:
    quotes = [_folded(cited.quote) for cited in reply if len(cited.quote) <= _LONGEST_QUOTE]
    return any(_folded(side["key"]) in quote for side in evidence for quote in quotes)


def _touches(reply: list[_Cited], gold: set[int]) -> bool:
    return any(not gold.isdisjoint(range(cited.start, cited.end)) for cited in reply)


def _folded(text: str) -> str:
    return re.sub(r"[\W_]+", " ", unicodedata.normalize("NFKC", text).casefold()).strip()
