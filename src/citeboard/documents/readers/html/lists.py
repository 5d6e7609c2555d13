"""The numbers and bullets that a browser puts before list items."""

from collections.abc import Mapping

from citeboard.documents.readers.numerals import numeral

_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "1": "decimal"}
_STYLES = {
    "none": "none",
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
    "lower-alpha": "lowerLetter",
    "lower-latin": "lowerLetter",
    "upper-alpha": "upperLetter",
    "upper-latin": "upperLetter",
    "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
    "disc": "bullet",
    "circle": "bullet",
    "square": "bullet",
}


class Numbering:
    def __init__(self, tag: str, attributes: Mapping[str, str], list_style: str, depth: int) -> None:
        self.depth = depth
        self._format = _format(attributes, list_style) or ("decimal" if tag == "ol" else "bullet")
        self._next = whole_number(attributes.get("start"), 1)
        self._step = -1 if "reversed" in attributes else 1
        if "reversed" in attributes and "start" not in attributes:
            self._format = "bullet"  # its numbers depend on items not yet seen, and none is better than a wrong one

    def label(self, attributes: Mapping[str, str], list_style: str) -> str:
        """The next item's label, with the space after it."""
        number = whole_number(attributes.get("value"), self._next)
        self._next = number + self._step
        match _format(attributes, list_style) or self._format:
            case "none":
                return ""
            case "bullet":
                return "• "
            case "lowerLetter" if number > 0:
                return f"{_letters(number)}. "
            case "upperLetter" if number > 0:
                return f"{_letters(number).upper()}. "
            case format:
                return f"{numeral(number, format)}. "


def whole_number(value: str | None, default: int) -> int:
    try:
        return int((value or "")[:9])
    except ValueError:
        return default


def _format(attributes: Mapping[str, str], list_style: str) -> str:
    named = (_STYLES[word] for word in list_style.split() if word in _STYLES)
    return next(named, _TYPES.get(attributes.get("type", ""), ""))


def _letters(number: int) -> str:
    """Browsers count z, aa, ab, where Word counts z, aa, bb."""
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + last)
