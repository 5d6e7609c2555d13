"""What a runtime is: a function from a run's state to its next round of jobs, or to its outcome.

It never waits on a worker and never writes. Given the same replies it takes the same steps.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from citeboard.records.entries import Posting, Ruling, SignalStatus
from citeboard.records.observer import Observer
from citeboard.records.runs import Admission, Outcome, Reach
from citeboard.search import Models, Searcher
from citeboard.store import decisions, documents, entries, runs, schema
from citeboard.store.corpus import StoredCorpus
from citeboard.store.database import Store
from citeboard.store.decisions import Word
from citeboard.store.entries import Entry
from citeboard.workers.prices import Prices
from citeboard.workers.requests import LOCAL, Request

UNREADABLE = "unreadable"
CUT_OFF = "cut_off"  # a divisible job was too much for the model
_COMFORTABLE = 0.62
_INSTRUCTION_TOKENS = 800
_CHARACTERS_PER_TOKEN = 3.5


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
    postings: Sequence[Posting] = ()  # the run's work so far
    notes: Sequence[Posting] = ()  # of first reads, which belong to no run
    settled: Mapping[str, SignalStatus] = {}  # the signals that it closes, by the id of the entry that opened each
    reach: Reach = Reach()


class Conclusion(Struct, frozen=True):
    postings: Sequence[Posting]
    reach: Reach
    outcome: Outcome = "completed"
    reason: str = ""
    settled: Mapping[str, SignalStatus] = {}


class Guess(NamedTuple):
    """A job that is likely to follow, though its words depend on replies."""

    role: str
    input_tokens: int
    output_tokens: int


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
        own_prices: Prices,
    ) -> None:
        self.store, self.position, self.admission = store, position, admission
        self.corpus, self.searcher, self.models, self.observer = corpus, searcher, models, observer
        self.task, self.prices = admission.task, own_prices
        self.horizon = position  # up to which it sees its own writes
        self.directives: Sequence[str] = ()  # all that the user has told it since it began
        self.checkpoint: bytes | None = None
        self.results: Sequence[Result] = ()  # of the last round, in the order of its jobs

    @property
    def local(self) -> bool:
        """No model will read the jobs, so there is no use in showing it more."""
        return self.admission.crew.writer == LOCAL

    def room(self, at_most: int | None = None) -> int:
        """How many characters of source a job can comfortably be shown, beside its instructions and its reply."""
        fitting = int((self.admission.context * _COMFORTABLE - _INSTRUCTION_TOKENS) * _CHARACTERS_PER_TOKEN)
        return min(fitting, at_most or fitting)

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

    def rejected(self, ids: Collection[str]) -> set[str]:
        """Those of its own entries that a person has rejected, even since it began."""
        with self.store.read() as db:
            said = decisions.said(db, schema.decisions.c.target.in_(ids))
        return {id for id, one in said.items() if one.standing and one.standing.verdict == "reject"}

    def shown_to(self, entry: Entry) -> tuple[int, ...]:
        """The documents that an earlier entry derives from."""
        with self.store.read() as db:
            return entries.exposed(db, entry.serial)


class Runtime(NamedTuple):
    advance: Callable[[RunView], Round | Conclusion]
    contract: int  # raise it when checkpoints, prompts or rules change, so that earlier runs are not reused
    foresee: Callable[[RunView], tuple[Sequence[Job], Sequence[Guess]]] | None = None  # if one round is not most of it


def outcome_of(results: Sequence[Result]) -> tuple[Outcome, str]:
    """How a run ends, given the jobs that it went without."""
    refusals = [result.refusal for result in results if result.refusal]
    if limits := [refusal for refusal in refusals if refusal in ("budget", "deadline")]:
        return "incomplete", limits[0]
    if refusals and len(refusals) == len(results):
        return "failed", refusals[0]
    return ("incomplete", "stalled") if refusals else ("completed", "")
