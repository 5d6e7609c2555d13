"""A file that the board was exported to."""

from pathlib import Path

from citeboard.cli.rendering.page import Page
from citeboard.records.results import Saved

_WHOLE = "It holds your documents: keep it as safe as them. `citeboard restore` makes a board of it."
_QUOTES = "It holds quotes from the documents: share it only with people who may read them."


def draw_export(saved: Saved, page: Page) -> None:
    size = f"{saved.size / 1e6:.1f} MB" if saved.size >= 1e6 else f"{max(saved.size // 1000, 1)} kB"
    page.line(f"Wrote {saved.file} ({size}). ", _WHOLE if Path(saved.file).suffix.lower() == ".json" else _QUOTES)
    for note in saved.notes:
        page.line((note, "yellow"))
