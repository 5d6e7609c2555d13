"""Puts marks into a Word file. What cannot be tracked is said in its comment, and in a note."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter

from citeboard.documents.builder import CELL_SEPARATOR
from citeboard.documents.places import locator
from citeboard.documents.readers.ooxml import Element
from citeboard.documents.readers.word.names import W
from citeboard.documents.structure.markers import read_marker
from citeboard.outputs.redlines.copies import Copy
from citeboard.outputs.redlines.differences import differences, in_style_of
from citeboard.outputs.redlines.elements import AUTHOR, Pen, enclosing, made, paragraph_of, run_of
from citeboard.outputs.redlines.marks import Change, Mark, Unplaceable, in_words
from citeboard.outputs.redlines.pieces import Piece, Pieces
from citeboard.outputs.redlines.tracking import Tracker, comment_on
from citeboard.records.content import Block, Content, Kind

_HEADINGS = (Kind.HEADING, Kind.TITLE)


def mark_up(copy: Copy, content: Content, marks: Sequence[Mark], date: str) -> tuple[bytes, list[str]]:
    """A mark's changes are made together or not at all. Of two that overlap, the earlier in `marks` is made."""
    markup, notes = _Markup(copy, content, date), list(copy.notes)
    planned: list[tuple[Mark, list[Change]]] = []
    for mark in marks:
        try:
            planned.append((mark, markup.plan(mark)))
        except Unplaceable as cause:
            where = locator(content, mark.start, mark.end)
            notes.append(f"A change at {where} is given as a comment and is not tracked, because {cause}.")
            proposals = (
                in_words(content.text[one.start : one.end] * (not one.paragraph), one.words) for one in mark.changes
            )
            planned.append((mark._replace(comment=(*mark.comment, f"Not marked, because {cause}.", *proposals)), []))
    # New paragraphs come first, so that they copy their neighbours as those were.
    changes = sorted((one for _, own in planned for one in own), key=lambda one: not one.paragraph)
    runs = {change: markup.make(change) for change in dict.fromkeys(changes)}
    for mark, own in sorted(planned, key=lambda pair: pair[0].start):
        if mark.title or any(mark.comment):
            markup.comment(mark, [runs[change] for change in own])
    return copy.package.saved(), notes


