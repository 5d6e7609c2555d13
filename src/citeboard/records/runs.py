"""What a run was asked to do, and on what terms."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Outcome = Literal["completed", "incomplete", "failed", "cancelled"]
RunState = Literal["running", "waiting", "paused"]
ColumnType = Literal["text", "yes_no", "date", "amount", "duration", "party", "obligation"]
Effort = Literal["quick", "standard", "thorough"]
Scan = Literal["off", "warn", "block"]
NANO = 1_000_000_000  # money is counted in billionths of a dollar


class Column(Struct, frozen=True, omit_defaults=True):
    """One question of a review table."""

    question: str
    name: str = ""
    type: ColumnType = "text"


class Task(Struct, frozen=True, omit_defaults=True):
    """One question or job of work."""

    command: Literal["ask", "check", "compare", "table", "judge", "read", "blackboard"]
    question: str = ""
    documents: tuple[int, ...] = ()  # its scope, empty for the whole board; a comparison's baseline and draft
    columns: tuple[Column, ...] = ()
    sample: int | None = None  # how many of a table's rows to fill
    folders: tuple[str, ...] = ()  # those named in its scope, which a new document may join
    deliverables: tuple[str, ...] = ()  # the files that it asks for; none for a plain answer

    @property
    def gist(self) -> "Task":
        """The same for tasks that differ only in capitals, the question mark or what their folders held."""
        question = self.question.casefold().rstrip("?. ")
        return replace(self, question=question, documents=() if self.folders else self.documents)


class Crew(Struct, frozen=True, omit_defaults=True):
    """Who answers a run's jobs: "local", "agent:NAME" or "PROVIDER:NAME" for each role."""

    reader: str
    writer: str
    reviewer: str = ""  # the writer, unless named

    def worker(self, role: str) -> str:
        return getattr(self, role) or self.writer

    @property
    def workers(self) -> set[str]:
        return {self.reader, self.writer, self.worker("reviewer")}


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
    runtime: str = "swarm"
    effort: Effort | None = None  # if the user did not choose, the runtime does
    context: int = 200_000  # tokens, of the worker that takes fewest
    scan: Scan = "off"  # what to do about credentials and personal data on their way out
    votes: int = 1  # how often a doubtful judgement is made
    relieved: str = ""  # the writer that was named, if the reader answers in its place


class Reach(Struct, frozen=True, omit_defaults=True):
    """How far a run looked."""

    chosen: tuple[int, ...] = ()  # the documents it kept to, because the question named them
    passages: int = 0  # how many a worker was shown
    whole: bool = False  # every passage in scope was read
    effort: Effort | None = None
    windows: int = 0  # that should have had a first read
    windows_read: int = 0
    left: tuple[int, ...] = ()  # documents that triage left to search alone
    rounds: int = 0  # of work on signals
    stopped: str = ""  # why there were no more


def run_name(run: int) -> str:
    return f"r{run}"
