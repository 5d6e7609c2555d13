"""From a reader's blocks to the document's structure, the same way for every format."""

from citeboard.documents.structure.cutting import cut_passages
from citeboard.records.content import Content


def find_structure(content: Content) -> Content:
    """Fill in, in place, all that follows from the blocks."""
    content.passages = cut_passages(content)
    return content
