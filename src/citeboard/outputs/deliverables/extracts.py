"""Shortens a long quote without changing what it says."""

import re

from citeboard.outputs.wording import folded

_LIMB_END = re.compile(r"(?<=[;:])\s+|(?<=[a-z)”\"]{2}\.)\s+(?=[A-Z(“\"])")
_QUALIFIER = re.compile(
    r"\b(?:except\w*|exclud\w+|unless|provided|subject to|notwithstanding|other than|save|but|however|only|if"
    r"|not|no|nor|neither|never|nothing)\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_WORD = re.compile(r"\w{4,}")
_STRETCH = 3  # a limb may be so many times the room before it is cut in the middle


def extract(quote: str, about: str = "", room: int = 360) -> str:
    """In quotation marks: its opening, and the limbs that hold the figures and words of `about`.

    Every cut shows as an ellipsis, and the reader is told if what was cut may qualify what was kept.
    """
    quote = folded(quote)
    if len(quote) <= room * 1.25:
        return f"“{quote}”"
    limbs = [part for limb in _LIMB_END.split(quote) for part in _cut_up(limb, room)]
    figures, words = set(_FIGURE.findall(about)), set(_WORD.findall(about.casefold()))
    shared = [len(words.intersection(_WORD.findall(limb.casefold()))) for limb in limbs]
    ranked = sorted(range(len(limbs)), key=lambda index: -shared[index])
    kept = {0, ranked[0]}
    for figure in figures:
        kept.update([index for index in ranked if figure in _FIGURE.findall(limbs[index])][:1])
    for index in range(1, len(limbs)):
        if index - 1 in kept and (limbs[index - 1].endswith(":") or _QUALIFIER.match(limbs[index])):
            kept.add(index)
    for index in ranked:
        if sum(len(limbs[one]) for one in kept | {index}) <= room:
            kept.add(index)
    shown = [limb if index in kept else "…" for index, limb in enumerate(limbs) if kept & {index, index - 1}]
    if len(kept) == len(limbs):
        return f"“{quote}”"
    is_qualified = any(_QUALIFIER.search(limb) for index, limb in enumerate(limbs) if index not in kept)
    return f"“{' '.join(shown)}” (extract{'; the rest may qualify it' if is_qualified else ''})"


def _cut_up(limb: str, room: int) -> list[str]:
    if len(limb) <= room * _STRETCH:
        return [limb]
    return [part.strip() for part in re.findall(rf".{{1,{room}}}(?:, |$)|.{{1,{room}}} |.{{{room}}}", limb)]
