"""Which files are a task's documents. Its rubric, labels and results never are."""

import os
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from citeboard.documents.litter import is_litter
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key

TASK_FILE = "task.json"
INSTRUCTIONS = ("instructions.md", "instruction.md")
# Anywhere, a data file of such a name. A folder of documents may well hold a true "labels.xlsx" or "criteria.docx".
_ANSWERS = r"rubrics?|criteria|labels?|scores?|grading|answers?|answer.?key|ground.?truth|gold|expected|solutions?"
_DATA = re.compile(rf"(?:task|(?:.*[-_. ])?(?:{_ANSWERS})(?:[-_. ].*)?)\.(?:jsonl?|ya?ml|toml)(?:\.\w+)?", re.I)
# Beside a task.json, a file or folder of any kind, and what tells of the task itself.
_BESIDE = re.compile(
    rf"(?:.*[-_. ])?(?:rubrics?|answer.?key|ground.?truth)(?:[-_. ].*)?|.*\.jsonl|matter\.json|(?:source|readme)\.md"
    rf"|(?:{_ANSWERS}|instructions?(?=\.md))(?:\.\w+)?",
    re.I,
)


class Sources(NamedTuple):
    paths: tuple[Path, ...]  # whole folders where nothing in them is kept off; else their parts
    names: frozenset[str]  # of all the files, in lower case
    stamp: str  # differs once one of them does
    kept_off: tuple[str, ...]


class Shelf:
    """Looks through each folder once. `avoid` are the folders that results and boards are written to."""

    def __init__(self, avoid: Collection[Path] = ()) -> None:
        self._avoid, self._of = avoid, cache(self._look_through)

    def sources(self, folder: Path, task: Path) -> Sources:
        if not (found := self._of(folder)).names:
            raise Error(f"The task in {task} has no documents. Put them in documents/ beside its {TASK_FILE}.")
        return found

    def _look_through(self, folder: Path) -> Sources:
        files, kept_off = list[tuple[str, int, int]](), list[Path]()
        paths = tuple(self._clean(folder, files, kept_off))
        names = frozenset(Path(file).name.casefold() for file, *_ in files)
        told = (path for path in kept_off if path.name not in (TASK_FILE, *INSTRUCTIONS) and path not in self._avoid)
        return Sources(paths, names, content_key(files), tuple(path.relative_to(folder).as_posix() for path in told))

    def _clean(self, folder: Path, files: list[tuple[str, int, int]], kept_off: list[Path]) -> Iterator[Path]:
        try:
            inside = sorted(path for path in folder.iterdir() if not is_litter(path.name))
        except OSError as failure:
            raise Error(f"{folder} cannot be opened ({failure.strerror}). Check its permissions.") from None
        is_task, before, parts = folder / TASK_FILE in inside, len(kept_off), list[Path]()
        for path in inside:
            names = path.name, Path(os.path.realpath(path)).name
            is_secret = any(_DATA.fullmatch(name) or (is_task and _BESIDE.fullmatch(name)) for name in names)
            if is_secret or path in self._avoid or os.path.exists(path / TASK_FILE):  # noqa: PTH110
                kept_off.append(path)
            elif path.is_dir():
                parts += [] if path.is_symlink() else self._clean(path, files, kept_off)
            elif path.is_file():
                status = path.stat()
                files.append((os.fsencode(path).decode(errors="replace"), status.st_size, status.st_mtime_ns))
                parts.append(path)
        yield from parts if len(kept_off) > before else [folder] * bool(parts)
