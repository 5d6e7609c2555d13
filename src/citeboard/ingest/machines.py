"""A folder is kept in step by the machine that added it. To the others, its documents are simply there."""

import os
import platform
from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import Connection

from citeboard.ingest.survey import display_name
from citeboard.records.errors import Error
from citeboard.store import documents
from citeboard.store.machine import host_of, this_machine
from citeboard.store.roots import Root


class Territory:
    """Which paths are another machine's. The innermost folder or file that was added decides."""

    def __init__(self, followed: Sequence[Root]) -> None:
        own = ("", this_machine() if any(root.machine for root in followed) else "")
        self._roots = {root.path: root for root in followed}
        self.foreign = {root for root in self._roots.values() if root.machine not in own}

    def owner(self, path: Path) -> Root | None:
        """None unless it is another machine's."""
        places = (path, *path.parents) if self.foreign else ()
        innermost = next((self._roots[place] for place in places if place in self._roots), None)
        return innermost if innermost in self.foreign else None

    def doubts(self) -> Iterator[str]:
        """A machine that has lost its settings would otherwise stop following its folders without a word."""
        for root in self._roots.values():
            if root in self.foreign and host_of(root.machine) == platform.node() and os.path.lexists(root.path):
                name = display_name(str(root.path))
                yield f"{name} was added by another user or installation. To follow its changes here, add it again."


def take_over(db: Connection, followed: Sequence[Root], wanted: Sequence[Root]) -> list[str]:
    """Refuse to follow a path at which another machine has other files. Gives what the user should know."""
    before, after = Territory(followed), Territory([*followed, *wanted])
    taken: dict[Root, set[Path]] = {}
    for document in documents.filed(db) if before.foreign else ():
        if (owner := before.owner(document.path)) and not after.owner(document.path):
            taken.setdefault(owner, set()).add(document.path)
    for owner, paths in taken.items():
        if 2 * sum(map(os.path.lexists, paths)) < len(paths):
            raise Error(
                f"{_whose(owner)}, and has other files there. Give your folder another path, or take that one off the "
                "board with `citeboard remove`."
            )
    inner = [root for root in after.foreign if any(one.path in root.path.parents for one in wanted)]
    return [
        *(f"{_whose(owner)}. This machine now follows the files that you named." for owner in taken),
        *sorted(f"{_whose(root)}, so it is left out here." for root in inner),
    ]


def _whose(root: Root) -> str:
    return f"{display_name(str(root.path))} was added from {host_of(root.machine)}"
