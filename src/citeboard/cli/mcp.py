"""The command that serves the board to agents."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
