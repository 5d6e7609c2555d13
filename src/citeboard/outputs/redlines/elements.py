"""Small operations on WordprocessingML."""

import re
from copy import deepcopy

from citeboard.documents.readers.ooxml import Element, local_name
from citeboard.documents.readers.word.names import W

AUTHOR = "Citeboard"
INSERTED, DELETED = (W + "ins", W + "moveTo"), (W + "del", W + "moveFrom")
_PRESERVE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HISTORY = frozenset(
    {"ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel", "numberingChange", "sectPr", "vMerge"}
    | {"rPrChange", "pPrChange", "trPrChange", "tcPrChange"}
)


class Pen:
    """Makes revisions and comments under one name and date, each with an id that the file does not have yet."""

    def __init__(self, last_id: int, date: str) -> None:
        self._last_id, self._date = last_id, date

    def next_id(self) -> str:
        self._last_id += 1
        return str(self._last_id)

    def signed(self, near: Element, name: str) -> Element:
        return made(near, name, id=self.next_id(), author=AUTHOR, date=self._date)

    def copy(self, element: Element) -> Element:
        """A copy whose revisions have ids of their own."""
        copied = deepcopy(element)
        for inner in copied.iter():
            if inner.get(W + "author") is not None:
                inner.set(W + "id", self.next_id())
        return copied


def made(near: Element, name: str, *children: Element | None, **attributes: str) -> Element:
    element = near.makeelement(W + name, {W + key: value for key, value in attributes.items()})
    element.extend(child for child in children if child is not None)
    return element


def parent_of(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def enclosing(element: Element, name: str) -> Element | None:
    return next(element.iterancestors(W + name), None)


def paragraph_of(element: Element) -> Element:
    return next(element.iterancestors(W + "p"))


def outermost(element: Element) -> Element:
    """The child of its paragraph that holds it."""
    while (parent := parent_of(element)).tag != W + "p":
        element = parent
    return element


def properties_of(element: Element, name: str) -> Element:
    """Its `pPr`, `rPr` or `trPr`, made where the schema wants it if there is none."""
    if (found := element.find(W + name)) is None:
        found = made(element, name)
        if element.tag == W + "pPr":
            element.insert(sum(local_name(one) not in ("sectPr", "pPrChange") for one in element), found)
        else:
            element.insert(len(element.findall(W + "tblPrEx")), found)
    return found


def formatting(element: Element, name: str) -> Element | None:
    """A copy of its properties, without what belongs to that one element: its revisions and its section break."""
    if (found := element.find(W + name)) is None:
        return None
    copied = deepcopy(found)
    for inner in [one for one in copied.iter() if local_name(one) in _HISTORY]:
        parent_of(inner).remove(inner)
    return copied


def text_node(near: Element, text: str, name: str = "t") -> Element:
    node = made(near, name)
    set_text(node, text)
    return node


def set_text(node: Element, text: str) -> None:
    node.text = _NOT_XML.sub(" ", text)
    node.attrib.update(_PRESERVE)


def run_of(near: Element, words: str, properties: Element | None = None) -> Element:
    parts = (part for part in re.split(r"([\t\n])", words) if part)
    signs = {"\t": "tab", "\n": "br"}
    return made(near, "r", properties, *(made(near, signs[p]) if p in signs else text_node(near, p) for p in parts))


def split_after(child: Element, pen: Pen) -> None:
    """Ends its parent here, and moves the later children to a twin with the same properties."""
    parent, later = parent_of(child), list(child.itersiblings())
    if later:
        twin = parent.makeelement(parent.tag, parent.attrib)
        if parent.get(W + "id") is not None:
            twin.set(W + "id", pen.next_id())
        twin.extend([*map(pen.copy, parent.findall(W + "rPr")), *later])
        parent.addnext(twin)


def split_before(child: Element, pen: Pen) -> None:
    if (previous := child.getprevious()) is not None and previous.tag != W + "rPr":
        split_after(previous, pen)
