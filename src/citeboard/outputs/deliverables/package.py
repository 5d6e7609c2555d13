"""An Office file as its parts, so that some can be changed and all others kept as they are."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

from citeboard.documents import limits
from citeboard.documents.readers.ooxml import Element

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPES = "[Content_Types].xml"
_NO_TYPES = (
    f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/>'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>'
)


def parse(xml: str | bytes) -> Element:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    if root.getroottree().docinfo.doctype:
        raise ValueError("it declares entities")
    return root


def drop(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


class Package:
    """Trees that it hands out are written back when it is saved. The package itself is the part named ""."""

    def __init__(self, data: bytes | None = None) -> None:
        self._parts: dict[str, bytes | Element] = {_TYPES: parse(_NO_TYPES)}
        if data is not None:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
                    raise ValueError("it is too large")
                self._parts |= {member.filename.replace("\\", "/"): archive.read(member) for member in members}

    def xml(self, name: str) -> Element:
        if isinstance(part := self._parts[name], bytes):
            part = self._parts[name] = parse(part)
        return part

    def put(self, name: str, xml: str) -> None:
        self._parts[name] = parse(xml)

    def links(self, part: str) -> Element:
        self._parts.setdefault(_links_name(part), f'<Relationships xmlns="{_PACKAGE}/relationships"/>'.encode())
        return self.xml(_links_name(part))

    def related(self, part: str, kind: str = "") -> dict[str, str]:
        """The parts that one links to, by the link's id. `kind` is the last word of the link's type."""
        found: dict[str, str] = {}
        for link in self.links(part) if _links_name(part) in self._parts else ():
            if kind in ("", kind_of(link)) and link.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), link.get("Target", "")))[1:]
                spellings = (path.lower(), unquote(path).lower())
                found |= {link.get("Id", ""): name for name in self._parts if name.lower() in spellings}
        return found

    def first(self, part: str, kind: str) -> str:
        return next(iter(self.related(part, kind).values()), "")

    def add(self, owner: str, relation: str, name: str, content_type: str, xml: str) -> tuple[str, str]:
        """Gives the new part's name, which is another if that was taken, and the id of the link to it."""
        stem, ending = posixpath.splitext(name)
        name = next(
            free for n in range(len(self._parts) + 1) if (free := f"{stem}{n or ''}{ending}") not in self._parts
        )
        self.put(name, xml)
        self.set_type(name, content_type)
        links = self.links(owner)
        taken = {link.get("Id") for link in links}
        id = next(free for n in range(1, len(taken) + 2) if (free := f"rId{n}") not in taken)
        target = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{owner}"))
        etree.SubElement(links, f"{{{_PACKAGE}/relationships}}Relationship", Id=id, Type=relation, Target=target)
        return name, id

    def set_type(self, name: str, content_type: str) -> None:
        types = self.xml(_TYPES)
        types[:] = [entry for entry in types if entry.get("PartName", "").lower() != f"/{name}".lower()]
        etree.SubElement(types, f"{{{_PACKAGE}/content-types}}Override", PartName=f"/{name}", ContentType=content_type)

    def unlink(self, part: str, *kinds: str) -> None:
        links = self.links(part)
        links[:] = [link for link in links if kind_of(link) not in kinds]
        self.prune()

    def prune(self) -> None:
        """Forget the parts that nothing leads to."""
        reached, frontier = {_TYPES}, {""}
        while frontier:
            reached |= frontier | set(map(_links_name, frontier))
            frontier = {name for part in frontier for name in self.related(part).values()} - reached
        self._parts = {name: part for name, part in self._parts.items() if name in reached}
        types, kept = self.xml(_TYPES), {"", *(f"/{name}".lower() for name in self._parts)}
        types[:] = [entry for entry in types if unquote(entry.get("PartName", "")).lower() in kept]

    def saved(self) -> bytes:
        """Members carry no time, so that the same parts give the same bytes."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, part in self._parts.items():
                if not isinstance(part, bytes):
                    part = etree.tostring(part, xml_declaration=True, encoding="UTF-8", standalone=True)
                archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
        return file.getvalue()


def kind_of(link: Element) -> str:
    return link.get("Type", "").rpartition("/")[2]


def _links_name(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
