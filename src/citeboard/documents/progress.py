"""Lets a slow reader show that it has not hung."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[], None] | None] = ContextVar("listener", default=None)


def still_working() -> None:
    """Call after each page or other slow step."""
    if (notify := listener.get()) is not None:
        notify()
