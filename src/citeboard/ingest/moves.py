"""Tells files that were renamed or moved from those that were deleted."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from citeboard.ingest.survey import Seen, Survey, see
from citeboard.store.documents import Filed
from citeboard.store.roots import Look, Root


def find_renamed_siblings(survey: Survey, roots: Sequence[Root], looks: Mapping[Path, Look]) -> list[Seen]:
    """Files that may be single files under a new name: beside where one was, and of its size if that is known."""
    found = []
    for root in roots:
        if root.folder or root.path in survey.files or root.path not in looks:
            continue
        size = looks[root.path].stamp.partition(" ")[0]
        with suppress(OSError):
            for path in sorted(root.path.parent.iterdir()):
                if path.suffix == root.path.suffix and path not in survey.files and path not in looks:
                    seen = see(path, path.name, Root(path, False, root.device, root.local_only))
                    if not seen.problem and size in ("", str(path.stat().st_size)):
                        found.append(seen)
    return found


def find_moves(
    arrivals: Sequence[Seen], known: Mapping[Path, Sequence[Filed]], hash_of: Callable[[Seen], str]
) -> dict[Path, Seen]:
    """Where each file that is no longer at its path has turned up with the same bytes."""
    vanished: dict[str, list[Path]] = defaultdict(list)
    for path, documents in known.items() if arrivals else ():
        latest = max(documents, key=lambda document: (document.state != "removed", document.id))
        if latest.file_hash and not os.path.lexists(path):
            vanished[latest.file_hash].append(path)
    moves = {}
    for seen in arrivals if vanished else ():
        if candidates := vanished.get(hash_of(seen)):
            origin = max(candidates, key=lambda path: (known[path][0].state != "removed", path.name == seen.path.name))
            candidates.remove(origin)
            moves[origin] = seen
    return moves


def moved_folder(root: Root, paths: Sequence[Path], moves: Mapping[Path, Seen]) -> Path | None:
    """Where a missing folder went, if at least half of its files turned up in one place, laid out as they were."""
    places: dict[Path, int] = defaultdict(int)
    for path in paths:
        inside = path.relative_to(root.path).parts
        if path in moves and moves[path].path.parts[-len(inside) :] == inside and moves[path].root.folder:
            places[moves[path].path.parents[len(inside) - 1]] += 1
    return next((place for place, count in places.items() if 2 * count >= len(paths)), None)
