"""One amount: a number with the currency, sign, scale and unit that are written around it."""

import re
from fractions import Fraction

from citeboard.text.patterns import GAP, any_of, compiled
from citeboard.text.quantities.dates import MONTHS
from citeboard.text.quantities.numerals import SCALES, VULGAR, Numeral, read_figures, read_words
from citeboard.text.quantities.quantity import Quantity
from citeboard.text.quantities.units import CURRENCY_CODES, CURRENCY_PREFIXES, UNITS, Unit

_SCALE_WORDS = (
    SCALES
    | {f"{word}s": value for word, value in SCALES.items()}
    | {
        "mn": 10**6,
        "mln": 10**6,
        "mio": 10**6,
        "mio.": 10**6,
        "bn": 10**9,
        "bln": 10**9,
        "tn": 10**12,
        "万": 10**4,
        "亿": 10**8,
    }
)
# These are scales only beside a currency: "25 mm" is a length and "3M" a company.
_SCALE_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "mil": 10**6, "cr": 10**7, "b": 10**9, "t": 10**12}
_WORD_ENDS = r"(?:(?<![a-z0-9])|(?![a-zà-ÿ0-9]))"
_SCALE = compiled(
    rf"(?:{GAP}|-)?(?P<word>{any_of(_SCALE_WORDS)}){_WORD_ENDS}|[ ]?(?P<letter>{any_of(_SCALE_LETTERS)})\b(?![-/&]\w)"
)
_UNIT = compiled(
    rf"""(?: {GAP} | -\s? )?
         (?: (?: consecutive | successive | additional | further | full | clear | complete | more ) {GAP} ){{0,2}}
         (?P<unit>{any_of(UNITS)}) {_WORD_ENDS}""",
    re.VERBOSE,
)
_PREFIX = compiled(
    rf"(?:(?<![a-z])|(?![a-z]))(?P<currency>{any_of(CURRENCY_PREFIXES)})[ \t]{{0,8}}(?P<sign>[-(][ ]?)?\Z"
)
_PREFIX_ENDINGS = tuple({prefix[-3:] for prefix in CURRENCY_PREFIXES})
_TO_ONE = compiled(r"(?:[ ]?:[ ]?|\s{1,4}to\s{1,4}|-to-)(?P<one>1(?:\.0+)?|one\b)(?![0-9]|[.,:][0-9])")
_MONTH_NAME = compiled(rf"[ ](?=[A-Z])(?i:{any_of(MONTHS)})\b")
_TO_OTHER = compiled(r":(?P<under>[1-9][0-9]{0,2})(?![0-9]|[.,:][0-9])")
_OF_ONE_PERCENT = compiled(r"\s{1,4}of\s{1,4}(?:one|1(?:\.0+)?|a)\s?(?:%|per\s?cent\b|percentage\spoint)(?:\s\(1%\))?")
_AND_CENTS = compiled(r",?\sand\s")
_OPENS = compiled(r"\s{0,24}+[(\[][ ]?")
_CLOSES = compiled(r"(?:\sonly)?[ ]?[)\]]")
_CLOSES_LOSS = compiled(r"[ ]?\)")
_NUMBER_IN_BRACKETS = compiled(rf"(?:say\s)?(?:{any_of(CURRENCY_PREFIXES)}[ ]?)?(?=\.?[0-9a-z{VULGAR}])")
_LOSS_THEN_UNIT = compiled(rf"\)[ ]?(?:%|{any_of(SCALES)})")
_NEXT_NUMBER = compiled(r"[ \t(]{0,9}[0-9][0-9.,]{0,20}[ ]?")
_HOW_OFTEN = compiled(r"\s+(?:per|a|in|each|every|during|within|over)\b|[.,;]")
_PLAIN = Unit("number", "")


def read_amount(text: str, folded: str, at: int, floor: int) -> Quantity | None:
    """The amount whose number starts at `at`. Its currency or sign may stand before that, but not before `floor`."""
    amount = _read_once(text, folded, at, floor)
    return amount and (_with_restatement(text, folded, amount) or amount)


