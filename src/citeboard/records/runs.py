"""What a run was asked to do, and on what terms."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Outcome = Literal["completed", "incomplete", "failed", "cancelled"]
RunState = Literal["running", "waiting", "paused"]
ColumnType = Literal["text", "yes_no", "date", "amount", "duration", "party", "obligation"]
NANO = 1_000_000_000  # money is counted in billionths of a dollar


class Column(Struct, frozen=True, omit_defaults=True):
    """One question of a review table."""

    question: str
    name: str = ""
    type: ColumnType = "text"


class Task(Struct, frozen=True, omit_defaults=True):
    """One question or job of work."""

    command: Literal["ask", "check", "compare", "table"]
    question: str = ""
    documents: tuple[int, ...] = ()  # its scope, empty for the whole board; a comparison's baseline and draft
    columns: tuple[Column, ...] = ()
    sample: int | None = None  # how many of a table's rows to fill
    folders: tuple[str, ...] = ()  # those named in its scope, which a new document may join

    @property
    def gist(self) -> "Task":
        """The same for tasks that differ only in capitals, the question mark or what their folders held."""
        question = self.question.casefold().rstrip("?. ")
        return replace(self, question=question, documents=() if self.folders else self.documents)


class Crew(Struct, frozen=True):
    """Who answers a run's jobs: "local", "agent:NAME" or "PROVIDER:NAME" for each role."""

    reader: str
    writer: str


class Admission(Struct, frozen=True):
    """Fixed when a run starts."""

    task: Task
    contract: int  # the version of the runtime's checkpoints and prompts
    crew: Crew
    retrieval: str  # what search ranks with
    withheld: tuple[int, ...] = ()  # local-only documents, kept from these workers
    budget: int | None = None
    deadline: float | None = None  # seconds from the start
    refreshes: int | None = None  # the run whose stale parts this one redoes


class Reach(Struct, frozen=True, omit_defaults=True):
    """How far a run looked."""

    chosen: tuple[int, ...] = ()  # the documents it kept to, because the question named them
    passages: int = 0  # how many a worker was shown
    whole: bool = False  # every passage in scope was read


def run_name(run: int) -> str:
    return f"r{run}"
