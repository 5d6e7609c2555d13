"""Word, with real styles, lists, tables and footnotes."""

from citeboard.outputs.deliverables.model import Deliverable
from citeboard.outputs.deliverables.pages.word.body import Body
from citeboard.outputs.deliverables.pages.word.shell import Shell


def write(deliverable: Deliverable, template: bytes | None = None) -> bytes:
    shell = Shell(template)
    body = Body(shell, deliverable)
    return shell.filled(body.xml(), body.footnotes(), deliverable)
