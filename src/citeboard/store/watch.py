"""Where each worker stands. Nothing is stored for it: the journal's records are fed to the laboratory's governor."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from threading import RLock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, bindparam, func, or_, select

from citeboard.governance.governor import Governor
from citeboard.governance.policy import LIVE
from citeboard.store import conduct, schema
from citeboard.store.conduct import EPOCH_SECONDS, LABELLED, Label, Record
from citeboard.store.database import Store

_journal = schema.journal
_KINDS = (LABELLED, "frozen", "released", "audited", "flagged", "decided")
_MOST_RECORDS = 2000  # of labels, so that a long history does not slow every start
_MOST_EPOCHS = 100  # after which nothing is left to fade
_ONE_CLAIM = 0.25  # what a person's verdict on a claim weighs, beside a whole reply
_LATEST = select(*_journal.c["position", "hash"]).where(
    or_(
        _journal.c.position == bindparam("seen"),
        _journal.c.position
        == select(func.max(_journal.c.position)).where(_journal.c.kind.in_(_KINDS)).scalar_subquery(),
    )
)

_watches: WeakKeyDictionary[Store, "Watch"] = WeakKeyDictionary()
_lock = RLock()


class Freeze(NamedTuple):
    reason: str
    until: float


class Watch:
    def __init__(self, seed: str) -> None:
        self.governor = Governor(LIVE, seed=seed)
        self.freezes: dict[str, Freeze] = {}  # until a release is recorded, even if their time is up
        self.struck: dict[str, int] = {}  # the position of each worker's latest freeze
        self.trusted: set[str] = set()
        self.calls: set[int] = set()  # that have a label
        self.jobs = Counter[str]()  # by worker, since its last release
        self.position, self.hash, self.now = 0, "", 0.0
        self._invented: dict[str, set[str]] = {}
        self._epoch: int | None = None

    def freeze_of(self, worker: str) -> Freeze | None:
        freeze = self.freezes.get(worker)
        return freeze if freeze and self.now < freeze.until else None

    def reliability(self, worker: str) -> float:
        standing = self.governor.standings.get(worker)
        return standing.reliability if standing else 1.0

    def case_against(self, worker: str) -> str | None:
        """Why it must be frozen now, if it must."""
        if self.governor.may_work(worker) or worker in self.freezes or worker in self.trusted:
            return None
        return (
            f"In {len(self._invented[worker])} of its last {self.jobs[worker]} jobs it gave figures, dates, "
            "quotations or passages that stand nowhere in what it was shown."
        )

    def pass_time(self, seconds: float) -> None:
        epoch = int(seconds // EPOCH_SECONDS)
        for _ in range(0 if self._epoch is None else min(epoch - self._epoch, _MOST_EPOCHS)):
            self.governor.end_epoch()
        self._epoch = max(epoch, self._epoch or 0)

    def take_in(self, db: Connection, record: Record) -> None:
        self.pass_time(datetime.fromisoformat(record.at).timestamp())
        facts, worker = record.facts, record.facts.worker
        match record.kind:
            case "frozen":
                self.freezes[worker], self.struck[worker] = Freeze(facts.reason, facts.until), record.position
            case "released":
                for slate in (self.freezes, self.governor.standings, self.jobs, self._invented):
                    slate.pop(worker, None)
                (self.trusted.add if facts.trusted else self.trusted.discard)(worker)
            case "audited":
                self.governor.observe_audit(worker, facts.amount)
            case "flagged":
                self.governor.standing(worker).weighed += facts.amount
            case "decided" if facts.verdict != "annotate":
                decided = select(schema.decisions.c.entry).where(schema.decisions.c.since == record.position)
                author = db.scalar(select(schema.entries.c.author).where(schema.entries.c.serial.in_(decided)))
                if author in self.jobs:
                    self.governor.observe_audit(author, float(facts.verdict == "confirm"), _ONE_CLAIM)
        for label in facts.labels:
            self._take_in_label(label)

    def _take_in_label(self, label: Label) -> None:
        """The breaker counts jobs, so that insisting on one mistake is not three."""
        self.calls.add(label.call)
        invented, is_fault = self._invented.setdefault(label.worker, set()), label.conduct.fault != "none"
        if label.job not in invented and (is_fault or not label.conduct.repairs):
            self.jobs[label.worker] += not label.conduct.repairs
            invented.update([label.job] if is_fault else [])
            self.governor.observe(label.conduct.interaction(label.worker, label.job))


@contextmanager
def watching(store: Store, db: Connection) -> Iterator[Watch]:
    """The watch as of what `db` sees. It is kept between uses, and is valid only inside the block."""
    with _lock:
        watch = _watches.get(store)
        hashes: dict[int, str] = dict(db.execute(_LATEST, {"seen": watch.position if watch else 0}).all())
        # The last record that it took in is missing after a rollback or a restore, and from an older snapshot.
        if watch is None or hashes.get(watch.position, "") != watch.hash:
            watch = _watches[store] = Watch(db.execute(select(schema.board.c.secret)).scalar_one().hex())
        if (latest := max(hashes, default=0)) > watch.position:
            labels = select(_journal.c.position).where(_journal.c.kind == LABELLED).order_by(_journal.c.position.desc())
            forgotten = 0 if watch.position else db.scalar(labels.offset(_MOST_RECORDS).limit(1)) or 0
            is_recent = or_(_journal.c.kind != LABELLED, _journal.c.position > forgotten)
            for record in conduct.records(db, _KINDS, _journal.c.position > watch.position, is_recent):
                watch.take_in(db, record)
            watch.position, watch.hash = latest, hashes[latest]
        watch.now = store.clock()
        watch.pass_time(watch.now)
        yield watch
