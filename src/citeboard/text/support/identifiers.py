"""Clause numbers, codes and every other run of digits that is no quantity: these must stand in a source as written."""

import re
from collections.abc import Iterator, Sequence

from citeboard.text.folding import fold
from citeboard.text.quantities.labels import LABEL_WORDS
from citeboard.text.support.source import Source, Span

_LETTER_OR_DIGIT = r"[0-9a-zà-ÿ]"
_CODE = re.compile(
    rf"(?P<code>{_LETTER_OR_DIGIT}++(?:[-/_.:,]{_LETTER_OR_DIGIT}++)*+)(?P<items>(?:\([0-9a-z]{{1,4}}\))*+)"
)
_ITEM = re.compile(r"\(\w+\)")
_WORD_BEFORE = re.compile(r"([^\s(]+)[ ](?:no\.[ ])?\Z")
_HAN_NUMBER = re.compile("[〇零一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]{2,}")
_CITATION = re.compile(r"\[\d{1,3}(?:,[ ]?\d{1,3})*\]")


def unsupported_identifiers(claim: str, sources: Sequence[Source]) -> Iterator[Span]:
    """`claim` has its quantities blanked out."""
    folded = _CITATION.sub(lambda match: " " * len(match[0]), fold(claim))
    for number in _HAN_NUMBER.finditer(claim):
        if not any(number[0] in _HAN_NUMBER.findall(source.text) for source in sources):
            yield number.span()
    items_listed = 0
    for match in _CODE.finditer(folded):
        if not any(map(str.isdigit, match["code"])):
            continue
        lead = _WORD_BEFORE.search(folded, max(0, match.start() - 24), match.start())
        label = lead if lead and (lead[1] in LABEL_WORDS or "no. " in lead[0]) else None
        if not label and match[0] == str(items_listed + 1) and folded.startswith((")", ". "), match.end()):
            items_listed += 1  # the claim's own numbering
        elif not any(_holds(source, match) for source in sources):
            yield (label or match).start(), match.end()


def _holds(source: Source, identifier: re.Match[str]) -> bool:
    if identifier["code"] not in source.folded:  # spares compiling a pattern, and reading the source's figures
        return False
    code = re.escape(identifier["code"])
    alone = rf"(?<!{_LETTER_OR_DIGIT})(?<!\d[-/.,]){code}(?!{_LETTER_OR_DIGIT}|[-/,]\d)"
    if re.search(alone + re.escape(identifier["items"]), source.labels):
        return True
    # A clause prints "6.2" in its heading and "(a)" further down.
    items = _ITEM.findall(identifier["items"])
    return bool(items and re.search(rf"{alone}(?!\()", source.labels)) and all(item in source.labels for item in items)
