"""Gives each reply its label as it arrives, and freezes the worker that the labels condemn."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from citeboard.governance.replies import Conduct
from citeboard.runtimes.governing.claims import claims_in, sources_of
from citeboard.store import conduct
from citeboard.store.conduct import Label
from citeboard.store.database import Store
from citeboard.store.journal import Transaction
from citeboard.store.watch import watching
from citeboard.workers.requests import Reply, Request


def observe(request: Request[Any], reply: Reply | None, *, faulted: bool, sent_back: bool, repairs: int) -> Conduct:
    """`faulted`: the checks found something. `repairs`: how many replies to this job were sent back before it."""
    if reply is None:
        return Conduct(accepted=False, repairs=repairs)
    findings = Counter[str]()
    if sources := sources_of(request):
        from citeboard.runtimes.governing.inventions import Shown  # it loads the readers of figures

        findings.update(map(Shown(request, sources).judge, claims_in(request, reply)))
    answered = {number for found in getattr(reply, "findings", ()) for number in getattr(found, "answers", ())}
    return Conduct(
        accepted=not sent_back,
        cited=findings.total(),
        held=findings["held"],
        invented=findings["invented"],
        repairs=repairs,
        rejections=int(faulted),
        signals_addressed=len(answered),
    )


def record(store: Store, tx: Transaction, run: int, labels: Sequence[Label]) -> None:
    conduct.label(tx, run, labels)
    if any(label.conduct.invented for label in labels):
        with watching(store, tx.db) as watch:
            condemned = {worker: watch.case_against(worker) for worker in sorted({one.worker for one in labels})}
        for worker, reason in condemned.items():
            if reason:
                conduct.freeze(tx, worker, reason)


def record_once(store: Store, tx: Transaction, run: int, labels: Sequence[Label]) -> None:
    """For calls that have one reply each, which another process may have labelled meanwhile."""
    with watching(store, tx.db) as watch:
        fresh = [label for label in labels if label.call not in watch.calls]
    if fresh:
        record(store, tx, run, fresh)
