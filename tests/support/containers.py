"""Builds files that hold other files: archives, messages and Microsoft's compound files."""

import io
import struct
import zipfile
from email.message import EmailMessage

_END, _FREE, _FAT_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """`files` maps names or ZipInfos to contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def message(body="See the attached.", *, subject="Fees", html=None, attachments=()):
    mail = EmailMessage()
    mail["From"] = "Zoë Hart <zoe@lender.example>"
    mail["To"] = "ann@borrower.example"
    mail["Date"] = "Tue, 25 Mar 2025 23:30:00 -0500"
    mail["Subject"] = subject
    mail.set_content(body)
    if html is not None:
        mail.add_alternative(html, subtype="html")
    for name, data in attachments:
        mail.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return mail


def outlook_item(properties, header_bytes=32, children=None):
    """The storage of a message (32; embedded, 24), recipient or attachment (8), from values by property tag."""
    table, storage = bytes(header_bytes), dict(children or {})
    for tag, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x3 if value < 2**32 else 0x40, tag, 0, value)
            continue
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        table += struct.pack("<HHIQ", kind, tag, 0, len(data))
        storage[f"__substg1.0_{tag:04X}{kind:04X}"] = data
    return storage | {"__properties_version1.0": table}


def compound_file(tree):
    """`tree` maps names to bytes (streams) or to further mappings (storages). At most 64 kB."""
    sectors, small, entries = _Chains(512), _Chains(64), []

    def add(name, node):
        entry = {"name": name, "kind": 1, "right": _FREE, "child": _FREE, "start": _END, "size": 0}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(node, bytes):
            entry.update(kind=2, size=len(node), start=(small if len(node) < 4096 else sectors).add(node))
            return number
        for child_name in sorted(node, key=lambda name: (len(name), name.upper()), reverse=True):
            child = add(child_name, node[child_name])
            entries[child]["right"], entry["child"] = entry["child"], child
        return number

    add("Root Entry", tree)
    entries[0].update(kind=5, start=sectors.add(small.data), size=len(small.data))
    small_table = sectors.add(small.table())
    directory = sectors.add(b"".join(map(_directory_entry, entries)))
    table_sector = len(sectors.links)
    sectors.links.append(_FAT_SECTOR)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, directory, 0, 4096, small_table, len(small.table()) // 512, _END, 0, table_sector)
    return header.ljust(512, b"\xff") + sectors.data + sectors.table()


class _Chains:
    def __init__(self, size):
        self.size, self.data, self.links = size, b"", []

    def add(self, data):
        first, count = len(self.links), -(-len(data) // self.size)
        if not count:
            return _END
        self.data += data.ljust(count * self.size, b"\0")
        self.links += [*range(first + 1, first + count), _END]
        return first

    def table(self):
        return struct.pack(f"<{len(self.links)}I", *self.links) + b"\xff" * (-4 * len(self.links) % 512)


def _directory_entry(entry):
    name = entry["name"].encode("utf-16-le")
    links = (_FREE, entry["right"], entry["child"])
    return struct.pack("<64sHBB3I36xIQ", name, len(name) + 2, entry["kind"], 1, *links, entry["start"], entry["size"])
