"""The job of arranging the findings into files and sections."""

from typing import ClassVar, Literal

from pydantic import Field

from citeboard.workers.answering import users_word
from citeboard.workers.examining import Held
from citeboard.workers.requests import Reply, Request, render

Form = Literal["report", "draft", "markup"]


class PlannedSection(Reply):
    heading: str
    brief: str = Field(description="What it must do, for the colleague who writes it.")
    columns: list[str] = Field(default=[], description="Only if it is a table.")
    findings: list[int]


class PlannedFile(Reply):
    name: str
    title: str
    form: Form = "report"
    source: int | None = Field(default=None, description="The document that it fills in, follows or marks up.")
    sections: list[PlannedSection]


class OutlineReply(Reply):
    files: list[PlannedFile]


class OutlineRequest(Request[OutlineReply], frozen=True):
    """Its documents are numbered from 1."""

    likely_reply_tokens: ClassVar[int] = 900

    task: str
    checklist: tuple[str, ...]
    files: tuple[str, ...]  # none for a plain answer
    documents: tuple[str, ...]  # a line about each
    findings: tuple[Held, ...]
    directives: tuple[str, ...] = ()

    @property
    def reply_type(self) -> type[OutlineReply]:
        return OutlineReply

    def prompt(self) -> str:
        return render(
            "outline",
            documents="\n".join(f"Document {number}: {line}" for number, line in enumerate(self.documents, 1)),
            findings="\n".join(one.line() for one in self.findings) or "(None.)",
            task=self.task,
            word=users_word((), self.directives),
            checklist="\n".join(f"- {item}" for item in self.checklist),
            files=f"Plan exactly these files: {', '.join(self.files)}." if self.files else 'Plan one file, named "".',
        )

    def problems(self, reply: OutlineReply) -> list[str]:
        planned = {file.name for file in reply.files if file.sections}
        found = [f"{name} has no sections." for name in self.files if name not in planned]
        if not planned:
            found.append("There is no file with a section.")
        for file in reply.files:
            if file.form == "markup" and not 1 <= (file.source or 0) <= len(self.documents):
                found.append(f'{file.name} is a markup, so "source" must be the number of the document marked up.')
        placed = {number for file in reply.files for section in file.sections for number in section.findings}
        dropped = [one.number for one in self.findings if one.severity != "low" and one.number not in placed]
        if dropped and any(file.form == "report" for file in reply.files):
            found.append(f"Findings {dropped} are in no section.")
        return found
