"""The terminal door. Commands parse their input, call the library and render the result."""

import gc
import os
import sys

from citeboard.records.errors import Error

_INTERRUPTED = 130


def main() -> None:
    # A command is mostly imports, whose objects live to the end: collecting among them took a fifth of its time.
    gc.set_threshold(200_000, 20, 100)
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
    finally:
        gc.freeze()  # nor is there any use in collecting on the way out
