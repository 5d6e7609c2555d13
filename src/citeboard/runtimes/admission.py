"""Decides whether a task needs a new run, and on what terms."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.records.runs import Admission, Crew, Effort, Scan, Task
from citeboard.runtimes.catalogue import DEFAULT, runtime_for
from citeboard.store import decisions, documents, entries, runs, schema
from citeboard.store.database import Store
from citeboard.store.runs import StoredRun
from citeboard.workers import outbound, prices
from citeboard.workers.crew import is_agent, is_hosted
from citeboard.workers.prices import Prices
from citeboard.workers.requests import LOCAL

Destinations = Callable[[str], str]  # where a hosted model is; raises `Error` if it cannot be called
EMPTY_BOARD = "The board has no documents. Name a folder or a file, or run `citeboard add PATH`."


class Setup(NamedTuple):
    """What an admission depends on in the process that does the work."""

    retrieval: str
    prices: Prices
    destination_of: Destinations


class Terms(Struct, frozen=True):
    """The user's choices for a run."""

    crew: Crew
    budget: int | None
    deadline: float | None
    concurrency: int
    runtime: str
    effort: Effort | None
    context: int
    scan: Scan
    votes: int
    is_runtime_named: bool = False  # for this command, and not by a standing setting
    is_tier_open: bool = False  # only a provider was named, so the task may choose among its models
    relieved: str = ""

    @classmethod
    def of(cls, admission: Admission, concurrency: int) -> "Terms":
        return cls(concurrency=concurrency, **{name: getattr(admission, name) for name in _ADMITTED})


_ADMITTED = [name for name in Terms.__struct_fields__ if name in Admission.__struct_fields__]


def from_here(worker: str) -> str:
    from citeboard.workers.hosted import HostedModel  # takes a second to import

    return HostedModel(worker).destination


def draw_up(
    store: Store,
    task: Task,
    terms: Terms,
    retrieval: str,
    refreshes: int | None = None,
    destination_of: Destinations = from_here,
) -> Admission:
    with store.read() as db:
        confined, has_documents = documents.filed(db, schema.documents.c.local_only), documents.any_ever(db)
    terms = _for_question(task, terms, has_documents) if task.command == "ask" else replace(terms, runtime=DEFAULT)
    withheld: set[int] = set()
    for worker in terms.crew.workers if confined else ():
        if is_agent(worker) or is_hosted(worker):
            destination = outbound.AGENT if is_agent(worker) else destination_of(worker)
            withheld.update(outbound.withheld(confined, destination))
    return Admission(
        task=task,
        contract=runtime_for(task, terms.runtime).contract,
        retrieval=retrieval,
        withheld=tuple(sorted(withheld)),
        refreshes=refreshes,
        **{name: getattr(terms, name) for name in _ADMITTED},
    )


def _for_question(task: Task, terms: Terms, has_documents: bool) -> Terms:
    if terms.crew.writer == LOCAL and terms.runtime != DEFAULT:
        raise Error(
            f"The {terms.runtime} runtime needs a model, and the worker is local. "
            f"Name one with --model, such as agent, or use --runtime {DEFAULT}."
        )
    if terms.crew.writer == LOCAL and not has_documents:
        raise Error(EMPTY_BOARD)
    if terms.is_tier_open and has_documents and not task.deliverables:
        from citeboard.runtimes.swarm.triage import asks_for_work  # slow to import

        if not asks_for_work(task.question):  # a lookup is reading, which is the cheap model's work
            return replace(terms, crew=replace(terms.crew, writer=terms.crew.reader), relieved=terms.crew.writer)
    return terms


def admit(
    store: Store, admission: Admission, own_prices: Prices, destination_of: Destinations = from_here
) -> StoredRun:
    """The run that has done or is doing this very work, or else a new one."""
    with store.read() as db:
        same = _same_run(db, admission)
    if same is None or not same.ended:
        _check_workers(admission, own_prices, destination_of)
    if same is not None:
        return same
    with store.write() as tx:
        if same := _same_run(tx.db, admission):
            return same
        key, latest = _key(tx.db, admission), _latest(tx.db, admission)
        if latest and latest.key == key and not latest.ended:
            runs.conclude(tx, latest, "cancelled", "A run with other limits took over its work.")
        return runs.admit(tx, admission, key, latest.id if latest else None)


def _latest(db: Connection, admission: Admission) -> StoredRun | None:
    return next(iter(runs.listed(db, runs.alike(admission), last=1)), None)


def _same_run(db: Connection, admission: Admission) -> StoredRun | None:
    run = _latest(db, admission)
    if run is None or run.key != _key(db, admission):
        return None
    replaced_by_itself = select(schema.links.c.target).where(schema.links.c.kind == "supersedes")
    # What a frozen worker wrote was retracted when the run started over, and is no reason for another run.
    since_restart = schema.entries.c.since > runs.crew_in_force(db, run)[1]
    ours = entries.of_run(run.id), since_restart, schema.entries.c.serial.not_in(replaced_by_itself)
    if entries.count(db, *ours, ~entries.is_standing() | entries.is_stale()) or runs.was_undone(db, run.id):
        return None
    if run.state == "completed":
        return run
    same_limits = (run.admission.budget, run.admission.deadline) == (admission.budget, admission.deadline)
    # Repeating a command must not spend its budget a second time.
    return run if same_limits and (not run.ended or run.reason == "budget") else None


def _key(db: Connection, admission: Admission) -> str:
    """All that a run's result depends on, but for its limits."""
    scope = documents.filed(db, documents.within(admission.task.documents))
    seen = [(document.id, document.version, document.name, document.state) for document in scope]
    verdicts = [word for word, _ in decisions.decided_in(db, runs.inquiry_of(admission.task))]
    settings = replace(admission, budget=None, deadline=None, refreshes=None)
    return content_key(settings, seen, verdicts, decisions.rulings(db))


def _check_workers(admission: Admission, own_prices: Prices, destination_of: Destinations) -> None:
    for worker in filter(is_hosted, admission.crew.workers):
        destination_of(worker)
        if admission.budget is not None:
            prices.check_priced(worker, own_prices)
