"""Accepts and rejects tracked changes as Word does, to see what a redline really holds."""

from lxml import etree

from citeboard.documents.readers.word import read_word
from citeboard.documents.readers.word.names import W
from tests.support.office import unzipped, zipped

AUTHOR = "Citeboard"


def settled(data, *, accept):
    """The file with our changes accepted or rejected, and our comments gone. Other people's stay."""
    parts = unzipped(data)
    trees = {name: etree.fromstring(xml) for name, xml in parts.items() if AUTHOR.encode() in xml and b"<w:" in xml}
    for root in trees.values():
        _settle(root, *(("del", "ins") if accept else ("ins", "del")))
        for comment in _ours(root, "comment"):
            root.remove(comment)
    return zipped(parts | {name: etree.tostring(root) for name, root in trees.items()})


def text_after(data, *, accept):
    return read_word(settled(data, accept=accept)).text


def changes(data, kind):
    """The words of each of our insertions ("ins") or deletions ("del")."""
    roots = (etree.fromstring(xml) for name, xml in unzipped(data).items() if name.endswith(".xml"))
    found = ("".join(one.itertext(W + "t", W + "delText")) for root in roots for one in _ours(root, kind))
    return [words for words in found if words]


def comments(data):
    """The text under each of our comments, and the comment."""
    content = read_word(data)
    ours = (one for one in content.annotations if (one.kind, one.author) == ("comment", AUTHOR))
    return [(content.text[one.start : one.end], one.text) for one in ours]


def _ours(root, name):
    return [element for element in root.iter(W + name) if element.get(W + "author") == AUTHOR]


def _settle(root, going, staying):
    for element in sorted(_ours(root, going), key=lambda one: one.getparent().tag == W + "rPr"):
        parent = element.getparent()
        if parent.tag == W + "trPr":
            parent.getparent().getparent().remove(parent.getparent())
        elif parent.tag == W + "rPr":  # a paragraph's mark: its content joins the next paragraph
            paragraph = parent.getparent().getparent()
            if (following := next(paragraph.itersiblings(W + "p"), None)) is not None:
                at = len(following.findall(W + "pPr"))
                following[at:at] = paragraph[1:]
                paragraph.getparent().remove(paragraph)
        else:
            parent.remove(element)
    for element in _ours(root, staying):
        for node in list(element.iter(W + "delText", W + "delInstrText")):
            node.tag = W + ("t" if node.tag == W + "delText" else "instrText")
        parent = element.getparent()
        parent[parent.index(element) : parent.index(element) + 1] = list(element)
