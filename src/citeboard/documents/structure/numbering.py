"""The styles of numbering in a clause tree, and which number may follow which."""

from dataclasses import dataclass

from citeboard.documents.structure.markers import Marker, letter_value, roman_value

LONGEST_STEP = 3  # numbers get lost in redaction and conversion

# Styles. A division's style is its word; an item's is its punctuation and first label: "()a", ".1", ")i".
ANNEX, DECIMAL, HEADING, TERM, NUMBER = "annex", "decimal", "heading", "term", ".1"
_DIVISIONS = ("Part", "Chapter 章", "节 節", "Article Item 条 條", "Note Section", "Clause", "Paragraph")
RANKS = {word: rank for rank, words in enumerate(_DIVISIONS) for word in words.split()}  # outermost first


@dataclass(slots=True)
class Node:
    """A section that later text may belong to, or carry on the numbering of."""

    style: str
    value: tuple[int, ...] = ()
    index: int = -1
    level: int = 0  # as the format states it
    is_item: bool = False  # of a list that a sentence leads into
    is_fragment: bool = False  # an item that ends when its sentence does
    is_over: bool = False

    @property
    def is_frame(self) -> bool:
        return self.style == ANNEX or self.style in RANKS or self.level > 0


def holds_heading(node: Node, level: int) -> bool:
    # Filings set an Item's heading no larger than those inside it.
    if node.style in (ANNEX, "Part", "Item", "Note"):
        return node.level <= level or node.style != ANNEX
    return node.level < level if node.level else node.style in RANKS


def readings_of(marker: Marker) -> list[Node]:
    """What an item's label may be: a number, or a letter, a roman numeral or either."""
    form, label = marker.form, marker.label
    if label.isdecimal():
        return [Node(f"{form}1", (int(label),))]
    letter, roman = ("a", "i") if label.islower() else ("A", "I")
    values = ((letter, letter_value(label)), (roman, roman_value(label)))
    return [Node(form + first, (value,)) for first, value in values if value]


def follows(last: tuple[int, ...], value: tuple[int, ...]) -> bool:
    """Whether `value` could be the next clause after `last`: 2.4 after 2.3.1, 3.1 after 2.9."""
    for depth, part in enumerate(value):
        step = part - (last[depth] if depth < len(last) else 0)
        if step:
            return 0 < step <= LONGEST_STEP and all(rest <= 1 for rest in value[depth + 1 :])
    return False


def choose_reading(readings: list[Node], later_markers: list[Marker | None]) -> list[Node]:
    """(i) is a numeral if (ii) comes before (j) or another (i). Otherwise the open lists decide."""
    if len(readings) < 2 or readings[1].value != (1,):
        return readings
    letter, roman = readings
    for marker in later_markers:
        for later in readings_of(marker) if marker and marker.form in ("()", ".", ")") else ():
            if later.style == roman.style and later.value <= (2,):
                return [roman] if later.value == (2,) else readings
            if later.style == letter.style and later.value == (letter.value[0] + 1,):
                return readings
    return readings