class _Markup:
    def __init__(self, copy: Copy, content: Content, date: str) -> None:
        self._package, self._content, self._text = copy.package, content, content.text
        self._pen = Pen(copy.package.last_id(), date)
        self._pieces, self._tracker = Pieces(content.text, copy.pieces, self._pen), Tracker(self._pen)
        self._comments = copy.package.comments()
        self._taken: list[Change] = []
        self._package.touch(copy.package.document)

    def plan(self, mark: Mark) -> list[Change]:
        """Its changes word by word, once it is known that all of them can be made."""
        planned = [one for change in mark.changes for one in self._minimal(change)]
        for change in planned:
            self._check(change)
        self._taken += [change for change in planned if not change.paragraph]
        return sorted(planned, key=attrgetter("end"))

    def make(self, change: Change) -> list[Element]:
        """Gives the runs that show it."""
        self._package.touch(self._neighbour(change).node)
        if change.paragraph:
            return self._add_paragraphs(change)
        if not (pieces := self._pieces.within(change.start, change.end) if change.start < change.end else []):
            return self._add_words(change)
        runs = [piece.run for piece in pieces]
        last = self._tracker.strike_words(runs)
        if change.words:
            like = next((piece.run for piece in pieces if self._text[piece.start : piece.end].strip()), runs[0])
            return [*runs, self._tracker.insert(change.words, like, last)]
        for block in self._covered(change):
            own = self._pieces.touching(block.start, block.end)
            if block.cells and own and (row := enclosing(own[0].node, "tr")) is not None:
                self._tracker.strike_row(row)
            else:
                for paragraph in dict.fromkeys(paragraph_of(piece.node) for piece in own):
                    self._tracker.strike_paragraph(paragraph)
        return runs

    def comment(self, mark: Mark, changed: Sequence[list[Element]]) -> None:
        """One comment covers a mark's changes in a paragraph. Those elsewhere get its title only."""
        places = [
            [run for runs in own for run in runs] for _, own in groupby(changed, lambda one: paragraph_of(one[0]))
        ]
        for number, runs in enumerate(places or [self._runs_under(mark)]):
            lines = ["See the comment on the first part of this change."] if number else list(mark.comment)
            if not (shown := [run for run in runs if self._takes_comments(run)]):
                lines.insert(0, f"On {locator(self._content, mark.start, mark.end)}:")
                shown = [self._nearest_in_body(mark.start)]
            self._write_comment(mark.title, lines, shown)

    def _minimal(self, change: Change) -> list[Change]:
        if change.paragraph:
            return [change]
        block, words = self._block_at(change.start), change.words.strip()
        if number := self._text[change.start : block.start + block.automatic]:
            if not words.startswith(number.strip()) and read_marker(words, 0, len(words)):
                raise Unplaceable("it alters an automatic number")
            words = words.removeprefix(number.strip()).lstrip()
        start, end = min(change.start + len(number), change.end), change.end
        if not words and not any(self._covered(change)):  # one of the spaces round them goes with the words
            if start > block.start + block.automatic and self._text[start - 1] == " ":
                start -= not self._text[end : end + 1].isalnum()
            elif self._text[end : end + 1] == " ":
                end += 1
        return differences(self._text, start, end, words)

    def _check(self, change: Change) -> None:
        if self._block_at(change.start).kind is Kind.COMMENT:
            raise Unplaceable("these words are in a reviewer's comment")
        neighbour = self._neighbour(change)
        if change.paragraph:
            return
        if any(_collide(change, other) for other in self._taken):
            raise Unplaceable("another change alters the same words")
        pieces = self._pieces.within(change.start, change.end)
        if any(map(_is_bound, pieces or [neighbour])):
            raise Unplaceable("Word fills these words in from the document's properties")
        whole = [] if change.words else list(self._covered(change))
        edges = [change.start, *(at for piece in pieces for at in (piece.start, piece.end)), change.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True) if change.start < change.end else ():
            for at in (at for at in range(start, end) if not self._text[at].isspace()):
                block = self._block_at(at)
                is_frame = at < block.start + block.automatic or (block.cells and self._text[at] == "|")
                if not (is_frame and block in whole):
                    raise Unplaceable("it alters an automatic number, a table's cells or text that Word generates")

    def _neighbour(self, change: Change) -> Piece:
        """A piece in the change, or else next to it in its own paragraph or cell."""
        start, end = change.start, change.end
        block = self._block_at(max(start, end - 1) if change.paragraph else start)
        if change.paragraph:
            found = self._pieces.touching(block.start, block.end if block.cells else max(end, block.start + 1))[-1:]
            found = found or self._pieces.touching(block.start, block.end)
        else:
            found = self._pieces.touching(start, end) or self._pieces.touching(start - 1, end + 1)
        if not found:
            raise Unplaceable("it stands in text that Word generates")
        return found[0]

    def _add_words(self, change: Change) -> list[Element]:
        self._pieces.cut(change.start)
        piece = self._neighbour(change)
        run, before = self._pieces.within(piece.start, piece.end)[0].run, piece.start >= change.end
        return [self._tracker.insert(change.words, run, self._tracker.edge(run, before=before), before=before)]

    def _add_paragraphs(self, change: Change) -> list[Element]:
        piece = self._neighbour(change)
        block, after, row = self._block_at(piece.start), paragraph_of(piece.node), enclosing(piece.node, "tr")
        model = self._block_at(block.end + 2) if block.kind in _HEADINGS else block
        pieces = self._pieces.touching(model.start, model.end) or [piece]
        alike = pieces if model is not block else [one for one in pieces if paragraph_of(one.node) is after]
        like, runs = max(alike, key=lambda one: one.end - one.start).run, []
        for line in filter(None, map(str.strip, in_style_of(self._text, change.words).split("\n"))):
            if row is not None and line.count(CELL_SEPARATOR) + 1 == len(row.findall(W + "tc")) > 1:
                runs += self._tracker.insert_row(line, row)
                continue
            if model.automatic and (marker := read_marker(line, 0, len(line))):  # Word will number it
                line = line[marker.end :].lstrip() or line
            runs.append(self._tracker.insert_paragraph(line, like, after))
        return runs

    def _covered(self, change: Change) -> Iterator[Block]:
        """The paragraphs and rows whose every word it takes."""
        blocks = self._content.blocks
        for block in blocks[self._index_at(change.start) : self._index_at(change.end) + 1]:
            if change.start <= block.start + block.automatic and block.end <= change.end:
                yield block

    def _index_at(self, offset: int) -> int:
        return max(bisect_right(self._content.blocks, offset, key=attrgetter("start")) - 1, 0)

    def _block_at(self, offset: int) -> Block:
        return self._content.blocks[self._index_at(offset)]

    def _runs_under(self, mark: Mark) -> list[Element]:
        with suppress(Unplaceable):
            self._pieces.within(mark.start, mark.end)
        return [piece.run for piece in self._pieces.touching(mark.start, mark.end)]

    def _takes_comments(self, run: Element) -> bool:
        """Word allows none in a header, and other programs lose those in notes and text boxes."""
        return run.getroottree().getroot() is self._package.document and enclosing(run, "txbxContent") is None

    def _nearest_in_body(self, offset: int) -> Element:
        for piece in (*reversed(self._pieces.before(offset)), *self._pieces.all):
            if self._takes_comments(piece.run):
                return piece.run
        document = self._package.document
        next(document.iter(W + "p")).append(run := made(document, "r"))
        return run

    def _write_comment(self, title: str, lines: Sequence[str], runs: Sequence[Element]) -> None:
        part = self._comments
        comment = self._pen.signed(part, "comment")
        comment.set(W + "initials", AUTHOR[0])
        if title:
            comment.append(made(part, "p", run_of(part, title, made(part, "rPr", made(part, "b")))))
        comment.extend(made(part, "p", run_of(part, line)) for line in lines if line)
        comment[0].insert(0, made(part, "r", made(part, "annotationRef")))
        part.append(comment)
        comment_on(runs[0], runs[-1], comment.get(W + "id", ""))


def _collide(a: Change, b: Change) -> bool:
    """The very same change may be asked for twice, and is made once."""
    return a != b and ((a.start < b.end and b.start < a.end) or (a.start, a.end) == (b.start, b.end))


def _is_bound(piece: Piece) -> bool:
    """Word would write such a content control's old value over the change."""
    return any(one.find(f"{W}sdtPr/{{*}}dataBinding") is not None for one in piece.node.iterancestors(W + "sdt"))
