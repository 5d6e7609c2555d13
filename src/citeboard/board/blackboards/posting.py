"""Takes an agent's entries and signals: checks each, links it, and sets it against what is there."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import bindparam, select

from citeboard.board.blackboards import conflicts, signals
from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.drafts import LONGEST_TEXT, Draft, draft_of
from citeboard.board.blackboards.grounding import Grounding, NotThere, ground
from citeboard.board.blackboards.replies import Reply, clipped, filled
from citeboard.board.blackboards.sight import Sight, is_live, looking, on
from citeboard.documents.places import locator
from citeboard.ingest.reindex import index_entries
from citeboard.records.entries import NoteDetail, Posting, Relation, Severity, SignalKind
from citeboard.records.errors import Error
from citeboard.records.hashing import short_id
from citeboard.runtimes.governing import collusion
from citeboard.store import blackboards, entries, relations, schema
from citeboard.store.blackboards import Role, has_role
from citeboard.store.conduct import as_agent
from citeboard.store.journal import Transaction
from citeboard.store.watch import watching

MOST_ENTRIES = 1000
_AGENT = "agent"
_LONGEST_AUTHOR = 100
_LONGEST_SIDE = 200
_IN_THIS_CALL = re.compile(r"#(\d{1,6})")
_NAMESAKES = select(schema.entries.c.serial).where(schema.entries.c.id == bindparam("id"))
_ADVICE = {
    "unsupported": "An entry whose evidence lacks some of its figures, dates or names is kept as ungrounded. Supersede "
    "it with one that quotes them, or says less.",
    "contradicts": "Resolve a contradiction by superseding the wrong entry. If both stand, add an entry that says why, "
    "with addresses_signals.",
}


class _Checked(NamedTuple):
    draft: Draft
    grounding: Grounding


def add_entries(desk: Desk, blackboard_id: str, given: Sequence[object], worker: str = "") -> Reply:
    """One bad entry does not stop the others. Sending an entry twice adds it once."""
    if not 0 < len(given) <= MOST_ENTRIES:
        raise Error(f"There are {len(given):,} entries. Send from 1 to {MOST_ENTRIES:,} in a call.")
    # Quotes are located before the write lock is taken, since that is the slow part.
    checked = _check_all(desk, blackboard_id, given)
    if any(isinstance(one, NotThere) for one in checked) and desk.sync():
        checked = _check_all(desk, blackboard_id, given)
    accepted, rejected = [], []
    with desk.store.write() as tx:
        arrival = _Arrival(tx, Sight(desk, tx.db), blackboard_id, worker, _reliability(desk, tx, worker))
        for index, one in enumerate(checked):
            if isinstance(ready := one if isinstance(one, Error) else arrival.prepare(one), Error):
                rejected.append({"index": index, "reason": str(ready)})
            else:
                accepted.append({"index": index, **arrival.post(index, *ready)})
        ring = collusion.review(tx, worker[:_LONGEST_AUTHOR] or _AGENT) if arrival.has_backed_without_evidence else None
    advice = [sentence for field, sentence in _ADVICE.items() if any(field in one for one in accepted)]
    advice += [f"This worker is flagged, so its entries weigh less. {ring} Quote a source."] if ring else []
    opened = [signal.shown() for signal in dict.fromkeys(arrival.opened)]
    return {"accepted": accepted, "rejected": rejected} | filled(signals=opened, advice=advice)


def add_signal(
    desk: Desk, blackboard_id: str, kind: SignalKind, text: str, priority: Severity, origin: str = ""
) -> Reply:
    if not 0 < len(text) <= LONGEST_TEXT:
        raise Error(f"A signal takes from 1 to {LONGEST_TEXT:,} characters. Say what is open, in a sentence.")
    with desk.store.write() as tx:
        sight = Sight(desk, tx.db)
        arrival = _Arrival(tx, sight, blackboard_id, "")
        origins = [arrival.target(origin, "origin_entry")] if origin else []
        shown = () if origins else arrival.everything
        signal = signals.raise_signal(
            tx, sight, arrival.blackboard, kind, priority, text, author=_AGENT, origins=origins, shown=shown
        )
    return {"signal": signal.shown(), "blocks_convergence": signal.blocks}


def _reliability(desk: Desk, tx: Transaction, worker: str) -> float:
    name = as_agent(worker[:_LONGEST_AUTHOR] or _AGENT)
    with watching(desk.store, tx.db) as watch:
        if freeze := watch.freeze_of(name):
            raise Error(f"{name} is frozen. {freeze.reason} Tell the user, who can release it.")
        return watch.reliability(name)


def _check_all(desk: Desk, blackboard_id: str, given: Sequence[object]) -> list[_Checked | Error]:
    checked: list[_Checked | Error] = []
    with looking(desk) as sight:
        sight.blackboard(blackboard_id)
        for one in given:
            try:
                checked.append(_Checked(draft := draft_of(one), ground(sight, draft)))
            except Error as failure:
                checked.append(failure)
    return checked


_Links = list[tuple[Relation, int]]


class _Arrival:
    """One call's entries, under the write lock: so two clients that disagree at the same moment still meet."""

    def __init__(self, tx: Transaction, sight: Sight, blackboard_id: str, worker: str, reliability: float = 1) -> None:
        self._tx, self._sight, self._author = tx, sight, worker[:_LONGEST_AUTHOR] or _AGENT
        self._reliability, self.has_backed_without_evidence = reliability, False
        self._posted: dict[int, int] = {}
        self.blackboard = sight.blackboard(blackboard_id)
        self.opened: list[signals.Open] = []

    @cached_property
    def everything(self) -> tuple[int, ...]:
        """Words that no quote vouches for may come from any document of the blackboard."""
        return tuple(document.id for document in self._sight.scope(self.blackboard))

    def target(self, id: str, field: str) -> int:
        if index := _IN_THIS_CALL.fullmatch(id):
            if int(index[1]) not in self._posted:
                raise Error(f"{field} names {id}, which is not an earlier, accepted entry of this call.")
            return self._posted[int(index[1])]
        is_signal = field == "addresses_signals"
        role = has_role("signal") if is_signal else has_role("grounded", "ungrounded")
        found = entries.serials_of(self._tx.db, [id.lower()], on(self.blackboard), role, self._sight.is_visible())
        if not found:
            noun = "signal" if is_signal else "entry"
            raise Error(f"{field} names {id}, which is no {noun} of this blackboard. bb_get_state gives their ids.")
        return found[id.lower()]

    def prepare(self, checked: _Checked) -> tuple[Draft, Grounding, _Links] | Error:
        """All that can go wrong does so here, before anything of the entry is written."""
        draft, grounding = checked
        fields: dict[str, Relation] = {
            "supersedes_entries": "supersedes",
            "addresses_signals": "addresses",
            "supports_entries": "supports",
            "contradicts_entries": "contradicts",
        }
        try:
            if grounding.span and self._sight.shelf.versions.get(grounding.span.document) != grounding.version:
                grounding = ground(self._sight, draft)
            links = [(kind, self.target(id, field)) for field, kind in fields.items() for id in getattr(draft, field)]
        except Error as failure:
            return failure
        return draft, grounding, links

    def post(self, index: int, draft: Draft, grounding: Grounding, links: _Links) -> Reply:
        tx, sight, span = self._tx, self._sight, grounding.span
        quote = sight.content(grounding.version).text[span.start : span.end] if span else ""
        id = short_id("e", self.blackboard.id, draft.content.split(), span and span.document, quote.split())
        namesakes = tx.db.scalars(_NAMESAKES, {"id": id}).all()
        same = (
            sight.load(sorted(sight.those(namesakes, on(self.blackboard), entries.is_standing()))) if namesakes else []
        )
        posting = self._posting(id, draft, grounding, links)
        if is_repeat := bool(same) and not same[-1].stale:
            serial = same[-1].serial
            if links:
                tx.record("linked", blackboard=self.blackboard.id)
        else:
            role: Role = "grounded" if grounding.holds else "ungrounded"
            (serial,) = blackboards.post(tx, self.blackboard.id, [(posting, role)], sight.shelf.versions, sight.content)
            index_entries(tx.db, sight.content)
            links = [*(("supersedes", stale.serial) for stale in same), *links]
        self._posted[index] = serial
        declared = []
        for relation, target in links:
            if relation == "contradicts":
                declared.append((target, "The later one says so."))
                continue
            relations.relate(tx, serial, relation, target)
            self.has_backed_without_evidence |= relation == "supports" and not grounding.holds
            if relation == "supersedes" and target != serial:
                signals.settle_contradictions(tx, serial, target)
        detected = [] if is_repeat else conflicts.detect(sight, self.blackboard, serial, posting)
        contradicted = self._dispute(serial, dict(declared) | dict(detected))
        for question in filter(None, draft.opens_questions):
            self._open("question", "medium", question, [serial])
        return {"id": id, "grounded": grounding.holds} | filled(
            locator=span and locator(sight.content(grounding.version), span.start, span.end),
            unsupported=list(grounding.unsupported),
            duplicate=is_repeat,
            contradicts=contradicted,
            ignored_fields=draft.ignored,
        )

    def _posting(self, id: str, draft: Draft, grounding: Grounding, links: _Links) -> Posting:
        tx, span = self._tx, grounding.span
        shown = set[int]() if grounding.holds else {*self.everything, *filter(None, [grounding.document])}
        if not grounding.holds:
            shown.update(document for _, target in links for document in entries.exposed(tx.db, target))
        return Posting(
            id=id,
            kind=draft.type,
            text=draft.content,
            detail=NoteDetail(
                label=draft.label,
                iteration=self.blackboard.iteration,
                basis="documents" if span else "judgement",
                unsupported=grounding.unsupported,
                tags=tuple(draft.tags),
            ),
            author=self._author,
            citations=(span,) if span else (),
            shown=tuple(shown),
            confidence=round(draft.confidence * self._reliability, 4),
        )

    def _dispute(self, serial: int, reasons: dict[int, str]) -> list[str]:
        """Link an entry to those that it contradicts, and open a signal for each pair. Gives their ids."""
        others = self._sight.those(reasons.keys() - {serial}, is_live())
        known = relations.linked_to(self._tx.db, [serial], "contradicts") if others else set()
        for other in sorted(others.keys() - known):
            relations.relate(self._tx, serial, "contradicts", other)
            sides = (f"“{clipped(one.text, _LONGEST_SIDE)}” ({one.id})" for one in self._sight.load([other, serial]))
            text = f"{' and '.join(sides)} disagree. {reasons[other]}"
            self._open(signals.CONTRADICTION, "high", text, [other, serial])
        return list(others.values())

    def _open(self, kind: SignalKind, priority: Severity, text: str, origins: Sequence[int]) -> None:
        about = self._tx, self._sight, self.blackboard
        self.opened.append(signals.raise_signal(*about, kind, priority, text, author=self._author, origins=origins))
