"""Looks at what `read_file` gives."""

import io

from citeboard.documents.reading import read_file


def saved(document):
    """The bytes of a Word file, workbook or deck."""
    document.save(file := io.BytesIO())
    return file.getvalue()


def content_of(name, data):
    first = read_file(name, data)[0]
    assert first.state == "read", first.reason
    return first.content


def refusal_of(name, data):
    (only,) = read_file(name, data)
    assert only.content is None
    return f"{only.state}: {only.reason}"


def states_of(name, data):
    return [(parsed.member, parsed.state) for parsed in read_file(name, data)]


def texts(content, *kinds):
    """The text of each block, or of each block of these kinds."""
    return [content.text[block.start : block.end] for block in content.blocks if not kinds or block.kind in kinds]
