"""The job of planning a task from the documents' outlines."""

from typing import ClassVar

from pydantic import Field

from citeboard.records.entries import Severity
from citeboard.workers.requests import Reply, Request, render


class OpenQuestion(Reply):
    text: str = Field(description="One question, in words that a search would find its passages by.")
    priority: Severity


class PlanReply(Reply):
    strategy: str
    documents: list[int] = Field(description="The documents that bear on the task, most important first.")
    yardsticks: list[int] = Field(default=[], description="Documents whose every term must be traced in the others.")
    questions: list[OpenQuestion]
    checklist: list[str]


class PlanRequest(Request[PlanReply], frozen=True):
    """Its documents are numbered from 1."""

    likely_reply_tokens: ClassVar[int] = 900

    task: str
    outlines: tuple[str, ...]  # a line about each document
    unlisted: int  # how many more documents there are

    @property
    def reply_type(self) -> type[PlanReply]:
        return PlanReply

    def prompt(self) -> str:
        lines = [f"Document {number}: {outline}" for number, outline in enumerate(self.outlines, 1)]
        if self.unlisted:
            lines.append(f"({self.unlisted:,} more seem less likely to matter. They will be searched too.)")
        return render("plan", outlines="\n".join(lines), task=self.task)

    def problems(self, reply: PlanReply) -> list[str]:
        unknown = [number for number in (*reply.documents, *reply.yardsticks) if not 1 <= number <= len(self.outlines)]
        found = [f"There are no documents {unknown}."] if unknown else []
        return found if reply.questions else [*found, "There is no question."]
