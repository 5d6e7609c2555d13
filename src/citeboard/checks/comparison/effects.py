"""Who gains by a changed figure and by how much, where the draft's own words settle it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from citeboard.checks.comparison.values import FREQUENCY, Difference, spelled, values_in
from citeboard.documents.passages import fold, passages_in
from citeboard.documents.places import heading_path, terms_used
from citeboard.records.content import Content, PartyMention
from citeboard.text.quantities import difference

_CHARGE = re.compile(r"\b(?:fee|price|rent|royalt|interest|premium|charge|commission|salary)", re.IGNORECASE)
# After these a figure is a condition or a relief, and the plain reading may be the wrong way round.
_TWIST = re.compile(
    r"\b(?:if|unless|when|until|except|provided|less|minus|discount|rebate|credit|reduc\w+|shall|will|must|may)\b",
    re.IGNORECASE,
)
_RELIEF = re.compile(r"\b(?:discount|rebate|credit|reduc|refund|threshold|ratio|coverage)", re.IGNORECASE)
_PAYS = re.compile(r"\s*(?:\w+ly\s+)?(?:pay|reimburse)\b")
_BASE = re.compile(r"(?:\s+per\s+\w+)?\s+(?:of|on)\s+the\s+(?=[A-Z])")


class Effects:
    def __init__(self, draft: Content) -> None:
        self._draft = draft
        self._parties = {name.casefold(): party for party in draft.parties for name in (party.name, *party.aliases)}
        names = "|".join(map(re.escape, sorted(self._parties, key=len, reverse=True))) or "(?!)"
        self._party = re.compile(rf"(?<!\w)(?:{names})(?!\w)", re.IGNORECASE)
        self._subject = re.compile(
            rf"""(?<!\w) (?<!\bof\ ) (?<!\bto\ ) (?<!\bof\ the\ ) (?<!\bto\ the\ ) (?P<party>{names})
                 (?P<liability> ['’]s \s+ (?:\w+\s+){{0,3}} liability \b [^.;]{{0,160}}? )?
                 \s+ (?P<mood> shall | will | must | agrees\ to | may ) \b (?P<negated> \s+not\b )?""",
            re.VERBOSE | re.IGNORECASE,
        )

    def told(self, differences: Sequence[Difference]) -> tuple[str, dict[str, str]]:
        """A message and its facts. The second value of each difference is in the draft."""
        sentences = []
        for one in differences:
            size = f": {one.size}" if one.size else ""
            sentences.append(f"The draft has {spelled(one.now)} where the baseline has {spelled(one.was)}{size}.")
        facts = {
            "baseline": "; ".join(spelled(one.was) for one in differences),
            "draft": "; ".join(spelled(one.now) for one in differences),
            "difference": "; ".join(one.size for one in differences if one.size),
            "amount": "; ".join(filter(None, map(self._amount, differences))),
        }
        if facts["amount"]:
            sentences.append(f"That is {facts['amount']}.")
        outcome, *rest = map(self._outcome, differences)
        if outcome and all(one == outcome for one in rest):
            party, gains = outcome
            others = [other for other in self._draft.parties if other is not party]
            winner = party if gains else others[0] if len(others) == 1 else None
            facts["favours" if winner else "burdens"] = (name := _called(winner or party))
            sentences.append(f"This {'favours' if winner else 'burdens'} {name}.")
        return " ".join(sentences), {name: fact for name, fact in facts.items() if fact}

    def actor(self, words: str) -> str:
        """The one party that these words say shall or may do something; empty if there is none, or several."""
        subjects = (fold(subject["party"]).casefold() for subject in self._subject.finditer(words))
        parties = {_called(self._parties[subject]) for subject in subjects if subject in self._parties}
        return parties.pop() if len(parties) == 1 else ""

    def names_a_party(self, words: str) -> bool:
        return bool(self._party.search(words))

    def _amount(self, change: Difference) -> str:
        """What a changed rate comes to, if it is a rate of a sum that the draft defines, or of a stated quantity."""
        draft, (was, now) = self._draft, change
        if change.rose is None or (was.kind, was.unit) != (now.kind, now.unit):
            return ""
        passage = draft.passages[passages_in(draft, now.start, now.end)[0]]
        if now.kind == "percent" and (link := _BASE.match(draft.text, now.end, passage.end)):
            for term in terms_used(draft, link.end(), passage.end)[:1]:
                sums = [value for value in values_in(draft, term.start, term.end) if value.kind == "money"]
                if draft.text.startswith(term.term, link.end()) and len(sums) == 1:
                    base = sums[0]._replace(per=sums[0].per or now.per)
                    gap = difference(base.times(was.value / 100), base.times(now.value / 100))
                    return f"{gap} on the {term.term} of {spelled(sums[0])}"
        if now.kind == "money" and now.per and now.per == was.per:
            counts = [one for one in values_in(draft, passage.start, passage.end) if one.unit == now.per]
            if len(counts) == 1 and not counts[0].bound and counts[0].kind == "measure":
                before, after = (value.times(counts[0].value)._replace(per=counts[0].per) for value in change)
                return f"{difference(before, after)} on {spelled(counts[0])}"
        return ""

    def _outcome(self, change: Difference) -> tuple[PartyMention, bool] | None:
        """The party whose duty or right the figure measures, and whether the change is to its good."""
        draft, now, rose = self._draft, change.now, change.rose
        if rose is None or now.unit == FREQUENCY:
            return None
        passage = draft.passages[passages_in(draft, now.start, now.end)[0]]
        subjects = list(self._subject.finditer(draft.text, passage.start, now.start))
        if not subjects or not (party := self._parties.get(fold(subjects[-1]["party"]).casefold())):
            payer = self._payer(passage.start, now.start) if now.kind in ("money", "percent") else None
            return (payer, not rose) if payer and not now.bound else None
        subject, is_sum = subjects[-1], now.kind in ("money", "percent")
        between = draft.text[subject.end() : now.start]
        if _TWIST.search(between.removesuffix("less than ")):
            return None
        if subject["liability"]:
            return (party, not rose) if is_sum and now.bound == "at most" else None
        if subject["negated"]:
            return None
        if subject["mood"].lower() == "may":
            return (party, rose) if now.bound == "at most" else None
        if now.kind == "duration":
            return (party, rose) if between.rstrip().endswith("within") else None
        is_owed = (is_sum and _PAYS.match(between)) or (now.bound == "at least" and now.kind != "date")
        return (party, not rose) if is_owed else None

    def _payer(self, start: int, figure: int) -> PartyMention | None:
        """For a figure under a heading that names a charge: the party that the draft says pays such a charge."""
        draft = self._draft
        heading = "".join(heading_path(draft, draft.passages[passages_in(draft, start, figure)[0]])[-1:])
        charge = _CHARGE.search(heading)
        if not charge or _RELIEF.search(heading) or _TWIST.search(draft.text, start, figure):
            return None
        payers = [party for party, charges in self._payments.items() if charges[charge[0].lower()]]
        return self._parties[payers[0]] if len(payers) == 1 else None

    @cached_property
    def _payments(self) -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = {}
        for subject in self._subject.finditer(text := self._draft.text):
            party = self._parties.get(fold(subject["party"]).casefold())
            if party and not subject["negated"] and _PAYS.match(text, subject.end()):
                charges = _CHARGE.findall(text[subject.end() : subject.end() + 120].split(". ")[0].lower())
                found.setdefault(party.name.casefold(), Counter()).update(charges)
        return found


def _called(party: PartyMention) -> str:
    return next((alias for alias in party.aliases if alias[0].isupper()), party.name)
