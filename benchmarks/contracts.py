"""A labelled set of text files on a board, with the files' names hidden."""

import random
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import citeboard

Item = TypeVar("Item")


class Room:
    def __init__(self, board: citeboard.Board, names: dict[Path, str]) -> None:
        self.board = board
        self.names = names
        self.texts = {name: board.text(name).text for name in names.values()}

    def gold(self, path: Path, evidence: Iterable[dict[str, Any]]) -> set[int]:
        """The labelled offsets, moved from the file to its canonical text, which has no mark and no CR before LF."""
        raw = path.read_bytes().decode()

        def moved(offset: int) -> int:
            return max(offset - raw.startswith("\ufeff") - raw.count("\r\n", 0, offset), 0)

        return {offset for span in evidence for offset in range(moved(span["start"]), moved(span["end"]))}


@contextmanager
def room_of(documents: Path) -> Iterator[Room]:
    paths = sorted(path for path in documents.rglob("*") if path.is_file())
    names = {path: f"{number}{path.suffix}" for number, path in enumerate(paths, 100_000)}
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "room")).mkdir()
        for path, name in names.items():
            (folder / name).write_bytes(path.read_bytes())
        with citeboard.open(Path(scratch, "board")) as board:
            board.add([folder])
            yield Room(board, names)


def is_held_back(document: str) -> bool:
    """Search's weights were chosen on the other half of each set's documents."""
    return zlib.crc32(Path(document).name.encode()) % 2 == 1


def sample(items: list[Item], size: int) -> list[Item]:
    """The same ones every time, in their order."""
    return [items[index] for index in sorted(random.Random(0).sample(range(len(items)), min(size, len(items))))]
