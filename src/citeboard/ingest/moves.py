"""Tells files that were renamed or moved from those that were deleted."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from citeboard.ingest.survey import Seen, Survey, see
from citeboard.store.documents import Filed
from citeboard.store.roots import Look, Root


def find_renamed_siblings(survey: Survey, gone: Sequence[Root], looks: Mapping[Path, Look]) -> list[Seen]:
    """Files that may be single files under a new name: beside where one was, and of its size if that is known."""
    sizes: dict[tuple[Path, str], dict[str, Root]] = defaultdict(dict)
    for root in gone:
        if root.path in looks:
            sizes[root.path.parent, root.path.suffix][looks[root.path].stamp.partition(" ")[0]] = root
    found = []
    for (folder, suffix), by_size in sizes.items():
        with suppress(OSError):
            for path in sorted(folder.iterdir()):
                is_new = path.suffix == suffix and path not in survey.files and path not in looks and path.is_file()
                if is_new and (was := by_size.get(str(path.stat().st_size)) or by_size.get("")):
                    found.append(see(path, path.name, replace(was, path=path)))
    return [seen for seen in found if not seen.problem]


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
