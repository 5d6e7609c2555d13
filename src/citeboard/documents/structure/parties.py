"""The parties that an agreement introduces, with the short names that it gives them."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from citeboard.documents.passages import fold
from citeboard.documents.structure.definitions import quoted_terms
from citeboard.records.content import Content, Kind, PartyMention, Passage
from citeboard.text.names import find_names, name_key

_BETWEEN = re.compile(
    r"\b(?:between|among(?:st)?|parties(?=\s*(?::|$)))\b|\b(?:made|entered\s+into)\s+by\b", re.IGNORECASE
)
_PREAMBLE_END = re.compile(
    r"\b(?:WHEREAS|Whereas|RECITALS?|Recitals|WITNESSETH|BACKGROUND|Background|NOW,? THEREFORE)\b"
)
_NEXT_INTRODUCTION = re.compile(r"\b(?:This|THIS)\s+[A-Z]|\bby\s+and\s+(?:between|among)\b")
_BRACKETED = re.compile(r"\((?:[^()]|\([^()]{0,200}\)){1,600}\)")
_CALLED = re.compile(r"""\b(?:hereinafter|hereafter|referred\s+to)\b[^“”"()]{0,40}[“"][^“”"]{1,60}[”"]""")
_UNQUOTED = re.compile(
    r"\((?:[Hh]ere(?:in)?(?:after)?,?\s+)?(?:(?:referred\s+to\s+as|called)\s+)?(?:the\s+)?[“\"]?([A-Z][\w&-]*(?:\s[A-Z][\w&-]*){0,2})[”\"]?\)(?!\s+[A-Z][a-zA-Z]+\b(?<!AND)(?<!And))"
)
_SHARED = re.compile(r"\b(?:together\s+with|collectively|jointly|individually|each)\b", re.IGNORECASE)
_NOT_A_PARTY = re.compile(
    r"(?:part(?:y|ies)|.*\b(?:agreement|amendment|addendum|contract|date|act|term))", re.IGNORECASE
)
_FORM = r"""(?i:inc|incorporated|corp|ltd|l\.?l\.?[cp]|l\.?p|plc|n\.a|s\.a|[bn]\.v|s\.p\.a|gmbh|corporation(?!\s+of)
    |limited(?!\s+(?:liability|partnership))|national\s+association|jr|sr)\b(?<!corporation)(?<!limited)(?<!incorporated)"""
_WORD = r"(?:[A-ZÀ-ÖØ-Þ]|\d+[A-Z]|[a-z]{1,3}[A-Z-]|[a-z]+\.[a-z])[\w&'’./+!-]*"
_NAME = re.compile(
    rf"""(?:\d{{1,8}}\s)? {_WORD}
        (?: \s+ (?:(?:of|for|de|du|la|van|von|der|&|/|-|\([A-Z][\w\ .]{{1,20}}\))\s+)?
            (?!(?:AND|And|An?|AN|Dated|DATED|This|THIS)\s|{_FORM}) {_WORD} ){{0,9}}
        (?: (?:\s\d{{1,4}})? ,?\s+ (?:(?i:co\.?),?\s+)? {_FORM} \.? ){{0,3}}""",
    re.VERBOSE,
)
_HAS_FORM = re.compile(rf"\b{_FORM}", re.VERBOSE)
_ENDS_IN_FORM = re.compile(rf"\b(?:{_FORM}|(?i:company|co|ag|bank))\.?$", re.VERBOSE)
_LIST_GOES_ON = re.compile(r"(?:and|AND|And)\b|\(?[2-9][.)]\s|[a-z(]")
_ABBREVIATED = re.compile(r"(?:\b(?:inc|corp|co|ltd)|\.\w)\.$", re.IGNORECASE)
_PROSE_START = re.compile(r"(?:This|THIS|Dated|DATED|Each|It|In|For|As|AND|And)\b")
_NAME_START = re.compile(
    r"(?:^|\b(?:and|AND|And|between|BETWEEN|Between|among|AMONG)\b|;|\n)[\s,:;.*|-]*(?:\(?(?:\d|[ivx]{1,3}|[a-d])[.)]\s*)?(?:the\s+)?"
)
_DESCRIBED = re.compile(r"\s*,?\s*\(?(?:an?|A|AN|whose|having|with|located|residing|incorporated|organi[sz]ed|as)\s")
_NOT_ITS_OWN = re.compile(
    r"\b(?:subsidiary|affiliate|division|successor|formerly|f/k/a|d/b/a|known\s+as|business\s+as|c/o|laws|owned\s+by)"
    r"(?:\s+(?:of|to|known|as|the))*\s*$"
)
_JOINT = re.compile(r",\s(?=\w+\s&)|\s(?:and|AND)\s(?=\w+\s(?i:company|corporation|co\b))")
_ROLE = re.compile(r",?\s+as\s+(?:the\s+|an?\s+)?([A-Z][a-z][\w-]*(?: [A-Z][a-z][\w-]*){0,3})")
_REGISTRANT = re.compile(r"\(Exact\s+name\s+of\s+(?:the\s+)?registrant", re.IGNORECASE)
_MOST_INTRODUCTIONS = 8
_LONGEST_NAME = 100
_LONGEST_LEAD = 200
_LONGEST_PREAMBLE = 3000


def find_parties(content: Content, front: list[Passage]) -> list[PartyMention]:
    """Those of the fullest introduction: a cover page names them too, but without their short names."""
    text = content.text
    if registrant := _registrant(content, front):
        return [registrant]
    best: list[PartyMention] = []
    for position, start in islice(_introductions(text, front), _MOST_INTRODUCTIONS):
        if any(party.aliases for party in best) and front[position].start > best[-1].end:
            break
        found = list(_introduced(text, start, _preamble_end(content, front[position:], start)))
        if _weight(found) > _weight(best) and (len(found) > 1 or found[0].aliases):
            best = found
    if not any(party.aliases for party in best):
        best = _without_between(content, front, best)
    for party in best:
        if not party.aliases and (role := _ROLE.match(text, party.end)):
            party.aliases = (fold(role[1]),)
    return _merged(best)


def _introductions(text: str, front: list[Passage]) -> Iterator[tuple[int, int]]:
    for position, passage in enumerate(front):
        for between in _BETWEEN.finditer(text, passage.start, passage.end):
            if between[0].lower() != "parties" or between.start() - passage.start < 20:
                yield position, between.end()


def _registrant(content: Content, front: list[Passage]) -> PartyMention | None:
    """A securities filing names its filer just above a caption that says so."""
    for before, passage in pairwise(front):
        if caption := _REGISTRANT.search(content.text, passage.start, passage.end):
            start = before.start if caption.start() == passage.start else passage.start
            name = content.text[start : caption.start()].rstrip()
            if len(name) <= _LONGEST_NAME:
                return PartyMention(fold(name), start, start + len(name), ("Registrant",))
    return None


def _weight(parties: list[PartyMention]) -> tuple[int, int]:
    return sum(bool(party.aliases) for party in parties), len(parties)


def _preamble_end(content: Content, passages: list[Passage], start: int) -> int:
    text, end = content.text, start
    for passage in passages:
        is_joined = _LIST_GOES_ON.match(text, passage.start) is not None
        if end > start and (passage.end - start > _LONGEST_PREAMBLE or (_is_closed(text, end) and not is_joined)):
            break
        if end > start and passage.kind is Kind.HEADING and passage.section is not None:
            section = content.sections[passage.section]
            if section.start == passage.start and section.number[:1] in ("1", "A") and not is_joined:
                break
        end = passage.end
    stops = (pattern.search(text, start, end) for pattern in (_PREAMBLE_END, _NEXT_INTRODUCTION))
    return min((stop.start() for stop in stops if stop), default=end)


def _is_closed(text: str, end: int) -> bool:
    return text[end - 1] == "." and not _ABBREVIATED.search(text[max(0, end - 6) : end])


def _without_between(content: Content, front: list[Passage], listed: list[PartyMention]) -> list[PartyMention]:
    """ "Acme Inc. (“Acme”) and Beta LLC (“Beta”) agree…", or a letter that names its parties as it goes."""
    found: list[PartyMention] = []
    for passage in front[:25]:
        if passage.kind is Kind.PARAGRAPH and content.text.find("(", passage.start, passage.end) >= 0:
            for start, end, aliases in _stretches(content.text, passage.start, passage.end):
                names = _marked_names(content.text, start, end)
                if aliases and names and (_DESCRIBED.match(content.text, names[-1].end) or end - names[-1].end < 4):
                    names[-1].aliases = aliases
                    found.append(names[-1])
        if len(found) > 1:
            break
    return found + listed


def _introduced(text: str, start: int, end: int) -> Iterator[PartyMention]:
    for first, last, aliases in _stretches(text, start, end):
        names = _names(text, first, last, has_alias=bool(aliases), is_first=first == start)
        if names and aliases:
            names[-1].aliases = aliases
        yield from names


def _stretches(text: str, start: int, end: int) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """The stretches of text that each end in a short name, and what is left after the last."""
    namings = [*_BRACKETED.finditer(text, start, end), *_CALLED.finditer(text, start, end)]
    for naming in sorted(namings, key=re.Match.start):
        if naming.start() < start:
            continue
        terms = list(quoted_terms(text, *naming.span()))
        # Of (“Buyer” and, together with Seller, the “Parties”), only the first is this party's own.
        shared = _SHARED.search(text, terms[0][2], naming.end()) if terms else None
        aliases = [term for term, at, _ in terms if not shared or at < shared.start()]
        if not terms and (unquoted := _UNQUOTED.match(text, naming.start())):
            aliases = [unquoted[1]]
        if aliases:
            yield start, naming.start(), tuple(alias for alias in aliases if not _NOT_A_PARTY.fullmatch(alias))
            start = naming.end()
    yield start, end, ()


def _marked_names(text: str, start: int, end: int) -> list[PartyMention]:
    """The names that show themselves to be names, by a legal form or a title, and are not said in passing."""
    words = text[start:end]
    asides = [aside.span() for aside in _BRACKETED.finditer(words)]
    return [
        PartyMention(fold(name.text), start + name.start, start + name.end)
        for name in find_names(words)
        if not any(first < name.start < last for first, last in asides)
        and not _NOT_ITS_OWN.search(words[max(0, name.start - 40) : name.start])
    ]


def _names(text: str, start: int, end: int, has_alias: bool, is_first: bool) -> list[PartyMention]:
    """The parties in a stretch: the names that stand where a party would, after "between", "and" or a comma."""
    marked = _marked_names(text, start, end)
    found: list[PartyMention] = []
    for opening in _NAME_START.finditer(text[start:end]):
        name = _NAME.match(text, start + opening.end(), end)
        if not name or (found and name.start() < found[-1].end) or _PROSE_START.match(name[0]):
            continue
        first, last = name.start(), _name_end(text, name, end, marked)
        is_announced = bool(opening[0].strip(" ,\n")) or (is_first and opening.start() == 0)
        is_leading = is_announced and not found
        is_described = _DESCRIBED.match(text, last, end) is not None
        if name[0][0].isdigit() and not _ENDS_IN_FORM.search(text, first, last):
            continue  # a street address
        if found and not is_announced and not _HAS_FORM.search(text, first, last):
            continue  # a line of the last party's address
        if _NOT_A_PARTY.fullmatch(text, first, last):
            continue
        if (
            any(other.start < last and first < other.end for other in marked)
            or _ENDS_IN_FORM.search(text, first + 1, last)
            or (is_leading and (is_described or (has_alias and opening.start() < _LONGEST_LEAD)))
            or (is_announced and " " in name[0] and (is_described or (has_alias and end - last < 3 and not found)))
        ):
            found.append(PartyMention(fold(text[first:last]), first, last))
    for other in marked:
        is_listed = text[max(start, other.start - 3) : other.start].strip().endswith(",")
        if (
            is_listed
            and _ENDS_IN_FORM.search(other.name)
            and not any(p.start < other.end and other.start < p.end for p in found)
        ):
            found.append(other)
    return sorted(found, key=lambda party: party.start) or (marked[:1] if has_alias else [])


def _name_end(text: str, name: re.Match[str], end: int, marked: list[PartyMention]) -> int:
    last = name.end()
    if not _ENDS_IN_FORM.search(name[0]):
        # "Smith, Jones & Co." and "Gas and Electric Company" are one name each.
        joint = _JOINT.match(text, last, end)
        rest = _NAME.match(text, joint.end(), end) if joint else None
        is_whole = any(other.end == last for other in marked)
        if rest and not is_whole and name[0].count(" ") < 2 and _ENDS_IN_FORM.search(rest[0]):
            last = rest.end()
    last = max([last, *(other.end for other in marked if other.start < last < other.end)])
    return last - (text[last - 1] == "." and not _ABBREVIATED.search(text, name.start(), last))


def _merged(parties: list[PartyMention]) -> list[PartyMention]:
    by_name: dict[str, PartyMention] = {}
    for party in parties:
        first = by_name.setdefault(name_key(party.name), party)
        first.aliases = tuple(dict.fromkeys(first.aliases + party.aliases))
    return list(by_name.values())
