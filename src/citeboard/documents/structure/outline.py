"""Builds the clause tree. What a number means is decided by the numbers around it."""

import re
from collections.abc import Callable

from citeboard.documents.structure import headings
from citeboard.documents.structure.definitions import GLOSSARY, entry_term
from citeboard.documents.structure.markers import Marker, division_value, read_marker
from citeboard.documents.structure.numbering import (
    ANNEX,
    DECIMAL,
    HEADING,
    LONGEST_STEP,
    NUMBER,
    RANKS,
    TERM,
    Node,
    choose_reading,
    follows,
    holds_heading,
    readings_of,
)
from citeboard.documents.structure.sentences import is_finished
from citeboard.records.content import Content, Kind, Passage, Section

_BODY = frozenset({Kind.HEADING, Kind.PARAGRAPH, Kind.ROW, Kind.TABLE_HEADER})
_DIGITS = re.compile(r"\d+")
_TESTIMONIUM = re.compile(r"IN WITNESS|AS WITNESS|In [Ww]itness")
_RECITALS = re.compile(r"recitals?|background|whereas|witnesseth|preliminary statements?", re.IGNORECASE)
_RECITALS_END = re.compile(r"NOW,? THEREFORE|Now,? [Tt]herefore")
_ITEM_IN_LINE = re.compile(r"(?:,|\band|\bor)\s+\((\w{1,4})\)\s")
_AFTER_COLON = re.compile(r"[:;][\sa-z/,]*$")
_FILING_LABEL_REACH = 3  # "Exhibit 10.5" this near the top names the document itself
_DEEPEST = 12
_LOOK_AHEAD = 40


def find_sections(content: Content) -> list[Section]:
    """The sections, with each passage placed in its own."""
    return _Outliner(content).run()


def leading_marker(content: Content, passage: Passage) -> Marker | None:
    """The number that a passage opens with. In a table it must have a cell to itself, beside the clause."""
    if passage.kind not in _BODY:
        return None
    cells = content.blocks[passage.block].cells
    if not cells:
        return read_marker(content.text, passage.start, passage.end)
    if len(cells) > 2 or passage.start > cells[0].start:
        return None
    marker = read_marker(content.text, passage.start, min(cells[0].end, passage.end))
    if not marker or marker.form == "bare" or (len(cells) == 2 and marker.end < cells[0].end):
        return None
    return marker._replace(end=min(cells[1].start, passage.end)) if len(cells) == 2 else marker


