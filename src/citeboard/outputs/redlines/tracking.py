"""Makes changes as Word records them, so that each can be accepted or rejected."""

from collections.abc import Sequence
from itertools import groupby

from citeboard.documents.builder import CELL_SEPARATOR
from citeboard.documents.readers.ooxml import Element, local_name
from citeboard.documents.readers.word.names import W
from citeboard.outputs.redlines.elements import (
    DELETED,
    INSERTED,
    Pen,
    enclosing,
    formatting,
    made,
    outermost,
    paragraph_of,
    parent_of,
    properties_of,
    run_of,
    split_after,
    split_before,
)
from citeboard.outputs.redlines.fields import CODE, fields_in, is_struck

_STRUCK = {W + "t": W + "delText", W + "instrText": W + "delInstrText"}
_WRAPPERS = (W + "hyperlink", W + "sdtContent", W + "sdt", W + "smartTag")


class Tracker:
    def __init__(self, pen: Pen) -> None:
        self._pen = pen
        self._last_deletion: Element | None = None
        self._last_after: dict[Element, Element] = {}  # so that several new paragraphs in one place keep their order

    def strike(self, runs: Sequence[Element]) -> None:
        for run in runs:
            if is_struck(run):
                continue
            for node in run:
                node.tag = _STRUCK.get(str(node.tag), node.tag)
            deletion = run.getprevious()
            if deletion is None or deletion is not self._last_deletion:
                deletion = self._last_deletion = self._pen.signed(run, "del")
                run.addprevious(deletion)
            deletion.append(run)

    def strike_words(self, runs: Sequence[Element]) -> Element:
        """With every field that is left without a result. Gives the last run that was struck."""
        last = runs[-1]
        for paragraph, own in groupby(runs, paragraph_of):
            self.strike(struck := list(own))
            for field in fields_in(paragraph, self._pen) if self._is_in_field(struck) else ():
                shown = (run for run in field if run.find(W + "t") is not None and not is_struck(run))
                if set(field) & set(struck) and next(shown, None) is None:
                    self.strike(field)
                    last = field[-1] if last in field else last
        return last

    def strike_paragraph(self, paragraph: Element) -> None:
        """What is left of it once its words are struck: note marks, pictures, spaces and its own mark."""
        kept = (*CODE, W + "commentReference", W + "footnoteRef", W + "endnoteRef")
        runs = [run for run in paragraph.iter(W + "r") if paragraph_of(run) is paragraph]
        self.strike([run for run in runs if next(run.iter(*kept), None) is None])
        if _can_vanish(paragraph):
            self._track_mark(paragraph, "del")

    def strike_row(self, row: Element) -> None:
        self._track_row(row, "del")
        for paragraph in row.iter(W + "p"):
            self.strike([run for run in paragraph.iter(W + "r") if run.find(W + "commentReference") is None])
            self._track_mark(paragraph, "del")

    def insert(self, words: str, like: Element, beside: Element, *, before: bool = False) -> Element:
        """In the formatting of the run `like`, next to a run or to what holds one."""
        run = run_of(like, words, formatting(like, "rPr"))
        while (parent := parent_of(beside)).tag in (*INSERTED, *DELETED):  # revisions do not nest that way
            (split_before if before else split_after)(beside, self._pen)
            beside = parent
        (beside.addprevious if before else beside.addnext)(self._inserted(run))
        return run

    def edge(self, run: Element, *, before: bool) -> Element:
        """The field, link or content control that starts or ends with a run; else the run."""
        for field in fields_in(paragraph_of(run), self._pen) if self._is_in_field([run]) else ():
            shown = [one for one in field if one.find(W + "t") is not None or one is run]
            if run in field and run is shown[0 if before else -1]:
                run = field[0 if before else -1]
        found = run
        while (parent := parent_of(found)).tag in _WRAPPERS and run is list(parent.iter(W + "r"))[0 if before else -1]:
            found = parent
        return found

    def insert_paragraph(self, words: str, like: Element, after: Element) -> Element:
        """In the formatting of the run `like` and of its paragraph."""
        anchor = self._last_after.get(after, after)
        run = run_of(like, words, formatting(like, "rPr"))
        new = made(after, "p", formatting(paragraph_of(like), "pPr"), self._inserted(run))
        if _can_vanish(anchor):
            self._track_mark(new, "ins")
        else:  # the mark that ends a cell or a section must stay last, so the new mark is the earlier one
            new[:-1] = anchor.findall(W + "pPr")
            if (properties := formatting(new, "pPr")) is not None:
                anchor.insert(0, properties)
            self._track_mark(anchor, "ins")
        anchor.addnext(new)
        self._last_after[after] = new
        return run

    def insert_row(self, words: str, after: Element) -> list[Element]:
        """`words` has a value for each cell of the row `after`."""
        anchor, runs = self._last_after.get(after, after), []
        new = made(after, "tr", formatting(after, "trPr"))
        for cell, text in zip(after.findall(W + "tc"), words.split(CELL_SEPARATOR), strict=True):
            model = next(cell.iter(W + "p"), cell)
            runs.append(run_of(cell, text, formatting(next(model.iter(W + "r"), model), "rPr")))
            paragraph = made(cell, "p", formatting(model, "pPr"), self._inserted(runs[-1]))
            self._track_mark(paragraph, "ins")
            new.append(made(cell, "tc", formatting(cell, "tcPr"), paragraph))
        self._track_row(new, "ins")
        anchor.addnext(new)
        self._last_after[after] = new
        return runs

    def _inserted(self, run: Element) -> Element:
        insertion = self._pen.signed(run, "ins")
        insertion.append(run)
        return insertion

    def _track_mark(self, paragraph: Element, name: str) -> None:
        mark = properties_of(properties_of(paragraph, "pPr"), "rPr")
        if mark.find(W + name) is None:
            mark.insert(len(mark.findall(W + "ins")), self._pen.signed(mark, name))

    def _track_row(self, row: Element, name: str) -> None:
        properties = properties_of(row, "trPr")
        properties.insert(sum(local_name(one) != "trPrChange" for one in properties), self._pen.signed(row, name))

    @staticmethod
    def _is_in_field(runs: Sequence[Element]) -> bool:
        """Whether one of them may be."""
        if any(enclosing(run, "fldSimple") is not None for run in runs):
            return True
        return paragraph_of(runs[0]).find(f".//{W}fldChar") is not None


def comment_on(first: Element, last: Element, id: str) -> None:
    outermost(first).addprevious(made(first, "commentRangeStart", id=id))
    end = made(last, "commentRangeEnd", id=id)
    outermost(last).addnext(end)
    end.addnext(made(last, "r", made(last, "commentReference", id=id)))


def _can_vanish(paragraph: Element) -> bool:
    """Whether its mark could be taken away: another paragraph follows, and it ends no section."""
    following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
    return following is not None and following.tag == W + "p" and paragraph.find(f"{W}pPr/{W}sectPr") is None
