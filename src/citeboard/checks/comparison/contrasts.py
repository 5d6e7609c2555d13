"""Differences in words alone that code can see: opposites, names and added exceptions."""

import re

from citeboard.records.content import Content
from citeboard.search import analysis
from citeboard.text.ordinary_words import is_ordinary
from citeboard.text.quantities import find_dates

# Each pair excludes one another in any field.
_OPPOSITES = [
    (re.compile(rf"\b(?:{one})\b", re.IGNORECASE), re.compile(rf"\b(?:{other})\b", re.IGNORECASE))
    for one, other in (
        ("in advance", "in arrears?"),
        ("gross", "net"),
        ("inclusive of", "exclusive of"),
        ("(?:greater|higher|highest|later|longer) of", "(?:lesser|lower|lowest|earlier|shorter) of"),
        ("(?:sole|absolute) discretion", "unreasonably"),
        ("best (?:efforts|endeavou?rs)", "reasonable (?:efforts|endeavou?rs)"),
        ("automatic(?:ally)?", "(?:mutually|expressly) agree|by (?:mutual|written) agreement"),
        ("for cause", "without cause|for convenience"),
        ("arbitration", "courts?"),
    )
]
_NEGATED = re.compile(
    r"\b(?:non[- ]?|not\s+(?:be\s+)?|un|ir)(?P<word>[a-z]{3,}(?:able|ible|ive|ed|ing|course))\b", re.IGNORECASE
)
_PLAIN = re.compile(r"(?<![\w-])[a-z]{5,}\b", re.IGNORECASE)
_EXCEPTION = re.compile(
    r"""\b(?: (?: except | unless ) (?! \s+ (?:as\s+|where\s+)? (?: otherwise | expressly ) )  # not a mere pointer
            | provided ,? \s+ (?: that | however ) | other\ than | excluding | save\ (?: for | that ) | only )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_MUTUAL = re.compile(
    r"""\b(?: (?: either | each | both | neither ) \s+ (?: part(?:y|ies) | sides? | compan(?:y|ies) | of\ us )
            | we \s+ (?: both | each ) | (?: the\ other | a ) \ party \b | the\ parties | mutual )""",
    re.VERBOSE | re.IGNORECASE,
)
_PERSONAL = re.compile(
    r"\b(?:(?:we|you|I) (?:may|can|must|shall|will|pay)|y?our (?:own )?(?:cost|expense))\b", re.IGNORECASE
)
_ACT = re.compile(
    r"""\b (?P<modal> shall | will | must | may | can ) (?P<denied> \s? not | \s never )? \s
        (?P<right> (?: have \s (?: the | an? | (?P<none> no ) ) \s (?: right | option )
                     | be \s (?: entitled | free | permitted ) ) \s to \s )?
        (?: be \s )? (?: \w+ly \s )? (?P<verb> [a-z]{3,} )""",
    re.VERBOSE | re.IGNORECASE,
)
_CONSENT = re.compile(
    r"""\b (?: (?P<without> without ) | with | subject\ to | needs? | requires? )
        \s (?: [\w'’]+ \s ){0,6}? (?: consent | approval ) \b""",
    re.VERBOSE | re.IGNORECASE,
)
_NOBODY = re.compile(r"\b(?:no|neither|nobody|nothing|none)\b[^,;]*\Z", re.IGNORECASE)
# With one of these, "may not" can grant what "may" does.
_CONDITION = re.compile(
    r"\b(?:unless|without|except|until|if|only|than|before|exce\w+|outside|beyond|otherwise)\b", re.IGNORECASE
)
_DENIAL = re.compile(
    r"""\b(?: no | not | never | neither | nor | none | nobody | nothing | cannot | without )\b
        (?! \s+ (?: \w+\s+than | (?:to\s+)? exceed | limit ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_FORBIDS = re.compile(r"\b(?:shall|will|may|must|need|is|are)\s+not\s+(?!exceed|permit|be\s+\w+\s+than)", re.IGNORECASE)
_DUTY = re.compile(r"\b(?:must|shall|will)\b(?!.*\bnotice\b)", re.IGNORECASE)
_LIMIT = re.compile(r"\b(?:cap|capped|max|maximum|min|minimum|limit|limited|floor|up to|at least)\b", re.IGNORECASE)
# "State of" and "City of" only introduce a name.
_CAPITALISED = re.compile(
    r"""(?: (?<= [a-z,]\  | .\( ) | (?<= [A-Z]{2}\  )  # in mid-sentence
          | \A (?= \w+ (?: \ [A-Z]\w+ )? (?: \ law\b | \.?\Z ) ) )  # or all that a term says
        (?! [A-Z][a-z]+ \ of \ [A-Z] ) [A-Z][a-z]+ (?: \ [A-Z][a-z]+ )* \b""",
    re.VERBOSE,
)


def contradiction(ours: str, theirs: str) -> tuple[str, str] | None:
    """The words of each side, if code can see that both cannot hold."""
    return _opposites(ours, theirs) or _consent_clash(ours, theirs) or _reversal(ours, theirs)


def _opposites(ours: str, theirs: str) -> tuple[str, str] | None:
    """Words of each side that contradict the other's, such as "exclusive" and "non-exclusive"."""
    for pair in _OPPOSITES:
        for one, other in (pair, pair[::-1]):
            said, denied = one.search(ours), other.search(theirs)
            if said and denied and not (other.search(ours) or one.search(theirs)):
                return said[0], denied[0]
    for flip, (plain, negated) in enumerate(((ours, theirs), (theirs, ours))):
        affirmed, also = (set(_PLAIN.findall(_NEGATED.sub(" ", text).lower())) for text in (plain, negated))
        also |= {match["word"].lower() for match in _NEGATED.finditer(plain)}
        for match in _NEGATED.finditer(negated):
            if (word := match["word"].lower()) in affirmed - also and not _DENIAL.search(_NEGATED.sub(" ", plain)):
                return (match[0], word) if flip else (word, match[0])
    return None


def _consent_clash(ours: str, theirs: str) -> tuple[str, str] | None:
    a, b = _consents(ours), _consents(theirs)
    return (a.popitem()[1], b.popitem()[1]) if len(a) == len(b) == 1 and a.keys() != b.keys() else None


def _consents(words: str) -> dict[bool, str]:
    """Whether a consent is needed, and the words that say so. "Not without consent" is "only with consent"."""
    found = {}
    for match in _CONSENT.finditer(words):
        start = max(words.rfind(mark, 0, match.start()) for mark in (";", "provided", ", but")) + 1
        denials = [one for one in _DENIAL.finditer(words, start, match.start()) if one[0].lower() != "without"]
        if match["without"]:
            if not words[start : match.start()].strip(" ,"):  # "Without consent, it shall not…"
                denials = list(_DENIAL.finditer(words, match.end(), match.end() + 80))
            found[bool(denials)] = f"{denials[0][0].strip()} … {match[0]}" if denials else match[0]
        elif not denials:
            found[True] = match[0]
    return found


def _reversal(ours: str, theirs: str) -> tuple[str, str] | None:
    """One act, which one side allows or demands and the other flatly rules out."""
    our_acts, their_acts = _acts(ours), _acts(theirs)
    for verb, moods in our_acts.items():
        others = their_acts.get(verb, {})
        if len(moods) == len(others) == 1 and ("not" in moods) != ("not" in others):
            (said,), (other,) = moods.values(), others.values()
            denial, words = (said, ours) if "not" in moods else (other, theirs)
            if not _CONDITION.search(words.partition(denial)[2].split(";")[0][:100]):
                return said, other
    return None


def _acts(words: str) -> dict[str, dict[str, str]]:
    """For each verb, whether the words say that one "may", "must" or may "not" do it, and how they say so."""
    found: dict[str, dict[str, str]] = {}
    for act in _ACT.finditer(words):
        nobody = _NOBODY.search(words, max(act.start() - 60, 0), act.start())
        is_free = act["right"] or act["modal"].lower() in ("may", "can")
        mood = "not" if act["denied"] or act["none"] or nobody else "may" if is_free else "must"
        found.setdefault(analysis.stem(act["verb"].lower()), {})[mood] = words[(nobody or act).start() : act.end()]
    return found


def _moods(words: str) -> set[str]:
    return {mood for moods in _acts(words).values() for mood in moods}


def familiar_names(*contents: Content) -> set[str]:
    """Defined terms and the words of the parties' names."""
    defined = {one.term.casefold() for content in contents for one in content.definitions}
    return defined | {
        word.casefold() for one in contents for party in one.parties for word in analysis.words(party.name)
    }


def names_in(words: str, familiar: set[str]) -> list[str]:
    """Places, bodies and standards: capitalised words in mid-sentence that are neither ordinary nor `familiar`."""
    dates = find_dates(words)
    found = (one[0] for one in _CAPITALISED.finditer(words) if not any(d.start <= one.start() < d.end for d in dates))
    unknown = (one for one in found if familiar.isdisjoint({one.casefold(), one.casefold().removesuffix("s")}))
    strange = (one for one in unknown if _is_name([word for word in one.casefold().split() if word not in familiar]))
    return list(dict.fromkeys(strange))


def _is_name(words: list[str]) -> bool:
    return len(words) > 1 or not all(map(is_ordinary, words))


def mentions(words: str, name: str) -> bool:
    """Whatever its ending: "Canadian" mentions "Canada"."""
    return all(part[: max(len(part) - 2, 4)] in words.casefold() for part in name.casefold().split())


def qualification(ours: str, theirs: str) -> str:
    """Why the draft may give less than the same figures suggest; empty if nothing shows."""
    if (exception := _EXCEPTION.search(theirs)) and not _EXCEPTION.search(ours):
        return f"the draft qualifies it (“{exception[0]}…”)"
    if _FORBIDS.search(theirs) and not _DENIAL.search(ours) and not _LIMIT.search(ours):
        return "the draft denies something that the term does not"
    if _DUTY.search(ours) and (_moods(ours), _moods(theirs)) == ({"must"}, {"may"}):
        return "the term makes a duty of what the draft leaves to choice"
    return ""


def is_mutual(words: str) -> bool:
    return bool(_MUTUAL.search(words))


def is_personal(words: str) -> bool:
    """Whether a letter gives the right or duty to its writer or reader."""
    return bool(_PERSONAL.search(words))


def one_denies(ours: str, theirs: str) -> bool:
    return bool(_DENIAL.search(ours)) != bool(_DENIAL.search(theirs))
