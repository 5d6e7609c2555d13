"""What code alone can say of each term. Whatever it is unsure of, it hands over for review."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from citeboard.checks.comparison import contrasts
from citeboard.checks.comparison.clauses import Clause
from citeboard.checks.comparison.effects import Effects
from citeboard.checks.comparison.excerpts import joined, overlap
from citeboard.checks.comparison.figures import Tally, is_total, period_until, tally
from citeboard.checks.comparison.payers import Payers
from citeboard.checks.comparison.placing import FAINT, FAIR, PLAIN, Candidate, Placement
from citeboard.checks.comparison.terms import Term
from citeboard.checks.comparison.values import (
    Difference,
    Value,
    agree,
    alike,
    bounds_clash,
    is_firm,
    nearness,
    period_after,
    spelled,
)
from citeboard.documents.passages import passages_in
from citeboard.records.content import Content, Kind
from citeboard.records.documents import Document, Span
from citeboard.records.entries import Severity, Sought
from citeboard.records.findings import Spotted
from citeboard.search.analysis import words

_SLIGHT_LEAD, _LEAD, _LONG_LEAD = 0.05, 0.12, 0.4
_VERBATIM = 0.8
_BRIEF = 10  # words; a longer term settles more than the name in it
_LIKELY = 3


class Judge:
    def __init__(self, baseline: Document, draft: Document, placements: Sequence[Placement]) -> None:
        self._baseline, self._draft = baseline, draft
        self._effects, self._payers = Effects(draft.content), Payers(draft.content)
        self._all_values = [value for placement in placements for value in placement.term.values]
        self._claims: dict[int, list[tuple[Term, float]]] = defaultdict(list)
        for placement in placements:
            for candidate in _site(placement):
                self._claims[candidate.clause.index].append((placement.term, candidate.fit))
        self._familiar = contrasts.familiar_names(baseline.content, draft.content)

    def finding(self, placement: Placement) -> Spotted:
        term = placement.term
        if self._is_absent(placement):
            unused = ", ".join(f"“{word}”" for word in placement.strange[:3])
            message = f"A search found no clause for this term, and the draft never uses its words {unused}."
            return Spotted("omitted", term.topic, message, "high", (self._span(term),), Sought((self._draft.id,), ""))
        if not placement.candidates:
            return self.review(placement, "The draft has no clause to set beside it.")
        if term.bars_additions:
            return self.review(
                placement, "This bars additions. Code finds only some kinds, so read the draft for others."
            )
        if _is_placed(placement) and (contrast := self._contrast(placement)):
            best, pair = contrast
            message = f"The draft has “{pair[1]}” where the baseline has “{pair[0]}”."
            facts = {"baseline": pair[0], "draft": pair[1]}
            return Spotted("changed", term.topic, message, "high", self._cited(term, best, ()), facts=facts)
        return self._by_figures(placement) if any(map(is_firm, term.values)) else self._by_words(placement)

    def review(self, placement: Placement, why: str, severity: Severity | None = None) -> Spotted:
        """The term, and the likeliest clauses."""
        term, likely = placement.term, list[Span]()
        for candidate in placement.candidates:
            own = Span(self._draft.id, candidate.clause.start, candidate.clause.end)
            if len(likely) < _LIKELY and not any(overlap(own, span) for span in likely):
                whole = Span(self._draft.id, *candidate.clause.extent())
                likely.append(own if any(overlap(whole, span) for span in likely) else whole)
        severity = severity or ("medium" if any(map(is_firm, term.values)) else "low")
        return Spotted("review", term.topic, why, severity, (self._span(term), *likely))

    def _span(self, term: Term) -> Span:
        return Span(self._baseline.id, term.start, term.end)

    def tally(self, placement: Placement, theirs: Sequence[Value]) -> Tally:
        """Figures of the draft that equal those of other terms placed in the same clause are theirs."""
        passages = {passages_in(self._draft.content, value.start, value.end)[0] for value in theirs}
        ours = max((one.fit for one in placement.candidates if one.clause.index in passages), default=0)
        spoken_for = [
            value
            for index in passages
            for other, fit in self._claims[index]
            if other is not placement.term and (fit >= ours - _LONG_LEAD or other.label == placement.term.label != "")
            for value in other.values
        ]
        counted = tally(self._baseline.content, placement.term.values, self._draft.content, theirs, spoken_for)
        totals = [change for change in counted.different if is_total(change, self._all_values)]
        different = [change for change in counted.different if change not in totals]
        return counted._replace(different=different, unmet=[*counted.unmet, *(change.was for change in totals)])

    def _is_absent(self, placement: Placement) -> bool:
        term, best = placement.term, placement.candidates[:1]
        has_sum = any(value.kind in ("money", "percent") for value in term.values)
        is_unnamed = any(word in placement.strange for word in words(term.label)) or len(placement.strange) >= 3
        return has_sum and is_unnamed and all(one.fit < FAINT and not one.commonness for one in best)

    def _by_figures(self, placement: Placement) -> Spotted:
        term, best = placement.term, placement.candidates[0]
        counted = self.tally(placement, self._values_at(placement, best))
        firm = [change for change in counted.different if is_firm(change.was)] or counted.different
        if counted.different:
            # A letter has dates of its own, and the draft's own date stands all through the draft.
            is_own_date = all(_is_date_of(self._draft.content, change.now) for change in firm)
            if is_own_date or not _is_placed(placement) or all(self._is_anothers(term, change) for change in firm):
                return self.review(placement, f"If the first clause is the right one, {counted.described()}.", "high")
            message, facts = self._effects.told(firm)
            cited = self._cited(term, best, [change.now for change in firm])
            return Spotted("changed", term.topic, message, "high", cited, facts=facts)
        if not counted.same:
            return self.review(placement, "No clause was found with a figure to set beside this term's.")
        if doubt := self._doubt(placement, counted):
            return self.review(placement, f"In the first clause {counted._replace(unmet=[]).described()}, but {doubt}.")
        message = f"The figures agree: {counted.described()}. The words around them were checked by rule only."
        return Spotted(
            "conforming", term.topic, message, "low", self._cited(term, best, [now for _, now in counted.same])
        )

    def _is_anothers(self, term: Term, change: Difference) -> bool:
        """Whether another term placed in the clause has a figure much nearer to the draft's."""
        claims = self._claims[passages_in(self._draft.content, change.now.start, change.now.end)[0]]
        rivals = (value for other, _ in claims if other is not term for value in other.values)
        return any(
            alike(value, change.now) and nearness(value, change.now) > nearness(*change) + 0.2 for value in rivals
        )

    def _values_at(self, placement: Placement, best: Candidate) -> list[Value]:
        """The clause's figures; and, for a term that it does not meet alone, those of likely clauses beside it."""
        term, values = placement.term, list(best.clause.values)
        for other in _site(placement)[1:]:
            counted = self.tally(placement, values)
            if len(counted.same) < len(term.values):
                wider = self.tally(placement, [*values, *other.clause.values])
                if len(wider.same) > len(counted.same) or len(wider.unmet) < len(counted.unmet):
                    values += other.clause.values
        for other in placement.candidates[1:_LIKELY]:  # one sentence of a summary may sum up two clauses
            counted, wider = self.tally(placement, values), self.tally(placement, [*values, *other.clause.values])
            if counted.same and len(wider.same) > len(counted.same) and other.fit >= max(best.fit - _LONG_LEAD, PLAIN):
                values += other.clause.values if not counted.different else []
        if any(one.kind == "duration" and one.unit in ("month", "year") for one in self.tally(placement, values).unmet):
            periods = (period_until(value, self._draft.content) for value in values)
            values += [one._replace(text=f"{one.text} ({one.value} months from its date)") for one in periods if one]
        return values

    def _doubt(self, placement: Placement, counted: Tally) -> str:
        """Why equal figures are not enough."""
        term, best = placement.term, placement.candidates[0]
        theirs = f"{best.clause.lead_in} {best.clause.words}"
        if unmet := [value for value in counted.unmet if value.kind != "date" or is_firm(value)]:
            return f"nothing there equals {spelled(unmet[0])}"
        if not self._is_no_coincidence(placement, counted):
            return "it may be on another subject"
        if any(bounds_clash(ours, term.words, other, theirs) for ours, other in counted.same):
            return "one is a floor and the other a ceiling"
        for ours, other in counted.same:
            if (
                ours.per
                and not other.per
                and (period := period_after(self._draft.content, other)) not in ("", ours.per)
            ):
                return f"the draft's may be for each {period}"
        own = [value for value in counted.extra if _adds(self._draft.content, value, best.clause)]
        if extra := [one for one in own if one.kind in ("money", "percent") or any(alike(one, v) for v in term.values)]:
            return f"the draft also has {spelled(extra[0])}"
        return self._doubt_in_words(placement)

    def _is_no_coincidence(self, placement: Placement, counted: Tally) -> bool:
        """A rare figure all but names its clause. One like "30 days" is everywhere, so the subject alone must."""
        best, *others = placement.candidates
        rivals = (other for other in others if not _are_neighbours(best.clause, other.clause))
        differing = (other.fit for other in rivals if self.tally(placement, other.clause.values).different)
        lead = best.fit - max(differing, default=0)
        firm = [ours for ours, _ in counted.same if is_firm(ours)]
        stronger = (other for other, fit in self._claims[best.clause.index] if fit > best.fit + _LONG_LEAD)
        taken = [value for other in stronger for value in other.values]
        if firm and all(any(alike(ours, value) and agree(ours, value) for value in taken) for ours in firm):
            return False
        is_round_period = all(ours.kind == "duration" and ours.value == 1 for ours in firm)
        if len(firm) > 1 or (best.commonness <= 2 and not is_round_period):
            return best.fit >= FAINT and lead >= -_LEAD
        return best.fit >= FAIR and lead >= (_SLIGHT_LEAD if best.outclaimed < _LEAD else _LONG_LEAD)

    def _doubt_in_words(self, placement: Placement) -> str:
        term, clause = placement.term, placement.candidates[0].clause
        ours, theirs = map(self._effects.actor, (placement.reworded, clause.words))
        if ours and theirs and ours != theirs:
            return f"the term speaks of {ours} and the clause of {theirs}"
        if pair := self._contrary(placement, clause):
            return f"the draft has “{pair[1]}” for “{pair[0]}”"
        around = self._draft.content.text[slice(*clause.extent())]
        names = contrasts.names_in(term.words, self._familiar)
        if lost := [name for name in names if not contrasts.mentions(around, name)]:
            return f"it does not name {lost[0]}"
        if self._is_one_sided(placement):
            return "only one of the two applies to both parties"
        return contrasts.qualification(term.words, clause.words)

    def _is_one_sided(self, placement: Placement) -> bool:
        """Whether one side is mutual and the other is a single party's."""
        clause = placement.candidates[0].clause
        ours, theirs = placement.reworded, f"{clause.lead_in} {clause.words}"
        if contrasts.is_mutual(ours) == contrasts.is_mutual(theirs):
            return False
        single = theirs if contrasts.is_mutual(ours) else ours
        return self._effects.names_a_party(single) or contrasts.is_personal(single)

    def _by_words(self, placement: Placement) -> Spotted:
        term, best = placement.term, placement.candidates[0]
        names, counted = contrasts.names_in(term.words, self._familiar), self.tally(placement, best.clause.values)
        if counted.different and best.fit >= PLAIN and _is_placed(placement):
            message, facts = self._effects.told(counted.different)
            return Spotted("changed", term.topic, message, "high", self._cited(term, best, ()), facts=facts)
        if best.fit < FAINT:
            return self.review(placement, "No clause is close to this term, so the draft may leave it out.", "medium")
        if doubt := self._doubt_in_words(placement):
            return self.review(placement, f"The first clause may be the one, but {doubt}.")
        is_plain = not (counted.different or counted.unmet or any(map(is_firm, counted.extra)))
        is_covered = best.coverage >= _VERBATIM and not placement.strange
        is_verbatim = is_covered and not contrasts.one_denies(term.words, best.clause.words)
        # Where the parties are introduced, places are named for other reasons.
        is_preamble = any(best.clause.start <= party.start < best.clause.end for party in self._draft.content.parties)
        is_named = bool(names) and len(words(term.words)) <= _BRIEF and not is_preamble
        if contrasts.is_personal(placement.reworded) and self._payers.of(best.clause.words):
            return self.review(placement, "The first clause says who pays, and code cannot tell whom the term means.")
        if is_plain and (is_verbatim or is_named) and best.fit >= FAIR and not self._is_contested(placement, names):
            said = f"names {' and '.join(names)} too" if names else "has nearly all of the term's words"
            message = f"The clause {said}, and no rule found a difference."
            return Spotted("conforming", term.topic, message, "low", self._cited(term, best, ()))
        return self.review(
            placement, "Whether these clauses say the same turns on their words, which code cannot judge."
        )

    def _is_contested(self, placement: Placement, names: Sequence[str]) -> bool:
        """Whether a clause that is about as likely as the best may say something else."""
        best, *others = placement.candidates
        close = [] if _is_placed(placement) else [one.clause for one in others if one.score > best.score - _LEAD]
        return any(
            self._contrary(placement, clause)
            or not all(contrasts.mentions(clause.words, name) for name in names)
            or contrasts.qualification(placement.term.words, clause.words)
            for clause in close
        )

    def _contrast(self, placement: Placement) -> tuple[Candidate, tuple[str, str]] | None:
        """The clause that says the contrary, or has one name in place of another; and the words of each side."""
        best, site = placement.candidates[0], _site(placement)[:2]
        if pair := self._contrary(placement, best.clause):
            return best, pair
        ours = contrasts.names_in(placement.term.words, self._familiar)
        lost = [name for name in ours if not any(contrasts.mentions(one.clause.words, name) for one in site)]
        for candidate in site if len(lost) == 1 else ():
            theirs = contrasts.names_in(candidate.clause.words, self._familiar)
            new = [name for name in theirs if not contrasts.mentions(placement.reworded, name)]
            if 0 < len(new) <= 2:
                return candidate, (lost[0], new[0])
        return None

    def _contrary(self, placement: Placement, clause: Clause) -> tuple[str, str] | None:
        """Opposite words, an act ruled out, or a cost on another party."""
        ours, theirs = map(self._payers.of, (placement.reworded, clause.words))
        if ours and theirs and ours.party != theirs.party:
            return ours.words, theirs.words
        return contrasts.contradiction(placement.term.words, clause.words)

    def _cited(self, term: Term, best: Candidate, values: Iterable[Value]) -> tuple[Span, ...]:
        content = self._draft.content
        indexes = [passages_in(content, value.start, value.end)[0] for value in values]
        indexes += [clause.index for clause in (best.clause, best.via) if clause]
        passages = (content.passages[index] for index in dict.fromkeys(indexes))
        return self._span(term), *joined(Span(self._draft.id, one.start, one.end) for one in passages)


