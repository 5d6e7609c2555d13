"""How documents of every format write a table's scale, a page number and a raised digit."""

import re

CURRENCIES = "$€£¥₹"
CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|HKD|SGD|INR|AED|SEK|NOK|DKK|ZAR|BRL|MXN"
CURRENCY = rf"(?:\b[A-Z]{{1,2}}\$|[{CURRENCIES}]|\b(?:{CURRENCY_CODES}))"

SCALE = re.compile(
    rf"""
    (?: (?: (?: {CURRENCY} | \b(?:dollars|euros|amounts|figures|shares) ) \s (?: and\s\w{{1,12}}\s )? )?
        \b in \s (?: {CURRENCY} \s? | U\.?S\.?\s?\$\s? )?
      | (?<=\() | ^ (?=\w+ (?:,|$|\sof\s(?:dollars|euros|pounds|U\.?S\b)))
      | {CURRENCY} \s?
    )
    (?: thousands | millions | billions | lakhs | crores ) \b (?: U\.S\. | [^()|\n.:] ){{0,120}}
    | {CURRENCY} \s? (?: in\s )? (?: ['’]?000 (?:['’]?s)? | thousand | [mb]illion | mm | mn | bn | m | k ) \b
    | (?<=\() ['’]?000['’]?s? (?=\))
    """,
    re.VERBOSE | re.IGNORECASE,
)
PAGE_NUMBER = re.compile(
    r"""
    (?: page\s+ )? [-–—]? \s*+
    (?: [a-z]{1,2} \s?-\s? )?       # the F of "F-12"
    (?: \d{1,3} | [ivx]{1,5} )
    \s*+ [-–—]? (?: \s*+ of \s+ \d{1,4} )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
STRUCK_OUT = "[struck out: "
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = {raised: digit for digit, raised in _RAISED.items()}
_RAISED_NUMERATOR = re.compile(r"(?<![^\W0-9])([⁰¹²³⁴-⁹]{1,2})(?=[/\u2044][0-9])")


def scale_in(text: str) -> str:
    """The text's note on scale, as written: "in millions, except per share data"."""
    found = SCALE.search(text.replace("\n", " "))
    return found[0].strip(" ,") if found else ""


def superscript(text: str) -> str:
    """Raised digits as characters of their own, so that 5,000 with a note mark never reads as 5,0001."""
    return text.translate(_RAISED)


def with_fractions(text: str) -> str:
    """Spell out each fraction that is made of a raised digit and a slash: 7³/8% is 7 3/8%, and must not read as 8%."""

    def lowered(found: re.Match[str]) -> str:
        follows_digit = text[found.start() - 1 : found.start()].isdigit()
        return " " * follows_digit + found[1].translate(_LOWERED)

    return text if text.isascii() else _RAISED_NUMERATOR.sub(lowered, text)


def struck_out(text: str) -> str:
    """Words with a line through them, in a format where leaving them out would leave a gap in a table."""
    return text.replace(words, f"{STRUCK_OUT}{words}]") if (words := text.strip()) else text
