"""`compare` with the local worker: term sheets against drafts, and versions against their redlines."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Any, NamedTuple

import citeboard
from benchmarks.figures import Figure, read_rows
from citeboard.checks.comparison.versions import Revision
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.structure import find_structure
from citeboard.records.documents import Document
from citeboard.search import terms

_Row = dict[str, Any]
_LONGEST_QUOTE, _MOST_CITATIONS = 1500, 6
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


class _Quote(NamedTuple):
    document: str
    start: int
    end: int
    words: str = ""


class _Found(NamedTuple):
    kind: str
    quotes: list[_Quote]


def run(data: Path) -> list[Figure]:
    return [*_matters(data), *_redlines(data / "credit_redlines"), *_redlines(data / "terms_versions"), _growth(data)]


def _compared(baseline: Path, draft: Path) -> tuple[list[_Found], list[str]]:
    with tempfile.TemporaryDirectory() as folder, citeboard.open(folder) as board:
        findings = board.compare(baseline, draft, model="local").findings
        texts = [board.text(path.name).text for path in (baseline, draft)]
    quotes = ([_Quote(one.document, one.start, one.end, one.quote) for one in found.citations] for found in findings)
    return [_Found(finding.kind, cited) for finding, cited in zip(findings, quotes, strict=True)], texts


def _matters(data: Path) -> Iterator[Figure]:
    ours: dict[str, list[bool]] = defaultdict(list)
    plain: dict[str, list[bool]] = defaultdict(list)
    for matter in sorted((data / "matters").iterdir()):
        pair = json.loads((matter / "matter.json").read_text(encoding="utf-8"))
        if pair["baseline"]:
            names, labels = (pair["baseline"], pair["draft"]), read_rows(matter / "labels.jsonl")
            findings, texts = _compared(*(matter / "documents" / name for name in names))
            for marks, found in ((ours, findings), (plain, list(_by_shared_words(names, texts)))):
                for measure, passed in _marks(labels, found):
                    marks[measure].append(passed)
    for measure in sorted(ours):
        yield Figure(
            f"matters: {measure}", mean(ours[measure]), mean(plain[measure] or [0]), "shared words, same digits"
        )


def _by_shared_words(names: Sequence[str], texts: Sequence[str]) -> Iterator[_Found]:
    """Each sentence of the baseline against the draft's that is most like it; changed if that lacks its digits."""
    ours, theirs = (
        [_Quote(name, *one.span(), one[0]) for one in re.finditer(r"(?:[^.\n]|\.(?!\s))+", text)]
        for name, text in zip(names, texts, strict=True)
    )
    worded = [(set(terms(quote.words)), quote) for quote in theirs]
    for term in ours:
        words = set(terms(term.words))
        _, best = max(worded, key=lambda pair: len(words & pair[0]) / (len(words | pair[0]) or 1))
        is_same = set(_FIGURE.findall(term.words)) <= set(_FIGURE.findall(best.words))
        yield _Found("conforming" if is_same else "changed", [term, best])


def _marks(labels: list[_Row], findings: list[_Found]) -> Iterator[tuple[str, bool]]:
    for label in labels:
        kind, sides = label["kind"], label["sides"]
        on_term = [finding for finding in findings if _cites(finding, sides[:1])]
        yield f"{kind} recall", any(one.kind == kind and _cites(one, sides) for one in on_term)
        if kind in ("changed", "conforming"):
            yield "terms placed", any(_cites(finding, sides) for finding in on_term[:3])
        if kind in ("changed", "omitted"):
            yield "deviations not passed as fine", any(finding.kind != "conforming" for finding in on_term)
    for finding in findings:
        if finding.kind != "review":
            is_right = any(label["kind"] == finding.kind and _cites(finding, label["sides"]) for label in labels)
            yield f"{finding.kind} precision", is_right


def _cites(finding: _Found, sides: list[_Row]) -> bool:
    return all(any(_shows(quote, side) for quote in finding.quotes[:_MOST_CITATIONS]) for side in sides)


def _shows(quote: _Quote, side: _Row) -> bool:
    """It holds the label's decisive words, and twenty characters of the passage around them."""
    cited, wanted, key = (
        re.sub(r"[\W_]+", " ", text.casefold()).strip() for text in (quote.words, side["quote"], side["key"])
    )
    if quote.document != side["document"] or len(quote.words) > _LONGEST_QUOTE or key not in cited:
        return False
    shared = SequenceMatcher(None, cited, wanted, autojunk=False).find_longest_match().size
    return shared >= min(20, len(cited), len(wanted))


def _redlines(folder: Path) -> Iterator[Figure]:
    """A change is found if a finding cites any of its paragraph. Changes to cover and contents count neither way."""
    pairs = defaultdict(list)
    for row in read_rows(folder / "labels.jsonl"):
        pairs[tuple(folder / name for name in row["documents"])].append(row)
    marks: dict[tuple[str, bool], list[bool]] = defaultdict(list)
    for paths, rows in pairs.items():
        findings, texts = _compared(*paths)
        for is_ours, found in ((True, findings), (False, list(_line_diff([path.name for path in paths], texts)))):
            scored = [row for row in rows if row.get("kind", "text") == "text"]
            marks["recall", is_ours] += [any(_touches(one, row) for one in found) for row in scored]
            for one in found:
                touched = [row for row in rows if _touches(one, row)]
                if not touched or any(row in scored for row in touched):
                    marks["precision", is_ours].append(bool(touched))
    for measure in ("recall", "precision"):
        ours, plain = mean(marks[measure, True]), mean(marks[measure, False])
        yield Figure(f"{folder.name}: changed paragraphs, {measure}", ours, plain, "line diff")


def _line_diff(names: Sequence[str], texts: Sequence[str]) -> Iterator[_Found]:
    old, new = (list(re.finditer(r"\S.*", text)) for text in texts)
    matcher = SequenceMatcher(None, [line[0] for line in old], [line[0] for line in new], autojunk=False)
    for tag, a, b, c, d in matcher.get_opcodes():
        for name, lines in zip(names, (old[a:b], new[c:d]), strict=True):
            yield from (_Found("changed", [_Quote(name, *line.span())]) for line in lines if tag != "equal")


def _touches(finding: _Found, row: _Row) -> bool:
    return any(
        Path(side["document"]).name == quote.document and quote.start < side["end"] and side["start"] < quote.end
        for quote in finding.quotes
        for side in row["evidence"]
    )


def _growth(data: Path) -> Figure:
    """Time per character on one agreement three times over, as a multiple of that on the agreement itself."""
    folder = max((data / "credit_redlines/documents").iterdir(), key=lambda one: (one / "after.txt").stat().st_size)
    texts, seconds = [(folder / name).read_text(encoding="utf-8") for name in ("before.txt", "after.txt")], []
    for copies in (1, 3):
        contents = (find_structure(read_plain("\n\n".join([text] * copies))) for text in texts)
        baseline, draft = (Document(id, "", content) for id, content in enumerate(contents))
        started = process_time()
        Revision(baseline, draft).findings()
        seconds.append((process_time() - started) / copies)
    return Figure("versions: time per character at three times the size", seconds[1] / seconds[0], 1.0, "linear")
