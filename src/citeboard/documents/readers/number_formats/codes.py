"""Excel's number format codes, cut into sections and tokens."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_LONGEST_CODE = 255  # Excel's own limit
_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"? | \\(?P<escaped>.) | (?P<padding>[_*].)
    | \[(?P<elapsed>h+|m+|s+)\]
    | \[\$(?P<currency>[^\]-]*)[^\]]*\]
    | \[(?P<condition>(?:<=|>=|<>|[<>=])\s*-?\d+(?:\.\d+)?)\]
    | (?P<colour>\[[^\]]*\])
    | (?P<general>General) | (?P<noon>AM/PM|A/P) | (?P<exponent>E[-+])
    | (?P<date>y+|m+|d+|h+|s+) | (?P<digit>[0\#?]) | (?P<sign>[.,%/@;]) | (?P<other>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
_COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
}  # fmt: skip

# The formats that files name only by number. Those that follow the reader's locale are given in ISO order, as
# "3/4/25" is a different day in London and New York, and without a currency sign, which the file does not record.
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
    5: "#,##0;(#,##0)", 6: "#,##0;(#,##0)", 7: "#,##0.00;(#,##0.00)", 8: "#,##0.00;(#,##0.00)",
    9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
    14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
    18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
    **dict.fromkeys([*range(27, 32), *range(34, 37), *range(50, 59)], "yyyy-mm-dd"), 32: "h:mm", 33: "h:mm:ss",
    37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
    41: '#,##0;(#,##0);"-"', 42: '#,##0;(#,##0);"-"', 43: '#,##0.00;(#,##0.00);"-"', 44: '#,##0.00;(#,##0.00);"-"',
    45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
}  # fmt: skip


class Token(NamedTuple):
    """`kind` is literal, digit, date, elapsed, noon, exponent, general, or one of the signs . , % / @."""

    kind: str
    text: str


class Section(NamedTuple):
    """The part of a code between semicolons."""

    tokens: tuple[Token, ...]
    kinds: frozenset[str]
    condition: str  # ">=1000"
    coloured: bool

    def admits(self, number: Decimal) -> bool:
        bound = self.condition.lstrip("<>=")
        return _COMPARISONS[self.condition.removesuffix(bound)](number, Decimal(bound))


@lru_cache(maxsize=1024)
def sections(code: str) -> tuple[Section, ...]:
    found = []
    tokens: list[Token] = []
    condition, coloured = "", False
    for match in _TOKEN.finditer(code[:_LONGEST_CODE]):
        kind = match.lastgroup or ""
        text = match[kind]
        if kind == "sign" and text == ";":
            found.append(_section(tokens, condition, coloured))
            tokens, condition, coloured = [], "", False
        elif kind == "condition":
            condition = text
        elif kind == "colour":
            coloured = True
        elif kind in ("quoted", "escaped", "currency", "other"):
            tokens.append(Token("literal", text))
        elif kind != "padding":
            tokens.append(Token(text if kind == "sign" else kind, text))
    return (*found, _section(tokens, condition, coloured))


def _section(tokens: list[Token], condition: str, coloured: bool) -> Section:
    return Section(tuple(tokens), frozenset(token.kind for token in tokens), condition, coloured)
