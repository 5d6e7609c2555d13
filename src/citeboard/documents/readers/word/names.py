"""WordprocessingML's namespace and its two ways of giving a property."""

from citeboard.documents.readers.ooxml import Element, attribute

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = W + "val"


def value(properties: Element | None, name: str) -> str | None:
    return attribute(properties, W + name, VAL)


def switch(properties: Element | None, name: str) -> bool | None:
    """A property that is on, off or, if None, inherited."""
    found = None if properties is None else properties.find(W + name)
    return None if found is None else found.get(VAL) not in ("0", "false", "off")
