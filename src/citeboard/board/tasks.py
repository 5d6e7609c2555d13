"""From a command's arguments to a task on a board that is up to date."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from citeboard.board.wiring import Location, Wiring
from citeboard.ingest import sync
from citeboard.ingest.survey import display_name
from citeboard.records.entries import prevailing_over
from citeboard.records.errors import Error
from citeboard.records.results import Added, DocumentReport
from citeboard.records.runs import Task
from citeboard.runtimes.admission import EMPTY_BOARD
from citeboard.store import decisions, documents
from citeboard.store.documents import Filed

LONGEST_QUESTION = 20_000
Paths = Location | Iterable[Location]
Names = str | Iterable[str]


def as_paths(paths: Paths) -> list[Path]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if "" in listed:
        raise Error("A path is empty. Name a file or a folder.")
    return [Path(os.path.expanduser(path)) for path in listed]  # noqa: PTH111 (this one leaves an unknown ~name be)


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def checked_question(question: str, noun: str = "question") -> str:
    """With its spacing folded, so that the same words are the same task."""
    folded = " ".join(question.encode(errors="replace").decode().replace("\0", " ").split())
    if not folded:
        raise Error(f"The {noun} is empty. Write it in quotation marks.")
    if len(folded) > LONGEST_QUESTION:
        raise Error(f"The {noun} is longer than {LONGEST_QUESTION:,} characters. Add long text as a document instead.")
    return folded


def comparison_of(baseline: Filed, draft: Filed) -> Task:
    for side in (baseline, draft):
        if side.version is None:
            raise Error(f"{side.name} was not read, so it cannot be compared. {side.reason}")
    if baseline.id == draft.id:
        raise Error(f"Both sides are {baseline.name}. Name two documents.")
    return Task("compare", documents=(baseline.id, draft.id))


class Tasks:
    """Each method adds its paths and syncs first. `synced` is what that found."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self.synced: list[DocumentReport] = []

    def ask(self, question: str, paths: Paths = (), documents: Names = (), deliverables: Names = ()) -> Task:
        question = checked_question(question)
        self._catch_up(as_paths(paths))
        task, names = Task("ask", question, deliverables=tuple(as_list(deliverables))), as_list(documents)
        return self._scoped(task, names) if names else task  # a model can work with no documents

    def check(self, paths: Paths = (), documents: Names = ()) -> Task:
        self._catch_up(as_paths(paths))
        return self._scoped(Task("check"), documents)

    def compare(self, baseline: Location, draft: Location) -> Task:
        files = {side: path for side in (baseline, draft) if os.path.isfile(path := as_paths(side)[0])}  # noqa: PTH113
        self._catch_up(list(files.values()))
        with self._wiring.store.read() as db:
            filed = documents.filed(db)
        # A file is meant even if another document has its name.
        meant = [os.fspath(files[side].absolute() if side in files else side) for side in (baseline, draft)]
        return comparison_of(*(documents.named(filed, side) for side in meant))

    def table(
        self,
        columns: Names = (),
        paths: Paths = (),
        documents: Names = (),
        sets: Paths = (),
        sample: int | None = None,
        where: Names = (),
    ) -> Task:
        from citeboard.board.columns import checked_columns

        asked = checked_columns(as_list(columns), as_paths(sets), as_list(where))
        if sample is not None and sample < 1:
            raise Error(f"A sample cannot have {sample} rows. Give a number from 1 up.")
        self._catch_up(as_paths(paths))
        task = self._scoped(Task("table", columns=asked, sample=sample), documents)
        with self._wiring.store.read() as db:
            amending = [ruling for ruling in decisions.rulings(db) if ruling.verb == "amends"]
        # A row without its amendments would give terms that no longer hold.
        amended = set(task.documents).union(*(prevailing_over(id, amending) for id in task.documents))
        return replace(task, documents=tuple(sorted(amended)))

    def scope(self, names: Names) -> tuple[int, ...]:
        """The documents with these names, or in folders and archives of these names."""
        return self._scoped(Task("ask"), names).documents

    def _scoped(self, task: Task, names: Names) -> Task:
        wanted = [os.fspath(name) for name in as_list(names)]
        with self._wiring.store.read() as db:
            if not (wanted or documents.any_ever(db)):
                raise Error(EMPTY_BOARD)
            filed = documents.filed(db) if wanted else []
        folders = {name: held for name in wanted if (held := documents.inside(filed, name))}
        ids = {one.id for name in wanted for one in folders.get(name) or [documents.named(filed, name)]}
        return replace(task, documents=tuple(sorted(ids)), folders=tuple(sorted(map(display_name, folders))))

    def _catch_up(self, paths: Sequence[Path]) -> None:
        store, observer = self._wiring.store, self._wiring.observer
        reports = sync.add(store, paths, observer, read=self._wiring.read_files).documents if paths else []
        self.synced = [report for report in reports + synced(self._wiring).documents if report.state != "unchanged"]


def synced(wiring: Wiring, *, here: bool = False) -> Added:
    """With `here`, changed files are read in this process, so that a look at the board waits for no worker."""
    added = sync.sync(wiring.store, wiring.observer, None if here else wiring.read_files)
    for folder in added.missing:
        wiring.observer.notice(f"{folder} is out of reach. Its documents stay on the board as they were last read.")
    return added
