"""The command that starts the web workspace."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
