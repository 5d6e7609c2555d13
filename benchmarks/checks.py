"""`check` with no model: the labelled rooms, and contracts that have nothing to do with one another.

The rules were developed on these rooms, so unseen ones will score lower.
"""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchmarks.figures import Figure, read_rows
from citeboard.checks.room import check_room
from citeboard.checks.scan import Scan
from citeboard.documents.reading import read_file
from citeboard.records.documents import Document, Span
from citeboard.records.findings import Spotted
from citeboard.search import terms
from citeboard.text.quantities import same_value

_ROOMS = ("trade-finance", "clinical-trial")
_GROUPS = {
    "mechanical": ("name_variant", "arithmetic", "words_vs_figures", "broken_reference", "missing_document"),
    "conflict": ("conflict",),
}
_BASELINE = "unequal figures in passages that share three terms"
_COPIES = 10
_CONSONANTS = "bcdfghjklmnpqrstvwxz"


def run(data: Path) -> list[Figure]:
    return [*_rooms(data / "matters"), *_unrelated(_read(data / "legalbench_rag" / "documents"))]


def _rooms(matters: Path) -> Iterator[Figure]:
    rooms = [(_read(matters / name / "documents"), read_rows(matters / name / "labels.jsonl")) for name in _ROOMS]
    ours = [(documents, labels, _findings(documents)) for documents, labels in rooms]
    plain = [(documents, labels, _plain_conflicts(documents)) for documents, labels in rooms]
    for group, kinds in _GROUPS.items():
        for measure, value, baseline in zip(
            ("recall", "precision"), _score(ours, kinds), _score(plain, kinds), strict=True
        ):
            yield Figure(f"rooms: {group} {measure}", value, *((baseline, _BASELINE) if group == "conflict" else ()))


def _unrelated(contracts: list[Document]) -> Iterator[Figure]:
    seconds = []
    for copies in (1, _COPIES):
        documents = (_renamed(one, copy, len(contracts)) for copy in range(copies) for one in contracts)
        started = time.process_time()
        conflicts = sum(candidate.is_likely for matter in check_room(documents) for candidate in matter.candidates)
        seconds.append(time.process_time() - started)
        yield Figure(f"{len(contracts) * copies} unrelated contracts: conflicts reported", conflicts)
        yield Figure(f"{len(contracts) * copies} unrelated contracts: CPU seconds", seconds[-1])
    yield Figure(f"time at {_COPIES} times the size, as a multiple", seconds[1] / seconds[0])


def _read(folder: Path) -> list[Document]:
    files = [(str(path.relative_to(folder)), path.read_bytes()) for path in sorted(folder.rglob("*.*"))]
    read = [(f"{name}/{one.member}".rstrip("/"), one.content) for name, data in files for one in read_file(name, data)]
    return [Document(id, name, content) for id, (name, content) in enumerate(read) if content]


def _renamed(document: Document, copy: int, count: int) -> Document:
    """A copy whose parties, people and codes are others. Every word keeps its length, so the structure still fits."""
    if not copy:
        return document
    content, shifted = document.content, _CONSONANTS[copy:] + _CONSONANTS[:copy]
    cipher = str.maketrans(_CONSONANTS + _CONSONANTS.upper(), shifted + shifted.upper())
    common = set(re.findall(r"\b[a-z]+", content.text)) | {"inc", "ltd", "llc", "corp", "section", "article", "exhibit"}

    def rename(text: str) -> str:
        return re.sub(
            r"\b[A-Z][A-Za-z]+", lambda word: word[0] if word[0].lower() in common else word[0].translate(cipher), text
        )

    parties = [replace(party, name=rename(party.name)) for party in content.parties]
    renamed = replace(content, text=rename(content.text), title=rename(content.title), parties=parties)
    return Document(document.id + copy * count, f"{copy}/{document.name}", renamed)


def _findings(documents: list[Document]) -> list[Spotted]:
    matters = list(check_room(documents))
    conflicts = [one.finding for matter in matters for one in matter.candidates if one.is_likely]
    return conflicts + [one for matter in matters for one in matter.mechanical]


def _plain_conflicts(documents: list[Document]) -> list[Spotted]:
    passages = [
        (scan.span(passage), set(terms(scan.text[passage.start : passage.end])), figures)
        for scan in map(Scan, documents)
        for passage, figures in scan.passages()
        if figures
    ]
    return [
        Spotted("conflict", "", "", "low", (a, b))
        for (a, our_terms, ours), (b, their_terms, theirs) in combinations(passages, 2)
        if a.document != b.document
        and len(our_terms & their_terms) >= 3
        and {same_value(x, y) for x in ours for y in theirs} - {None} == {False}
    ]


def _score(
    rooms: Sequence[tuple[list[Document], list[dict[str, Any]], list[Spotted]]], kinds: Sequence[str]
) -> tuple[float, float]:
    """A finding meets a label if it is of its kind and cites the decisive words of every side."""
    recalled, right = [], []
    for documents, all_labels, all_findings in rooms:
        texts = {one.id: one.content.text for one in documents}
        labels = [one for one in all_labels if one["kind"] in kinds]
        met = [[_meets(one, label, texts) for label in labels] for one in all_findings if one.kind in kinds]
        recalled += [any(row[index] for row in met) for index in range(len(labels))]
        right += map(any, met)
    return sum(recalled) / len(recalled), sum(right) / max(1, len(right))


def _meets(finding: Spotted, label: dict[str, Any], texts: dict[int, str]) -> bool:
    def holds(span: Span, key: str) -> bool:
        return _folded(key) in _folded(texts[span.document][span.start : span.end])

    cites_all = all(any(holds(span, side["key"]) for span in finding.citations) for side in label["sides"])
    return finding.kind == label["kind"] and cites_all


def _folded(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()
