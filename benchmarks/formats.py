"""Whether ordinary files of every format are read, and how much of another parser's output is found in them."""

import html
import re
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import mean

from rapidfuzz.distance import LCSseq

from benchmarks.figures import Figure, read_rows
from citeboard.documents.reading import read_file

_MARKDOWN_ONLY = re.compile(r"<!--.*?-->|(?<=\])\([^()\s]*\)", re.DOTALL)  # image placeholders and link targets
_WORD = re.compile(r"[^\W_]+")
_BASELINE = "plain extraction"


def run(data: Path) -> list[Figure]:
    folder = data / "formats"
    was_read, phrases, figures, in_order, distinct = [], [], [], [], []
    for row in read_rows(folder / "labels.jsonl"):
        path = folder / row["documents"][0]
        content = read_file(path.name, path.read_bytes())[0].content
        was_read.append(content is not None and not content.unread)
        text = content.text if content else ""
        phrases += [phrase in " ".join(text.split()) for phrase in row.get("must_include", [])]
        if row.get("expected"):
            expected = (folder / row["expected"]).read_text(encoding="utf-8")
            wanted, ours = _words(html.unescape(_MARKDOWN_ONLY.sub(" ", expected))), _words(text)
            plain = _share(wanted, _words(_plain_text(path)))
            figures.append(Figure(f"expected words: {path.name}", _share(wanted, ours), plain, _BASELINE))
            in_order.append(LCSseq.similarity(wanted, ours) / len(wanted))
            distinct.append(len({*wanted} & {*ours}) / len({*wanted}))
    shares, baselines = [figure.value for figure in figures], [figure.baseline or 0 for figure in figures]
    return [
        Figure(f"share of the {len(was_read)} files read in full", mean(was_read)),
        Figure(f"share of the {len(phrases)} required phrases found", mean(phrases)),
        Figure("expected words, lowest", min(shares), min(baselines), _BASELINE),
        Figure("expected words, mean", mean(shares), mean(baselines), _BASELINE),
        Figure("expected words in the same order, mean", mean(in_order)),
        Figure("distinct expected words, mean", mean(distinct)),
        *figures,
    ]


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _share(wanted: list[str], found: list[str]) -> float:
    """A word that is expected three times must be found three times."""
    return (Counter(wanted) & Counter(found)).total() / len(wanted)


def _plain_text(path: Path) -> str:
    """What each format's usual library gives in a few lines."""
    import docx
    import lxml.html
    import openpyxl
    import pptx
    import pypdfium2

    match path.suffix:
        case ".pdf":
            parts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
        case ".docx":
            document = docx.Document(str(path))
            cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
            parts = [item.text for item in [*document.paragraphs, *cells]]
        case ".xlsx":
            sheets = openpyxl.load_workbook(path, data_only=True).worksheets
            parts = [str(value) for sheet in sheets for row in sheet.values for value in row if value is not None]
        case ".pptx":
            shapes = [shape for slide in pptx.Presentation(str(path)).slides for shape in slide.shapes]
            parts = [shape.text_frame.text for shape in shapes if shape.has_text_frame]
        case _:
            parts = list(lxml.html.fromstring(path.read_bytes()).itertext())
    return " ".join(parts)
