"""The job of checking a written text against the checklist, and each of its lines against what it cites."""

from typing import ClassVar

from pydantic import Field

from citeboard.workers.examining import Held
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources


class Objection(Reply):
    line: int
    problem: str


class Lack(Reply):
    part: int
    what: str
    findings: list[int] = Field(default=[])


class ReviewReply(Reply):
    wrong: list[Objection]
    lacking: list[Lack]


class ReviewRequest(Request[ReviewReply], frozen=True):
    """Parts are numbered from 1, and so are lines, through all the parts."""

    role: ClassVar[str] = "reviewer"

    task: str
    checklist: tuple[str, ...]
    parts: tuple[tuple[str, tuple[str, ...]], ...]  # each with its place and its lines
    whole: bool  # the parts are the whole work
    sources: Sources
    unused: tuple[Held, ...]

    @property
    def reply_type(self) -> type[ReviewReply]:
        return ReviewReply

    def prompt(self) -> str:
        text, count = [], 0
        for number, (place, lines) in enumerate(self.parts, 1):
            text += [f"\nPart {number}: {place}", *(f"L{at}. {line}" for at, line in enumerate(lines, count + 1))]
            count += len(lines)
        return render(
            "review",
            sources=self.sources.rendered(),
            task=self.task,
            checklist="\n".join(f"- {item}" for item in self.checklist),
            extent="the whole work"
            if self.whole
            else "only some of the work, so do not ask for what other parts may have",
            text="\n".join(text),
            unused="\n".join(one.line() for one in self.unused) or "(None.)",
        )

    def problems(self, reply: ReviewReply) -> list[str]:
        count = sum(len(lines) for _, lines in self.parts)
        found = [f"There is no line {one.line}." for one in reply.wrong if not 1 <= one.line <= count]
        return found + [
            f"There is no part {one.part}." for one in reply.lacking if not 1 <= one.part <= len(self.parts)
        ]