class _Outliner:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.text = content.text
        self.markers = [leading_marker(content, passage) for passage in content.passages]
        self.sections: list[Section] = []
        self.stack: list[Node] = []
        self.last_decimal: tuple[int, ...] = ()
        self.before_annex: list[Node] = []  # what was open when the body gave way to an annex
        self.previous: Passage | None = None  # the last passage of the body
        self.body_count = 0

    def run(self) -> list[Section]:
        for position, passage in enumerate(self.content.passages):
            if passage.kind in _BODY:
                self._read(position, passage)
                self.previous = passage
                self.body_count += 1
            for node in reversed(self.stack):
                if not node.is_over:
                    passage.section = node.index
                    self.sections[node.index].end = passage.end
                    break
        for section in reversed(self.sections):
            if section.parent is not None:
                parent = self.sections[section.parent]
                parent.end = max(parent.end, section.end)
        return self.sections

    def _read(self, position: int, passage: Passage) -> None:
        marker = self.markers[position]
        if marker and self._open_numbered(position, passage, marker):
            # "2.1 (a) The Buyer…" opens both.
            while (inner := read_marker(self.text, marker.end, passage.end)) and inner.label in ("a", "i", "A"):
                if inner.form != "()" or not self._open_numbered(position, passage, inner):
                    break
                marker = inner
        elif self._names_last_section(passage):
            passage.kind = Kind.HEADING
            self.sections[-1].heading = headings.clean(self.text[passage.start : passage.end])
        elif passage.kind is Kind.HEADING and not (marker and marker.word):
            self._open_heading(passage)
        elif self.stack and passage.lead_in is None:
            self._close_before(passage)
            self._open_term(passage)

    def _open_term(self, passage: Passage) -> None:
        """An unnumbered entry of a glossary is a section, so that its items are not taken for the clause's own."""
        term = entry_term(self.text, passage) if passage.kind is Kind.PARAGRAPH else ""
        glossary = term and self._deepest(
            lambda node: node.style != TERM and bool(GLOSSARY.search(self.sections[node.index].heading))
        )
        if not glossary:
            return
        terms = [depth for depth, node in enumerate(self.stack) if node.style == TERM]
        is_inside_entry = passage.start > self.content.blocks[passage.block].start
        if not terms and is_inside_entry and len(self.stack) > glossary:
            return  # a second term within a numbered entry
        self._keep(terms[0] if terms else max(glossary, self._deepest(lambda node: node.style == DECIMAL)))
        self._push(Node(TERM), passage, "", passage.start)
        self.sections[-1].heading = f"“{term}”"

    def _names_last_section(self, passage: Passage) -> bool:
        """Whether this is the "DEFINITIONS" under a bare "ARTICLE I"."""
        if not self.stack or not self.previous or passage.kind not in (Kind.HEADING, Kind.PARAGRAPH):
            return False
        section, style = self.sections[-1], self.stack[-1].style
        if section.heading or section.start != self.previous.start or self.previous.kind is not Kind.HEADING:
            return False
        is_named = style in (ANNEX, DECIMAL) or style in RANKS
        return is_named and (
            passage.kind is Kind.HEADING or headings.is_title_case(self.text[passage.start : passage.end])
        )

    def _close_before(self, passage: Passage) -> None:
        """End the lists that an unnumbered sentence cannot be part of."""
        text, start = self.text, passage.start
        if text[start] in "IAN":
            if _TESTIMONIUM.match(text, start):
                self._keep(self._deepest(lambda node: node.style == ANNEX))
            elif _RECITALS_END.match(text, start) and not self.last_decimal:
                self._keep(self._deepest(lambda node: node.style == ANNEX or node.style in RANKS))
        if text[start].islower() and passage.start > self.content.blocks[passage.block].start:
            return
        is_definition = text[start] in '“"'
        for node in reversed(self.stack):
            if not (node.is_fragment or (node.is_item and is_definition)):
                break
            node.is_over = node.is_over or not self._is_interrupted(passage)

    def _is_interrupted(self, passage: Passage) -> bool:
        """Whether the passage takes up a sentence that a page break cut short."""
        previous = self.previous
        return (
            previous is not None
            and previous.kind is Kind.PARAGRAPH
            and passage.kind is not Kind.TABLE_HEADER
            and self.text[passage.start] not in '“"'
            and (self.text[previous.end - 1].isalnum() or self.text[previous.end - 1] == ",")
            and not self.text.endswith(("; and", "; or"), previous.start, previous.end)
            and not self.text[previous.start : previous.end].isupper()
            and not headings.is_title_case(self.text[previous.start : previous.end])
        )

    def _open_heading(self, passage: Passage) -> None:
        level = self._stated_level(passage)
        if level:
            self._keep(self._deepest(lambda node: holds_heading(node, level)))
        else:
            self._drop_guessed_heading()
            self._keep(self._deepest(lambda node: node.is_frame or self._is_clause(node)))
        self._push(Node(HEADING), passage, "", passage.start)

    def _is_clause(self, node: Node) -> bool:
        return node.style in (DECIMAL, TERM) or (
            node.style in (NUMBER, ".I", ".A") and bool(self.sections[node.index].heading)
        )

    def _open_numbered(self, position: int, passage: Passage, marker: Marker) -> bool:
        block = self.content.blocks[passage.block]
        is_automatic = block.automatic > 0 and passage.start == block.start
        is_sure = is_automatic or block.kind is Kind.HEADING
        is_heading = passage.kind is Kind.HEADING or (bool(block.cells) and self._is_titled(passage, marker))
        is_likely = is_sure or ((is_heading or passage.start == block.start) and not self._is_interrupted(passage))
        if marker.form == "annex":
            return is_likely and (is_heading or is_sure) and self._open_annex(passage, marker)
        if marker.form == "division":
            is_titled = is_sure or (is_heading and (self.text[passage.start : marker.end].isupper() or is_likely))
            return self._open_division(passage, marker, is_titled or (is_likely and marker.word != "Note"))
        if marker.form == "decimal":
            return self._open_decimal(passage, marker, is_likely)
        if marker.form == "bare":
            marker = marker._replace(form=".")
            if not is_automatic:
                before = (int(marker.label) - 1,)
                is_next = any(node.style in (NUMBER, DECIMAL) and node.value[:1] == before for node in self.stack)
                if not (is_heading and marker.end < passage.end and (is_next or marker.label == "1")):
                    return False
        return self._open_item(position, passage, marker, is_sure or (is_likely and is_heading), is_likely)

    def _is_titled(self, passage: Passage, marker: Marker) -> bool:
        return headings.is_title_case(self.text[marker.end : passage.end])

    def _open_annex(self, passage: Passage, marker: Marker) -> bool:
        number = f"{marker.word} {marker.label}"
        is_unnumbered_so_far = not any(node.value for node in self.stack)
        is_filing_label = marker.word == "Exhibit" and marker.label[0].isdigit() and is_unnumbered_so_far
        annexes = [self.sections[node.index].number for node in self.stack if node.style == ANNEX]
        if number in annexes or (is_filing_label and not annexes):
            return False
        if self.body_count < _FILING_LABEL_REACH and marker.word == "Exhibit":
            return False
        words = self.text[marker.end : passage.end].lower()
        is_nested = bool(annexes) and not annexes[0].startswith(marker.word) and words.startswith("to ")
        self.before_annex = self.before_annex if annexes else list(self.stack)
        self._keep(1 if is_nested and "agreement" not in words else 0)
        self.last_decimal = ()
        self._push(Node(ANNEX), passage, number, marker.end)
        return True

    def _open_division(self, passage: Passage, marker: Marker, is_likely: bool) -> bool:
        word, label = marker.word, marker.label
        value = (division_value(label) or 0,)
        number = f"{word} {label}" if word.isascii() else f"第{label}{word}"
        same = next((node for node in self.stack if node.style == word), None)
        if same and self.sections[same.index].number == number:
            return False  # a running header, or "(continued)"
        if not is_likely and not (same and same.value == (value[0] - 1,) and word != "Note"):
            return False
        rank, level = RANKS[word], self._stated_level(passage)
        if same:
            self._keep(self.stack.index(same))
        elif any(node.style == word and node.value == (value[0] - 1,) for node in self.before_annex):
            self._keep(0)  # the body goes on, so the annex was only listed in it
            self.before_annex = []
        else:
            self._keep(self._deepest(lambda n: n.style == ANNEX or RANKS.get(n.style, 9) < rank or 0 < n.level < level))
        self._push(Node(word, value), passage, number, marker.end)
        return True

    def _open_decimal(self, passage: Passage, marker: Marker, is_likely: bool) -> bool:
        value = tuple(map(int, _DIGITS.findall(marker.label)))
        if len(value) == 2 and value[1] == 0:
            value = value[:1]  # "3.0 Payment" heads 3.1
        if not value[0] or not (is_likely or follows(self.last_decimal, value)):
            return False
        owners = [
            depth
            for depth, node in enumerate(self.stack)
            if 0 < len(node.value) < len(value)
            and node.value == value[: len(node.value)]
            and (node.style in (DECIMAL, NUMBER, ".I") or node.style in RANKS)
        ]
        if owners:
            self._keep(max(owners, key=lambda d: (len(self.stack[d].value), self.stack[d].style not in RANKS, -d)) + 1)
        else:
            first = next((d for d, node in enumerate(self.stack) if node.style == DECIMAL), len(self.stack))
            self._keep(first)
            self._close_level(passage)
            self._keep(self._deepest(lambda node: node.is_frame and node.style != NUMBER))
            if self.stack and self.stack[-1].style == "Article" and value[:2] == (self.stack[-1].value[0] + 1, 1):
                self.stack.pop()  # the next article's own heading was lost
        self.last_decimal = value
        self._push(Node(DECIMAL, value), passage, marker.label, marker.end)
        return True

    def _open_item(self, position: int, passage: Passage, marker: Marker, is_sure: bool, is_likely: bool) -> bool:
        readings = choose_reading(readings_of(marker), self.markers[position + 1 : position + _LOOK_AHEAD])
        is_mid_sentence = self.previous is not None and (
            self.previous.kind is not Kind.HEADING and not is_finished(self.text, self.previous)
        )
        if passage.lead_in is not None:
            node = self._item_in_sentence(passage, marker, readings)
        else:
            node = self._carry_on(readings, 1, passage)
            if not node and (first := next((reading for reading in readings if reading.value == (1,)), None)):
                node = self._start_list(first, passage, is_mid_sentence)
            node = node or self._carry_on(readings, LONGEST_STEP, passage)
            if not node and readings and (is_sure or (is_likely and marker.form == "()" and readings[0].value < (27,))):
                node = self._start_list(min(readings, key=lambda reading: reading.value), passage, False)
        if not node:
            return False
        node.is_item = is_mid_sentence and passage.kind is not Kind.HEADING
        node.is_fragment = self.text[marker.end : marker.end + 1].islower()
        self._push(node, passage, self._item_number(marker, node.is_item), marker.end)
        return True

    def _item_in_sentence(self, passage: Passage, marker: Marker, readings: list[Node]) -> Node | None:
        """An item cut from a long sentence is a section only if its list was cut at every item.

        Otherwise the words of (b) would be cited as (a), or an inner (b) taken for the clause's own.
        """
        for later in _ITEM_IN_LINE.finditer(self.text, marker.end, passage.end):
            for after in readings_of(Marker("()", "", later[1], 0)):
                if any(after.style == own.style and after.value == (own.value[0] + 1,) for own in readings):
                    return None
        opening = self.content.passages[passage.lead_in or 0].start
        styles = {node.style for node in self.stack if node.is_item or self.sections[node.index].start >= opening}
        if node := self._carry_on([reading for reading in readings if reading.style in styles], 1, passage):
            return node
        first = min(readings, key=lambda reading: reading.value, default=None)
        # The first item may have stayed with its lead-in: "means (a) …; (b) …".
        if first and first.value <= (2,) and _AFTER_COLON.search(self.text, max(0, passage.start - 12), passage.start):
            return self._start_list(first, passage, True)
        return None

    def _carry_on(self, readings: list[Node], step: int, passage: Passage) -> Node | None:
        """The reading that continues an open list, with the stack cut back to that list's parent."""
        found = [
            (depth, reading)
            for depth, node in enumerate(self.stack)
            for reading in readings
            if (node.style == reading.style or (node.style, reading.style) == (DECIMAL, NUMBER))
            and 0 < reading.value[0] - node.value[0] <= step
        ]
        if not found:
            return None
        # Where a clause and an item inside it could both come next, a heading tells the clause.
        is_heading = passage.kind is Kind.HEADING
        alike = [pair for pair in found if bool(self.sections[self.stack[pair[0]].index].heading) == is_heading]
        depth, reading = (alike or found)[-1]
        while (
            depth
            and self.stack[depth].style == DECIMAL
            and self.stack[depth - 1].value[:1] == self.stack[depth].value[:1]
        ):
            if self.stack[depth - 1].style not in (DECIMAL, NUMBER):
                break
            depth -= 1
        self._keep(depth)
        return reading

    def _start_list(self, node: Node, passage: Passage, is_mid_sentence: bool) -> Node:
        self._close_level(passage)
        while self.stack and self.stack[-1].is_over:
            self.stack.pop()
        recitals = self._deepest(lambda other: bool(_RECITALS.fullmatch(self.sections[other.index].heading)))
        if passage.kind is Kind.HEADING and node.style == NUMBER and 0 < recitals < len(self.stack):
            self._keep(recitals - 1)  # a titled first clause ends the recitals, though no "NOW, THEREFORE" did
        inside = self._deepest(lambda other: other.style == TERM)
        same = [depth for depth, other in enumerate(self.stack) if other.style == node.style and depth >= inside]
        is_titled = passage.kind is Kind.HEADING
        if same and is_titled and node.style == NUMBER and self.previous:
            # "The parties agree as follows:" leads into the clauses, and is no part of the last item above it.
            last_item = self.sections[self.stack[same[-1]].index]
            is_mid_sentence &= (
                bool(last_item.heading) or self.content.blocks[self.previous.block].start <= last_item.start
            )
        if same and (not is_mid_sentence or len(same) > 1):
            # A list inside a titled clause does not end the clause's own numbering.
            if is_titled or len(same) > 1 or not self.sections[self.stack[same[-1]].index].heading:
                self._keep(same[-1])
        elif node.style in (NUMBER, ".I") and not any(other.style in (DECIMAL, NUMBER) for other in self.stack):
            if is_titled:
                self._drop_guessed_heading()
            self._keep(self._deepest(lambda other: other.is_frame or bool(self.sections[other.index].heading)))
        return node

    def _item_number(self, marker: Marker, is_item: bool) -> str:
        above = next((node for node in reversed(self.stack) if node.style != HEADING), None)
        number = self.sections[above.index].number if above and above.style != ANNEX else ""
        if above and above.style in ("Part", "Item", "Note") and (is_item or self.stack[-1].style == HEADING):
            number = ""  # one of many lists in a long report: "Item 7(ii)" would find none of them
        if not number and self.stack and _RECITALS.fullmatch(self.sections[self.stack[-1].index].heading):
            return f"Recital {marker.label}"
        if (
            marker.form == "."
            and not (above and above.style == TERM)
            and (not number or (above and above.style in RANKS and not marker.label.islower()))
        ):
            return marker.label
        if marker.form == "." and above and above.style in (".A", ".I") and number.isalpha():
            return f"{number}.{marker.label}"
        return f"{number}({marker.label})"

    def _push(self, node: Node, passage: Passage, number: str, words: int) -> None:
        self._keep(_DEEPEST)
        is_titled = passage.kind is Kind.HEADING or node.style in RANKS
        heading = headings.clean(self.text[words : passage.end]) if is_titled else ""
        if passage.kind is not Kind.HEADING and not headings.is_title_case(heading):
            heading = ""
        parent = self.stack[-1].index if self.stack else None
        node.index, node.level = len(self.sections), self._stated_level(passage)
        self.sections.append(
            Section(passage.start, passage.end, parent, number, heading[: headings.LONGEST], node.style == ANNEX)
        )
        self.stack.append(node)

    def _stated_level(self, passage: Passage) -> int:
        block = self.content.blocks[passage.block]
        return block.level if block.kind is Kind.HEADING else 0

    def _close_level(self, passage: Passage) -> None:
        """End the headings that this one, by its stated level, stands beside or above."""
        if level := self._stated_level(passage):
            for depth, node in enumerate(self.stack):
                if node.level and not holds_heading(node, level):
                    self._keep(depth)
                    return

    def _drop_guessed_heading(self) -> None:
        for depth, node in enumerate(self.stack):
            if node.style == HEADING and not node.level:
                self._keep(depth)
                return

    def _deepest(self, test: Callable[[Node], bool]) -> int:
        """How many open sections there are, down to the innermost that passes the test."""
        return next((depth for depth in range(len(self.stack), 0, -1) if test(self.stack[depth - 1])), 0)

    def _keep(self, count: int) -> None:
        del self.stack[count:]
