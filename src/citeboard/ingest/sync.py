"""Keeps the board in step with the files."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from citeboard.documents.parsed import Parsed, ReadFiles
from citeboard.documents.reading import PARSER_VERSION
from citeboard.ingest import filing, moves
from citeboard.ingest.disputes import cross_check
from citeboard.ingest.machines import Territory, take_over
from citeboard.ingest.pasting import is_pasted
from citeboard.ingest.survey import Seen, cannot_open, display_name, look_at
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.records.observer import Observer
from citeboard.records.results import Added, DocumentReport, DocumentState
from citeboard.store import documents, entries, roots
from citeboard.store.database import Store
from citeboard.store.documents import Filed
from citeboard.store.machine import this_machine
from citeboard.store.roots import Look, Root, Withdrawals

_WITHDRAWN = "You removed it from the board, or Citeboard wrote it. Add the file by its own name to have it read."


def add(
    store: Store,
    paths: Sequence[Path],
    observer: Observer,
    local_only: bool | None = None,
    read: ReadFiles | None = None,
) -> Added:
    """Follow these folders and files from now on, and read what is new in them or failed last time."""
    with store.read() as db:
        followed = roots.followed(db)
        machine = "" if store.folder else this_machine()
        wanted = [_root_for(path, followed, local_only, machine) for path in paths]
        notices = take_over(db, followed, wanted)
    if any(store.encloses(root.path) and root.path != store.folder for root in wanted):
        raise Error(f"That is inside the board's own folder, {store.folder}. Keep documents outside it.")
    with store.write() as tx:
        withdrawals = Withdrawals(tx.db)
        lifted = [root.path for root in wanted if not root.folder and withdrawals.lift(root.path, _hash(root.path))]
        if lifted:
            tx.record("readmitted")
        for root in dict.fromkeys(wanted):
            if root not in followed:
                roots.follow(tx, root)
            if local_only is not None:
                roots.mark(tx, root.path, local_only)
    for notice in notices:
        observer.notice(notice)
    return _Sync(store, observer, wanted, read, retry=True, reread=lifted).run()


def sync(store: Store, observer: Observer, read: ReadFiles | None = None) -> Added:
    """Catch up with every folder and file that the board follows. Only what changed is reported."""
    with store.read() as db:
        followed = roots.followed(db)
    for doubt in Territory(followed).doubts():
        observer.notice(doubt)
    return _Sync(store, observer, followed, read, retry=False).run()


def _root_for(given: Path, followed: Sequence[Root], local_only: bool | None, machine: str) -> Root:
    path = documents.real_path(given) or given
    try:
        known = next((root for root in followed if root.path == path), None)
        if known and not path.exists():
            return known if local_only is None else replace(known, local_only=local_only)
        device = str(path.stat().st_dev)
    except FileNotFoundError:
        raise Error(f"There is no file or folder {given}. Check the path.") from None
    except (OSError, ValueError) as failure:
        raise Error(f"{given} cannot be opened ({failure}). Check the path and its permissions.") from None
    if local_only is None:
        local_only = roots.is_local_only(followed, path)
    return Root(path, path.is_dir(), device, local_only, machine)


def _is_under(path: Path, among: Iterable[Root]) -> bool:
    return any(path == root.path or (root.folder and path.is_relative_to(root.path)) for root in among)


def _hash(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


class _Sync:
    """One pass. With `retry`, files that were not wholly read are tried again, and unchanged ones are reported."""

    def __init__(
        self,
        store: Store,
        observer: Observer,
        scope: Sequence[Root],
        read: ReadFiles | None,
        *,
        retry: bool,
        reread: Collection[Path] = (),
    ) -> None:
        self._store, self._observer, self._retry, self._reread = store, observer, retry, reread
        self._read_elsewhere = read
        with store.read() as db:
            territory = Territory(roots.followed(db))
        self._scope = [root for root in scope if not territory.owner(root.path)]
        self._survey = look_at(self._scope, store.folder)
        self._reports: dict[int | Path, DocumentReport] = {}
        self._known: dict[Path, list[Filed]] = defaultdict(list)
        with store.read() as db:
            self._followed = roots.followed(db)
            self._territory = Territory(self._followed)
            self._stored_looks = roots.looks(db)
            self._withdrawals = Withdrawals(db)
            for document in documents.filed(db, removed=True):
                if not is_pasted(document) and not self._territory.owner(document.path):
                    self._known[document.path].append(document)
        for path in list(filter(self._territory.owner, self._survey.files)):
            del self._survey.files[path]
        self._looks: dict[Path, Look] = {}

    def run(self) -> Added:
        self._follow_moves_and_deletions()
        with self._store.read() as db:
            self._followed, self._withdrawals = roots.followed(db), Withdrawals(db)
        files = sorted(self._survey.files.values(), key=lambda seen: seen.name)
        self._read([self._marked(seen) for seen in files if self._needs_reading(seen)])
        sees_all = not (self._retry or self._survey.missing or self._territory.foreign)
        if sees_all and self._withdrawals.has_lapsed(self._survey.files):
            with self._store.write() as tx:
                tx.record("readmitted")
                Withdrawals(tx.db).forget_all_but(self._survey.files)
        self._keep_looks()
        cross_check(self._store, self._observer)
        with self._store.read() as db:
            stale = entries.count(db, entries.is_standing(), entries.is_stale())
        reports = sorted(self._reports.values(), key=lambda report: report.name)
        missing = [display_name(str(folder)) for folder in self._survey.missing]
        return Added(documents=reports, missing=missing, stale=stale)

    def _follow_moves_and_deletions(self) -> None:
        files = self._survey.files
        arrivals = [seen for path, seen in files.items() if path not in self._known and not seen.problem]
        gone = [root for root in self._scope if not root.folder and root.path not in files and self._present(root.path)]
        siblings = moves.find_renamed_siblings(self._survey, gone, self._stored_looks)
        moved = moves.find_moves([*arrivals, *siblings], self._known, self._hash_of)
        abandoned = self._folders_moved(moved) if moved else []
        singles = {root.path for root in self._scope if not root.folder}
        folders = [root for root in (*self._scope, *abandoned) if root.folder]
        out_of_reach = set(self._survey.missing)
        deleted = [
            path
            for path in self._known.keys() - files.keys() - moved.keys()
            if self._present(path)
            and (path in singles or (_is_under(path, folders) and not os.path.isfile(path)))  # noqa: PTH113
            and out_of_reach.isdisjoint(path.parents)
        ]
        for path in sorted(deleted):
            with self._store.write() as tx:
                self._note((one, "removed") for one in filing.remove(tx, documents.in_file(tx.db, path)))
        for origin, seen in moved.items():
            self._note(filing.move(self._store, origin, self._marked(seen)))
            with self._store.write() as tx:
                self._known[seen.path] = documents.in_file(tx.db, seen.path)
                if seen.path not in files:
                    roots.follow(tx, seen.root)
            files[seen.path] = seen
        for root in self._followed:
            if root in abandoned or root.path in moved:
                with self._store.write() as tx:
                    roots.unfollow(tx, root.path)

    def _folders_moved(self, moved: dict[Path, Seen]) -> list[Root]:
        """The followed folders that have moved. Their files that were also edited are added to `moved`."""
        found = []
        for root in self._followed:
            if not root.folder or root in self._territory.foreign or os.path.lexists(root.path):
                continue
            paths = [path for path in self._known if path.is_relative_to(root.path) and self._present(path)]
            if place := moves.moved_folder(root, paths, moved):
                found.append(root)
                if root.local_only:
                    with self._store.write() as tx:
                        roots.follow(tx, replace(root, path=place))
                taken = {seen.path for seen in moved.values()}
                for path in paths:
                    there = self._survey.files.get(place / path.relative_to(root.path))
                    if there and there.path not in taken and there.path not in self._known:
                        moved.setdefault(path, there)
        self._survey.missing[:] = [path for path in self._survey.missing if not _is_under(path, found)]
        return found

    def _marked(self, seen: Seen) -> Seen:
        """A link to a local-only file is local-only too."""
        is_any_marked = any(root.local_only for root in self._followed)
        places = (seen.path, Path(os.path.realpath(seen.path))) if is_any_marked else ()
        return replace(seen, local_only=any(roots.is_local_only(self._followed, place) for place in places))

    def _present(self, path: Path) -> list[Filed]:
        return [document for document in self._known.get(path, ()) if document.state != "removed"]

    def _hash_of(self, seen: Seen) -> str:
        if seen.path not in self._looks:
            stored = self._stored_looks.get(seen.path)
            trusted = stored is not None and bool(seen.stamp) and stored.stamp == seen.stamp
            self._looks[seen.path] = stored if stored and trusted else Look(seen.stamp, _hash(seen.path))
        return self._looks[seen.path].hash

    def _needs_reading(self, seen: Seen) -> bool:
        present = self._present(seen.path)
        if not present:
            if not self._withdrawals.holds(seen.path, "", "" if seen.problem else self._hash_of(seen)):
                return True
            self._looks.pop(seen.path, None)
            if self._retry:
                self._reports[seen.path] = DocumentReport(name=seen.name, state="skipped", reason=_WITHDRAWN)
            return False
        file_hash = "" if seen.problem else self._hash_of(seen)
        if seen.path in self._reread or any(
            (document.file_hash, document.parser) != (file_hash, PARSER_VERSION)
            or (self._retry and document.state != "read")
            for document in present
        ):
            return True
        self._note((document, "unchanged") for document in present)
        return False

    def _read(self, files: Sequence[Seen]) -> None:
        if not files:
            return
        from citeboard.documents.pool import read_files

        self._observer.progress("Reading", 0, len(files))
        with closing((self._read_elsewhere or read_files)(self._opened(files))) as results:
            for done, ((seen, data), members) in enumerate(results, 1):
                self._note(filing.file_parsed(self._store, seen, data, members))
                self._observer.progress("Reading", done, len(files))
        self._observer.progress("Reading", len(files), len(files))

    def _opened(self, files: Sequence[Seen]) -> Iterator[tuple[tuple[Seen, bytes], str, bytes]]:
        for seen in files:
            problem = seen.problem
            if not problem:
                try:
                    data = seen.path.read_bytes()
                except OSError as failure:
                    problem = cannot_open(failure)
                else:
                    self._looks[seen.path] = Look(seen.stamp, sha256(data))
                    yield (seen, data), seen.name, data
                    continue
            self._looks.pop(seen.path, None)
            unread = Parsed("", b"", None, "skipped" if seen.skipped else "failed", problem)
            self._note(filing.file_parsed(self._store, seen, None, [unread]))

    def _note(self, outcomes: Iterable[tuple[Filed, DocumentState]]) -> None:
        for document, event in outcomes:
            if event != "unchanged" or (self._retry and document.id not in self._reports):
                self._reports[document.id] = filing.report(document, event)

    def _keep_looks(self) -> None:
        fresh = {
            path: look
            for path, look in self._looks.items()
            if path in self._survey.files and look != self._stored_looks.get(path)
        }
        if fresh:
            with suppress(Error), self._store.write_cache() as db:
                # Another process may have purged a file since this pass began.
                filed = documents.filed_paths(db, fresh)
                roots.keep_looks(db, {path: look for path, look in fresh.items() if path in filed})
