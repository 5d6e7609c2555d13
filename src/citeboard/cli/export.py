"""The command that writes the board to one file."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
