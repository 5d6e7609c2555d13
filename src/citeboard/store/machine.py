"""Tells this machine from the others that share a board, on which the same path means something else."""

import os
import platform
import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path

from citeboard.records.hashing import content_key

_SYSTEMS_ID = Path("/etc/machine-id")


def this_machine() -> str:
    """Its host name when it was first asked, then a mark: host names are neither unique nor lasting."""
    from platformdirs import user_config_path

    file = user_config_path("citeboard") / "machine"
    if not (kept := _read(file)):
        with suppress(OSError):  # then the host name has to do
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(f".{secrets.token_hex(4)}")
            draft.write_text(f"{platform.node()} {secrets.token_hex(16)}", encoding="utf-8")
            try:
                os.link(draft, file)  # fails if another process was first
            finally:
                draft.unlink()
        kept = _read(file) or f"{platform.node()} "
    # Machines may share a home folder.
    return f"{host_of(kept)} {content_key(kept, _read(_SYSTEMS_ID))[:16]}"


@cache
def this_system() -> str:
    """Where a process id has its meaning. Machines and containers that share a board may share a host name too."""
    try:
        namespace = Path("/proc/self/ns/pid").stat().st_ino
    except OSError:
        namespace = 0
    return f"{platform.node()} {content_key(_read(_SYSTEMS_ID), namespace)[:8]}"


def host_of(machine: str) -> str:
    return machine.rpartition(" ")[0]


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
