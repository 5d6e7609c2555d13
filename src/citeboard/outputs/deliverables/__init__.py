"""Files to send: a result becomes one document model, and each format is written from that."""

from importlib import import_module
from typing import TYPE_CHECKING

from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.outputs.deliverables.model import Deliverable
    from citeboard.records.results import Run

_WRITERS = {
    ".docx": "pages.word",
    ".xlsx": "sheets.workbook",
    ".pptx": "pages.slides",
    ".md": "pages.markdown",
    ".html": "pages.html",
    ".txt": "pages.plain",
    ".csv": "sheets.csv",
    ".json": "json",
}
ENDINGS = tuple(_WRITERS)


def from_result(result: "Run", file: str | None = None) -> "Deliverable":
    """If `file` is one of those that an answer's claims belong to, only its claims are taken."""
    from citeboard.outputs.deliverables.builders import build

    return build(result, file)


def render(deliverable: "Deliverable", ending: str, template: bytes | None = None) -> bytes:
    return render_noted(deliverable, ending, template)[0]


def render_noted(deliverable: "Deliverable", ending: str, template: bytes | None = None) -> tuple[bytes, list[str]]:
    """The file, and what found no place in the template."""
    ending = checked_ending(ending)
    if template is None:
        return import_module(f"{__name__}.{_WRITERS[ending]}").write(deliverable), []
    from citeboard.outputs.deliverables.templates import write_with

    return write_with(deliverable, ending, template)


def checked_ending(ending: str) -> str:
    if (wanted := f".{ending.lower().lstrip('.')}") in _WRITERS:
        return wanted
    cause = f"A {wanted} file cannot be written" if ending else "The file's name has no ending"
    raise Error(f"{cause}. End its name in {', '.join(ENDINGS[:-1])} or {ENDINGS[-1]}.")
