"""A comparison with a model: judge each term, sweep the draft for what is missing or added, judge what turned up."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from citeboard.checks.comparison.audit import plain_differences
from citeboard.checks.comparison.effects import Effects
from citeboard.checks.comparison.excerpts import clipped, overlap
from citeboard.checks.comparison.placing import Placement
from citeboard.checks.comparison.terms import Term, split_terms
from citeboard.checks.comparison.values import is_firm
from citeboard.checks.comparison.verdicts import Judge
from citeboard.documents.passages import fold, passages_in
from citeboard.records.documents import Document, Span
from citeboard.records.entries import Sought
from citeboard.records.findings import Spotted
from citeboard.records.runs import Outcome, Reach
from citeboard.runtimes.compare_jobs import Briefs, Lead, Sent
from citeboard.runtimes.compare_wording import with_wording, without_wording
from citeboard.runtimes.step import Job, Result, Round, RunView, outcome_of
from citeboard.workers.comparing import Burden, SweepReply, TermsReply, TermVerdict
from citeboard.workers.requests import LOCAL
from citeboard.workers.rewording import edit_problems, in_draft
from citeboard.workers.sources import Sources, cited_spans

_MOST_CITED = 5
_UNSWEPT = "At quick effort the draft is not swept for omitted terms or added burdens."
_Stage = Literal["judging", "sweeping", "judging again"]


class Judged(NamedTuple):
    findings: list[Spotted]
    authors: list[str]  # of the first findings; code made any others
    reach: Reach
    outcome: Outcome = "completed"
    reason: str = ""


class _Standing(Struct):
    """Where a term stands. Until a model settles it, its finding is a review."""

    lead: Lead
    finding: Spotted | None  # None for what proved to be no term
    author: str = LOCAL
    missing: bool = False
    undecided: bool = False  # the model saw only part of the draft, and that did not settle it
    sighted: list[int] = []  # the passages in which the sweep found it
    ruled_out: bool = False  # it was called missing again, with all of those in view


class _Checkpoint(Struct):
    terms: list[_Standing]
    stage: _Stage = "judging"
    sent: list[Sent] = []
    added: list[tuple[Spotted, str]] = []
    refusals: list[str] = []  # one for each job so far; empty if it was answered
    swept: bool = False  # every stretch of the draft was read


class Judging:
    def __init__(self, run: RunView, baseline: Document, draft: Document, state: _Checkpoint) -> None:
        self._run, self._baseline, self._draft, self._state = run, baseline, draft, state
        self._terms = split_terms(baseline.content)
        self._effects, self._effort = Effects(draft.content), run.admission.effort or "standard"

    @classmethod
    def begun(cls, run: RunView, baseline: Document, draft: Document, placements: Sequence[Placement]) -> Round:
        judge = Judge(baseline, draft, placements)
        state = _Checkpoint([_standing(judge, placement) for placement in placements])
        judging = cls(run, baseline, draft, state)
        return judging._round("judging", judging._briefs().judging(range(len(placements))))

    @classmethod
    def resumed(cls, run: RunView, baseline: Document, draft: Document) -> Self:
        return cls(run, baseline, draft, msgspec.json.decode(run.checkpoint or b"", type=_Checkpoint))

    def next(self) -> Round | Judged:
        state, results = self._state, self._run.results
        state.refusals += [result.refusal for result in results]
        for result, sent in zip(results, state.sent, strict=True):
            if isinstance(result.reply, TermsReply):
                self._take_verdicts(result, sent)
            elif isinstance(result.reply, SweepReply):
                self._take_sweep(result, sent)
        sought = [at for at, one in enumerate(state.terms) if one.missing or one.undecided or self._is_doubted(one)]
        if state.stage == "judging" and self._effort != "quick" and any(result.reply for result in results):
            return self._round("sweeping", self._briefs().sweeping(sought))
        if state.stage == "sweeping":
            # A reply that names a term or passage that does not exist may have lost a sighting.
            state.swept = all(result.reply and not result.request.misses(result.reply) for result in results)
            if again := [at for at in sought if state.terms[at].sighted or self._is_doubted(state.terms[at])]:
                for standing in (state.terms[number] for number in again):
                    standing.sighted = list(dict.fromkeys(standing.sighted + self._weighed(standing)))
                    standing.lead = Lead(standing.sighted, needed=len(standing.sighted))
                return self._round("judging again", self._briefs().judging(again, again=True))
        return self._judged()

    def _is_doubted(self, standing: _Standing) -> bool:
        """A change that is passed is the worst mistake, so thorough work sweeps for these too and judges them twice."""
        return self._effort == "thorough" and standing.finding is not None and standing.finding.kind == "conforming"

    def _weighed(self, standing: _Standing) -> list[int]:
        """The passages that the term's finding cites so far."""
        return self._passages(standing.finding.citations[1:] if standing.finding else ())

    def _passages(self, spans: Iterable[Span]) -> list[int]:
        return [index for span in spans for index in passages_in(self._draft.content, span.start, span.end)]

    def _briefs(self) -> Briefs:
        leads = [standing.lead for standing in self._state.terms]
        return Briefs(self._baseline, self._draft, self._terms, leads, self._run.admission.context)

    def _round(self, stage: _Stage, briefs: Iterable[tuple[Job, Sent]]) -> Round:
        jobs, sent = zip(*briefs, strict=True)
        return Round(jobs, msgspec.json.encode(replace(self._state, stage=stage, sent=list(sent))))

    def _take_verdicts(self, result: Result, sent: Sent) -> None:
        verdicts: list[TermVerdict] = result.reply.verdicts
        for place, number in enumerate(sent.terms, 1):
            given = [verdict for verdict in verdicts if verdict.term == place]
            if len(given) != 1:
                continue
            (verdict,), term, standing = given, self._terms[number], self._state.terms[number]
            sources: Sources = result.request.sources
            cited = cited_spans(in_draft(sources, verdict.passages), sent.spans)[:_MOST_CITED]
            standing.finding = self._finding(term, standing, verdict, cited)
            if standing.finding:
                numbers = [*verdict.passages, result.request.terms[place - 1].passage]
                standing.finding = _checked(standing.finding, verdict, sources, numbers)
                if standing.finding.kind == "changed" or verdict.verdict == "missing":
                    standing.finding = self._worded(standing.finding, verdict, sources, numbers, sent)
            standing.author, standing.missing = result.author, verdict.verdict == "missing"
            in_view = set(self._passages(span for span in sent.spans if span.document == self._draft.id))
            standing.ruled_out = self._state.stage == "judging again" and in_view.issuperset(standing.sighted)
            standing.undecided = verdict.verdict == "review" and not result.request.whole

    def _worded(
        self, finding: Spotted, said: TermVerdict | Burden, sources: Sources, numbers: list[int], sent: Sent
    ) -> Spotted:
        if "unverified" in finding.facts or edit_problems(sources, "", said.edits, numbers):
            return finding
        return with_wording(finding, said.edits, self._draft.content, sent.spans)

    def _finding(
        self, term: Term, standing: _Standing, verdict: TermVerdict, cited: tuple[Span, ...]
    ) -> Spotted | None:
        own, said = Span(self._baseline.id, term.start, term.end), fold(verdict.explanation)
        likely = cited or (standing.finding.citations[1:] if standing.finding else ())
        review = Spotted("review", term.topic, said, verdict.severity, (own, *likely[:3]))
        if verdict.verdict == "not_a_term":
            # A figure is never dropped on a model's word alone.
            message = f"The model takes this for no term that the draft must carry. {said}"
            return (
                replace(review, message=message, severity="low", citations=(own,))
                if any(map(is_firm, term.values))
                else None
            )
        if verdict.verdict in ("missing", "review"):
            return review
        if not cited:
            return replace(review, message=f"The model calls this {verdict.verdict}, but cites no clause. {said}")
        changes = plain_differences(self._baseline.content, self._terms, term, self._draft.content, cited)
        worked_out, facts = self._effects.told(changes) if changes else ("", {})
        if verdict.verdict == "changed":
            # Among several figures code may pair the wrong two, so it speaks only of those that the model names.
            if not all(fold(change.now.text) in said for change in changes):
                return Spotted("changed", term.topic, said, verdict.severity, (own, *cited))
            return Spotted(
                "changed", term.topic, f"{said} {worked_out}".strip(), verdict.severity, (own, *cited), facts=facts
            )
        if changes:
            message = f"The model calls this conforming, but the figures differ. {worked_out} The model says: {said}"
            return replace(review, message=message, severity="high", facts=facts)
        return Spotted("conforming", term.topic, said, "low", (own, *cited))

    def _take_sweep(self, result: Result, sent: Sent) -> None:
        reply: SweepReply = result.reply
        sources = result.request.sources
        for sighting in reply.found:
            if 1 <= sighting.term <= len(sent.terms):
                spans = cited_spans(in_draft(sources, sighting.passages), sent.spans)
                standing = self._state.terms[sent.terms[sighting.term - 1]]
                standing.sighted = standing.sighted + self._passages(spans)
        for burden in reply.added:
            if cited := cited_spans(in_draft(sources, burden.passages), sent.spans)[:_MOST_CITED]:
                topic, sought = clipped(burden.topic), Sought((self._baseline.id,), "")
                finding = Spotted("added", topic, fold(burden.explanation), burden.severity, cited, sought)
                finding = _checked(finding, burden, sources, burden.passages)
                self._state.added.append((self._worded(finding, burden, sources, burden.passages, sent), result.author))

    def _judged(self) -> Judged:
        state = self._state
        found = [
            (self._settled(one, one.finding), one.author)
            for term, one in zip(self._terms, state.terms, strict=True)
            if one.finding and not self._is_told_as_added(term, one.finding)
        ]
        told = [finding.citations[1] for finding, _ in found if finding.kind == "changed"]
        for finding, author in state.added:
            if not any(overlap(finding.citations[0], span) for span in told):
                found.append((finding, author))
                told.append(finding.citations[0])
        shown = (
            len(self._draft.content.passages)
            if state.swept
            else len({at for one in state.terms for at in one.lead.passages})
        )
        outcome, reason = outcome_of([Result(None, None, "", refusal) for refusal in state.refusals])
        reach = Reach(passages=shown, whole=state.swept, effort=self._effort)
        reason = reason or _UNSWEPT * (self._effort == "quick")
        return Judged([finding for finding, _ in found], [author for _, author in found], reach, outcome, reason)

    def _is_told_as_added(self, term: Term, finding: Spotted) -> bool:
        """A broken promise to add nothing is reported as the addition, if the sweep found that too."""
        added = (burden.citations[0] for burden, _ in self._state.added)
        is_broken = term.bars_additions and finding.kind == "changed"
        return is_broken and any(overlap(span, cited) for span in added for cited in finding.citations[1:])

    def _settled(self, standing: _Standing, finding: Spotted) -> Spotted:
        """A term is omitted only if all of the draft was read for it, and whatever turned up was ruled out."""
        if not standing.missing:
            return finding
        passages = (self._draft.content.passages[index] for index in standing.sighted[:3])
        cited = (finding.citations[0], *(Span(self._draft.id, one.start, one.end) for one in passages))
        if standing.sighted and not standing.ruled_out:
            message = "One reading found no clause for this term, and another took these for it."
            return Spotted("review", finding.topic, message, finding.severity, cited)
        if not self._state.swept or self._draft.id in self._run.unread:
            why = "the draft was not swept for one" if self._effort == "quick" else "not all of the draft was read"
            return replace(without_wording(finding), message=f"No clause was found, but {why}. {finding.message}")
        nearest = " Those cited come nearest." if standing.sighted else ""
        message = f"The whole draft was read, and no clause deals with this term.{nearest} {finding.message}".strip()
        return replace(
            finding,
            kind="omitted",
            message=message,
            citations=cited,
            sought=Sought((self._draft.id,), ""),
        )


