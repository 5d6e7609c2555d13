"""The terminal door. Commands parse their input, call the library and render the result."""

import gc
import os
import sys
from contextlib import suppress

from citeboard.records.errors import Error

_NOTHING_DONE, _INTERRUPTED = 2, 130


def main() -> None:
    # A command is mostly imports, whose objects live to the end: collecting among them took a fifth of its time.
    gc.set_threshold(200_000, 20, 100)
    from citeboard.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    if any("postgres" in word for word in sys.argv):
        _hide_passwords()
    status = 0
    try:
        app()
    except SystemExit as end:
        status = int(end.code or 0)
    except Error as failure:
        from citeboard.cli.terminal import plain

        print(plain(str(failure)), file=sys.stderr)
        status = _NOTHING_DONE
    except KeyboardInterrupt:
        status = _INTERRUPTED
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # the board is closed, and taking the interpreter apart would be a tenth of the wait


def _hide_passwords() -> None:
    """A URL given in the wrong place is repeated in the complaint, by the parser too."""
    from citeboard.store.location import without_passwords

    write = sys.stderr.write
    sys.stderr.write = lambda text: write(without_passwords(text) if isinstance(text, str) else text)  # type: ignore[method-assign]
