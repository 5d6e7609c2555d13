"""The commands that do whole tasks, and score them."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
