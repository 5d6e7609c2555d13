"""Finds credentials and personal data by their form. Names and postal addresses have none, and are not found."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from citeboard.text.patterns import compiled

Category = Literal["credential", "personal"]


class Sensitive(NamedTuple):
    kind: str
    category: Category
    start: int
    end: int


class _Rule(NamedTuple):
    """Every repetition in a pattern is bounded or cannot overlap another, so a scan takes linear time."""

    kind: str
    category: Category
    cues: tuple[str, ...]  # one must be in the text, in lower case; far quicker to rule out than the pattern
    pattern: re.Pattern[str]  # its group "it", if it has one, is the sensitive part
    holds: Callable[[re.Match[str]], bool] = bool


def find_sensitive(text: str) -> list[Sensitive]:
    """In the order of the text. Where two overlap, the earlier stands, or else the credential."""
    lower, found = text.lower(), []
    for rule in _RULES:
        if any(cue in lower for cue in rule.cues):
            for match in filter(rule.holds, rule.pattern.finditer(text)):
                found.append(Sensitive(rule.kind, rule.category, *match.span("it" if "it" in match.groupdict() else 0)))
    kept: list[Sensitive] = []
    for one in sorted(found, key=lambda one: (one.start, one.category, -one.end)):
        if not kept or one.start >= kept[-1].end:
            kept.append(one)
    return kept


_PLACEHOLDER = compiled(
    r"(?i)[\[<{$%(].*|.*(?:\*\*\*|xxxx|___|\.\.\.|•••|redacted|your[_-]|\(\)).*|(?:https?://|www\.).*|none|null|n/a"
)
_ORDINARY = compiled(r"[A-Za-z][a-z]*(?:[-/'’][A-Za-z][a-z]*)*|[A-Z]+(?:[-/_][A-Z]+)*")
_NOT_A_PHONE = compiled(r"(?i)(?:[$€£]|\b(?:account|invoice|order|ref|docket|case|part)\b[\w .:#]{0,9})$")
_PHONE_WORDS = r"(?:tel(?:ephone)?|phone|mobile|cell|fax|facsimile)"
# The lengths that ISO 13616 gives each country's account numbers.
_IBAN_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FO GL NL",
    19: "MK SI",
    20: "AT BA EE KZ LT LU XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HU LB PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_IBAN = "|".join(
    rf"(?:{countries.replace(' ', '|')})[0-9]{{2}}(?:[ \xa0]?[A-Z0-9]){{{length - 4}}}"
    for length, countries in _IBAN_COUNTRIES.items()
)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _is_filled_in(match: re.Match[str]) -> bool:
    return not _PLACEHOLDER.fullmatch(match["it"])


def _is_secret(match: re.Match[str]) -> bool:
    """Prose says "Password: you must keep…", so a plain word counts only where the form is that of code."""
    in_code = match["sign"] == "=" or (bool(match["quote"]) and match["sign"] == ":")
    return _is_filled_in(match) and (in_code or not _ORDINARY.fullmatch(match["it"]))


def _looks_random(match: re.Match[str]) -> bool:
    value = match["it"]
    return _is_filled_in(match) and any(map(str.isdecimal, value)) and any(map(str.isalpha, value))


def _is_card(match: re.Match[str]) -> bool:
    """Luhn's check passes one number in ten, so the issuer's prefix and length must fit as well."""
    digits = _digits(match[0])
    issued = re.fullmatch(r"(?:4\d\d|5[1-5]\d|2[2-7]\d|35\d|6[0245]\d)\d{13}|3[47]\d{13}|3[068]\d{12}", digits)
    years = re.fullmatch(r"(?:(?:19|20)\d\d)+", digits[4:])
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return bool(issued) and not years and sum(doubled) % 10 == 0


def _is_iban(match: re.Match[str]) -> bool:
    compact = "".join(match[0].split())
    return int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4])) % 97 == 1


def _is_phone(match: re.Match[str]) -> bool:
    return 8 <= len(_digits(match["it"])) <= 15


def _is_unlabelled_phone(match: re.Match[str]) -> bool:
    return not _NOT_A_PHONE.search(match.string, max(match.start() - 20, 0), match.start())


_ASSIGNED = r"""["']?[ \t]{0,8}(?P<sign>[:=]|\bis\b:?)[ \t]{0,8}(?P<quote>["'“‘`])?"""
_RULES = [
    _Rule(
        "private_key",
        "credential",
        ("private key",),
        compiled(
            r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]{0,8000}+-----END [A-Z ]{11,40}-----)?",
        ),
    ),
    _Rule(
        "api_key",
        "credential",
        ("",),
        compiled(
            r"(?<![\w-])(?P<it>(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|(?:gh[pousr]|hf|npm)_[A-Za-z0-9]{30,255}"
            r"|(?:github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|pypi-AgE|SG\.[\w-]{22}\.)[\w-]{16,255}"
            r"|sk-(?=[\w-]{0,200}?\d)(?=[\w-]{0,200}?[A-Za-z0-9]{16})[\w-]{20,255})(?![\w-])"
        ),
        _is_filled_in,
    ),
    _Rule("token", "credential", ("eyj",), compiled(r"(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+")),
    _Rule(
        "token",
        "credential",
        ("bearer", "authorization"),
        compiled(r"(?i)\b(?:bearer|authorization: {0,3}basic) {1,3}(?P<it>[\w.~+/=-]{16,}+)"),
        _looks_random,
    ),
    _Rule("password", "credential", ("://",), compiled(r"://[^\s/:@]{0,100}+:(?P<it>[^\s/@]{3,200}+)@"), _is_filled_in),
    _Rule(
        "token",
        "credential",
        ("=",),
        compiled(r"(?i)[?&](?:[\w-]{0,20}(?:token|key|secret|signature)|sig|auth)=(?P<it>[\w.~%+/=-]{12,}+)"),
        _looks_random,
    ),
    _Rule(
        "password",
        "credential",
        ("pass", "pwd"),
        compiled(
            rf"(?i)(?:pass(?:word|wd|phrase|code)|pwd|_pass){_ASSIGNED}"
            r"""(?P<it>[^\s"'“”‘’`]{3,200}[^\s"'“”‘’`.,;:)])"""
        ),
        _is_secret,
    ),
    _Rule(
        "api_key",
        "credential",
        ("key", "secret", "token"),
        compiled(
            r"(?i)(?:(?:api|access|secret|private|account|signing|encryption|licen[cs]e)[ _-]?key|secret|token)"
            rf"{_ASSIGNED}(?P<it>[\w.~+/=-]{{7,500}}[\w=])"
        ),
        _looks_random,
    ),
    _Rule(
        "email",
        "personal",
        ("@",),
        compiled(r"(?<![\w.+%-])[\w.+%-]{1,64}+@(?:[^\W_][\w-]{0,62}+\.){1,6}[^\W\d_]{2,24}\b"),
    ),
    _Rule("iban", "personal", ("",), compiled(rf"\b(?=[A-Z]{{2}}[0-9]{{2}})(?:{_IBAN})\b"), _is_iban),
    _Rule(
        "card",
        "personal",
        ("",),
        compiled(
            r"[2-6](?<![\w/=-].)(?<!\d[., ].)\d{3}([ \xa0-]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5})(?!\w|[.,-]\d)"
        ),
        _is_card,
    ),
    _Rule(
        "ssn",
        "personal",
        ("-",),
        compiled(r"[0-8](?<![\w-].)\d\d(?<!000|666)-(?!00)\d\d-(?!0000)\d{4}(?!\w|-\d)"),
    ),
    _Rule(
        "ssn",
        "personal",
        ("ssn", "social security"),
        compiled(r"(?i)\b(?:ssn|social security (?:number|no\.?))(?: is)?[\s:#]{1,4}(?P<it>\d{3} ?\d\d ?\d{4})\b"),
    ),
    _Rule(
        "phone",
        "personal",
        ("tel", "phone", "mobile", "cell", "fax", "facsimile"),
        compiled(
            rf"(?i)\b{_PHONE_WORDS}(?:\.| no\.?| number){{0,2}}(?:[ \xa0]?[:#][ \xa0\t]{{0,8}}|[ \xa0](?=[+(0]))"
            r"(?P<it>\+?\(?\d{1,12}(?:[ \xa0.()-]{1,2}\d{1,10}){0,6})"
        ),
        _is_phone,
    ),
    _Rule(
        "phone",
        "personal",
        ("+",),
        compiled(r"(?<![\w+])(?P<it>\+[1-9]\d{0,14}(?:[ \xa0()-]{1,2}\d{1,10}){0,6})(?![\w%]|[.,]\d)"),
        _is_phone,
    ),
    _Rule(
        "phone",
        "personal",
        ("",),
        compiled(r"(?<![\w.-])(?:1-)?(?:\([2-9]\d\d\)[ \xa0]?[2-9]\d\d-|[2-9]\d\d([.-])[2-9]\d\d\1)\d{4}(?!\w|[.-]\d)"),
        _is_unlabelled_phone,
    ),
]
