"""The job of going through text for the passages that bear on some questions. It is how absence is proved."""

from typing import ClassVar

from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources


class Bearing(Reply):
    question: int
    passages: list[int]


class BearingReply(Reply):
    found: list[Bearing]


class BearingRequest(Request[BearingReply], frozen=True):
    """Its questions are numbered from 1."""

    role: ClassVar[str] = "reader"
    reply_tokens: ClassVar[int] = 4000
    likely_reply_tokens: ClassVar[int] = 100

    sources: Sources
    questions: tuple[str, ...]

    @property
    def reply_type(self) -> type[BearingReply]:
        return BearingReply

    def prompt(self) -> str:
        questions = "\n".join(f"{number}. {question}" for number, question in enumerate(self.questions, 1))
        return render("bearing", sources=self.shared_prefix(), questions=questions)

    def shared_prefix(self) -> str:
        return self.sources.rendered()

    def problems(self, reply: BearingReply) -> list[str]:
        found = []
        for bearing in reply.found:
            if not 1 <= bearing.question <= len(self.questions):
                found.append(f"There is no question {bearing.question}.")
            elif bearing.passages:
                found += self.sources.problems(f"Question {bearing.question}", "", bearing.passages)
        return found
