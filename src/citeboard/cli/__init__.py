"""The terminal door. Commands parse their input, call the library and render the result."""

import os
import sys

from citeboard.records.errors import Error

_INTERRUPTED = 130


def main() -> None:
    from citeboard.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except Error as failure:
        from citeboard.cli.terminal import plain

        print(plain(str(failure)), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
