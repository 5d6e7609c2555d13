"""What one workspace leaves for the next on the same board: its token, its port and the runs that it was driving."""

import os
import secrets
import threading
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from platformdirs import user_config_path

from citeboard.records.hashing import sha256
from citeboard.store.location import Place


class Kept(Struct, frozen=True):
    token: str
    port: int = 0
    driving: frozenset[str] = frozenset()  # the keys of runs


class Keepsake:
    """Kept with the user's settings, so that a board from someone else brings neither a token nor leave to spend."""

    def __init__(self, board: Place) -> None:
        self._file = user_config_path("citeboard") / "workspaces" / f"{sha256(os.fsencode(str(board)))[:24]}.json"
        self._lock = threading.Lock()
        try:
            self.kept = msgspec.json.decode(self._file.read_bytes(), type=Kept)
        except (OSError, msgspec.MsgspecError):
            self.kept = Kept("")
        if not self.kept.token:
            self.renew_token()

    def renew_token(self) -> None:
        with self._lock:
            self._keep(replace(self.kept, token=secrets.token_urlsafe(24)))

    def note_port(self, port: int) -> None:
        with self._lock:
            self._keep(replace(self.kept, port=port))

    def note_run(self, key: str, *, driving: bool) -> None:
        with self._lock:
            self._keep(replace(self.kept, driving=self.kept.driving | {key} if driving else self.kept.driving - {key}))

    def _keep(self, kept: Kept) -> None:
        self.kept = kept
        draft = self._file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):  # then the next workspace has another address, and its runs are resumed by hand
            draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.touch(mode=0o600)
            draft.write_bytes(msgspec.json.encode(kept))
            draft.replace(self._file)
