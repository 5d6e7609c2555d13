"""A Word file that is written back with only its changed parts replaced."""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

from lxml import etree

from citeboard.documents.readers.ooxml import Element, Package, R, integer
from citeboard.documents.readers.word.names import W

_TYPES = "[Content_Types].xml"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml."
_STRICT = b"http://purl.oclc.org/ooxml/"
_TRANSITIONAL = re.compile(rb'"http://schemas\.openxmlformats\.org/(wordprocessingml|drawingml|officeDocument)/2006/')
_EMPTY = {
    "types": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    "links": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>',
    "comments": f'<w:comments xmlns:w="{W[1:-1]}"/>',
}


class Editable(Package):
    """Each part is parsed once, so the trees that the reader walked are those that are changed."""

    def __init__(self, data: bytes) -> None:
        self._trees: dict[str, Element | None] = {}
        self._changed: list[Element] = []
        super().__init__(data, "Word")
        self.part, self.document = self.main_part("word/document.xml", "document")
        folder, name = posixpath.split(self.part)
        self._links = posixpath.join(folder, "_rels", f"{name}.rels")

    def xml(self, name: str) -> Element | None:
        if name not in self._trees:
            self._trees[name] = super().xml(name)
        return self._trees[name]

    def last_id(self) -> int:
        roots = (root for root in self._trees.values() if root is not None)
        return max((integer(one.get(W + "id")) for root in roots for one in root.iter(W + "*")), default=0)

    def touch(self, element: Element) -> None:
        """Its part will be written anew."""
        if (root := element.getroottree().getroot()) not in self._changed:
            self._changed.append(root)

    def comments(self) -> Element:
        known = self.related(self.part, "comments")
        name = known[0] if known else posixpath.join(posixpath.dirname(self.part), "comments.xml")
        if not known:
            links = self._opened(self._links, "links")
            taken = {link.get("Id") for link in links}
            free = next(id for number in range(1, len(taken) + 2) if (id := f"rId{number}") not in taken)
            _add(links, "Relationship", Id=free, Type=f"{R[1:-1]}/comments", Target="comments.xml")
        self._declare(name, "comments+xml")
        return self._opened(name, "comments")

    def saved(self) -> bytes:
        """As a .docx, though it was a template or had macros."""
        self._declare(self.part, "document.main+xml")
        links = self._opened(self._links, "links")
        links[:] = [link for link in links if not link.get("Type", "").endswith("/vbaProject")]
        is_strict = _STRICT + b"wordprocessingml" in self._archive.read(self._member(self.part) or self.part)[:4096]
        fresh = {
            self._filename(name): _serialised(root, is_strict)
            for name, root in self._trees.items()
            if root is not None and root in self._changed
        }
        written = io.BytesIO()
        with self._unpacking(), zipfile.ZipFile(written, "w") as archive:
            for name in dict.fromkeys([*self._archive.namelist(), *fresh]):
                data = fresh[name] if name in fresh else self._archive.read(name)
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return written.getvalue()

    def _filename(self, name: str) -> str:
        return member.filename if (member := self._member(name)) else unquote(name)

    def _opened(self, name: str, kind: str) -> Element:
        if (root := self.xml(name)) is None:
            root = self._trees[name] = etree.fromstring(_EMPTY[kind])
        self.touch(root)
        return root

    def _declare(self, part: str, kind: str) -> None:
        types = self._opened(_TYPES, "types")
        types[:] = [one for one in types if one.get("PartName", "").lower() != f"/{part}".lower()]
        _add(types, "Override", PartName=f"/{part}", ContentType=_WORD_TYPE + kind)


def _add(parent: Element, name: str, **attributes: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def _serialised(root: Element, is_strict: bool) -> bytes:
    data = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
    return _TRANSITIONAL.sub(b'"' + _STRICT + rb"\1/", data) if is_strict else data
