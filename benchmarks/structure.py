"""Structure found in real agreements: parties, cross-references, and how little an edit disturbs the windows."""

import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import mean
from time import process_time
from xml.sax.saxutils import escape

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from benchmarks.figures import Figure, read_rows
from citeboard.documents.readers.plain import read_plain
from citeboard.documents.readers.word import read_word
from citeboard.documents.structure import find_structure
from citeboard.documents.windows import DEFAULT_SIZE, windows
from citeboard.records.content import Content, Kind

_Blocks = list[tuple[str, Kind]]

_PLAIN_PARTY = re.compile(r"((?:[A-Z][\w&.-]*,?\s+){1,6}(?i:inc|llc|ltd|corp|corporation|limited|l\.p)\b)")
_PLAIN_ALIAS = re.compile(r'\([^()"“]*["“]([^"”]+)["”]')
_CLAUSE = re.compile(r"(?i:section)\s(\d+)\.(\d+)\s+(?=[A-Z\[])")
_ARTICLE = re.compile(r"ARTICLE [IVX]+\s+")
_NUMBERING_ID = 90
_NUMBERING = f"""<w:abstractNum {nsdecls("w")} w:abstractNumId="{_NUMBERING_ID}">
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="ARTICLE %1"/></w:lvl>
<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:isLgl/><w:lvlText w:val="SECTION %1.%2"/></w:lvl>
</w:abstractNum>"""
_FRONT = 3000
_EDITS = 20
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


def _window_keys(data: Path) -> Iterator[Figure]:
    """Edits spread over the first half of the longest Word agreement, each saved as a Word file and read again.

    Its numbers are typed. It is measured so, and again with its articles and sections numbered by Word.
    """
    path = max((data / "word_agreements").glob("*.docx"), key=lambda path: path.stat().st_size)
    source = _word(path.read_bytes())
    body = [block for block in source.blocks if block.kind is not Kind.FURNITURE]
    blocks = [(source.text[block.start : block.end], block.kind) for block in body]
    early = [index for index, block in enumerate(body) if block.end < len(source.text) // 2]
    prose = [index for index in early if len(blocks[index][0]) > 200]
    clauses = [index for index in early if _CLAUSE.match(blocks[index][0]) and blocks[index][1] is not Kind.CONTENTS]
    for name, edit, places, is_automatic in (
        ("a paragraph lengthened", _lengthened, prose, False),
        ("a clause inserted that Word numbers", _inserted, clauses, True),
        ("a clause inserted and later numbers retyped", _inserted, clauses, False),
    ):
        before = _saved_and_read(blocks, is_automatic)
        old_keys, old_chunks = {window.key for window in windows(before)}, set(_chunks(before.text))
        ours, plain = [], []
        for place in places[:: max(1, len(places) // _EDITS)]:
            after = _saved_and_read(edit(blocks, place), is_automatic)
            ours.append(mean(window.key not in old_keys for window in windows(after)))
            plain.append(mean(chunk not in old_chunks for chunk in _chunks(after.text)))
        yield Figure(f"window keys changed by {name}: mean", mean(ours), mean(plain), "fixed-size chunks")
        yield Figure(f"window keys changed by {name}: worst", max(ours), max(plain), "fixed-size chunks")


def _saved_and_read(blocks: _Blocks, is_automatic: bool) -> Content:
    """Where numbering is automatic, the file holds no clause numbers, and the reader must give back the same ones."""
    document = docx.Document()
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(_NUMBERING))
    list_id = numbering.add_num(_NUMBERING_ID).numId
    paragraphs, numbers = [], []
    for words, kind in blocks:
        style = '<w:pStyle w:val="TOC1"/>' if kind is Kind.CONTENTS else ""
        if is_automatic and not style and (number := _ARTICLE.match(words) or _CLAUSE.match(words)):
            style = f'<w:numPr><w:ilvl w:val="{int(number.re is _CLAUSE)}"/><w:numId w:val="{list_id}"/></w:numPr>'
            words = words[number.end() :]
            numbers.append(number[0].split())
        bold = "<w:rPr><w:b/></w:rPr>" if kind is Kind.HEADING else ""
        paragraphs.append(f"<w:p><w:pPr>{style}</w:pPr><w:r>{bold}<w:t>{escape(words)}</w:t></w:r></w:p>")
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{''.join(paragraphs)}</w:body>"))
    document.save(file := io.BytesIO())
    content = _word(file.getvalue())
    shown = [content.text[block.start : block.start + block.automatic] for block in content.blocks if block.automatic]
    assert [number.split() for number in shown] == numbers
    return content


def _lengthened(blocks: _Blocks, place: int) -> _Blocks:
    words, kind = blocks[place]
    return [*blocks[:place], (f"{words} {_ADDED}", kind), *blocks[place + 1 :]]


def _inserted(blocks: _Blocks, place: int) -> _Blocks:
    """The article's later clauses move up by one, as does every internal reference to them."""
    clause = _CLAUSE.match(blocks[place][0])
    assert clause
    number = re.compile(rf"(?<![\d.$])({clause[1]})\.(\d{{1,2}})(?![\d%])(?! to |[\w()]* of the [A-Z])")

    def moved(match: re.Match[str]) -> str:
        return f"{match[1]}.{int(match[2]) + 1}" if int(match[2]) >= int(clause[2]) and match[2][0] != "0" else match[0]

    renumbered = [(number.sub(moved, words), kind) for words, kind in blocks]
    new = [(f"{clause[0]}Annual Review.", blocks[place][1]), (_ADDED, Kind.PARAGRAPH)]
    return [*renumbered[:place], *new, *renumbered[place:]]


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
