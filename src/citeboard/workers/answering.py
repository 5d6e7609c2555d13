"""The job of answering one question from passages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from pydantic import Field

from citeboard.records.entries import Precedence
from citeboard.search import Excerpt, deciding
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources, letter

if TYPE_CHECKING:
    from citeboard.workers.statements import Checked


class Statement(Reply):
    text: str = Field(description="One plain sentence.")
    passages: list[int] = Field(description="The numbers of the passages that prove it, the deciding one first.")


class AnswerReply(Reply):
    state: Literal["found", "not_found", "redacted"]
    claims: list[Statement]
    gaps: list[str] = Field(default=[], description="Parts of the question that the passages leave open.")
    search: list[str] = Field(default=[], description="What to look for next, if you are offered another search.")


class Prevailing(Struct, frozen=True):
    """A ruling on two of the documents shown, by their place among them."""

    document: int
    verb: Precedence
    other: int


def users_word(rulings: Sequence[Prevailing], directives: Sequence[str]) -> str:
    said = [
        f"has ruled that document {letter(one.document)} {one.verb} document {letter(one.other)}." for one in rulings
    ]
    return "".join(f"The user {words}\n" for words in (*said, *(f"adds: {one}" for one in directives)))


class AnswerRequest(Request[AnswerReply], frozen=True):
    """For a model or an agent."""

    question: str
    sources: Sources
    whole: bool  # the sources are all the text in scope
    rulings: tuple[Prevailing, ...] = ()
    directives: tuple[str, ...] = ()
    may_search: bool = False  # a reply that lacks something will be given a second look

    @property
    def reply_type(self) -> type[AnswerReply]:
        return AnswerReply

    def prompt(self) -> str:
        extent = (
            "the whole text of the documents" if self.whole else "the passages that a search of the documents found"
        )
        rulings = users_word(self.rulings, self.directives)
        question = " ".join(self.question.split())
        return render(
            "answer",
            calculating=render("calculating"),
            searching=render("searching") + "\n" if self.may_search else "",
            sources=self.sources.rendered(),
            extent=extent,
            rulings=rulings,
            question=question,
        )

    def problems(self, reply: AnswerReply) -> list[str]:
        found = []
        if reply.state != "not_found" and not reply.claims:
            found.append(f'The state is "{reply.state}", but there is no claim.')
        for number, (claim, checked) in enumerate(zip(reply.claims, self.checked(reply), strict=True), 1):
            what = f"Claim {number}"
            found += self.sources.problems(what, "", claim.passages or checked.passages) or checked.problems(what)
        for number, gap in enumerate(reply.gaps, 1):
            if strange := self.strange_in(gap):
                found.append(f"Gap {number} says {', '.join(strange)}, which is in neither question nor sources.")
        return found

    def checked(self, reply: AnswerReply) -> list["Checked"]:
        """One for each claim."""
        from citeboard.workers.statements import check, named_in  # slow to import, and a local answer needs none of it

        named = named_in((claim.text, claim.passages, ()) for claim in reply.claims)
        return [
            check(self.sources, one.text, one.passages, question=self.question, named=named) for one in reply.claims
        ]

    def strange_in(self, gap: str) -> list[str]:
        """The figures, dates and names that come from nowhere."""
        from citeboard.text.support import unsupported

        everywhere = self.sources.unsupported(gap, range(1, len(self.sources.passages) + 1))
        return [words for words in unsupported(gap, [self.question]) if words in everywhere]


class ExtractRequest(Request[AnswerReply], frozen=True):
    """For the local worker, whose claims are the excerpts themselves. They are numbered from 1."""

    question: str
    excerpts: tuple[Excerpt, ...]

    @property
    def reply_type(self) -> type[AnswerReply]:
        return AnswerReply

    def problems(self, reply: AnswerReply) -> list[str]:
        return []

    def locally(self) -> AnswerReply:
        extract = deciding(self.question, self.excerpts)
        claims = [Statement(text="", passages=[index + 1]) for index in extract.chosen]
        return AnswerReply(state=extract.state, claims=claims)
