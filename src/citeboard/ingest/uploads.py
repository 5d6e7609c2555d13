"""Puts files on the board from their bytes. Nothing is written under a name that the sender chose."""

import unicodedata
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from citeboard.documents.litter import is_litter
from citeboard.documents.parsed import ReadFiles
from citeboard.documents.pool import read_files
from citeboard.ingest import filing
from citeboard.ingest.disputes import cross_check
from citeboard.ingest.survey import SETTINGS_FILE, Seen
from citeboard.records.errors import Error
from citeboard.records.hashing import sha256
from citeboard.records.observer import Observer
from citeboard.records.results import Added
from citeboard.store import documents, entries, schema
from citeboard.store.database import Store
from citeboard.store.roots import Root, Withdrawals
from citeboard.store.uploads import UPLOADS, is_uploaded

_LONGEST_NAME = 1000


def upload(
    store: Store,
    files: Sequence[tuple[str, bytes]],
    observer: Observer,
    local_only: bool,
    read: ReadFiles | None = None,
) -> Added:
    """Each file comes with its name or, if a folder was given, its path from that folder's name on.

    One with the path or the name of an earlier upload is a new version of that.
    """
    named = [(_steps(name), data) for name, data in files]
    kept = [(steps, data) for steps, data in named if not is_litter("/".join(steps)) and steps[-1] != SETTINGS_FILE]
    arrivals = [(_seen(store, steps, local_only), data) for steps, data in kept]
    with store.write() as tx:
        withdrawals = Withdrawals(tx.db)
        lifted = [withdrawals.lift(seen.path, sha256(data)) for seen, data in arrivals]
        if any(lifted):
            tx.record("readmitted")
        if not documents.any_ever(tx.db):
            tx.record("followed", folder=False, local_only=local_only)
    reports = []
    observer.progress("Reading", 0, len(arrivals))
    with closing((read or read_files)(((seen, data), seen.name, data) for seen, data in arrivals)) as results:
        for done, ((seen, data), members) in enumerate(results, 1):
            reports += [filing.report(*outcome) for outcome in filing.file_parsed(store, seen, data, members)]
            observer.progress("Reading", done, len(arrivals))
    cross_check(store, observer)
    with store.read() as db:
        return Added(documents=reports, stale=entries.count(db, entries.is_standing(), entries.is_stale()))


def _steps(name: str) -> list[str]:
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    steps = text.replace("\\", "/").split("/")
    has_control = any(unicodedata.category(character) == "Cc" for character in text)
    if has_control or len(text) > _LONGEST_NAME or not {"", ".", ".."}.isdisjoint(steps):
        raise Error(f"{text[:80]!r} is not a file's name, nor a path inside a folder. Rename it, and add it again.")
    return steps


def _seen(store: Store, steps: list[str], local_only: bool) -> Seen:
    with store.read() as db:
        namesakes = documents.filed(db, schema.documents.c.name == "/".join(steps))
    earlier: list[Path] = [one.path for one in namesakes if is_uploaded(one) and not one.member]
    path = earlier[0] if earlier else UPLOADS.joinpath(*steps)
    return Seen(path, "/".join(steps[1:] or steps), Root(UPLOADS, True, "", local_only), local_only=local_only)
