"""The command that runs studies."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
