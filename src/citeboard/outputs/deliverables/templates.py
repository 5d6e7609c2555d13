"""Writing with a file of the user's: Word styles to take, or a workbook to fill."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from citeboard.outputs.deliverables.model import Deliverable
from citeboard.outputs.deliverables.package import Package
from citeboard.records.errors import Error

_KINDS = {
    ".docx": ("document", "Word", ".docx or .dotx"),
    ".xlsx": ("workbook", "Excel", ".xlsx or .xltx"),
}
# What a file that is damaged, encrypted or of another kind raises on the way in.
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, LookupError, RuntimeError, ValueError)


def suits(template: bytes, ending: str) -> bool:
    try:
        package = Package(template)
        return etree.QName(package.xml(package.first("", "officeDocument"))).localname == _KINDS[ending][0]
    except _DAMAGE:
        return False


def check(template: bytes, ending: str) -> None:
    """Refuses a template that could not be written with."""
    write_with(Deliverable("", []), ending, template)


def write_with(deliverable: Deliverable, ending: str, template: bytes) -> tuple[bytes, list[str]]:
    if ending not in _KINDS:
        raise Error(f"A {ending} file takes no template. Write a .docx or .xlsx file, or leave the template out.")
    with _explained(ending):
        if not suits(template, ending):
            raise ValueError("it is of another kind")
        if ending == ".docx":
            from citeboard.outputs.deliverables.pages import word

            return word.write(deliverable, template), []
        from citeboard.outputs.deliverables.sheets import filling

        return filling.fill(deliverable, template)


@contextmanager
def _explained(ending: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as failure:
        _, program, endings = _KINDS[ending]
        raise Error(
            f"The template cannot be used for a {ending} file: it is of another kind, damaged or protected by a "
            f"password. Save it from {program} as {endings}, without a password."
        ) from failure
