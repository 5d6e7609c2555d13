"""Fields: a code that is never shown, and a result that is."""

import re
from dataclasses import dataclass

from citeboard.documents.readers.ooxml import Element, integer
from citeboard.documents.readers.word.names import VAL, W, switch, value
from citeboard.documents.readers.word.numbering import Numbering
from citeboard.documents.readers.word.symbols import symbol

_SYMBOL = re.compile(r'SYMBOL\s+(\d{1,5})(?:\s+\\f\s+"([^"]*)")?', re.IGNORECASE)
_LEVEL = re.compile(r"\\l\s*(\d)")
_DEEPEST = 20  # Word nests fields no deeper


@dataclass(slots=True)
class Field:
    """A field that has begun and not yet ended."""

    form: Element | None = None  # the state of a check box or drop-down list
    code: str = ""
    in_code: bool = True
    has_result: bool = False

    @property
    def name(self) -> str:
        return next(iter(self.code.split(maxsplit=1)), "").upper()


class Fields:
    """The open fields of one story. They nest, and may run over many paragraphs."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._open: list[Field] = []
        self._automatic_numbers = 0

    def inside(self, *names: str) -> bool:
        return any(field.name in names for field in self._open[-_DEEPEST:])

    def shows_text(self) -> bool:
        """Whether text met now is visible. If so, it is the result of the innermost field."""
        if not self._open:
            return True
        self._open[-1].has_result = True
        return not any(field.in_code for field in self._open[-_DEEPEST:])

    def begin(self, form: Element | None = None) -> None:
        self._open.append(Field(form))

    def add_code(self, code: str) -> None:
        if self._open:
            self._open[-1].code += code

    def separate(self) -> None:
        if self._open:
            self._open[-1].in_code = False

    def end(self) -> str:
        """Close a field, and return what Word shows for it if the file stores no result."""
        if not self._open:
            return ""
        field = self._open.pop()
        return "" if field.has_result else self._computed(field)

    def end_paragraph(self) -> None:
        """A field whose end was lost must not swallow the rest of the document."""
        for field in self._open[-_DEEPEST:]:
            field.in_code = False

    def _computed(self, field: Field) -> str:
        if field.form is not None:
            return _form_value(field.form)
        match field.name:
            case "SYMBOL" if found := _SYMBOL.search(field.code):
                return symbol(int(found[1]), found[2] or "")
            case "MACROBUTTON":
                return " ".join(field.code.split()[2:])
            case "LISTNUM":
                level = _LEVEL.search(field.code)
                return self._numbering.next_inline(int(level[1]) if level else None)
            case "AUTONUM":
                self._automatic_numbers += 1
                return f"{self._automatic_numbers}."
        return ""


def _form_value(form: Element) -> str:
    if (box := form.find(W + "checkBox")) is not None:
        checked = switch(box, "checked")
        return "☒" if (switch(box, "default") if checked is None else checked) else "☐"
    menu = form.find(W + "ddList")
    entries = dict(enumerate(entry.get(VAL, "") for entry in form.iter(W + "listEntry")))
    return entries.get(integer(value(menu, "result") or value(menu, "default")), "")
