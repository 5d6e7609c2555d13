"""The job of working open questions against the sources, and of cross-examining what has been found."""

from typing import ClassVar, Literal

from msgspec import Struct
from pydantic import Field

from citeboard.records.entries import Severity
from citeboard.workers.answering import Prevailing, users_word
from citeboard.workers.planning import OpenQuestion
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources
from citeboard.workers.statements import Checked, Named, check, named_in

FindingKind = Literal["fact", "conflict", "missing", "outside"]


class Found(Reply):
    kind: FindingKind
    topic: str
    text: str
    passages: list[int]
    severity: Severity
    answers: list[int] = Field(default=[], description="The numbers of the questions that it answers.")
    replaces: list[int] = Field(default=[], description="The numbers of earlier findings that it corrects.")
    uses: list[int] = Field(default=[], description="The numbers of earlier findings whose results it takes up.")
    supports: list[int] = Field(default=[])
    contradicts: list[int] = Field(default=[])

    def builds_on(self) -> set[int]:
        return {*self.uses, *self.replaces}


class ExaminationReply(Reply):
    findings: list[Found]
    dismissed: list[int] = Field(default=[], description="Questions on which there is nothing new to report.")
    withdrawn: list[int] = Field(
        default=[], description="Earlier findings that are wrong, with nothing to replace them."
    )
    questions: list[OpenQuestion] = Field(default=[])


class Posed(Struct, frozen=True):
    """An open question, as one job is shown it."""

    text: str
    passages: tuple[int, ...] = ()
    given: str = ""  # what code has established about it


class Held(Struct, frozen=True):
    """A finding that is on the board, as one job is shown it."""

    number: int
    kind: FindingKind
    severity: Severity
    topic: str
    text: str
    passages: tuple[int, ...] = ()
    results: tuple[str, ...] = ()  # the figures in it that code worked out

    def line(self) -> str:
        cited = f" {list(self.passages)}" if self.passages else ""
        return f"F{self.number} ({self.kind}, {self.severity}) {self.topic}: {self.text}{cited}"


class ExaminationRequest(Request[ExaminationReply], frozen=True):
    """Its questions are numbered from 1. The sources come first in the prompt, so that rounds share a prefix."""

    reply_tokens: ClassVar[int] = 16_000
    likely_reply_tokens: ClassVar[int] = 3000
    divisible: ClassVar[bool] = True

    task: str
    strategy: str
    checklist: tuple[str, ...]
    sources: Sources
    whole: bool  # the sources are all the text of their documents
    questions: tuple[Posed, ...]
    findings: tuple[Held, ...]
    rulings: tuple[Prevailing, ...] = ()
    directives: tuple[str, ...] = ()

    @property
    def reply_type(self) -> type[ExaminationReply]:
        return ExaminationReply

    def shared_prefix(self) -> str:
        return self.sources.rendered()

    def prompt(self) -> str:
        questions = [
            f"Q{number}. {one.text}" + (f" See passages {list(one.passages)}." if one.passages else "")
            for number, one in enumerate(self.questions, 1)
        ]
        return render(
            "examine",
            calculating=render("calculating"),
            sources=self.shared_prefix(),
            extent="the whole text of these documents" if self.whole else "the passages found for the open questions",
            task=self.task,
            word=users_word(self.rulings, self.directives),
            strategy=self.strategy,
            checklist="\n".join(f"- {item}" for item in self.checklist),
            findings="\n".join(one.line() for one in self.findings) or "(None yet.)",
            questions="\n".join(questions),
        )

    def problems(self, reply: ExaminationReply) -> list[str]:
        """Only a useless reply is paid for again. A few bad findings are mended by a question in the next round."""
        faulty = [_faults(f"Finding {number}", *pair) for number, pair in enumerate(self.checked(reply), 1)]
        found = [problem for problems in faulty for problem in problems]
        dealt_with = {*reply.dismissed, *(number for one in reply.findings for number in one.answers)}
        if skipped := sorted(set(range(1, len(self.questions) + 1)) - dealt_with):
            found.append(f'Questions {skipped} are neither in the "answers" of a finding nor in "dismissed".')
        is_useless = not dealt_with or 2 * sum(map(bool, faulty)) > len(faulty)
        return found if is_useless else []

    def checked(self, reply: ExaminationReply) -> list[tuple[Found, Checked]]:
        named = named_in((found.text, found.passages, self._given(found)) for found in reply.findings)
        return [(found, self._checked(found, named)) for found in reply.findings]

    def _checked(self, found: Found, named: Named) -> Checked:
        checked = check(self.sources, found.text, found.passages, given=self._given(found), task=self.task, named=named)
        return checked._replace(unsupported=(), faults=()) if found.kind == "outside" else checked

    def _given(self, found: Found) -> list[str]:
        given = [one.given for number, one in enumerate(self.questions, 1) if number in found.answers]
        given += (result for one in self.findings if one.number in found.builds_on() for result in one.results)
        return [*filter(None, given), self.task]


def _faults(what: str, found: Found, checked: Checked) -> list[str]:
    if found.kind in ("fact", "conflict") and not (found.passages or checked.passages):
        return [f"{what} cites no passage."]
    if found.kind == "conflict" and len(set(found.passages)) < 2:
        return [f"{what} is a conflict, so it needs a passage for each side."]
    return checked.problems(what)
