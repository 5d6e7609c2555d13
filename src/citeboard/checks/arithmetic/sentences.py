"""Sentences that show their working, and get it wrong.

Each figure is replaced by a letter for its kind, so that a pattern reads as the sentence does: "N of N (P)".
"""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from citeboard.checks.arithmetic.slips import Slip, product_slack, rounding, sum_slack
from citeboard.checks.phrasing import written
from citeboard.checks.scan import Scan
from citeboard.text.folding import fold
from citeboard.text.quantities import Quantity
from citeboard.text.quantities.units import in_base_unit

_LETTERS = {"money": "M", "percent": "P", "number": "N", "measure": "Q", "duration": "D", "ratio": "R"}
_FIGURE = re.compile("[A-Z]")
_PIECES = {
    "amount": "[MNQD]",
    "words": r"[^A-Z;()]{0,50}?",
    "few": r"[^A-Z;(),]{0,30}?",
    "gives": r"""(?: = | \b(?: is | are | was | being | giving | gives | equals? | equal\ to | makes | making | namely
                 | i\.e\.,? | that\ is,? | or | (?:comes?|came|coming|amount(?:s|ed|ing)?)\ to | total(?:s|l?ing|l?ed)?
                 | (?:for\ )?a\ total(?:\ [a-z]+)?\ of ) | \( | : )
                 [ ]? (?:an?\ [a-z ]{1,24}\ of\ | about\ | approximately\ )?""",
    "being": r"(?: ,?\ (?:being|representing|which\ is|equal\ to|or|i\.e\.,?)\ | \ ?\( | \ =\  )",
    "moved": r"(?: crease[ds]? | rose | rises? | fell | falls? | grew | up | down ) \ (?:by\ )?",
    "times": r"(?: at | @ | x | × | \* | times | multiplied\ by | of(?=\ M\ each) )",
}
_ANNOUNCED = re.compile(
    r"""(?: \b(?:a|the|combined)\ total\ (?:[a-z]+\ )?(?:of|to) | total(?:l?ing)?:? | in\ total,? | altogether
          | ,\ (?:making|giving|or|so|which\ (?:is|makes|comes\ to)) ) \ (?P<before>[MNQD])
      | (?P<after>[MNQD]) (?:\ [a-z]+){0,2} \ (?:in\ all|in\ total|altogether)\b""",
    re.VERBOSE,
)
_EACH = re.compile(
    r"\b(?:each|per|every|apiece|an?\ (?:day|week|month|year|hour|head))\b|\b(?:instal+ments|payments)\ of"
)
_ALTERNATIVES = re.compile(r"\b(?:(?:greater|lesser|higher|lower) of|whichever|either)\b")
_MOST_FIGURES = 14

_Working = tuple[Fraction, Fraction, str]  # the value, how far off the stated one may be, and the words for it
_Work = Callable[[Quantity, list[Quantity]], _Working | None]


def wrong_sentences(scan: Scan) -> Iterator[Slip]:
    for passage, found in scan.passages():
        figures = [part for one in found if one.kind in _LETTERS and not one.ordinal for part in _unpacked(one)]
        if not 3 <= len(figures) <= _MOST_FIGURES or _ALTERNATIVES.search(scan.text, passage.start, passage.end):
            continue
        skeleton = _skeleton(scan.text, passage.start, passage.end, figures)
        at = {letter.start(): figure for letter, figure in zip(_FIGURE.finditer(skeleton), figures, strict=True)}
        yield from _announced_totals(scan, skeleton, at)
        for pattern, work in _FORMS:
            for match in re.finditer(pattern.format(**_PIECES), skeleton, re.VERBOSE):
                stated = at[match.start("result")]
                parts = [at[place] for place in at if match.start() <= place < match.end() and at[place] is not stated]
                if any(one.bound not in ("", "about") or one.ambiguous for one in (stated, *parts)):
                    continue
                if (working := work(stated, parts)) and _is_wrong(stated, working, figures):
                    first, last = min(stated.start, parts[0].start), max(stated.end, parts[-1].end)
                    yield Slip(scan.words(first, last), stated, working[0], working[2], parts)


def _unpacked(figure: Quantity) -> list[Quantity]:
    """ "81/120" is read as one fraction, but here it is a part and a whole."""
    if not re.fullmatch(r"[0-9]+/[0-9]{2,}", figure.text):
        return [figure]
    return [
        Quantity(
            figure.start + one.start(), figure.start + one.end(), one[0], "number", Fraction(one[0]), "", Fraction(1)
        )
        for one in re.finditer("[0-9]+", figure.text)
    ]


