"""The job of grading deliverables against one criterion of a rubric."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator

from citeboard.workers.requests import Reply, Request, render


def _lowered(verdict: object) -> object:
    return verdict.strip().lower() if isinstance(verdict, str) else verdict


class JudgeReply(Reply):
    reasoning: str
    verdict: Annotated[Literal["pass", "fail"], BeforeValidator(_lowered)]


class JudgeRequest(Request[JudgeReply], frozen=True):
    """The judge sees no source. The work comes first, so that all of a task's criteria share a prefix."""

    reply_tokens: ClassVar[int] = 3000
    likely_reply_tokens: ClassVar[int] = 120

    files: tuple[tuple[str, str], ...]  # each one's name and text
    task: str
    title: str
    criterion: str

    @property
    def reply_type(self) -> type[JudgeReply]:
        return JudgeReply

    def shared_prefix(self) -> str:
        shown = (
            "\n".join([f"=== File: {name}", *(f"| {line}" for line in text.splitlines() if line.strip())])
            for name, text in self.files
        )
        return render("judge_work", files="\n\n".join(shown))

    def prompt(self) -> str:
        return render("judge", work=self.shared_prefix(), task=self.task, title=self.title, criterion=self.criterion)

    def problems(self, reply: JudgeReply) -> list[str]:
        return []
