"""Runs the checks on a few lines of Markdown."""

from citeboard.checks.room import check_room
from citeboard.records.documents import Document
from tests.support.structured import markdown


def documents(*texts, **named):
    named = {f"paper-{number}": text for number, text in enumerate(texts, 1)} | named
    return [Document(id, f"{name}.md", markdown(text)) for id, (name, text) in enumerate(named.items(), 1)]


def found(kind, *texts, **named):
    matters = check_room(documents(*texts, **named))
    return [one for matter in matters for one in matter.mechanical if one.kind == kind]


def quotes(finding, *texts):
    return [texts[span.document - 1][span.start : span.end] for span in finding.citations]


def table(*rows):
    """Cells are parted by semicolons. The first row is the header."""
    lines = [f"| {' | '.join(row.split(';'))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0].split(";")) + "|", *lines[1:]])
