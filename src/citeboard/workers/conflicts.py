"""The job of judging which statements conflict."""

from msgspec import Struct
from pydantic import Field

from citeboard.records.entries import Severity
from citeboard.workers.answering import Prevailing
from citeboard.workers.requests import Reply, Request, render
from citeboard.workers.sources import Sources, letter

_ON_THE_WHOLE = (
    "Go through the documents, setting each statement of fact against what the others say of the same thing: code "
    "misses most conflicts that are reworded or have no figure."
)
_ON_CLAUSES = "Report any other conflict that these passages make plain."


class Conflict(Reply):
    topic: str = Field(description="What the two sides disagree about, in a few words.")
    message: str = Field(description="A sentence or two that give both sides.")
    first: list[int] = Field(description="The passages that state one side, the one with the value first.")
    second: list[int] = Field(description="The passages that state the other side.")
    severity: Severity
    suspects: list[int] = Field(default=[], description="The numbers of the suspects that this bears out.")

    @property
    def passages(self) -> list[int]:
        """The deciding passage of each side, then the rest."""
        return [*self.first[:1], *self.second[:1], *self.first[1:], *self.second[1:]]

    @property
    def statement(self) -> str:
        """All that the model says in its own words."""
        return f"On {self.topic[:1].lower()}{self.topic[1:]}. {self.message}"


class ConflictsReply(Reply):
    conflicts: list[Conflict]
    dismissed: list[int] = Field(default=[], description="The numbers of the suspects that are no conflict.")


class Suspect(Struct, frozen=True):
    """Two values that code thinks may conflict, each with the number of its passage."""

    first: tuple[int, str]
    second: tuple[int, str]


class ConflictsRequest(Request[ConflictsReply], frozen=True):
    """For a model or an agent. Suspects are numbered from 1."""

    reply_tokens = 16_000
    likely_reply_tokens = 1500

    sources: Sources
    whole: bool  # the sources are all the text of their documents
    suspects: tuple[Suspect, ...]
    rulings: tuple[Prevailing, ...] = ()

    @property
    def reply_type(self) -> type[ConflictsReply]:
        return ConflictsReply

    def prompt(self) -> str:
        rulings = "".join(
            f"The user has ruled that document {letter(one.document)} {one.verb} document {letter(one.other)}: "
            + ("what it changes is no conflict.\n" if one.verb == "amends" else "still report where they conflict.\n")
            for one in self.rulings
        )
        return render(
            "conflicts",
            extent="the whole text of the documents" if self.whole else "the clauses around some suspected conflicts",
            sources=self.sources.rendered(),
            rulings=rulings,
            suspects=self._suspects(),
            task="Judge each suspect. " * bool(self.suspects) + (_ON_THE_WHOLE if self.whole else _ON_CLAUSES),
        )

    def problems(self, reply: ConflictsReply) -> list[str]:
        found = []
        for number, conflict in enumerate(reply.conflicts, 1):
            if not self.has_two_sides(conflict):
                found.append(f'Conflict {number} needs a passage of its own in each of "first" and "second".')
            found += self.sources.problems(f"Conflict {number}", conflict.statement, conflict.passages)
        judged = {*reply.dismissed, *(number for conflict in reply.conflicts for number in conflict.suspects)}
        numbers = set(range(1, len(self.suspects) + 1))
        if skipped := sorted(numbers - judged):
            found.append(f'Suspects {skipped} are neither in a conflict nor in "dismissed".')
        if unknown := sorted(judged - numbers):
            found.append(f"There are no suspects {unknown}.")
        return found

    def has_two_sides(self, conflict: Conflict) -> bool:
        first, second = (set(filter(self.sources.has, side)) for side in (conflict.first, conflict.second))
        return bool(first and second) and len(first | second) > 1

    def _suspects(self) -> str:
        lines = ["Suspects, found by code from shared words. Many are no conflict."]
        for number, suspect in enumerate(self.suspects, 1):
            lines.append(f"Suspect {number}:")
            for passage, value in (suspect.first, suspect.second):
                lines.append(f"  “{value}” in passage {passage}: {self.sources.passages[passage - 1].text}")
        return "\n".join(lines) if self.suspects else "Code found no suspects."
