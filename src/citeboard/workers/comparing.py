"""The jobs of a comparison: judging terms against a draft's clauses, and sweeping the draft for what search missed."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from msgspec import Struct
from pydantic import Field

from citeboard.records.entries import Severity
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.rewording import Edit, edit_problems, in_draft
from citeboard.workers.sources import Sources


class AskedTerm(Struct, frozen=True):
    passage: int  # the number of the baseline's passage that holds it
    words: str
    likely: tuple[int, ...] = ()  # the draft's passages that search ranks first
    figures: str = ""  # how code finds their figures to stand to the term's


class TermVerdict(Reply):
    term: int
    passages: list[int] = Field(description="The draft's passages that decide it, the deciding one first.")
    explanation: str = Field(description="One or two plain sentences.")
    verdict: Literal["conforming", "changed", "missing", "review", "not_a_term"]
    severity: Severity = "medium"
    favours: str = Field(default="", description="The party that gains, as the documents call it; empty if unclear.")
    edits: list[Edit] = Field(default=[], description="For a changed or missing term: what would conform the draft.")


class TermsReply(Reply):
    verdicts: list[TermVerdict]


class Sighting(Reply):
    term: int
    passages: list[int]


class Burden(Reply):
    topic: str = Field(description="A few words.")
    passages: list[int] = Field(description="The draft's passages that impose it, the deciding one first.")
    explanation: str = Field(description="One or two plain sentences.")
    severity: Severity = "medium"
    favours: str = ""
    edits: list[Edit] = Field(default=[], description="What would take it out of the draft.")


class SweepReply(Reply):
    found: list[Sighting]
    added: list[Burden]


class TermsRequest(Request[TermsReply], frozen=True):
    """Terms are numbered from 1."""

    reply_tokens: ClassVar[int] = 12_000
    likely_reply_tokens: ClassVar[int] = 2000

    sources: Sources
    terms: tuple[AskedTerm, ...]
    whole: bool  # the sources hold all of the draft

    @property
    def reply_type(self) -> type[TermsReply]:
        return TermsReply

    def prompt(self) -> str:
        extent = "All of the draft is shown." if self.whole else "Only the draft's likeliest passages are shown."
        edits, terms = render("compare_edits"), _listed(self.terms)
        return render("compare_terms", sources=_shown(self.sources), extent=extent, edits=edits, terms=terms)

    def problems(self, reply: TermsReply) -> list[str]:
        found, given = [], [verdict.term for verdict in reply.verdicts]
        if sorted(given) != list(range(1, len(self.terms) + 1)):
            found.append(
                f"Give exactly one verdict on each of the terms 1 to {len(self.terms)}; the reply has {given}."
            )
        for verdict in reply.verdicts:
            if 1 <= verdict.term <= len(self.terms):
                what, cited = f"Term {verdict.term}", [*verdict.passages, self.terms[verdict.term - 1].passage]
                if verdict.verdict in ("conforming", "changed") and not in_draft(self.sources, verdict.passages):
                    found.append(f"{what} is {verdict.verdict}, but cites no passage of the draft.")
                found += self.sources.problems(what, f"{verdict.explanation} {verdict.favours}", cited)
                if verdict.verdict in ("changed", "missing"):
                    found += edit_problems(self.sources, what, verdict.edits, cited)
        return found


class SweepRequest(Request[SweepReply], frozen=True):
    """One stretch of the draft, read in full for the terms that have no clause yet, and for added burdens."""

    likely_reply_tokens: ClassVar[int] = 500

    sources: Sources
    terms: tuple[AskedTerm, ...]
    seeks_burdens: bool

    @property
    def reply_type(self) -> type[SweepReply]:
        return SweepReply

    def prompt(self) -> str:
        burdens = 'Leave "added" empty.'
        if self.seeks_burdens:
            burdens = render("compare_burdens", edits=render("compare_edits"))
        terms = _listed(self.terms) or 'There are none: leave "found" empty.'
        return render("compare_sweep", sources=_shown(self.sources), burdens=burdens, terms=terms)

    def misses(self, reply: SweepReply) -> list[str]:
        """What is wrong with its sightings."""
        found = []
        for sighting in reply.found:
            if not 1 <= sighting.term <= len(self.terms):
                found.append(f"There is no term {sighting.term}: {len(self.terms)} are listed.")
            elif sighting.passages and not in_draft(self.sources, sighting.passages):
                found.append(f"Term {sighting.term} cites no passage of the draft.")
        return found

    def problems(self, reply: SweepReply) -> list[str]:
        found = self.misses(reply)
        for number, burden in enumerate(reply.added, 1):
            if not in_draft(self.sources, burden.passages):
                found.append(f"Burden {number} cites no passage of the draft.")
            statement = f"{burden.topic.lower()}. {burden.explanation} {burden.favours}"
            found += self.sources.problems(f"Burden {number}", statement, burden.passages)
            found += edit_problems(self.sources, f"Burden {number}", burden.edits, burden.passages)
        return found


def _shown(sources: Sources) -> str:
    return render("compare_sources", sources=sources.rendered())


def _listed(terms: Sequence[AskedTerm]) -> str:
    lines = []
    for number, term in enumerate(terms, 1):
        lines.append(f"Term {number}, in passage {term.passage}: {term.words}")
        if term.likely:
            figures = f". In the first, by arithmetic: {term.figures}" if term.figures else ""
            lines.append(f"    Search suggests {', '.join(map(str, term.likely))}{figures}.")
    return "\n".join(lines)