def _standing(judge: Judge, placement: Placement) -> _Standing:
    clauses = [clause for one in placement.candidates for clause in (one.clause, one.via) if clause]
    counted = judge.tally(placement, clauses[0].values if clauses else ())
    figures = counted.described() if counted.same or counted.different else ""
    unjudged = judge.review(
        placement, "The model gave no usable verdict on this term. These are the likeliest clauses."
    )
    return _Standing(Lead(list(dict.fromkeys(clause.index for clause in clauses)), figures), unjudged)


def _checked(finding: Spotted, said: TermVerdict | Burden, sources: Sources, numbers: list[int]) -> Spotted:
    """Adds who gains, and marks whatever the model says that its passages do not hold."""
    favours, topic = fold(said.favours), said.topic.lower() if isinstance(said, Burden) else ""
    if favours and finding.kind != "conforming" and not finding.facts.keys() & {"favours", "burdens"}:
        message = f"{finding.message} The model says that this favours {favours}."
        finding = replace(finding, message=message, facts=finding.facts | {"favours": favours})
    strange = sources.unsupported(f"{topic}. {said.explanation} {favours}", numbers)
    strange += [f"passage {number}" for number in numbers if not sources.has(number)]
    if not strange:
        return finding
    message = (
        f"Unverified: the cited text does not hold {', '.join(f'“{words}”' for words in strange)}. {finding.message}"
    )
    finding = replace(finding, message=message, facts=finding.facts | {"unverified": "; ".join(strange)})
    return replace(finding, kind="review", citations=finding.citations[:4]) if finding.kind == "conforming" else finding
