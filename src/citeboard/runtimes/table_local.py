"""Fills cells without a model: search finds the clause, and code takes the value or else quotes the clause."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from citeboard.checks.cells.asking import names_term
from citeboard.checks.cells.duties import duty_in, duty_topic, imposes
from citeboard.checks.cells.front_page import from_front_page
from citeboard.checks.cells.periods import Line, Lines, period_in
from citeboard.checks.cells.values import QUANTITY_KINDS, most_telling, take
from citeboard.documents.places import heading_path, passages_in, reading
from citeboard.records.content import Content, Kind, Passage
from citeboard.records.documents import Span
from citeboard.records.runs import Column
from citeboard.runtimes.step import RunView
from citeboard.runtimes.table_rows import Filling, Row
from citeboard.search import deciding

_EXCERPTS = 12
_MOST_LINES = 3
_LONGEST_LABEL = 4  # words
_ALTERS = re.compile(r"\b(?:amended|chang|delet|extend|increas|insert|modif|reduc|replac|restat|revis|substitut)", re.I)
_NOTHING = Filling("not_found")
_NOT_WORDING = (Kind.FURNITURE, Kind.CONTENTS, Kind.HEADING, Kind.TITLE)


def fill_row(run: RunView, row: Row, columns: Sequence[Column]) -> list[Filling]:
    """One document at a time, so that search keeps it warm for all the questions."""
    base = _Sheet(run, row[0])
    stated = [base.front_page(column) for column in columns]
    cells = [front or base.fill(column) for front, column in zip(stated, columns, strict=True)]
    for id in row[1:]:
        amendment = _Sheet(run, id, base.content)
        for index, column in enumerate(columns):
            if stated[index] is None:  # an amendment's own title and date do not replace the agreement's
                cells[index] = amendment.amend(column, cells[index])
    return cells


class _Sheet:
    """One document, and the questions put to it."""

    def __init__(self, run: RunView, id: int, amended: Content | None = None) -> None:
        self._run, self._id = run, id
        self.content = run.corpus.document(id).content
        self._parties = [*(amended.parties if amended else ()), *self.content.parties]
        self._lines = Lines(self.content)

    def front_page(self, column: Column) -> Filling | None:
        stated = from_front_page(self.content, column)
        return stated and Filling("found", stated.value, tuple(Span(self._id, *span) for span in stated.spans))

    def fill(self, column: Column, earlier: str = "") -> Filling:
        if column.type == "obligation":
            return self._duties(column.question)
        if column.type in ("text", "amount") and (lines := self._lines.named_by(column.question)):
            return self._from_lines(column, lines)
        if column.type in QUANTITY_KINDS and (spans := self._defining(column)):
            return self._from_clauses(column, spans, False, earlier)
        spans, is_redacted = self._search(column.question)
        return self._from_clauses(column, spans, is_redacted, earlier) if spans else _NOTHING

    def amend(self, column: Column, before: Filling) -> Filling:
        earlier = "" if before.quoted else before.value
        after = self.fill(column, earlier)
        if not after.citations and before.citations and (spans := self._referring_to(before.citations[0])):
            after = self._from_clauses(replace(column, question=""), spans, False, earlier)
        if not (after.citations and before.citations):
            return after if after.citations else before
        citations = (*after.citations, *before.citations)
        if column.type == "obligation":  # code cannot tell a further duty from one that takes another's place
            return Filling("found", f"{after.value}\n{before.value}", citations, quoted=after.quoted)
        return replace(
            after, citations=citations, replaces=before.replaces if after.value == before.value else before.value
        )

    def _defining(self, column: Column) -> list[Span]:
        content = self.content
        defined = [one for one in content.definitions if names_term(column, one.term)]
        touched = [passages_in(content, one.start, one.end) for one in defined[:1]]
        return [Span(self._id, content.passages[at[0]].start, content.passages[at[-1]].end) for at in touched if at]

    def _referring_to(self, clause: Span) -> list[Span]:
        """An amendment may name a clause by its number alone."""
        amended, content = self._run.corpus.document(clause.document).content, self.content
        section = amended.passages[passages_in(amended, clause.start, clause.end)[-1]].section
        number = "" if section is None else amended.sections[section].number
        for reference in content.references:
            index = passages_in(content, reference.start, reference.end)[0]
            first, words = content.passages[index], reading(content, content.passages[index])
            if number and reference.label == number and _ALTERS.search(words):
                last = content.passages[index : index + 1 + words.endswith(":")][-1]
                return [Span(self._id, first.start, last.end)]
        return []

    def _from_clauses(self, column: Column, spans: list[Span], is_redacted: bool, earlier: str) -> Filling:
        citations, clause = tuple(spans), self._words(spans[0])
        if column.type == "amount" and (line := self._lines.at(spans[0].start, spans[0].end)):
            # The line is not the one that the question names, or it would have been found without a search.
            return Filling("found", clause, citations, quoted=True, lines=(self._lines.item(line),))
        telling = most_telling(column.question, self._sentences(spans[0]))
        if column.type != "party":  # a figure may answer to its heading's words
            telling = f"{self._heading(spans[0])}: {telling}"
        taken = take(column, telling, self._parties, self._scale(spans[0]), earlier)
        if taken.value:
            return Filling("found", taken.value, citations)
        if taken.is_blank or is_redacted:
            return Filling("redacted", "", citations)
        return Filling("found", clause, citations, quoted=True)

    def _from_lines(self, column: Column, lines: list[Line]) -> Filling:
        lines = lines[:_MOST_LINES]
        citations = tuple(Span(self._id, line.start, line.end) for line in lines)
        items = tuple(map(self._lines.item, lines))
        if not (period := lines[0].period_for(period_in(column.question))):
            return _NOTHING
        if len(lines) > 1:
            return Filling("found", "\n".join(map(self._words, citations)), citations, quoted=True, lines=items)
        return Filling("found", lines[0].figures[period], citations, period=period, lines=items)

    def _duties(self, question: str) -> Filling:
        """What search finds, then every other sentence that demands something on the topic."""
        topic = duty_topic(question)
        found = self._search(question)[0] if topic else []
        lines = {span: self._sentences(span) for span in found}
        taken = {passage.start for span in found for passage in self._passages(span)}
        for passage in self.content.passages:
            if passage.kind in (Kind.PARAGRAPH, Kind.ROW) and passage.start not in taken:
                span = Span(self._id, passage.start, passage.end)
                if imposes((sentences := self._sentences(span))[0], topic):
                    lines[span] = sentences
        said = [(sentence, duty_in(sentence, self._parties)) for sentences in lines.values() for sentence in sentences]
        if not any(duty for _, duty in said):
            return (
                Filling("found", "\n".join(line for line, _ in said), tuple(lines), quoted=True) if said else _NOTHING
            )
        return Filling("found", "\n".join(str(duty or f"“{line}”") for line, duty in said), tuple(lines))

    def _search(self, question: str) -> tuple[list[Span], bool]:
        """The clauses that decide it, and whether their value is blanked out."""
        searcher = self._run.searcher
        ranking = searcher.search(question, within=[self._id], limit=_EXCERPTS)
        extract = deciding(question, searcher.excerpts(ranking), expected=False)
        hits = [ranking.hits[index] for index in extract.chosen]
        return [Span(self._id, hit.start, hit.end) for hit in hits], extract.state == "redacted"

    def _passages(self, span: Span) -> list[Passage]:
        """Without headings, unless those are all there is."""
        touched = [self.content.passages[index] for index in passages_in(self.content, span.start, span.end)]
        return [passage for passage in touched if passage.kind not in _NOT_WORDING] or touched

    def _words(self, span: Span) -> str:
        return " ".join(reading(self.content, passage) for passage in self._passages(span))

    def _sentences(self, span: Span) -> list[str]:
        """Each list item with the words that lead into it, and a run-in heading with the sentence after it."""
        content, passages = self.content, self._passages(span)
        leads = [None if one.lead_in is None else content.passages[one.lead_in] for one in passages]
        sentences: list[str] = []
        for passage, lead in zip(passages, leads, strict=True):
            if passage not in leads:
                label = [sentences.pop()] if sentences and len(sentences[-1].split()) <= _LONGEST_LABEL else []
                sentences.append(" ".join([*label, *(reading(content, one) for one in (lead, passage) if one)]))
        return sentences

    def _heading(self, span: Span) -> str:
        return "".join(heading_path(self.content, self._passages(span)[-1])[-1:])

    def _scale(self, span: Span) -> str:
        last = self.content.passages[passages_in(self.content, span.start, span.end)[-1]]
        table = self.content.blocks[last.block].table
        return "" if table is None else self.content.tables[table].scale