def _announced_totals(scan: Scan, skeleton: str, at: dict[int, Quantity]) -> Iterator[Slip]:
    """ "…, a total of X" sums up the like figures before it, or so many of one figure each, however they are worded."""
    for match in _ANNOUNCED.finditer(skeleton):
        place = match.start("before") if match["before"] else match.start("after")
        stated, earlier = at[place], [figure for start, figure in at.items() if start < place]
        alike = [one for one in earlier if (one.kind, one.unit) == (stated.kind, stated.unit)]
        counts = [one for one in earlier if one.kind in ("number", "duration", "measure")]
        readings = [(alike, _total(stated, alike))] if len(alike) > 1 else []
        if _EACH.search(skeleton, 0, place):
            pairs = [[count, each] for count in counts for each in alike if count is not each]
            readings += [(pair, _product(stated, pair)) for pair in pairs]
        worked = [(parts, working) for parts, working in readings if working]
        if not worked or any(one.bound not in ("", "about") for one in (stated, *earlier)):
            continue
        parts, working = min(worked, key=lambda reading: abs(reading[1][0] - stated.value))
        if abs(working[0] - stated.value) * 3 < stated.value and _is_wrong(stated, working, list(at.values())):
            yield Slip(f"Total of {written(stated)}", stated, working[0], working[2], parts)


def _skeleton(text: str, start: int, end: int, figures: Sequence[Quantity]) -> str:
    pieces = []
    for figure in figures:
        pieces += [_FIGURE.sub("", fold(text[start : figure.start])), _LETTERS[figure.kind]]
        start = figure.end
    return " ".join("".join([*pieces, _FIGURE.sub("", fold(text[start:end]))]).split())


def _is_wrong(stated: Quantity, working: _Working, figures: Sequence[Quantity]) -> bool:
    """Not if it is far off, or follows from other figures of the sentence: then the sentence was misread."""
    computed, slack, _ = working
    gap = abs(abs(stated.value) - abs(computed))
    if stated.bound == "about":
        slack += abs(computed) / 20
    if gap <= slack or gap * 2 > max(abs(computed), abs(stated.value)):
        return False
    others = [abs(one.value) for one in figures if one is not stated and one.value]
    results = [sum(three, Fraction(0)) for three in combinations(others, 3)]
    for a, b in permutations(others, 2):
        results += [a / b * 100, abs(a - b) / b * 100] if stated.kind == "percent" else [a + b, a - b, a * b]
    return all(abs(result - abs(stated.value)) > rounding(stated) for result in results)


