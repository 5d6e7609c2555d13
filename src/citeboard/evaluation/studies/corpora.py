"""A case's documents, frozen by their content."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from citeboard.documents.litter import is_litter
from citeboard.evaluation.files import writing
from citeboard.evaluation.sources import Shelf, Sources
from citeboard.records.errors import Error
from citeboard.records.hashing import content_key


class File(NamedTuple):
    name: str
    path: Path
    digest: str


class Corpus(NamedTuple):
    key: str = "none"  # the same for the same names and bytes, wherever they are
    files: tuple[File, ...] = ()
    origins: tuple[Path, ...] = ()

    def copied_to(self, store: Path) -> Sources:
        """Boards follow the copy, so an edit during a study cannot give its arms different documents."""
        folder, scratch = store / self.key, store / f".{self.key}"
        if self.files and not folder.is_dir():
            with writing(folder):
                shutil.rmtree(scratch, ignore_errors=True)
                for file in self.files:
                    (scratch / file.name).parent.mkdir(parents=True, exist_ok=True)
                    if _digest(Path(shutil.copyfile(file.path, scratch / file.name))) != file.digest:
                        raise Error(f"{file.path} changed while the study began. Give the command again.")
                scratch.rename(folder)
        names = frozenset(Path(file.name).name.casefold() for file in self.files)
        return Sources((folder,) if self.files else (), names, self.key, ())


class Corpora:
    """Hashes each file once. The `secret` files and folders hold answers, and are never documents."""

    def __init__(self, secret: Collection[Path]) -> None:
        self.shelf, self._secret = Shelf(secret), secret
        self.kept_off: set[Path] = set()
        self.of, self._digest = cache(self._gather), cache(_digest)

    def _gather(self, origins: tuple[Path, ...]) -> Corpus:
        files: dict[str, File] = {}
        for origin in origins:
            for path in self._files(origin):
                name = path.name if path == origin else path.relative_to(origin).as_posix()
                if name in files and files[name].path != path:
                    name = f"{len(files)}/{name}"
                files[name] = File(name, path, self._digest(path))
        listed = tuple(sorted(files.values()))
        key = content_key([(os.fsencode(file.name), file.digest) for file in listed])[:16]
        return Corpus(key, listed, origins) if listed else Corpus()

    def _files(self, origin: Path) -> Iterator[Path]:
        if origin in self._secret:
            raise Error(f"{origin} is part of the study, so no worker may read it. Name other documents.")
        if not os.path.exists(origin):  # noqa: PTH110 (this one never raises)
            raise Error(f"There are no documents at {origin}. Check the path.")
        if not origin.is_dir():
            yield origin
            return
        try:
            sources = self.shelf.sources(origin, origin)
        except Error:
            raise Error(f"{origin} holds no documents that can be opened. Check the path.") from None
        self.kept_off.update(origin / name for name in sources.kept_off)
        for path in sources.paths:
            yield from _under(path)


def _under(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            if not is_litter(inner.name) and not (inner.is_symlink() and inner.is_dir()):
                yield from _under(inner)


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as failure:
        raise Error(f"{path} cannot be opened ({failure.strerror}). Check its permissions.") from None
