"""Progress and notices on standard error, and text made safe for a terminal."""

import logging
import re
import sys
from typing import TYPE_CHECKING

from citeboard.records.observer import Observer

if TYPE_CHECKING:
    from rich.progress import Progress

# Escape sequences, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def plain(text: str) -> str:
    """A document's text must not steer the terminal. Lengths are kept."""
    return _CONTROL.sub("\ufffd", text)


def log_plainly(form: str = "%(message)s", level: int = logging.WARNING) -> None:
    """For servers, whose notices go to the log."""

    class Plain(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return plain(super().format(record))

    (handler := logging.StreamHandler()).setFormatter(Plain(form))
    logging.getLogger("citeboard").addHandler(handler)
    logging.getLogger("citeboard").setLevel(level)


class TerminalObserver(Observer):
    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._said: set[str] = set()

    def notice(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            print(plain(message), file=sys.stderr)

    def progress(self, activity: str, done: int, total: int) -> None:
        if done >= total:
            self.close()
        elif sys.stderr.isatty():
            self._bar = self._bar or _start_bar()
            self._bar.update(self._bar.task_ids[0], description=activity, completed=done, total=total)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar
