"""A table's rows, the identity of its cells, and the cells that need not be filled again."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from citeboard.records.documents import Span
from citeboard.records.entries import CellDetail, LineItem, Posting, Sought, State, prevailing_over
from citeboard.records.hashing import content_key, short_id
from citeboard.records.runs import Column
from citeboard.runtimes.claims import confidence, spans_of
from citeboard.runtimes.step import RunView
from citeboard.store import decisions, documents, entries, schema
from citeboard.store.entries import Entry
from citeboard.store.jobs import in_batches
from citeboard.workers.requests import LOCAL

Row = tuple[int, ...]  # a document, then its amendments, earliest first
Place = tuple[Row, int]  # of a cell: its row and its column's index
_WHOLE_CHARACTERS = {"quick": 20_000, "standard": 120_000, "thorough": None}  # a longer row is searched


class Filling(Struct, frozen=True):
    """What a worker made of one cell."""

    state: State
    value: str = ""
    citations: tuple[Span, ...] = ()  # those of the current term first
    quoted: bool = False
    unsupported: tuple[str, ...] = ()
    replaces: str = ""
    period: str = ""
    lines: tuple[LineItem, ...] = ()


class Grid:
    """The cells that a run is to fill."""

    def __init__(self, run: RunView) -> None:
        self._run = run
        self.columns: Sequence[Column] = run.task.columns
        self._cards = {card.id: card for card in run.corpus.cards()}

    @cached_property
    def rows(self) -> list[Row]:
        """In order of name. A document that could not be read has its row too."""
        run = self._run
        with run.store.read() as db:
            ids = [one.id for one in documents.filed(db, documents.within(run.task.documents), at=run.position)]
            rulings = decisions.rulings(db, run.position)
        scope = set(ids)
        amending = [one for one in rulings if one.verb == "amends" and {one.document, one.other} <= scope]
        above = {id: prevailing_over(id, amending) for id in ids}
        amendments = {one.document for one in amending}
        rows = [(id, *self._in_order(above[id], above)) for id in ids if id not in amendments]
        if run.task.sample is None:
            return rows
        # By digest, which is as good as by lot and gives the same rows each time.
        readable = sorted(filter(self.is_readable, rows), key=lambda row: self._cards[row[0]].digest)
        sample = set(readable[: run.task.sample])
        return [row for row in rows if row in sample]

    @property
    def places(self) -> list[Place]:
        return [(row, column) for row in self.rows for column in range(len(self.columns))]

    def is_readable(self, row: Row) -> bool:
        """Without one of its amendments, no term of a row is known to be current."""
        return all(id in self._cards for id in row)

    def is_shown_whole(self, row: Row) -> bool:
        run, characters = self._run, sum(self._cards[id].characters for id in row)
        return not run.local and characters <= run.room(_WHOLE_CHARACTERS[run.admission.effort or "standard"])

    def posting(self, place: Place, filling: Filling, author: str = LOCAL) -> Posting:
        detail = CellDetail(
            *place,
            state=filling.state,
            unsupported=filling.unsupported,
            recipe="" if filling.state == "unread" else self._recipes(place)[0],
            quoted=filling.quoted,
            replaces=filling.replaces,
            period=filling.period,
            lines=filling.lines,
        )
        return self._posted(detail, filling.value, filling.citations, author, confidence(not filling.unsupported))

    def reused(self) -> dict[Place, Posting]:
        """Earlier cells that are not stale: made the same way, upheld by a person, or of the run being refreshed."""
        run, ids = self._run, {place: self._id(place) for place in self.places}
        earlier: dict[str, list[Entry]] = {}
        with run.store.read() as db:
            words = [one.standing for one in decisions.said(db, at=run.position).values()]
            for batch in in_batches(set(ids.values())):
                for entry in entries.listed(db, schema.entries.c.id.in_(batch), at=run.position):
                    if not entry.stale and entry.recorded_status != "retracted":
                        earlier.setdefault(entry.id, []).append(entry)
        upheld = {word.entry for word in words if word and word.verdict in ("confirm", "correct")}
        kept = {}
        for place, id in ids.items():
            for entry in earlier.get(id, ()) if self.is_readable(place[0]) else ():
                if isinstance(detail := entry.detail, CellDetail) and detail.row == place[0]:
                    is_refreshed = entry.run == run.admission.refreshes and detail.state != "unread"
                    if entry.serial in upheld or is_refreshed or detail.recipe in self._recipes(place):
                        moved = replace(detail, column=place[1])
                        kept[place] = self._posted(moved, entry.text, spans_of(entry), entry.author, entry.confidence)
        return kept

    def _posted(
        self, detail: CellDetail, value: str, citations: tuple[Span, ...], author: str, confidence: float
    ) -> Posting:
        row, question = detail.row, self.columns[detail.column].question
        sought = None
        if not citations:
            # Only a search rests on the question's words: any new text may overturn "absent" or "unread".
            sought = Sought(row, question if detail.state == "not_found" else "")
        elif row[1:]:
            sought = Sought(row[1:], question)  # no amendment says anything later
        return Posting(
            id=self._id((row, detail.column)),
            kind="gap" if not citations else "observation" if author == LOCAL else "analysis",
            text=value,
            detail=detail,
            author=author,
            citations=citations,
            shown=row,
            sought=sought,
            confidence=confidence,
        )

    def _id(self, place: Place) -> str:
        column = self.columns[place[1]]
        return short_id("t", column.question.casefold(), column.type, place[0][0])

    def _recipes(self, place: Place) -> list[str]:
        """How this run makes the cell, then any better way: a whole read can stand for a search, never the reverse."""
        admission, column = self._run.admission, self.columns[place[1]]
        texts = [(self._cards[id].digest, id in self._run.unread) for id in place[0]]
        workers = admission.contract, admission.crew.reader, admission.retrieval
        searched = content_key(workers, column.question, column.type, texts)[:24]
        return [f"{searched} whole"] if self.is_shown_whole(place[0]) else [searched, f"{searched} whole"]

    def _in_order(self, amendments: set[int], above: dict[int, set[int]]) -> list[int]:
        """One that is amended comes before the one that amends it. Where no ruling says, their dates do."""

        def rank(id: int) -> tuple[int, str, str]:
            card = self._cards.get(id)
            depth = sum(id in above[other] for other in amendments)
            return (depth, card.date, card.name) if card else (depth, "", "")

        return sorted(sorted(amendments), key=rank)
