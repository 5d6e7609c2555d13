"""A day count as the date and time that Excel displays."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from citeboard.documents.readers.number_formats.codes import Section, Token

# Not `calendar`'s, which follow the machine's locale.
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY = 86_400
_LAST_DAY = 2_958_465  # 31 December 9999
_DAYS_BEFORE_1904 = 1462
_FALSE_LEAP_DAY = 60  # Excel believes in 29 February 1900


def show_date(serial: Decimal, section: Section, date_1904: bool) -> str | None:
    """None for a number that is no date."""
    offset = _DAYS_BEFORE_1904 if date_1904 else 0
    if not 0 <= serial < _LAST_DAY - offset + 1:
        return None
    tokens = section.tokens
    places = min(3, sum(token.kind == "digit" for token in tokens))
    ticks = int((serial * _DAY * 10**places).to_integral_value(ROUND_HALF_UP))
    seconds, fraction = divmod(ticks, 10**places)
    fraction_digits = iter(f"{fraction:0{places}}")
    days = min(seconds // _DAY + offset, _LAST_DAY)
    hour = seconds // 3600 % 24
    shown = []
    for index, (kind, text) in enumerate(tokens):
        letter, width = text[:1].lower(), len(text)
        if kind == "elapsed":
            text = f"{seconds // _SECONDS[letter]:0{width}}"
        elif kind == "noon":
            text = text.split("/")[hour >= 12]
        elif kind == "digit":
            text = next(fraction_digits, "0")
        elif kind == "date" and letter == "h":
            text = f"{(hour % 12 or 12) if 'noon' in section.kinds else hour:0{min(width, 2)}}"
        elif kind == "date" and (letter == "s" or (letter == "m" and width < 3 and _is_minutes(tokens, index))):
            text = f"{seconds // _SECONDS[letter] % 60:0{min(width, 2)}}"
        elif kind == "date":
            text = _calendar_part(days, letter, width)
        shown.append(text)
    return "".join(shown)


def _is_minutes(tokens: tuple[Token, ...], index: int) -> bool:
    """An "m" is minutes after hours or before seconds, and otherwise the month."""
    before, after = (
        [token.text[0].lower() for token in part if token.kind in ("date", "elapsed")]
        for part in (tokens[:index], tokens[index + 1 :])
    )
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _calendar_part(days: int, letter: str, width: int) -> str:
    counted = date(1899, 12, 30) + timedelta(days)
    true = counted + timedelta(days < _FALSE_LEAP_DAY)
    year, month, day = {0: (1900, 1, 0), _FALSE_LEAP_DAY: (1900, 2, 29)}.get(days, (true.year, true.month, true.day))
    if letter == "y":
        return str(year) if width > 2 else f"{year % 100:02}"
    if width < 3:
        return f"{month if letter == 'm' else day:0{width}}"
    name = _MONTHS[month - 1] if letter == "m" else _DAYS[counted.weekday()]
    return name[:3] if width == 3 else name[0] if (letter, width) == ("m", 5) else name
