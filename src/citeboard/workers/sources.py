"""Numbered passages, as a worker is shown them. Models point at numbers; code supplies the quotes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from msgspec import Struct

from citeboard.documents.passages import passages_in
from citeboard.documents.places import cautions, heading_path, reading
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.documents import Document, Span
from citeboard.search import terms
from citeboard.workers.allowances import spells_out, without_own_words
from citeboard.workers.requests import DOCUMENT_LINE, FILE_LINE

_MARKS = {
    Kind.COMMENT: "reviewer's comment",
    Kind.QUOTED: "earlier message",
    Kind.NOTE: "note",
    Kind.FURNITURE: "page header",
}
_LONGEST_LABEL = 160
_PARTIES = "parties: "
_FRONT = 400  # characters
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_THIRD_PERSON = re.compile(r"\b(?:he|him|his|she|her)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b")
_NEAR, _HEAD = 3, 4  # passages
_ROMAN = re.compile("[IVX]+")


class Source(Struct, frozen=True, omit_defaults=True):
    """One numbered passage."""

    document: int  # index into `Sources.documents`
    text: str
    context: str = ""  # its clause number, headings and table caption
    scale: str = ""
    follows: bool = False  # nothing was left out between the last one and this


class Sources(Struct, frozen=True):
    documents: tuple[str, ...]  # a line about each
    passages: tuple[Source, ...]  # numbered from 1
    files: tuple[str, ...]  # each document's name, unless its line has that already

    def rendered(self) -> str:
        """Every passage is one line, so no text in it can pose as another passage or as the end of the sources."""
        lines = []
        for document, numbered in groupby(enumerate(self.passages, 1), key=lambda pair: pair[1].document):
            lines.append(f"\n{DOCUMENT_LINE}{letter(document)}: {self.documents[document]}")
            if self.files[document]:
                lines.append(FILE_LINE + self.files[document])
            context = ""
            for place, (number, passage) in enumerate(numbered):
                if place and not passage.follows:
                    lines.append("(…)")
                if passage.context != context:
                    context = passage.context
                    lines.append(f"--- {context}")
                lines.append(f"[{number}] {passage.text}")
        return "\n".join(lines).strip()

    def has(self, number: int) -> bool:
        return 1 <= number <= len(self.passages)

    def unsupported(self, statement: str, numbers: Iterable[int]) -> list[str]:
        """The figures, dates and names in a statement that the passages with these numbers do not hold."""
        from citeboard.text.support import unsupported  # slow to import, and a local answer needs none of it

        cited = [self.passages[number - 1] for number in numbers if self.has(number)]
        # A party that one document introduces may be called so in speaking of another.
        parties = "; ".join(label.partition(_PARTIES)[2] for label in self.documents)
        texts = [
            text for one in cited for text in (one.text, one.context, f"{self.documents[one.document]}; {parties}")
        ]
        scales = [scale for one in cited for scale in (one.scale, "", "")]
        held = dict.fromkeys(zip(texts, scales, strict=True))
        lacking = unsupported(
            without_own_words(statement), [text for text, _ in held], scales=[scale for _, scale in held]
        )
        return [words for words in lacking if not self._abbreviates(words, cited)]

    def has_name(self, words: str) -> bool:
        """Whether any passage holds this name or clause number. Never true of a figure."""
        from citeboard.text.quantities import find_quantities

        last = words.split()[-1]
        holders = [at for at, one in enumerate(self.passages, 1) if last in one.text or last in one.context]
        return bool(holders) and not find_quantities(words) and not self.unsupported(words, holders[:50])

    def antecedent(self, name: str, cited: Sequence[int]) -> int | None:
        """The passage that names the "he" or "I" of a cited one: one just before it, or at its document's head."""
        from citeboard.text.quantities import find_quantities

        if any(map(str.isdigit, name)) or find_quantities(name):
            return None
        for number in cited:
            own = self.passages[number - 1]
            earlier = [at for at in range(1, number) if self.passages[at - 1].document == own.document]
            near = earlier[-_NEAR:][::-1] if _THIRD_PERSON.search(own.text) else []
            for at in near + (earlier[:_HEAD] if _FIRST_PERSON.search(own.text) else []):
                if name in self.passages[at - 1].text and not self.unsupported(name, [at]):
                    return at
        return None

    def _abbreviates(self, words: str, cited: Sequence[Source]) -> bool:
        """The documents use this abbreviation, and the cited text has it in full."""
        is_spelt_out = any(spells_out(one.text, words) for one in cited)
        return is_spelt_out and any(words.removesuffix("s") in one.text for one in self.passages)

    def problems(self, what: str, statement: str, numbers: Sequence[int]) -> list[str]:
        """Why a statement may not stand on these passages. `what` names it: "Claim 2"."""
        if unknown := [number for number in numbers if not self.has(number)]:
            return [f"{what} cites {unknown}, but the passages are numbered 1 to {len(self.passages)}."]
        if not numbers:
            return [f"{what} cites no passage."]
        if missing := self.unsupported(statement, numbers):
            said = ", ".join(f"“{words}”" for words in missing)
            return [f"{what} says {said}, which passages {list(numbers)} do not hold. Cite its source or take it out."]
        return []


