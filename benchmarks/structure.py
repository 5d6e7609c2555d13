"""Structure found in real agreements: parties, cross-references, and how little an edit disturbs the windows."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache
from io import BytesIO
from pathlib import Path
from statistics import mean
from time import process_time

import docx
from docx.text.paragraph import Paragraph

from benchmarks.figures import Figure, read_rows
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.readers.word import read_word
from citeboard.documents.structure import find_structure
from citeboard.documents.windows import DEFAULT_SIZE, windows
from citeboard.records.content import Content

_PLAIN_PARTY = re.compile(r"((?:[A-Z][\w&.-]*,?\s+){1,6}(?i:inc|llc|ltd|corp|corporation|limited|l\.p)\b)")
_PLAIN_ALIAS = re.compile(r'\([^()"“]*["“]([^"”]+)["”]')
_FRONT = 3000
_EDITS = 12
_ADDED = "The parties shall review this provision together once in every year."


def run(data: Path) -> list[Figure]:
    return [*_parties(data), *_references(data), *_window_keys(data), _speed(data)]


@cache
def _read(path: Path) -> Content:
    return find_structure(read_plain(path.read_text(encoding="utf-8")))


def _letters(name: str) -> str:
    return re.sub(r"^the\s|[\W_]", "", name.lower())


def _parties(data: Path) -> Iterator[Figure]:
    """A name counts when its letters and digits are the label's own; a short name, when it is on that party."""
    folder = data / "cuad_parties"
    found, plain_found, right, plain_right, aliased, plain_aliased = ([] for _ in range(6))
    for row in read_rows(folder / "labels.jsonl"):
        content = _read((folder / row["documents"][0]).resolve())
        ours = {_letters(party.name): set(map(_letters, party.aliases)) for party in content.parties}
        plain = {}
        for name in _PLAIN_PARTY.finditer(content.text, 0, _FRONT):
            alias = _PLAIN_ALIAS.search(content.text, name.end(), name.end() + 400)
            plain[_letters(name[1])] = {_letters(alias[1])} if alias else set()
        labelled = {_letters(party["name"]): party["aliases"] for party in row["parties"]}
        for parties, names, precise, aliases in (
            (ours, found, right, aliased),
            (plain, plain_found, plain_right, plain_aliased),
        ):
            names += [name in parties for name in labelled]
            aliases += [_letters(alias) in parties.get(name, ()) for name in labelled for alias in labelled[name]]
            precise += [name in labelled for name in parties if row["complete"]]
    baseline = "capitalised words before a legal form"
    yield Figure("cuad_parties: parties found", mean(found), mean(plain_found), baseline)
    yield Figure("cuad_parties: found that are labelled (complete rows)", mean(right), mean(plain_right), baseline)
    yield Figure("cuad_parties: short names on the right party", mean(aliased), mean(plain_aliased), baseline)


def _references(data: Path) -> Iterator[Figure]:
    """Unlabelled: this counts the references that have a target, not whether it is the right one."""
    sets = {
        name: [_read(path.resolve()) for path in sorted((data / name / "documents").rglob("*.txt"))]
        for name in ("legalbench_rag", "credit_redlines")
    }
    sets["word_agreements"] = [_word(path.read_bytes()) for path in sorted((data / "word_agreements").glob("*.docx"))]
    for name, contents in sets.items():
        ours, plain = [], []
        for content in contents:
            line_starts = set(re.findall(r"(?im)^\s*(?:section\s+|article\s+)?([\dIVX]+(?:\.\d+)*)", content.text))
            for reference in content.references:
                if not reference.external and " " not in reference.label.removeprefix("Article "):
                    ours.append(reference.section is not None)
                    plain.append(reference.label.removeprefix("Article ").partition("(")[0] in line_starts)
        yield Figure(
            f"{name}: internal references to clauses resolved", mean(ours), mean(plain), "a line starts with the number"
        )


def _word(data: bytes) -> Content:
    return find_structure(read_word(data))


def _lengthen(paragraph: Paragraph) -> None:
    paragraph.add_run(f" {_ADDED}")


def _insert_clause(paragraph: Paragraph) -> None:
    clause = paragraph.insert_paragraph_before(_ADDED, paragraph.style)
    if paragraph._p.pPr is not None and paragraph._p.pPr.numPr is not None:
        clause._p.get_or_add_pPr().append(deepcopy(paragraph._p.pPr.numPr))


def _window_keys(data: Path) -> Iterator[Figure]:
    """Edits spread over the first quarter of the longest Word agreement."""
    source = max((data / "word_agreements").glob("*.docx"), key=lambda path: path.stat().st_size).read_bytes()
    before = _word(source)
    early = [block for block in before.blocks if block.end < len(before.text) // 4 and block.table is None]
    numbered = {_letters(before.text[block.start + block.automatic : block.end]) for block in early if block.automatic}
    prose = {
        _letters(before.text[block.start + block.automatic : block.end])
        for block in early
        if block.end - block.start > 200
    }
    old_keys, old_chunks = {window.key for window in windows(before)}, set(_chunks(before.text))
    edits: list[tuple[str, Callable[[Paragraph], None], set[str]]] = [
        ("a paragraph lengthened", _lengthen, prose),
        ("a numbered clause inserted", _insert_clause, numbered),
    ]
    for name, edit, wordings in edits:
        places = [
            n
            for n, paragraph in enumerate(docx.Document(BytesIO(source)).paragraphs)
            if _letters(paragraph.text) in wordings
        ]
        ours, plain = [], []
        for place in places[:: max(1, len(places) // _EDITS)][:_EDITS]:
            document = docx.Document(BytesIO(source))
            edit(document.paragraphs[place])
            document.save(saved := BytesIO())
            after = _word(saved.getvalue())
            ours.append(mean(window.key not in old_keys for window in windows(after)))
            plain.append(mean(chunk not in old_chunks for chunk in _chunks(after.text)))
        yield Figure(f"window keys changed by {name}: mean", mean(ours), mean(plain), "fixed-size chunks")
        yield Figure(f"window keys changed by {name}: worst", max(ours), max(plain), "fixed-size chunks")


def _chunks(text: str) -> list[str]:
    return [text[start : start + DEFAULT_SIZE] for start in range(0, len(text), DEFAULT_SIZE)]


def _speed(data: Path) -> Figure:
    paths = sorted((data / "credit_redlines" / "documents").rglob("*.txt"))
    contents = [read_plain(path.read_text(encoding="utf-8")) for path in paths]
    began = process_time()
    pages = sum(len(find_structure(content).text) for content in contents) / 4000
    return Figure(
        "credit_redlines: CPU ms to find the structure of 4,000 characters", 1000 * (process_time() - began) / pages
    )
