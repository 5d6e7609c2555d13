"""From a reader's blocks to the document's structure, the same way for every format."""

from citeboard.documents.structure.contents import mark_contents
from citeboard.documents.structure.cutting import cut_passages
from citeboard.documents.structure.definitions import find_definitions
from citeboard.documents.structure.front import find_date, find_title, front_passages
from citeboard.documents.structure.lead_ins import link_lead_ins
from citeboard.documents.structure.outline import find_sections
from citeboard.documents.structure.parties import find_parties
from citeboard.documents.structure.references import find_references
from citeboard.records.content import Content


def find_structure(content: Content) -> Content:
    """Fill in, in place, all that follows from the blocks. Each step reads what those before it found."""
    mark_contents(content)
    content.passages = cut_passages(content)
    content.sections = find_sections(content)
    link_lead_ins(content)
    content.definitions = find_definitions(content)
    front = front_passages(content)
    content.title = content.title or find_title(content, front)
    content.date = content.date or find_date(content, front)
    content.parties = find_parties(content, front)
    content.references = find_references(content)
    return content
