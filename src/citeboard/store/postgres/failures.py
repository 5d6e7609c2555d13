"""What Postgres's refusals mean to a user."""

import re

import psycopg

from citeboard.records.errors import Error
from citeboard.store.backend import Damaged, Unreachable
from citeboard.store.location import Address

LOCKED = "Another process has kept the board at {board} locked. Let it finish, and try again."
_LOST = "The connection to {board} was lost ({said}). The board is whole: try again once the server answers."
_RESTORE = "The board at {board} is damaged ({said}). Bring back a backup with `citeboard restore FILE`."
# By SQLSTATE, or by the two characters of its class.
_FAULTS: dict[str, tuple[type[Error], str]] = {
    "08": (Unreachable, _LOST),
    "25006": (Error, "The board at {board} is read-only. Name the primary server, and a role that may write."),
    "25P03": (Unreachable, _LOST),
    "25P04": (Unreachable, _LOST),
    "40": (Unreachable, "Postgres undid a transaction on {board} ({said}). Nothing was lost: try again."),
    "42501": (Error, "Postgres refused this role at {board} ({said}). Grant it that, or use the board's owner."),
    "42P01": (Error, "The board at {board} is gone, or this role may not use its schema. Run `citeboard doctor`."),
    "53": (Unreachable, "The server of {board} is overloaded ({said}). Nothing was lost: try again."),
    "53100": (Error, "The disk that holds {board} is full. Nothing was lost: free some space and try again."),
    "54000": (Error, "Something is too long for Postgres ({said}). Nothing was changed: shorten the name or text."),
    "55P03": (Unreachable, LOCKED),
    "57": (Unreachable, _LOST),
    "57014": (Error, "Postgres cancelled a statement on {board} ({said}). Nothing was lost: raise its timeout."),
    "58": (Error, "The server of {board} could not use its disk ({said}). Check the server, and try again."),
    "XX001": (Damaged, _RESTORE),
    "XX002": (Damaged, _RESTORE),
}
# A failure to connect carries no SQLSTATE.
_WILL_NOT_PASS = re.compile(
    r"password|authentication|does not exist|pg_hba|not permitted|permission denied|certificate|invalid|support SSL"
)


def explain(failure: psycopg.Error, board: Address) -> Error | None:
    """None for a fault of our own, which keeps its traceback."""
    state = failure.sqlstate or ("08" if isinstance(failure, psycopg.OperationalError) else "")
    if not (known := _FAULTS.get(state) or _FAULTS.get(state[:2])):
        return None
    kind, message = known
    return kind(message.format(board=board, said=_said(failure)))


def refusal(failure: Exception, board: Address) -> Error:
    """For a connection that could not be made."""
    said = _said(failure)
    if _WILL_NOT_PASS.search(said) or not isinstance(failure, psycopg.OperationalError):
        return Error(f"Postgres refused {board} ({said}). Check the URL, and the password in it or in PGPASSWORD.")
    return Unreachable(f"Postgres cannot be reached at {board} ({said}). Check that it is running, and try again.")


def _said(failure: Exception) -> str:
    return str(failure).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")
