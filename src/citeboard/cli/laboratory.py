"""The commands of the governance laboratory."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
