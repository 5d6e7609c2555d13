"""A study's boards: in its folder, or beside the workers' own with their addresses in its folder."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from citeboard.board import Board
from citeboard.evaluation.assignment import spent
from citeboard.evaluation.files import writing
from citeboard.records.observer import Observer
from citeboard.store.database import Store, has_board
from citeboard.store.location import Place

if TYPE_CHECKING:
    from citeboard.evaluation.convoy import Convoy

_ADDRESS = "address.txt"


class Boards:
    """Each is named by its path in the folder."""

    def __init__(self, folder: Path, observer: Observer, convoy: "Convoy | None") -> None:
        self.folder, self.observer, self.convoy = folder, observer, convoy

    def place(self, name: str) -> Place:
        return self.convoy.place(name) if self.convoy else self.folder / name

    def open(self, name: str, retrieval: str | None = None) -> Board:
        if not self.convoy:
            return Board(self.place(name), temporal="off", _observer=self.observer)
        with writing(note := self.folder / name / _ADDRESS):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(f"{self.place(name)}\n", encoding="utf-8")
        return self.convoy.open(name, self.observer, retrieval)

    def spending(self) -> Iterator[tuple[Place, int]]:
        """On each, for any version of the study."""
        for folder in self.folder.glob("boards/*/"):
            for place in filter(has_board, {folder, self.place(f"boards/{folder.name}")}):
                with closing(Store(place, create=False)) as store, store.read() as db:
                    yield place, spent(db, None).cost