def letter(index: int) -> str:
    """A, B, … Z, AA."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def number_passages(chosen: Sequence[tuple[Document, Iterable[int]]], task: str | None) -> tuple[Sources, list[Span]]:
    """Lay out documents' passages, given by index, in reading order. Also gives the place of each number.

    With no `task` to tell which file names matter, all do.
    """
    passages, spans = [], []
    for position, (document, indexes) in enumerate(chosen):
        content, last = document.content, -2
        has_cautions = bool(cautions(content, 0, len(content.text)))
        for index in sorted(set(indexes)):
            passage = content.passages[index]
            if passage.kind is Kind.CONTENTS or (passage.kind is Kind.FURNITURE and not _is_stamp(content, passage)):
                last += last == index - 1
                continue
            warnings = cautions(content, passage.start, passage.end) if has_cautions else []
            passages.append(_source(position, content, passage, warnings, follows=last == index - 1))
            spans.append(Span(document.id, passage.start, passage.end))
            last = index
    titles = Counter(document.content.title for document, _ in chosen)
    named = [(document, task is None or _name_matters(document, titles, task)) for document, _ in chosen]
    labels = tuple(_label(document, matters) for document, matters in named)
    files = tuple("" if matters else " ".join(document.name.split()) for document, matters in named)
    return Sources(labels, tuple(passages), files), spans


def cited_spans(numbers: Iterable[int], spans: Sequence[Span]) -> tuple[Span, ...]:
    """The places of the numbers that exist, each once."""
    return tuple(spans[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(spans))


def identity(document: Document, span: Span) -> tuple[int, list[tuple[str, int]]]:
    """Names a span by its passages' content, so that the name survives edits elsewhere and renames."""
    passages = (document.content.passages[index] for index in passages_in(document.content, span.start, span.end))
    return document.id, [(passage.hash, passage.occurrence) for passage in passages]


def _is_stamp(content: Content, passage: Passage) -> bool:
    """A header on the first page with a year in it may be all that says which draft this is."""
    return passage.start < _FRONT and bool(_YEAR.search(content.text, passage.start, passage.end))


def _source(document: int, content: Content, passage: Passage, warnings: Sequence[str], *, follows: bool) -> Source:
    block = content.blocks[passage.block]
    number = _number(content, passage)
    headings = heading_path(content, passage)[-2:]
    context = [number, " > ".join(headings), _MARKS.get(passage.kind, ""), *warnings]
    scale = ""
    if block.table is not None:
        table = content.tables[block.table]
        scale = table.scale
        is_heading = bool(headings) and table.caption.endswith(headings[-1])
        context += ["" if is_heading else table.caption, "" if scale in table.caption and not is_heading else scale]
    described = " · ".join(" ".join(part.split()) for part in dict.fromkeys(context) if part)
    return Source(document, reading(content, passage), described, scale, follows)


def _number(content: Content, passage: Passage) -> str:
    """Of the nearest numbered clause, after that of its annex: a definition has none of its own."""
    numbers: list[str] = []
    index = passage.section
    while index is not None:
        section = content.sections[index]
        if section.number and (section.annex or not numbers or numbers[0].startswith("(")):
            numbers.insert(0, f"Part {section.number}" if _ROMAN.fullmatch(section.number) else section.number)
        index = section.parent
    return ", ".join(numbers)


def _name_matters(document: Document, titles: Mapping[str, int], task: str) -> bool:
    """Whether a reply could turn on the file's name. Only then is it in the job's key, so most renames are free."""
    title = document.content.title
    asked = set(terms(task)).intersection(terms(document.name)).difference(terms(title))
    return bool(asked) or (len(titles) > 1 and not title) or titles[title] > 1


def _label(document: Document, with_name: bool) -> str:
    content = document.content
    parties = "; ".join(" = ".join((party.name, *party.aliases[:2])) for party in content.parties[:4])
    parts = [
        content.title[:_LONGEST_LABEL],
        f"file {document.name}" if with_name else "",
        parties and _PARTIES + parties,
    ]
    return " ".join(" · ".join(filter(None, parts)).split())
