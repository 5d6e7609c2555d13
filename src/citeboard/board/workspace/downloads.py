"""A result as a file for the browser to save."""

import re
from contextlib import suppress
from typing import Literal

from anyascii import anyascii

from citeboard.board.tasks import synced
from citeboard.board.wiring import Wiring
from citeboard.outputs import shown
from citeboard.records.errors import Error
from citeboard.store.runs import StoredRun

Format = Literal["docx", "xlsx", "redline"]
_WORDS_IN_A_NAME = 10


def download(wiring: Wiring, run: StoredRun, format: Format) -> tuple[str, bytes, list[str]]:
    """Its name, which is plain ASCII; its bytes; and notes on what could not be put in it."""
    from citeboard.board.redlining import redline_bytes
    from citeboard.board.saving import file_of, keep_off_board

    if run.state not in ("completed", "incomplete"):
        raise Error(f"Run {run.name} has no result ({run.state}). Let it finish, or run it again.")
    with suppress(Error):  # a board that cannot be written can still be read
        synced(wiring, here=True)
    result = shown.result_of(wiring.store, run.id)
    words = re.findall(r"[a-z0-9]+", re.sub(r"\.[a-z]{2,4}\b", "", anyascii(result.task[:200]).lower()))
    stem = "-".join([*words[:_WORDS_IN_A_NAME], run.name])
    name = f"{stem}-redline.docx" if format == "redline" else f"{stem}.{format}"
    data, notes = redline_bytes(wiring, result) if format == "redline" else file_of(wiring, result, name)
    keep_off_board(wiring, data)
    return name, data, notes
