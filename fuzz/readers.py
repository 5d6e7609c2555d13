"""Fuzz one reader with atheris: python fuzz/readers.py FORMAT CORPUS_FOLDER [-max_total_time=60]

Seed the folder with small files of that format; libFuzzer adds to it. A finding is an exception that `read_file` would
have to report as a damaged file although it arose in our own code, or a result whose offsets do not hold.
"""

import io
import sys
import traceback
import zipfile
from collections.abc import Callable
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import atheris

with atheris.instrument_imports(include=["citeboard"]):
    from citeboard.documents import reading
    from citeboard.documents.decoding import decode
    from citeboard.documents.members import Allowance
    from citeboard.documents.structure import find_structure
    from citeboard.records.content import Content
    from citeboard.records.errors import Error

OUR_CODE = Path(reading.__file__).parents[1]
Reader = Callable[[ModuleType, bytes], object]
# By format: the reader's module, which is imported only if chosen, as instrumenting is slow; and how to call it.
READERS: dict[str, tuple[str, Reader]] = {
    "txt": ("plain", lambda module, data: module.read_plain(decode(data))),
    "md": ("markdown", lambda module, data: module.read_markdown(decode(data))),
    "json": ("json", lambda module, data: module.read_json(decode(data))),
    "csv": ("sheets", lambda module, data: module.read_delimited(decode(data), "csv")),
    "html": ("html", lambda module, data: module.read_html(data)),
    "eml": ("mail", lambda module, data: module.read_message(data, "eml")[0]),
    "msg": ("mail", lambda module, data: module.read_message(data, "msg")[0]),
    "mbox": ("mail", lambda module, data: module.split_mailbox(data)),
    "zip": ("archive", lambda module, data: list(module.unpack(data, Allowance()))),
    "docx": ("word", lambda module, data: module.read_word(data)),
    "xlsx": ("sheets", lambda module, data: module.read_workbook(data)),
    "pptx": ("slides", lambda module, data: module.read_slides(data)),
    "pdf": ("pdf", lambda module, data: module.read_pdf(data)),
}


def check(content: Content) -> None:
    size = len(content.text)
    for spans in (content.blocks, content.passages):
        assert all(0 <= span.start <= span.end <= size for span in spans), "a span leaves the text"
        assert all(first.end <= second.start for first, second in pairwise(spans)), "spans overlap"
    covered = "".join(content.text[passage.start : passage.end] for passage in content.passages)
    assert "".join(covered.split()) == "".join(content.text.split()), "text lies outside every passage"
    assert all(0 <= note.start <= note.end <= size for note in content.annotations), "an annotation leaves the text"
    assert all(block.start <= cell.start <= cell.end <= block.end for block in content.blocks for cell in block.cells)


def read_one(reader: Reader, module: ModuleType, data: bytes) -> None:
    try:
        result = reader(module, data)
    except Error:
        return
    except Exception as error:
        if Path(traceback.extract_tb(error.__traceback__)[-1].filename).is_relative_to(OUR_CODE):
            raise
        return  # a library's own refusal
    if isinstance(result, Content):
        check(find_structure(result))


def mutate_part(data: bytes, max_size: int, seed: int) -> bytes:
    """Change one part of an Office file. Changing its packed bytes would only ever test the checksum."""
    packed = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
            parts = {name: old.read(name) for name in old.namelist()}
            candidates = [name for name in parts if name.endswith((".xml", ".rels")) and "theme" not in name]
            chosen = candidates[seed % len(candidates)]
            parts[chosen] = atheris.Mutate(parts[chosen], len(parts[chosen]) + 256)
            for name, part in parts.items():
                new.writestr(name, part)
    except (zipfile.BadZipFile, ZeroDivisionError):
        return data
    return packed.getvalue() if packed.tell() <= max_size else data


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in READERS:
        sys.exit(f"{__doc__}\nFormats: {', '.join(READERS)}")
    format = sys.argv.pop(1)
    options = {"custom_mutator": mutate_part} if format in ("docx", "xlsx", "pptx") else {}
    name, reader = READERS[format]
    with atheris.instrument_imports(include=["citeboard"]):  # open to the end, for what readers import on first use
        module = import_module(f"citeboard.documents.readers.{name}")
        atheris.Setup(sys.argv, lambda data: read_one(reader, module, data), **options)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