def _read_once(text: str, folded: str, at: int, floor: int) -> Quantity | None:
    prefix = _currency_before(text, folded, at, floor)
    in_words = folded[at].isalpha()
    if in_words:
        numeral = read_words(folded, at)
    else:
        # A no-break space, unlike a plain one, is put there to hold a number together.
        numeral = read_figures(folded, at, spaced=prefix is not None or " " not in text[at : at + 4])
    if numeral is None:
        return None
    start, end, negative = prefix.start() if prefix else at, numeral.end, False
    bracketed = prefix is not None and (prefix["sign"] or "").startswith("(")
    if prefix and prefix["sign"]:
        negative = not in_words
        end = _past_bracket(folded, end) if bracketed else end
    elif _has_minus(text, folded, start, floor) and not in_words:
        start, negative = start - 1, True
    elif start > floor and folded[start - 1] == "(" and _LOSS_THEN_UNIT.match(folded, end):
        start, end, negative = start - 1, end + 1, True

    end, scale = _read_scale(text, folded, end, is_money=prefix is not None)
    if bracketed and ")" not in folded[at:end]:  # "$(1.2 million)"
        end = _past_bracket(folded, end)
    if prefix:
        unit = Unit("money", CURRENCY_PREFIXES[" ".join(prefix["currency"].split())])
        named_end, named = _read_unit(text, folded, end)
        if named.kind == "money" and folded[named_end - 1].isalpha() and not _NEXT_NUMBER.match(folded, named_end):
            end, unit = named_end, named if unit.name == "USD" and named.factor == 1 else unit  # "$5 CAD"
    else:
        end, unit = _read_unit(text, folded, end)
        if unit is _PLAIN and scale == 1:
            end, unit = _read_rate(text, folded, numeral, end)
    return _with_cents(text, folded, _build(text, start, end, numeral, unit, -scale if negative else scale, in_words))


def _past_bracket(folded: str, at: int) -> int:
    closed = _CLOSES_LOSS.match(folded, at)
    return closed.end() if closed else at


def _build(text: str, start: int, end: int, numeral: Numeral, unit: Unit, scale: int, in_words: bool) -> Quantity:
    # Nobody writes a thousand percent, or a thousand dollars or pounds, as "1.234".
    is_decimal = abs(scale) > 1 or unit.kind in ("percent", "ratio") or text[start] in "$£"
    amount = Quantity(
        start,
        end,
        text[start:end],
        unit.kind,
        numeral.value,
        unit.name,
        numeral.precision,
        alternative=None if is_decimal else numeral.alternative,
        in_words=in_words,
        ordinal=numeral.ordinal,
    )
    factor = unit.factor * scale
    return amount if factor == 1 else amount.times(factor)


def _currency_before(text: str, folded: str, at: int, floor: int) -> re.Match[str] | None:
    since = max(floor, at - 28)
    if not folded[since:at].rstrip(" \t(-").endswith(_PREFIX_ENDINGS):
        return None
    match = _PREFIX.search(folded, since, at)
    if match and _is_lower_case_word(text, match, "currency"):
        return None
    if match and match["sign"] == "-" and match["currency"].isalpha() and folded[match.end("currency")] == "-":
        return None  # "PHP-5" is a label
    return match


def _is_lower_case_word(text: str, match: re.Match[str], group: str) -> bool:
    """A currency code needs its capitals: "try 5" is not in Turkish lira."""
    code = match[group]
    return code in CURRENCY_CODES and code not in ("usd", "eur", "gbp") and not text[match.start(group) + 1].isupper()


def _has_minus(text: str, folded: str, start: int, floor: int) -> bool:
    if start <= floor or folded[start - 1] != "-":
        return False
    return start == 1 or text[start - 1] == "−" or folded[start - 2] in " \t\n(|=:["


def _read_scale(text: str, folded: str, at: int, *, is_money: bool) -> tuple[int, int]:
    match = _SCALE.match(folded, at)
    if match is None:
        return at, 1
    if match["word"]:
        return match.end(), _SCALE_WORDS[match["word"]]
    written = text[at : match.end()]
    if is_money or _read_unit(text, folded, match.end())[1].kind == "money" or written in ("MM", " MM", "k"):
        return match.end(), _SCALE_LETTERS[match["letter"]]
    return at, 1


def _read_unit(text: str, folded: str, at: int) -> tuple[int, Unit]:
    match = _UNIT.match(folded, at)
    if match is None or _only_looks_like_unit(text, folded, match):
        return at, _PLAIN
    if match["unit"] in ("pound", "pounds") and folded.startswith(" of ", match.end()):
        return match.end(), UNITS["lb"]
    return match.end(), UNITS[" ".join(match["unit"].split())]


def _only_looks_like_unit(text: str, folded: str, match: re.Match[str]) -> bool:
    spelling, gap, end = match["unit"], folded[match.start() : match.start("unit")], match.end()
    if spelling in CURRENCY_PREFIXES:  # in "2019 $ 500" the sign belongs to the next number
        following = _NEXT_NUMBER.match(folded, end)
        leads = following is not None and not folded.startswith(spelling, following.end())
        return len(gap) > 1 or leads or _is_lower_case_word(text, match, "unit")
    if gap.count("\n") > 1:  # a page number, then the next page
        return True
    if spelling == "times":
        return (
            _HOW_OFTEN.match(folded, end) is not None and "." not in folded[max(0, match.start() - 3) : match.start()]
        )
    if spelling in ("x", "×"):  # "2 x 40"
        return bool(gap) and _NEXT_NUMBER.match(folded, end) is not None
    if spelling in ("g", "l", "t"):  # "5G", "10-T", "4 g)"
        is_capital = text[end - 1] in "GT"
        return is_capital or gap not in ("", " ") or folded.startswith(("-", "&", " h"), end)
    return False