def _is_placed(placement: Placement) -> bool:
    """Whether the best clause is on the term's subject, and clear of every clause elsewhere."""
    best, *others = placement.candidates
    rivals = (other.score for other in others if not _are_neighbours(best.clause, other.clause))
    return best.fit >= FAINT and best.score - max(rivals, default=0) >= (_SLIGHT_LEAD if best.fit >= PLAIN else _LEAD)


def _adds(draft: Content, value: Value, clause: Clause) -> bool:
    """Whether a further figure of the clause may alter the term. One alone in brackets restates the one before."""
    is_restated = draft.text[value.start - 1 : value.start] == "(" and ")" in draft.text[value.end : value.end + 11]
    return is_firm(value) and bool(value.value) and clause.start <= value.start < clause.end and not is_restated


def _is_date_of(content: Content, value: Value) -> bool:
    return any(f"{one.year:04}-{one.month:02}-{one.day:02}" == content.date for one in value.dates)


def _site(placement: Placement) -> list[Candidate]:
    """The best clause, and the likely ones that belong with it."""
    likely = placement.candidates[:8]
    return [one for one in likely if one is likely[0] or _are_neighbours(likely[0].clause, one.clause)]


def _are_neighbours(a: Clause, b: Clause) -> bool:
    """Parts of one provision: near one another, under one name; or one leads to the other."""
    ours, theirs = a.passage, b.passage
    is_list = ours.kind is theirs.kind is Kind.ROW or ours.lead_in == theirs.lead_in is not None
    is_near = abs(a.index - b.index) <= 6 and a.name == b.name
    is_joined = ours.block == theirs.block or is_list or a.index == theirs.lead_in or b.index == ours.lead_in
    return (is_near and is_joined) or b.index in a.followed or a.index in b.followed
