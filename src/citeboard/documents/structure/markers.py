"""Clause numbers as they are typed: "2.06", "(iv)", "ARTICLE II", "Schedule 1"."""

import re
from string import ascii_lowercase
from typing import NamedTuple

ANNEX_WORDS = ("Schedule", "Exhibit", "Annex", "Annexure", "Appendix", "Attachment", "Addendum")
DIVISION_WORDS = ("Part", "Chapter", "Article", "Item", "Note")
CLAUSE_WORDS = ("Section", "Clause", "Paragraph")
_SPELLED = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()  # noqa: SIM905


def either_case(words: tuple[str, ...] | list[str]) -> str:
    """A pattern for the words, capitalised or in capitals."""
    return "|".join(f"{word.capitalize()}|{word.upper()}" for word in words)


ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_REPEATED = "|".join(f"{letter}{{2,3}}" for letter in ascii_lowercase)  # after (z) comes (aa)
LETTERS = rf"(?:{ROMAN}|{ROMAN.upper()}|[a-zA-Z]|{_REPEATED})"
DECIMAL = r"\d{1,3}(?:\.\d{1,3}){1,5}[A-Z]?"
ANNEX_LABEL = (
    rf"(?:\d{{1,3}}(?:\.\d{{1,3}}){{0,3}}[A-Z]?|{ROMAN.upper()}|[A-Z]{{1,2}})(?:[-.]\d{{1,2}})?(?:\(\w{{1,4}}\)){{0,3}}"
)
BULLETS = "•●▪◦○■□·‣➢►\uf0b7\uf0a7"

_MARKER = re.compile(
    rf"""
    \ufeff? (?:\#{{1,6}}\ +|[-*+]\ +)? [*_]{{0,3}}                    # Markdown's own marks
    (?:
        (?P<annex>{either_case(ANNEX_WORDS)}) \s{{1,4}} ["“]? (?P<annex_label>{ANNEX_LABEL}) ["”]? (?![\w,;)])
      | (?P<word>{either_case(DIVISION_WORDS + CLAUSE_WORDS)}|§) \s{{0,4}}
        (?P<word_label>{DECIMAL}|\d{{1,3}}[A-Z]?|{ROMAN.upper()}|(?<![A-Za-z])[A-Z]|{either_case(_SPELLED)})
        (?![\w,;()]|\.\d)
      | (?P<decimal>{DECIMAL}(?![a-z])|\d{{1,3}}(?:\.\d{{1,3}}){{1,5}}) (?![\d%,;)/-]|\.\d)
      | \(\ ?(?P<bracketed>{LETTERS}|\d{{1,2}})\ ?\) (?![,;.)])
      | (?P<dotted>{LETTERS}|\d{{1,3}}) (?P<stop>[.)]) (?![\d,;]|[A-Za-z]\.)
      | (?P<bare>\d{{1,2}}) (?=\s)
      | 第(?P<han>[\d一二三四五六七八九十百零〇]{{1,6}})(?P<han_word>[条條章节節])
    )
    (?:\ ?[.:](?!\d)|\s{{0,3}}[-–—]{{1,2}})? [*_]{{0,3}} \s*
    """,
    re.VERBOSE,
)
_ROMAN = re.compile(ROMAN)
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}


class Marker(NamedTuple):
    """`form` is annex, division, decimal, bare, or an item's punctuation: "()", "." or ")"."""

    form: str
    word: str  # "Article"; empty where the number stands alone
    label: str  # "2.06", "iv"
    end: int  # where the clause's words begin


def read_marker(text: str, start: int, end: int) -> Marker | None:
    """The clause number that `text[start:end]` begins with. A number that the sentence talks about is none."""
    match = _MARKER.match(text, start, end)
    if not match:
        return None
    after = match.end()
    if match["bracketed"]:
        return Marker("()", "", match["bracketed"], after)
    if match["dotted"]:
        return Marker(match["stop"], "", match["dotted"], after)
    if match["han"]:
        return Marker("division", match["han_word"], match["han"], after)
    runs_on = after < end and text[after].islower()
    if match["decimal"]:
        # "2.1.3 the Buyer" is an item, "2.5 million" is not.
        is_figure = runs_on and match["decimal"].count(".") == 1 and after - match.end("decimal") < 2
        is_figure = is_figure and text[after - 1] != "\t"
        return None if is_figure else Marker("decimal", "", match["decimal"], after)
    if match["annex"]:
        if runs_on and not text.startswith("to ", after):
            return None
        return Marker("annex", match["annex"].capitalize(), match["annex_label"], after)
    if runs_on:
        return None
    if match["bare"]:
        return Marker("bare", "", match["bare"], after)
    word, label = match["word"].capitalize(), match["word_label"]
    if word == "§":
        word = "Section"
    is_decimal = label[0].isdigit() and (word in CLAUSE_WORDS or (word == "Article" and "." in label))
    return Marker("decimal" if is_decimal else "division", word, label, after)


def roman_value(label: str) -> int | None:
    if not _ROMAN.fullmatch(label.lower()):
        return None
    digits = [_ROMAN_DIGITS[letter] for letter in label.lower()]
    return sum(
        -digit if digit < following else digit for digit, following in zip(digits, [*digits[1:], 0], strict=True)
    )


def letter_value(label: str) -> int | None:
    """a is 1, z is 26, aa is 27 and bb is 28, as lawyers count."""
    if not label.isalpha() or len(set(label)) > 1:
        return None
    return 26 * (len(label) - 1) + ord(label[0].lower()) - 96


def division_value(label: str) -> int | None:
    """The number of an article or part, whether it is written 4, IV or FOUR."""
    if label.isdecimal():
        return int(label)
    return _SPELLED.index(label.lower()) + 1 if label.lower() in _SPELLED else roman_value(label)