def _percent_of(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    rate, whole = parts
    if stated.kind != whole.kind or stated.unit != whole.unit:
        return None
    value = rate.value * whole.value / 100
    return value, product_slack(stated, value, parts), f"{written(rate)} of {written(whole)} is"


def _share(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    part, whole = parts
    if part.unit != whole.unit or not 0 < part.value <= whole.value:
        return None
    value = part.value / whole.value * 100
    slack = stated.precision * Fraction(99, 100) + value * sum(rounding(one) / one.value for one in parts)
    return value, slack, f"{written(part)} out of {written(whole)} is"


def _share_in_either_order(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    return _share(stated, sorted(parts, key=lambda one: one.value)) if stated.value < 100 else None


def _product(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    count, price = sorted(parts, key=lambda one: one.kind == "money")
    value = count.value * price.value
    if price.per and count.unit:
        (base, size), (per_base, per_size) = in_base_unit(count.unit), in_base_unit(price.per)
        if base != per_base:
            return None
        value *= size / per_size
    if count.kind == "money" or stated.unit != price.unit:
        return None
    return value, product_slack(stated, value, parts), f"{written(count)} × {written(price)} is"


def _with_surcharge(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    base, rate = parts
    if stated.unit != base.unit or stated.per != base.per:
        return None
    value = base.value * (1 + rate.value / 100)
    return value, product_slack(stated, value, parts), f"{written(base)} plus {written(rate)} is"


def _total(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    if any((one.kind, one.unit, one.per) != (stated.kind, stated.unit, stated.per) for one in parts):
        return None
    value = sum((one.value for one in parts), Fraction(0))
    if any(one.value >= stated.value for one in parts):
        return None
    return value, sum_slack(stated, parts), " + ".join(map(written, parts)) + " is"


def _remainder(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    if any(one.unit != stated.unit for one in parts):
        return None
    value = parts[0].value - sum(abs(one.value) for one in parts[1:])
    return value, sum_slack(stated, parts), " − ".join(map(written, parts)) + " is"


def _change(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    old, new = parts
    if old.unit != new.unit or old.value <= 0 or new.value <= 0:
        return None
    words, change = f"the change from {written(old)} to {written(new)} is", abs(new.value - old.value) * stated.sign
    if stated.unit == old.unit:
        return change, sum_slack(stated, parts), words
    if stated.kind != "percent":
        return None
    return change / old.value * 100, stated.precision + sum_slack(old, [new]) / old.value * 150, words


def _change_backwards(stated: Quantity, parts: list[Quantity]) -> _Working | None:
    return _change(stated, parts[::-1])


_CHANGE = r"(?:increase|decrease|rise|fall|reduction|drop|saving)"
_MADE_OF = r"(?:comprising|comprises|comprised\ of|consisting\ of|consists\ of|made\ up\ of|composed\ of|split\ into)"
_FORMS: tuple[tuple[str, _Work], ...] = (
    (
        r"""^[^A-Z]* (?:M {words} M | N {words} N) {words} \b(?:an?|the)\ [a-z -]{{0,30}}
            (?:rate|ratio|ltv|loan.to.value|share|yield)\ (?:of|is)\ (?P<result>P) [^A-Z]*$""",
        _share_in_either_order,
    ),
    (
        rf"""(?P<result>M) {{few}} (?:,\ [a-z]+)? ,?\ (?:in|by|{_MADE_OF})\ N \ [a-z ]{{{{0,30}}}}
             (?:instal+ments|payments)\ of\ M (?:\ each)? \.?$""",
        _product,
    ),
    (r"P \ (?:of|on|x|×) \  {few} [MNQP] {few} ,?\ ? {gives} (?P<result>[MNQP])", _percent_of),
    (r"(?P<result>[MNQP]) {few} {being} P \ of\  {few} [MNQP]", _percent_of),
    (r"P {few} \( (?P<result>M) \) \ of\  {few} M", _percent_of),
    (r"{amount} {few} (?:\ (?:out\ )?of\ (?:the\ )?|\ ?/\ ?) {amount} {words} {being} (?P<result>P)", _share),
    (
        r"\bof\ (?:the\ )? (?=N {words} ,\ N {words} \(P\))  N {words} ,\ N {words} \( (?P<result>P) \)",
        _share_in_either_order,
    ),
    (r"^[^A-Z]* N {words} \ (?:of\ whom|of\ which|in)\ N {few} \( (?P<result>P) \)", _share_in_either_order),
    (r"(?P<result>P) {few} \( {amount} (?:\ (?:out\ )?of\ |\ ?/\ ?) {amount} {few} \)", _share),
    (r"[NQD] {few} \ {times}\  {few} [MN] {few} ,?\ ? {gives} (?P<result>[MN])", _product),
    (r"M {few} \ (?:for|x|×|over)\  [NQD] {few} ,?\ ? {gives} (?P<result>M)", _product),
    (r"(?P<result>M) {few} {being} [NQD] {few} \ {times}\  {few} M (?! {few} [A-Z])", _product),
    (r"^[^A-Z]* (?P<result>M) \ for\ [NQD] {few} \ at\ M \ (?:an?|per|each)\b [a-z ]{{0,12}} \.?$", _product),
    (r"M {few} \ plus\ (?:[a-z ]{{1,20}}\ (?:at|of)\ )? P {few} ,\  {gives} (?P<result>M)", _with_surcharge),
    (r"{amount} (?: {few} \ (?:\+|plus)\  {few} {amount} )+ {few} ,?\ ? {gives} (?P<result>{amount})", _total),
    (
        rf"""(?P<result>{{amount}}) {{few}} (?:,?\ {_MADE_OF}|:|\ \() [ ]? {{few}} {{amount}}
             (?: {{few}} , {{few}} {{amount}} )* {{few}} ,?\ (?:and|plus)\  {{few}} {{amount}} {{words}} (?:\)|\.?$)""",
        _total,
    ),
    (
        r"M (?: {few} ,?\ (?:less|minus)\  {few} M )+ {few} ,?\ ? (?:{gives}|leav(?:es|ing)\ {few}) (?P<result>M)",
        _remainder,
    ),
    (rf"from\ [MNQ] {{few}} \ to\ [MNQ] {{few}} [ ,(]+ an?\ {_CHANGE}\ of\ (?P<result>[MNQP])", _change),
    (rf"from\ [MNQ] {{few}} \ to\ [MNQ] {{few}} [ ,(]+ an?\ (?P<result>[MNQP])\ {_CHANGE}", _change),
    (r"{moved} (?P<result>[MP]) ,?\ from\ [MNQ] {few} \ to\ [MNQ]", _change),
    (r"{moved} (?P<result>[MP]) ,?\ to\ [MNQ] {few} \ from\ [MNQ]", _change_backwards),
)
