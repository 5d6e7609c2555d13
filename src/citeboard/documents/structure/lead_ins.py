"""Joins list items, and the halves of a sentence that a page break parted, to the words that lead into them."""

from citeboard.documents.structure.markers import BULLETS
from citeboard.documents.structure.sentences import is_finished
from citeboard.records.content import Content, Kind, Passage

_INTRODUCES = (":", "：", "—", "–", "-", ":**")
_LONGEST_LABEL = 120
_ITEM_ENDS = (";", "; and", "; or", "；")


def link_lead_ins(content: Content) -> None:
    _link_prose(content)
    _link_rows(content)


def _link_rows(content: Content) -> None:
    """ "Basic" means little without the "Earnings per share:" on a row of its own above it. A total ends the group."""
    label = table = None
    for index, passage in enumerate(content.passages):
        block = content.blocks[passage.block]
        if passage.kind is not Kind.ROW or block.table is None or not block.cells or passage.start > block.start:
            continue
        if block.table != table:
            label, table = None, block.table
        first = block.cells[0]
        if len(block.cells) == 1 and first.column == 0 and first.end - first.start <= _LONGEST_LABEL:
            label = index
        elif label is not None and content.text[block.cells[-1].end - 1] in "0123456789)%—–":
            passage.lead_in = label
            if first.column or content.text[first.start : first.start + 5].lower() == "total":
                label = None


def _link_prose(content: Content) -> None:
    text, passages = content.text, content.passages
    list_leads: dict[int | None, int | None] = {}  # by parent section
    bullet_lead = previous = None
    is_after_bullet = is_after_furniture = False
    for index, passage in enumerate(passages):
        if passage.kind is not Kind.PARAGRAPH:
            if passage.kind in (Kind.FURNITURE, Kind.NOTE, Kind.COMMENT):
                is_after_furniture = True
            else:
                previous, is_after_bullet = None, False
            continue
        is_open = previous is not None and not is_finished(text, passages[previous])
        section = content.sections[passage.section] if passage.section is not None else None
        block = content.blocks[passage.block]
        if section and section.start == passage.start:
            if previous is None or passages[previous].section == section.parent:
                list_leads[section.parent] = previous if is_open else None
            is_definition = section.heading.startswith("“")  # it stands by itself
            lead = None if is_definition else list_leads.get(section.parent)
            passage.lead_in = passage.lead_in if lead is None else lead
            is_after_bullet = False
        elif _is_bulleted(text, passage, block.automatic > 0 and block.start == passage.start):
            if not is_after_bullet:
                bullet_lead = previous if is_open else None
            passage.lead_in, is_after_bullet = bullet_lead, True
        elif passage.start == block.start:
            if previous is not None and is_open and _carries_on(text, passages[previous], passage, is_after_furniture):
                is_flush = section is not None and passages[previous].section != passage.section
                passage.lead_in = list_leads.get(passage.section, previous) if is_flush else previous
            else:
                is_after_bullet = False
        elif passage.lead_in is not None and previous is not None:
            # The rest of a long item belongs with that item, and through it with the list's lead-in.
            opening = passages[previous].lead_in
            if section and passages[previous].start == section.start:
                passage.lead_in = previous
            elif opening is not None and passages[previous].section == passage.section:
                passage.lead_in = opening
        previous, is_after_furniture = index, False


def _is_bulleted(text: str, passage: Passage, is_automatic: bool) -> bool:
    return is_automatic or text[passage.start] in BULLETS or text.startswith(("- ", "* ", "+ ", "– "), passage.start)


def _carries_on(text: str, before: Passage, passage: Passage, is_after_furniture: bool) -> bool:
    if text[passage.start].islower():
        return True
    if text.endswith(_INTRODUCES, before.start, before.end):
        return text[passage.start] not in '“"'  # a definition stands by itself
    is_cut_short = before.end - before.start > 40 and not text.endswith(_ITEM_ENDS, before.start, before.end)
    last_word = text[max(before.start, before.end - 20) : before.end].rsplit(None, 1)[-1]
    return is_cut_short and (is_after_furniture or (last_word.isalpha() and last_word.islower()))
