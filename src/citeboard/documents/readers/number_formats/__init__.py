"""A stored value as Excel displays it, but never cut short by the width of its column."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from citeboard.documents.readers.number_formats.codes import Section, Token, sections
from citeboard.documents.readers.number_formats.dates import show_date

_EXACT = Context(prec=1200, rounding=ROUND_HALF_UP)  # room for any double in any format
_UNFILLED = {"0": "0", "#": "", "?": " "}

Tokens = Sequence[Token]


def display(stored: str, code: str | None, date_1904: bool = False) -> str:
    """Show a number, given as the file stores it, in a format. What is no number is returned as it is."""
    try:
        double = float(stored)
    except ValueError:
        return stored
    if not math.isfinite(double):
        return stored
    # Excel works to 15 digits, so it rounds 2.675 up though the double lies just below.
    number = Decimal(f"{double:.15g}")
    if not code or code == "General":
        return _general(number)
    section, signed = _choose(sections(code), number)
    if section.kinds & {"date", "elapsed", "noon"}:
        return (show_date(number, section, date_1904) or _general(number)).strip()
    text = " ".join(_show_number(abs(number), section).split())
    # A negative that rounds to nothing loses its sign.
    vanished = "digit" in section.kinds and not any(digit in text for digit in "123456789")
    return f"-{text}" if signed and number < 0 and text and not vanished else text


def display_text(text: str, code: str | None) -> str:
    """Show text in a format, which may put words round it."""
    if not code or "@" not in code or "@" not in (section := sections(code)[-1]).kinds:
        return text
    return "".join(text if token.kind == "@" else token.text for token in section.tokens).strip()


def _choose(choices: tuple[Section, ...], number: Decimal) -> tuple[Section, bool]:
    """The section for a number, and whether a minus sign is still to be put before it."""
    if len(choices) > 1 and "@" in choices[-1].kinds:
        choices = choices[:-1]
    if not any(section.condition for section in choices[:2]):
        if number < 0 and len(choices) > 1:
            # Where only red ink tells a loss from a gain, text needs the sign.
            return choices[1], choices[1].coloured and _literals(choices[1]) == _literals(choices[0])
        return choices[2 if number == 0 and len(choices) > 2 else 0], True
    for index, section in enumerate(choices[:3]):
        if index == 1 and not section.condition and len(choices) > 2:
            section = section._replace(condition="<0")
        if not section.condition or section.admits(number):
            has_own_sign = any(token.text.strip()[:1] in ("-", "(") for token in section.tokens[:2])
            return section, not has_own_sign
    return sections("General")[0], True


def _literals(section: Section) -> str:
    return "".join(token.text.strip() for token in section.tokens if token.kind == "literal")


def _general(number: Decimal) -> str:
    if not number:
        return "0"
    if not -9 <= number.adjusted() < 15:
        mantissa, exponent = f"{float(number):.5E}".split("E")
        return f"{mantissa.rstrip('0').rstrip('.')}E{exponent}"
    # Ten digits, as Excel shows, but no amount loses its cents and no small rate its digits.
    magnitude = number.adjusted()
    places = max(2, 9 - max(magnitude, 0), 5 - magnitude)
    return f"{_round(number, places):f}".rstrip("0").rstrip(".")


def _round(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def _show_number(number: Decimal, section: Section) -> str:
    tokens = section.tokens
    if "digit" not in section.kinds or "general" in section.kinds:
        return "".join(_general(number) if token.kind in ("general", "@") else token.text for token in tokens)
    kinds = [token.kind for token in tokens]
    number = number.scaleb(2 * kinds.count("%"))
    if "exponent" in kinds:
        return _scientific(number, tokens, kinds.index("exponent"))
    if "/" in kinds and (slash := kinds.index("/")) and kinds[slash - 1] == "digit":
        return _fraction(number, tokens, slash)
    return _fixed(number, tokens)


def _split_at_point(tokens: Tokens) -> tuple[Tokens, Tokens]:
    point = next((index for index, token in enumerate(tokens) if token.kind == "."), len(tokens))
    return tokens[:point], tokens[point:]


def _count_digits(tokens: Tokens) -> int:
    return sum(token.kind == "digit" for token in tokens)


def _fixed(number: Decimal, tokens: Tokens) -> str:
    """A comma between digits groups thousands; one after them divides by a thousand."""
    grouped = False
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind != "," or not kept or kept[-1].kind not in ("digit", "."):
            kept.append(token)
        elif next((later.kind for later in tokens[index:] if later.kind != ","), "") == "digit":
            grouped = True
        else:
            number = number.scaleb(-3)
    before, after = _split_at_point(kept)
    whole, _, decimals = f"{_round(number, _count_digits(after)):f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    tail = "".join(next(digits, _UNFILLED[text].strip()) if kind == "digit" else text for kind, text in after)
    return _whole(whole.lstrip("0"), before, grouped) + tail


def _whole(digits: str, tokens: Tokens, grouped: bool = False) -> str:
    """Fill the placeholders from the right. The first takes all the digits that are left."""
    slots = _count_digits(tokens)
    if not slots:
        return "".join(token.text for token in tokens) + digits
    left = list(digits)
    shown = []
    written = 0
    for kind, text in reversed(tokens):
        if kind != "digit":
            shown.append(text)
            continue
        slots -= 1
        taken = [left.pop()] if left else list(_UNFILLED[text].strip())
        for digit in taken if slots else [*taken, *reversed(left)]:
            shown.append(f"{digit}," if grouped and written and written % 3 == 0 else digit)
            written += 1
    return "".join(reversed(shown))


def _scientific(number: Decimal, tokens: Tokens, split: int) -> str:
    before, after = _split_at_point(tokens[:split])
    step = max(1, _count_digits(before))
    exponent = number.adjusted() // step * step if number else 0
    if _round(number.scaleb(-exponent), _count_digits(after)) >= 10**step:
        exponent += step
    letter, plus = tokens[split].text[0], tokens[split].text[1]
    sign = "-" if exponent < 0 else plus.strip("-")
    return (
        _fixed(number.scaleb(-exponent), tokens[:split])
        + letter
        + sign
        + _whole(str(abs(exponent)), tokens[split + 1 :])
    )


def _fraction(number: Decimal, tokens: Tokens, slash: int) -> str:
    start, end = slash, slash + 1
    while start and tokens[start - 1].kind == "digit":
        start -= 1
    while end < len(tokens) and (tokens[end].kind == "digit" or tokens[end].text in tuple("123456789")):
        end += 1
    pattern = "".join(token.text for token in tokens[slash + 1 : end])[:9]
    if pattern.isdecimal() and int(pattern):
        denominator = int(pattern)
        numerator = int(_round(number * denominator, 0))
    else:
        numerator, denominator = Fraction(number).limit_denominator(max(1, 10 ** len(pattern) - 1)).as_integer_ratio()
    before = [token for token in tokens[:start] if token.kind != ","]
    suffix = "".join(token.text for token in tokens[end:])
    if not _count_digits(before):
        return f"{_whole('', before)}{numerator}/{denominator}{suffix}"
    whole, numerator = divmod(numerator, denominator)
    lead = _whole(str(whole) if whole or not numerator else "", before, grouped=len(before) < start)
    return f"{lead}{numerator}/{denominator}{suffix}" if numerator else lead.rstrip(" -") + suffix
