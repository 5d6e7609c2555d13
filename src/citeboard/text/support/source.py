"""A cited text, read once in each of the ways that the checks need."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from citeboard.text.folding import fold
from citeboard.text.ordinary_words import FUNCTION_WORDS
from citeboard.text.quantities import Quantity, find_quantities, find_scale_note

Span = tuple[int, int]
_IN_UNITS = "in units"
_BLANK = "\0"
_SENTENCE_GOES_ON = re.compile(r"[.,;]|[ ][a-z]")
_ANY_WORD = re.compile(r"[ ](\w+)")
_NEXT_WORD = re.compile(r"[ ]([a-z]{3,})\b")


class Source:
    def __init__(self, text: str, scales: Sequence[str], *, is_table: bool) -> None:
        """`is_table` says that the scales govern the whole text. If not, they govern only what looks like a cell."""
        self.is_table = is_table
        self.text = text
        self.scales = [scale for scale in scales if scale]

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def quantities(self) -> list[Quantity]:
        """As written, with no table's scale applied. In a table, "(63)" is a loss and no list marker."""
        return find_quantities(self.text, scale=_IN_UNITS if self.is_table else "")

    @cached_property
    def scaled_quantities(self) -> list[Quantity]:
        notes = self.scales or filter(None, [find_scale_note(self.text)])
        found = [quantity for note in notes for quantity in find_quantities(self.text, scale=note)]
        return found if self.is_table else [q for q in found if not _SENTENCE_GOES_ON.match(self.text, q.end)]

    @cached_property
    def labels(self) -> str:
        """The folded text without its sums, rates and dates: "$6.2 million" does not hold "Section 6.2"."""
        return blank_out(self.folded, (q for q in self.quantities if not _may_be_label(self.text, q)))


def blank_out(text: str, quantities: Iterable[Quantity]) -> str:
    """The text with the quantities overwritten, so that offsets hold."""
    pieces, at = [], 0
    for quantity in quantities:
        pieces += [text[at : quantity.start], _BLANK * len(quantity.text)]
        at = quantity.end
    return "".join(pieces) + text[at:]


def counted_thing(text: str, quantity: Quantity) -> str:
    """The "containers" of "30 containers", or "". What is "claimed" in "35 claimed." was named before."""
    match = _NEXT_WORD.match(text, quantity.end)
    if not match or match[1] in FUNCTION_WORDS:
        return ""
    return "" if match[1].endswith(("ed", "ght")) and _ends_phrase(text, match.end()) else match[1]


def _ends_phrase(text: str, at: int) -> bool:
    following = _ANY_WORD.match(text, at)
    return not following or following[1] in FUNCTION_WORDS


def _may_be_label(text: str, quantity: Quantity) -> bool:
    if quantity.kind == "date":
        return quantity.text.isdigit()
    return quantity.kind == "number" and not counted_thing(text, quantity).endswith("s")
