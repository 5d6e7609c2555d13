"""Reports go as trees of elements, since the page may parse no markup."""

from collections.abc import Iterable
from xml.etree import ElementTree

from pydantic import BaseModel

from citeboard.charts import Html


class Element(BaseModel):
    tag: str
    attributes: dict[str, str]
    children: list["Element | str"]


class Report(BaseModel):
    title: str
    parts: list[Element]


def as_trees(title: str, parts: Iterable[Html]) -> Report:
    return Report(title=title, parts=[_tree(ElementTree.fromstring(part)) for part in parts])


def _tree(element: ElementTree.Element) -> Element:
    inside: list[Element | str | None] = [element.text]
    for child in element:
        inside += [_tree(child), child.tail]
    return Element(tag=element.tag.rpartition("}")[2], attributes=element.attrib, children=list(filter(None, inside)))