def _read_rate(text: str, folded: str, numeral: Numeral, at: int) -> tuple[int, Unit]:
    """The ending of "4.50:1.00", "4.50 to 1.00", "3:2" or "one-half of one percent"."""
    if (match := _TO_ONE.match(folded, at)) and _ends_bare(text, folded, match.end()):
        if _MONTH_NAME.match(text, match.end()):  # "In 2024: 1 January"
            return at, _PLAIN
        return match.end(), Unit("ratio", "")
    if match := _TO_OTHER.match(folded, at):
        return match.end(), Unit("ratio", "", Fraction(1, int(match["under"])))
    if (match := _OF_ONE_PERCENT.match(folded, at)) and numeral.value < 1:
        return match.end(), UNITS["%"]
    return at, _PLAIN


def _ends_bare(text: str, folded: str, at: int) -> bool:
    return _read_scale(text, folded, at, is_money=False)[1] == 1 and _read_unit(text, folded, at)[1] is _PLAIN


def _with_cents(text: str, folded: str, amount: Quantity) -> Quantity:
    """Read "ten dollars and fifty cents" as one amount."""
    if amount.kind != "money" or not amount.in_words or not (joint := _AND_CENTS.match(folded, amount.end)):
        return amount
    cents = Numeral(joint.end() + 2, Fraction(0)) if folded.startswith("no ", joint.end()) else None
    cents = cents or read_words(folded, joint.end())
    if cents is None:
        return amount
    end, unit = _read_unit(text, folded, cents.end)
    if unit.kind != "money" or unit.factor == 1:
        return amount
    return amount._replace(end=end, text=text[amount.start : end], value=amount.value + cents.value / 100)


def _with_restatement(text: str, folded: str, first: Quantity) -> Quantity | None:
    """Join words and figures: "thirty (30) days", "five percent (5%)", "$100 (one hundred dollars)"."""
    opens = _OPENS.match(folded, first.end)
    number = opens and _NUMBER_IN_BRACKETS.match(folded, opens.end())
    if not opens or not number or folded[number.end()].isalpha() == first.in_words:
        return None
    second = _read_once(text, folded, number.end(), opens.end())
    closes = second and _CLOSES.match(folded, second.end)
    if not second or not closes:
        return None
    words, figures = (first, second) if first.in_words else (second, first)
    if words.ordinal and not figures.ordinal and words.value != figures.value:
        return None  # "first, (2) …"
    end = closes.end()
    if words.kind == "number":
        end, words, figures = _share_ending(text, folded, end, words, figures)
    elif figures.kind == "number":
        in_hundredths = words.text.lower().endswith(("basis points", "cents")) and figures.value != words.value
        figures = _in_unit(figures, Unit(words.kind, words.unit, Fraction(1, 100) if in_hundredths else 1))
    elif words.kind != figures.kind or (words.unit != figures.unit and words.kind != "money"):
        return None
    return figures._replace(
        start=first.start,
        end=end,
        text=text[first.start : end],
        words_value=words.value,
        ordinal=words.ordinal,
        alternative=None if words.value == figures.value else figures.alternative,
    )


def _share_ending(
    text: str, folded: str, at: int, words: Quantity, figures: Quantity
) -> tuple[int, Quantity, Quantity]:
    """Give the scale and unit after the closing bracket to whichever spelling lacks them."""
    end, scale = _read_scale(text, folded, at, is_money=False)
    end, unit = _read_unit(text, folded, end)
    if figures.kind not in ("number", unit.kind) and scale == 1:
        end, unit = at, _PLAIN
    words = _in_unit(words, unit, scale)
    if figures.kind == "number":
        figures = _in_unit(figures, unit, 1 if figures.value >= scale else scale)  # "six (6,000,000) million"
    elif figures.kind == "percent" and unit is _PLAIN and words.value < 1 < figures.value:
        words = words._replace(value=words.value * 100)  # "one-half (50%)"
    elif figures.kind == "money" and figures.value < scale:
        figures = _in_unit(figures, Unit("money", figures.unit), scale)  # "five ($5) million"
    return end, words, figures


def _in_unit(number: Quantity, unit: Unit, scale: int = 1) -> Quantity:
    return number.times(unit.factor * scale)._replace(kind=unit.kind, unit=unit.name)
