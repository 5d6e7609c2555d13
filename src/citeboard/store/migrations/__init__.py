"""Alembic migrations: an append-only list, one for each format. Each sets `board.format`."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

_alembic_is_global = threading.Lock()


def upgrade(db: Connection) -> None:
    """Bring the board to the latest format, inside the caller's transaction."""
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _alembic_is_global:
        command.upgrade(config, "head")
