"""What the words around an amount add to it: a bound before or after, and what it is a rate of."""

import re

from citeboard.text.patterns import any_of, compiled
from citeboard.text.quantities.quantity import Bound, Quantity
from citeboard.text.quantities.units import UNITS

_BEFORE: dict[Bound, str] = {
    "at least": "at least|minimum of|minimum|min.|≥|>=|equal to or greater than|greater than or equal to"
    "|equal to or more than|equals or exceeds|equal or exceed|floor of",
    "at most": "at most|up to|maximum of|maximum|max.|≤|<=|within|capped at|cap of|limited to|equal to or less than"
    "|less than or equal to",
    "more than": "more than|greater than|higher than|longer than|later than|in excess of|exceed|exceeds|exceeding"
    "|exceeded|above|over|>",
    "less than": "less than|fewer than|lower than|shorter than|earlier than|below|under|<",
    "about": "about|approximately|approx.|approx|around|roughly|circa|nearly|almost|an estimated|~|≈",
}
_AFTER: dict[Bound, str] = {
    "at least": "or more|or greater|or higher|or longer|or above|or over|or older|and above|minimum",
    "at most": "or less|or fewer|or lower|or shorter|or below|or under|maximum",
}
_NEGATED: dict[Bound, Bound] = {"more than": "at most", "less than": "at least"}
_BOUND_BEFORE = {phrase: bound for bound, phrases in _BEFORE.items() for phrase in phrases.split("|")}
_BOUND_AFTER = {phrase: bound for bound, phrases in _AFTER.items() for phrase in phrases.split("|")}
_LAST_WORDS = tuple({phrase.split()[-1] for phrase in _BOUND_BEFORE})
_LEADS = compiled(rf"(?:(?<![a-z])|(?![a-z]))({any_of(_BOUND_BEFORE)})\s{{0,4}}\Z")
_NEGATION = compiled(
    r"""\b (?: (?: no | not | never | nor | cannot ) \s+
               (?: (?: to | be | in\s+the\s+aggregate | at\s+any\s+time ) \s+ ){0,3}
             | (?: in\s+no\s+event | under\s+no\s+circumstances | not\s+permit ) \b (?: [^.;] | \.\d )* ) \Z""",
    re.VERBOSE,
)
_PERIODS = {
    "p.a.": "year",
    "annually": "year",
    "yearly": "year",
    "quarterly": "quarter",
    "monthly": "month",
    "weekly": "week",
    "daily": "day",
    "hourly": "hour",
}
_TRAILS = compiled(
    rf"""
    (?: \s{{1,4}} (?P<adverb>{any_of(_PERIODS)}) (?![a-z])
      | (?: \.?\s{{1,4}} per [\s-]{{1,4}} | [ ]?/[ ]? )
        (?: (?P<unit>{any_of(UNITS)}) \b | (?:(?:diluted|basic|common|named)\s)? (?P<thing>[a-z]{{2,20}}) )
      | \s (?: an? | each | every ) \s (?P<period> year | quarter | month | week | day | hour | share ) \b
    )?
    (?: \s{{1,4}} (?P<bound>{any_of(_BOUND_AFTER)}) \b (?!\sthan) )?
    """,
    re.VERBOSE,
)


def qualified(folded: str, amount: Quantity) -> Quantity:
    bound, per = _bound_before(folded, amount), ""
    trail = _TRAILS.match(folded, amount.end)
    if trail and trail.lastgroup:
        per = _per(trail)
        bound = bound or (_BOUND_AFTER[" ".join(trail["bound"].split())] if trail["bound"] else "")
    return amount._replace(bound=bound, per=per) if bound or per else amount


def _bound_before(folded: str, amount: Quantity) -> Bound:
    since = max(0, amount.start - 32)
    if not folded[since : amount.start].rstrip().endswith(_LAST_WORDS):
        return ""
    match = _LEADS.search(folded, since, amount.start)
    if match is None or (match[1] == "over" and amount.kind == "duration"):  # "paid over five years"
        return ""
    bound = _BOUND_BEFORE[" ".join(match[1].split())]
    if bound in _NEGATED and _NEGATION.search(folded, max(0, match.start() - 200), match.start()):
        return _NEGATED[bound]
    return bound


def _per(trail: re.Match[str]) -> str:
    if trail["unit"]:
        unit = UNITS[" ".join(trail["unit"].split())]
        return "lb" if trail["unit"] == "pound" else unit.name
    if trail["adverb"]:
        return _PERIODS[trail["adverb"]]
    thing = trail["thing"] or trail["period"] or ""
    return {"annum": "year", "diem": "day", "mo": "month", "the": "", "section": "", "clause": ""}.get(thing, thing)
