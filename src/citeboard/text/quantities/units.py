"""Currencies and units: how they are spelt, and what each is worth in others."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from citeboard.text.patterns import any_of, compiled
from citeboard.text.quantities.quantity import Kind


class Unit(NamedTuple):
    kind: Kind
    name: str
    factor: Fraction | int = 1
    """What a number so spelt is multiplied by: a cent is a hundredth of the unit "USD"."""


_CODES = """USD EUR GBP JPY CHF CAD AUD NZD CNY HKD SGD INR KRW SEK NOK DKK PLN CZK HUF RUB TRY ZAR BRL MXN AED SAR QAR
    KWD ILS THB MYR IDR PHP TWD VND NGN KES EGP PKR BDT ARS CLP COP UAH RON KZT"""
CURRENCY_CODES = {code.lower(): code for code in _CODES.split()} | {"rmb": "CNY", "nis": "ILS"}

_CURRENCY_SIGNS = {
    "USD": "$|us$|u.s.$|us $|u.s. $|usd$|usd $",
    "EUR": "€",
    "GBP": "£",
    "JPY": "¥|jp¥",
    "CNY": "cn¥|rmb¥|人民币",
    "CAD": "c$|ca$|can$|cdn$|cad$|cad $|cdn $",
    "AUD": "a$|au$|aud$|aud $",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$|sg$",
    "TWD": "nt$",
    "BRL": "r$",
    "MXN": "mx$",
    "INR": "₹|rs|rs.",
    "KRW": "₩",
    "RUB": "₽",
    "ILS": "₪",
    "TRY": "₺",
}
CURRENCY_PREFIXES = CURRENCY_CODES | {
    sign: code for code, signs in _CURRENCY_SIGNS.items() for sign in signs.split("|")
}
CURRENCY_PREFIXES |= {"euro": "EUR", "euros": "EUR", "us dollars": "USD", "united states dollars": "USD"}

# Spellings are separated by "|"; "~" stands for an optional plural "s".
_CURRENCY_NAMES = {
    "USD": "$|dollar~|us dollar~|u.s. dollar~|united states dollar~|american dollar~|us$|美元",
    "EUR": "€|euro~|欧元",
    "GBP": "£|pound~|pound~ sterling|sterling|british pound~",
    "JPY": "yen|japanese yen|円",
    "CNY": "yuan|renminbi|元",
    "CHF": "swiss franc~",
    "CAD": "canadian dollar~",
    "AUD": "australian dollar~",
    "NZD": "new zealand dollar~",
    "HKD": "hong kong dollar~",
    "SGD": "singapore dollar~",
    "INR": "rupee~|indian rupee~",
    "RUB": "rouble~|ruble~",
    "AED": "dirham~|uae dirham~",
    "KRW": "korean won",
}


def _days(*kinds: str) -> str:
    return "|".join(f"{kind} day~" for kind in kinds)


def _periods(period: str) -> str:
    kinds = ("", "calendar ", "fiscal ", "financial ", "contract ", "lease ")
    return "|".join(f"{kind}{period}~" for kind in kinds)


# name: (the unit that it is measured in, how many of those it is, spellings)
_DURATIONS = {
    "second": ("day", "1/86400", "seconds"),
    "minute": ("day", "1/1440", "minute~|min~"),
    "hour": ("day", "1/24", "hour~|hr~"),
    "day": ("day", "1", "day~|" + _days("calendar", "natural")),
    "week": ("day", "7", "week~|calendar week~|wk~"),
    "business hour": ("business hour", "1", "business hour~|working hour~"),
    "business day": ("business day", "1", _days("business", "working", "banking", "work") + "|workday~|weekday~"),
    "trading day": ("trading day", "1", _days("trading")),
    "month": ("month", "1", _periods("month")),
    "quarter": ("month", "3", _periods("quarter")),
    "year": ("month", "12", _periods("year") + "|yr~|anniversary"),
}
_MEASURES = {
    "µg": ("kg", "1e-9", "µg|mcg|microgram~"),
    "mg": ("kg", "1e-6", "mg|milligram~"),
    "g": ("kg", "1e-3", "g|gram~|gramme~"),
    "kg": ("kg", "1", "kg~|kilo~|kilogram~|kilogramme~"),
    "tonne": ("kg", "1000", "tonne~|metric ton~|metric tonne~|mt|t"),
    "lb": ("kg", "0.45359237", "lb~"),
    "ton": ("ton", "1", "ton~"),  # short, long or metric: the word does not say
    "oz": ("oz", "1", "oz|ounce~"),
    "ml": ("litre", "1e-3", "ml|millilitre~|milliliter~"),
    "dl": ("litre", "0.1", "dl"),
    "litre": ("litre", "1", "l|litre~|liter~"),
    "cubic metre": ("litre", "1000", "m3|m³|cbm|cubic metre~|cubic meter~"),
    "gallon": ("gallon", "1", "gallon~"),
    "barrel": ("barrel", "1", "barrel~|bbl~"),
    "mm": ("metre", "1e-3", "mm|millimetre~|millimeter~"),
    "cm": ("metre", "1e-2", "cm|centimetre~|centimeter~"),
    "metre": ("metre", "1", "metre~|meter~"),
    "km": ("metre", "1000", "km|kilometre~|kilometer~"),
    "inch": ("metre", "0.0254", "inch|inches"),
    "foot": ("metre", "0.3048", "ft|foot|feet"),
    "mile": ("metre", "1609.344", "mile~"),
    "square metre": ("square metre", "1", "m2|m²|sqm|sq m|sq. m|square metre~|square meter~"),
    "square foot": ("square metre", "0.09290304", "sq ft|sq. ft|sqft|square foot|square feet|rentable square feet"),
    "acre": ("square metre", "4046.8564224", "acre~"),
    "hectare": ("square metre", "10000", "hectare~"),
    "kW": ("kW", "1", "kw|kilowatt~"),
    "MW": ("kW", "1e3", "mw|megawatt~"),
    "GW": ("kW", "1e6", "gw|gigawatt~"),
    "kWh": ("kWh", "1", "kwh|kilowatt hour~|kilowatt-hour~"),
    "MWh": ("kWh", "1e3", "mwh|megawatt hour~|megawatt-hour~"),
    "GWh": ("kWh", "1e6", "gwh"),
    "MB": ("MB", "1", "mb|megabyte~"),
    "GB": ("MB", "1e3", "gb|gigabyte~"),
    "TB": ("MB", "1e6", "tb|terabyte~"),
    "°C": ("°C", "1", "°c|° c|degrees celsius|degrees c"),
    "°F": ("°F", "1", "°f|° f|degrees fahrenheit|degrees f"),
    "mmHg": ("mmHg", "1", "mmhg|mm hg"),
    "mmol": ("mmol", "1", "mmol"),
    "ppm": ("ppm", "1", "ppm"),
}
_SPELLINGS = {
    Unit("percent", "%"): "%|percent|per cent|per-cent|per centum|pct|percentage point~|pp",
    Unit("percent", "%", Fraction(1, 100)): "bp~|basis point~",
    Unit("ratio", ""): "x|×|times",
    Unit("money", "USD", Fraction(1, 100)): "cent~|¢",
    Unit("money", "GBP", Fraction(1, 100)): "pence",
    **{Unit("money", code): spellings for code, spellings in _CURRENCY_NAMES.items()},
    **{Unit("duration", name): spellings for name, (_, _, spellings) in _DURATIONS.items()},
    **{Unit("measure", name): spellings for name, (_, _, spellings) in _MEASURES.items()},
}
UNITS = {spelling: Unit("money", code) for spelling, code in CURRENCY_CODES.items()} | {
    spelling.replace("~", plural): unit
    for unit, spellings in _SPELLINGS.items()
    for spelling in spellings.split("|")
    for plural in ("", "s")
}
_ALSO_WORDS = {"try", "cop", "rub", "php", "sar", "ron", "rs", "rs.", "cent", "g", "l", "t"}
_SIZES = {name: (base, Fraction(size)) for name, (base, size, _) in (_DURATIONS | _MEASURES).items()}


def in_base_unit(unit: str) -> tuple[str, Fraction]:
    """("kg", 1000) for "tonne". A unit that converts to no other is its own base."""
    return _SIZES.get(unit) or (unit, Fraction(1))


@lru_cache(maxsize=64)
def units_named_in(folded: str) -> frozenset[tuple[Kind, str]]:
    """The kind and name of each unit that the text mentions anywhere, as a column's heading does."""
    spellings = {" ".join(found.split()) for found in _mention().findall(folded)} - _ALSO_WORDS
    spellings |= {"%"} if "percentage" in folded else set()
    return frozenset(
        ("money", CURRENCY_PREFIXES[spelling]) if spelling in CURRENCY_PREFIXES else UNITS[spelling][:2]
        for spelling in spellings
    )


@cache
def _mention() -> re.Pattern[str]:
    return compiled(rf"(?:(?<![a-z'])|(?![a-z]))({any_of([*UNITS, *CURRENCY_PREFIXES])})(?:(?<![a-z])|(?![a-z]))")
