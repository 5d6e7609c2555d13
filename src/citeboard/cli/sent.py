"""The command that shows what left the machine."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
