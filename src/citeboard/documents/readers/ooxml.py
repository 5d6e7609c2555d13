"""The ZIP package that Word, Excel and PowerPoint files share: its parts, their XML and their relations."""

import io
import lzma
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from citeboard.documents import limits
from citeboard.documents.errors import Unreadable
from citeboard.records.content import Unread

Element: TypeAlias = etree._Element

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"

# A tree takes about ten times the memory of its XML. Worksheets, the only parts that grow larger, are streamed.
TREE_BYTES = 300_000_000

_CHUNK_BYTES = 65_536
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_STRICT_NAMESPACE = re.compile(rb"""(xmlns(?::\w{1,40})?=["'])http://purl\.oclc\.org/ooxml/(\w{1,40})/""")
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});)")
_CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_SURROGATE = re.compile(rb"&#(?:x0{0,4}[dD][89a-fA-F][0-9a-fA-F]{2}|0{0,4}5[5-7][0-9]{3});")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Relation(NamedTuple):
    """A link from one part to another inside the package."""

    kind: str  # the last word of its type: "styles", "comments", "slide"
    target: str


class Package:
    """An open Office file. `application` is the program that messages send the user to."""

    def __init__(self, data: bytes, application: str) -> None:
        self.application = application
        self.unread: list[Unread] = []
        if data.startswith(_COMPOUND_FILE):
            raise Unreadable(
                f"It is protected by a password, or is in an old format. Open it in {application} "
                "and save a copy in the current format without a password."
            )
        with self._unpacking():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        members = self._archive.infolist()
        if len(members) > limits.ARCHIVE_MEMBERS:
            raise Unreadable(f"It has more than {limits.ARCHIVE_MEMBERS:,} parts. Split it into smaller files.")
        self._members = {member.filename.replace("\\", "/").lstrip("/").lower(): member for member in members}
        self._relations: dict[str, dict[str, Relation]] = {}
        # Parts may be referred to many times, so every reading of one is charged.
        self._allowance = limits.UNPACKED_BYTES
        if sum(member.file_size for member in members) > self._allowance:
            raise _too_large(limits.UNPACKED_BYTES)

    def main_part(self, usual_name: str, root_name: str) -> tuple[str, Element]:
        """The name and XML of the part that all others hang from."""
        for name in (*self.related("", "officeDocument"), usual_name):
            root = self.xml(name)
            if root is not None and local_name(root) == root_name:
                return name, root
        raise self.damaged(f"it holds no {self.application} {root_name}")

    def relations(self, part: str) -> dict[str, Relation]:
        """The part's links by id. Links to anything outside the file are left out, and so never followed."""
        if part not in self._relations:
            folder, name = posixpath.split(part)
            root = self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            self._relations[part] = {
                link.get("Id", ""): Relation(
                    link.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
                )
                for link in children(root)
                if link.get("TargetMode") != "External"
            }
        return self._relations[part]

    def related(self, part: str, kind: str) -> list[str]:
        return [relation.target for relation in self.relations(part).values() if relation.kind == kind]

    def related_xml(self, part: str, kind: str) -> Element | None:
        return next((self.xml(name) for name in self.related(part, kind)), None)

    def target(self, part: str, relation_id: str | None) -> str:
        """The name of the part that a link leads to; empty if it leads nowhere."""
        relation = self.relations(part).get(relation_id or "")
        return relation.target if relation else ""

    def has(self, name: str) -> bool:
        return self._member(name) is not None

    def xml(self, name: str) -> Element | None:
        """A part's tree, in the usual namespaces even if the file is Strict. None if it is missing or beyond repair."""
        member = self._member(name)
        if member is None:
            return None
        if member.file_size > TREE_BYTES:
            raise _too_large(TREE_BYTES)
        with self._open(member) as source:
            data = source.read(member.file_size)
        data = _STRICT_NAMESPACE.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", data)
        root = self._parse(name, data)
        if root is not None:
            self._refuse_doctype(root)
        return root

    def stream(self, name: str, *tags: str, place: str = "") -> Iterator[Element]:
        """Each complete element with one of these local names, dropped from memory once the next is asked for.

        Damage ends the stream, and is reported under `place`.
        """
        member = self._member(name)
        if member is None:
            return
        parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False, remove_comments=True)
        checked = False
        with self._open(member) as source:
            finished = False
            while not finished:
                try:
                    if chunk := source.read(_CHUNK_BYTES):
                        parser.feed(chunk)
                    else:
                        finished = True
                        parser.close()
                except etree.XMLSyntaxError:
                    finished = True
                    self.report_damage(place or name)
                for _, element in parser.read_events():
                    if not checked:
                        self._refuse_doctype(element)
                        checked = True
                    yield element
                    element.clear()
                    while element.getprevious() is not None and (parent := element.getparent()) is not None:
                        del parent[0]

    def report_damage(self, place: str) -> None:
        unread = Unread(place, f"It is damaged, so some of its text may be missing. {self._repair}")
        if unread not in self.unread:
            self.unread.append(unread)

    def damaged(self, cause: str) -> Unreadable:
        return Unreadable(f"It is damaged or incomplete: {cause}. {self._repair}")

    def without_text(self) -> Unreadable:
        """Why a file gave no text."""
        if self.unread:
            return Unreadable(f"No text could be read. {self.unread[0].place}: {self.unread[0].reason}")
        if any("media/" in name for name in self._members):
            return Unreadable("It holds pictures but no text. Save it as a PDF and add that, to have it read by OCR.")
        return Unreadable("It holds no text. Check that this is the file you meant.")

    @property
    def _repair(self) -> str:
        return f"Open it in {self.application} and save a new copy, or ask for the file again."

    def _member(self, name: str) -> zipfile.ZipInfo | None:
        return self._members.get(name.lower()) or self._members.get(unquote(name).lower())

    @contextmanager
    def _open(self, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        self._allowance -= member.file_size
        if self._allowance < 0:
            raise _too_large(limits.UNPACKED_BYTES)
        with self._unpacking(), self._archive.open(member) as source:
            yield source

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except _ZIP_FAULTS as fault:
            raise self.damaged("it cannot be unpacked") from fault

    def _parse(self, name: str, data: bytes) -> Element | None:
        # Programs that fill in templates leave bare ampersands and control characters: mending those loses nothing.
        try:
            return _tree(data, recover=False)
        except etree.XMLSyntaxError:
            data = _CONTROL_CHARACTER.sub(b" ", _BARE_AMPERSAND.sub(b"&amp;", data)).lstrip()
        try:
            return _tree(data, recover=False)
        except etree.XMLSyntaxError:
            self.report_damage(name)
        try:
            # Recovery lets through what is not UTF-8, which would fail later, when the text is asked for.
            return _tree(_SURROGATE.sub(b"&#xFFFD;", data).decode(errors="replace").encode(), recover=True)
        except etree.XMLSyntaxError:
            return None

    def _refuse_doctype(self, element: Element) -> None:
        if element.getroottree().docinfo.internalDTD is not None:
            raise self.damaged("it declares XML entities, which no Office file may do")


def _tree(data: bytes, *, recover: bool) -> Element | None:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, recover=recover
    )
    return etree.fromstring(data, parser)


def _too_large(limit: int) -> Unreadable:
    return Unreadable(f"It unpacks to more than {limit // 1_000_000:,} MB. Split it into smaller files.")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def children(element: Element | None) -> list[Element]:
    return [] if element is None else list(element)


def attribute(element: Element | None, path: str, name: str) -> str | None:
    """An attribute of the first element at `path`, if there is one."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get(name)


def integer(value: str | None, default: int = 0) -> int:
    try:
        return int(value) if value and len(value) < 20 else default
    except ValueError:
        return default


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def alternative(choices: Element) -> Element | None:
    """The one branch of an `mc:AlternateContent` to read: all of them say the same thing."""
    for branch in choices:
        if any(text.strip() for text in branch.itertext("{*}t")) or branch.find(".//{*}relIds") is not None:
            return branch
    return next(iter(choices), None)
