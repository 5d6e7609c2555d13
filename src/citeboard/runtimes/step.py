"""What a runtime is: a function from a run's state to its next round of jobs, or to its outcome.

It never waits on a worker and never writes. Given the same replies it takes the same steps.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from citeboard.records.entries import Posting, Ruling
from citeboard.records.observer import Observer
from citeboard.records.runs import Admission, Outcome, Reach
from citeboard.search import Models, Searcher
from citeboard.store import decisions, documents, entries, runs
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.store.decisions import Word
from citeboard.store.entries import Entry
from citeboard.workers.requests import LOCAL, Request

UNREADABLE = "unreadable"
CUT_OFF = "cut_off"  # a divisible job was too much for the model


class Job(Struct, frozen=True):
    request: Request[Any]
    shown: tuple[int, ...]  # the documents whose text is in the request


class Result(Struct, frozen=True):
    """What came of a job. A reply may still have problems that its second try did not mend."""

    request: Any
    reply: Any  # None if there is a `refusal`
    author: str
    refusal: str = ""  # budget, deadline, local_only, removed, sensitive, CUT_OFF or UNREADABLE


class Round(Struct, frozen=True):
    jobs: Sequence[Job]
    checkpoint: bytes  # all that the next step needs besides the results
    held: int = 0  # money to leave for writing the answer


class Conclusion(Struct, frozen=True):
    postings: Sequence[Posting]
    reach: Reach
    outcome: Outcome = "completed"
    reason: str = ""


class RunView:
    """The board as of a run's admission, and where the run stands. `checkpoint` is None at the first step."""

    def __init__(
        self,
        store: Store,
        position: int,
        admission: Admission,
        corpus: StoredCorpus,
        searcher: Searcher,
        models: Models,
        observer: Observer,
    ) -> None:
        self.store, self.position, self.admission = store, position, admission
        self.corpus, self.searcher, self.models, self.observer = corpus, searcher, models, observer
        self.task = admission.task
        self.checkpoint: bytes | None = None
        self.results: Sequence[Result] = ()  # of the last round, in the order of its jobs

    @property
    def local(self) -> bool:
        """No model will read the jobs, so there is no use in showing it more."""
        return self.admission.crew.writer == LOCAL

    @cached_property
    def scope(self) -> list[int]:
        """The task's documents that have text and may be shown, in order of name."""
        wanted = set(self.task.documents)
        return [id for id in self.corpus.versions if not wanted or id in wanted]

    @cached_property
    def unread(self) -> set[int]:
        """The task's documents of which some or all was not read, or may not be shown."""
        where = documents.within(self.task.documents), documents.lacking(self.admission.withheld)
        with self.store.read() as db:
            return {document.id for document in documents.filed(db, *where, at=self.position)}

    @cached_property
    def rulings(self) -> list[Ruling]:
        scope = set(self.scope)
        with self.store.read() as db:
            return [one for one in decisions.rulings(db, self.position) if {one.document, one.other} <= scope]

    @cached_property
    def decided(self) -> list[tuple[Word, Entry]]:
        """People's standing verdicts on earlier results of this task."""
        with self.store.read() as db:
            found = decisions.decided_in(db, runs.inquiry_of(self.task), self.position)
        withheld = set(self.admission.withheld)
        return [
            (word, entry)
            for word, entry in found
            if {ground.document for ground in entry.cited}.issubset(self.scope)
            and withheld.isdisjoint(self.shown_to(entry))
        ]

    def shown_to(self, entry: Entry) -> tuple[int, ...]:
        """The documents that an earlier entry derives from."""
        with self.store.read() as db:
            return entries.exposed(db, entry.serial)


class Runtime(NamedTuple):
    advance: Callable[[RunView], Round | Conclusion]
    contract: int  # raise it when checkpoints, prompts or rules change, so that earlier runs are not reused


def outcome_of(results: Sequence[Result]) -> tuple[Outcome, str]:
    """How a run ends, given the jobs that it went without."""
    refusals = [result.refusal for result in results if result.refusal]
    if limits := [refusal for refusal in refusals if refusal in ("budget", "deadline")]:
        return "incomplete", limits[0]
    if refusals and len(refusals) == len(results):
        return "failed", refusals[0]
    return ("incomplete", "stalled") if refusals else ("completed", "")
