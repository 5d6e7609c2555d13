"""What `add` costs on annual reports, beside bare text extraction and markitdown."""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pypdfium2

import citeboard
from benchmarks.figures import Figure
from benchmarks.processes import CITEBOARD, took

BARE = """
import sys, pypdfium2
for name in sys.argv[1:]:
    for page in pypdfium2.PdfDocument(name):
        page.get_textpage().get_text_range()
"""
MARKITDOWN = """
import sys, time, markitdown
converter, started = markitdown.MarkItDown(), time.process_time()
converter.convert(sys.argv[1])
print(time.process_time() - started)
"""


def run(data: Path) -> Iterator[Figure]:
    folder = data / "financebench" / "documents"
    files = sorted(folder.glob("*.pdf"))
    pages = {file: len(pypdfium2.PdfDocument(file)) for file in files}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        bare = took(sys.executable, "-c", BARE, *files).cpu_seconds
        first = took(CITEBOARD, "add", folder, "--board", scratch / "board").cpu_seconds
        yield Figure(f"add {sum(pages.values()):,} pages: CPU seconds", first, bare, "bare pypdfium2")
        yield Figure("  times the CPU of bare pypdfium2", first / bare)
        again = took(CITEBOARD, "add", folder, "--board", scratch / "board").cpu_seconds
        yield Figure("add them again, whole process: share of the first", again / first)
        with citeboard.open(scratch / "board") as board:
            started = time.process_time()
            board.add([folder])
            yield Figure(
                "add them again, on an open board: share of the first", (time.process_time() - started) / first
            )

        # markitdown needs many minutes for the set, so it reads the file of median length.
        median = sorted(files, key=pages.__getitem__)[len(files) // 2]
        ours = took(CITEBOARD, "add", median, "--board", scratch / "one").cpu_seconds
        if shutil.which("uv"):
            tool = ("uv", "run", "--quiet", "--no-project", "--isolated", "--with", "markitdown[pdf]", "python")
            theirs = float(took(*tool, "-c", MARKITDOWN, median).output)
            yield Figure(f"add one report of {pages[median]} pages: CPU seconds", ours, theirs, "markitdown")

        small, large = (
            took(CITEBOARD, "add", _bound(files, count, scratch), "--board", scratch / str(count), watch_memory=True)
            for count in (1000, 10_000)
        )
        yield Figure("add one PDF of 10,000 pages: seconds", large.seconds, small.seconds, "1,000 pages")
        yield Figure("  times the time of 1,000 pages", large.seconds / small.seconds)
        yield Figure("  peak MB, all processes together", large.megabytes, small.megabytes, "1,000 pages")


def _bound(files: list[Path], count: int, scratch: Path) -> Path:
    """One PDF of so many pages: the same thousand, drawn evenly from all the reports, over and over."""
    sources = [pypdfium2.PdfDocument(file) for file in files]
    total, thousand, passed = sum(map(len, sources)), pypdfium2.PdfDocument.new(), 0
    drawn = {total * place // 1000 for place in range(1000)}
    for source in sources:
        if pages := [page for page in range(len(source)) if passed + page in drawn]:
            thousand.import_pages(source, pages)
        passed += len(source)
    bound = pypdfium2.PdfDocument.new()
    for _ in range(count // 1000):
        bound.import_pages(thousand)
    bound.save(file := scratch / f"{count}.pdf")
    return file
