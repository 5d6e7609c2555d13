"""Whether a blackboard is fit to answer from, and what to answer from."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement

from citeboard.board.blackboards import signals
from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.reading import Progress
from citeboard.board.blackboards.replies import Page, Reply, clipped, filled, some_of
from citeboard.board.blackboards.showing import show
from citeboard.board.blackboards.sight import Sight, is_sound, looking
from citeboard.board.blackboards.state import MOST_IN_A_PAGE, MOST_SIGNALS, having_status, tally
from citeboard.outputs.wording import counted
from citeboard.records.errors import Error
from citeboard.store import blackboards, entries, schema
from citeboard.store.blackboards import Blackboard, has_role

_entries = schema.entries
_MOST_NAMED = 8
_LONGEST_SIGNAL = 600
_HOW_TO_WRITE = (
    "Answer from these entries, citing each one's document and locator. Give both sides of what is disputed, say which "
    "statements are ungrounded, and pass on the warnings."
)


class NotConverged(Error):
    def __init__(self, blockers: list[str]) -> None:
        super().__init__("The blackboard has not converged. Clear the blockers, or pass force to answer without.")
        self.blockers = blockers


def convergence(desk: Desk, blackboard_id: str) -> Reply:
    desk.sync()
    with looking(desk) as sight:
        blackboard = sight.blackboard(blackboard_id)
        blockers, warnings = list(_blockers(sight, blackboard)), list(_warnings(sight, blackboard))
    return {"converged": not blockers, "blockers": blockers} | filled(warnings=warnings)


def synthesis(desk: Desk, blackboard_id: str, force: bool = False, offset: int = 0) -> Reply:
    """The standing entries: the disputed first, then the grounded, each lot by confidence."""
    desk.sync()
    with looking(desk) as sight:
        blackboard = sight.blackboard(blackboard_id)
        if (blockers := list(_blockers(sight, blackboard))) and not force:
            raise NotConverged(blockers)
        where = having_status(sight, blackboard, "current")
        is_disputed = _entries.c.serial.in_(sight.disputes(blackboard))
        order = entries.is_stale(), ~is_disputed, has_role("ungrounded"), schema.entry_states.c.confidence.desc()
        query = sight.select(_entries.c.serial).where(*where).order_by(*order, _entries.c.serial)
        serials = sight.db.scalars(query.offset(offset).limit(MOST_IN_A_PAGE)).all()
        page = {"entries": Page(show(sight, serials), offset, sight.count(*where))}
        if offset:
            return page
        return {
            "task": blackboard.task,
            "converged": not blockers,
            **filled(
                blockers=blockers,
                warnings=list(_warnings(sight, blackboard)),
                open_signals=[signal.shown() for signal in signals.open_on(sight, blackboard)[:MOST_SIGNALS]],
            ),
            "guidance": _HOW_TO_WRITE + (" Say that the work is unfinished, and why." if blockers else ""),
            **page,
        }


def _blockers(sight: Sight, blackboard: Blackboard) -> Iterator[str]:
    grounded = sight.select(_entries.c.id).where(blackboards.holds(blackboard.id, "grounded"), is_sound())
    if not sight.db.scalar(grounded.limit(1)):
        yield "No entry is grounded. Add entries whose source.evidence quotes a document, with bb_add_entries."
    if unread := [document.name for document in Progress(sight).left(sight.scope(blackboard))]:
        yield f"Unread documents: {some_of(unread)}. Use bb_read, or bb_mark_read for one that you have read."
    if stale := _ids(sight, *having_status(sight, blackboard, "stale")):
        yield f"Stale entries, whose source has changed: {stale}. Supersede each; bb_get_state gives the new wording."
    blocking = [signal for signal in signals.open_on(sight, blackboard) if signal.blocks]
    for signal in blocking[:_MOST_NAMED]:
        text = clipped(signal.text, _LONGEST_SIGNAL)
        if signal.kind == signals.CONTRADICTION:
            yield f"Open contradiction {signal.id}: {text} Supersede one side, or address the signal with the reason."
        else:
            yield f"Open {signal.priority} signal {signal.id}: “{text}” Add an entry that addresses it."
    if more := len(blocking[_MOST_NAMED:]):
        yield f"{counted(more, 'more signal')} of that weight: bb_get_state lists them."


def _warnings(sight: Sight, blackboard: Blackboard) -> Iterator[str]:
    """What an answer must own up to, though no more work on the blackboard would mend it."""
    counts, shelf, scope = tally(sight, blackboard), sight.shelf, sight.scope(blackboard)
    if ungrounded := counts.get("ungrounded"):
        yield f"{counted(ungrounded, 'entry is', 'entries are')} ungrounded, and so unchecked."
    if disputed := counts.get("disputed"):
        yield f"{counted(disputed, 'entry is', 'entries are')} disputed."
    if flawed := [document.name for document in scope if document.state != "read"]:
        yield f"Could not be read in full: {some_of(flawed)}."
    own = blackboards.scope(sight.db, blackboard.id)
    if outside := _names_outside(sight, own):
        yield f"On the board, but not part of this blackboard: {some_of(outside)}."
    if kept_back := len(shelf.kept_back if own is None else shelf.kept_back & own):
        yield f"{counted(kept_back, 'document is', 'documents are')} local-only, and so left out."


def _names_outside(sight: Sight, own: set[int] | None) -> Sequence[str]:
    return [] if own is None else [document.name for id, document in sight.shelf.documents.items() if id not in own]


def _ids(sight: Sight, *where: ColumnElement[bool]) -> str:
    return some_of(sight.db.scalars(sight.select(_entries.c.id).where(*where).order_by(_entries.c.serial)).all())
