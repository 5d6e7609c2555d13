"""The classic runtime's small jobs, which see no sources: naming experts, choosing who is next, and condensing."""

from typing import ClassVar

from pydantic import Field

from citeboard.text.support import unsupported
from citeboard.workers.dossiers import Seen
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.statements import tidy


class Expert(Reply):
    name: str
    ability: str


class ExpertsReply(Reply):
    experts: list[Expert]


class ExpertsRequest(Request[ExpertsReply], frozen=True):
    role: ClassVar[str] = "reader"
    reply_tokens: ClassVar[int] = 3000
    likely_reply_tokens: ClassVar[int] = 150

    task: str
    documents: tuple[str, ...]  # a line about each
    count: int

    @property
    def reply_type(self) -> type[ExpertsReply]:
        return ExpertsReply

    def prompt(self) -> str:
        documents = "\n".join(f"- {line}" for line in self.documents) or "(None.)"
        return render("experts", task=self.task, documents=documents, count=str(self.count))

    def problems(self, reply: ExpertsReply) -> list[str]:
        return [] if reply.experts else ["There is no expert."]


class ControlReply(Reply):
    reason: str
    next: list[str]


class ControlRequest(Request[ControlReply], frozen=True):
    role: ClassVar[str] = "reader"
    reply_tokens: ClassVar[int] = 3000
    likely_reply_tokens: ClassVar[int] = 60

    task: str
    roles: tuple[tuple[str, str], ...]  # those that have something to do, each with what it does
    board: str
    round: int
    rounds: int

    @property
    def reply_type(self) -> type[ControlReply]:
        return ControlReply

    def prompt(self) -> str:
        roles = "\n".join(f'- "{name}": {does}' for name, does in self.roles)
        progress = f"This is round {self.round} of at most {self.rounds}."
        return render("control", task=self.task, roles=roles, board=self.board or "(Empty.)", progress=progress)

    def problems(self, reply: ControlReply) -> list[str]:
        is_lost = bool(reply.next) and not self.named(reply)
        return [f'"next" must name some of: {", ".join(name for name, _ in self.roles)}.'] if is_lost else []

    def named(self, reply: ControlReply) -> list[str]:
        """Without unknown and repeated names."""
        names = dict.fromkeys(tidy(name).casefold() for name in reply.next)
        return [name for name in names if name in dict(self.roles)]


class CondensingReply(Reply):
    replaces: list[int] = Field(description="Empty if no entries can be merged.")
    topic: str = ""
    text: str = ""


class CondensingRequest(Request[CondensingReply], frozen=True):
    role: ClassVar[str] = "reader"

    task: str
    offered: tuple[Seen, ...]

    @property
    def reply_type(self) -> type[CondensingReply]:
        return CondensingReply

    def prompt(self) -> str:
        entries = "\n".join(one.without_passages() for one in self.offered)
        return render("condensing", task=self.task, entries=entries)

    def problems(self, reply: CondensingReply) -> list[str]:
        """A summary with any of these is refused whole."""
        if not reply.replaces:
            return []
        text, originals = tidy(reply.text), [one.text for one in self.offered if one.number in reply.replaces]
        if len(originals) < max(2, len(set(reply.replaces))):
            return ['"replaces" must name two or more of the entries shown, and no others.']
        found = []
        if not 0 < len(text) < sum(map(len, originals)):
            found.append("The summary must be there, and be shorter than the entries that it replaces.")
        if added := unsupported(text, originals):
            found.append(f"The summary says {', '.join(added)}, which those entries do not.")
        if lost := [words for original in originals for words in unsupported(original, [text])]:
            found.append(f"The summary loses {', '.join(dict.fromkeys(lost))}.")
        return found
