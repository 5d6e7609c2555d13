"""What a task yields without a model: the cited findings of code, and extracts for its instructions."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from citeboard.board import Board
from citeboard.board.redlining import redline_bytes
from citeboard.board.wiring import RunOptions
from citeboard.evaluation.tasks import LabTask
from citeboard.outputs import deliverables
from citeboard.outputs.deliverables.model import (
    Block,
    Deliverable,
    Heading,
    Paragraph,
    Quotation,
    Row,
    Table,
    Text,
    quoting,
)
from citeboard.outputs.wording import folded
from citeboard.records.results import Citation, Findings
from citeboard.store.documents import Filed

NO_MODEL = (
    "No language model wrote this. It holds what search and rules found in the documents, with their exact words. "
    "It is material for the work that was asked for, and gives no advice or conclusion of its own."
)
_BASELINE = re.compile(
    r"\b(?:term ?sheet|letter of intent|loi|commitment letter|heads of (?:terms|agreement)|mou|memorandum of "
    r"understanding|offer letter|playbook|baseline|signed|executed|original|agreed)\b"
)
_DRAFT = re.compile(r"\b(?:draft|revised|proposed)\b")
_REDLINE = re.compile(r"\b(?:red ?lined?|black ?lined?|mark(?:ed)? ?up|tracked)\b")
_ABOUT_A_REDLINE = re.compile(r"\b(?:memo|memorandum|summary|report|letter|note|commentary|analysis|review)\b")
_NOT_PROSE = (".xlsx", ".xls", ".csv", ".eml", ".msg", ".pptx")
_SENTENCE_END = re.compile(r"(?<=[a-z)\d]{3}[.?!])\s+(?=[A-Z])|\n\s*(?:[-*#]+|\d+[.)]|\n)\s*")
_FILE_NAME = re.compile(r"\S+\.(?:docx|xlsx|pptx|md|txt|csv|pdf)\b")
_MOST_SENTENCES, _EXTRACTS, _SHORTEST = 12, 3, 6  # the last in words


class Digest:
    def __init__(self, board: Board, task: LabTask, filed: Sequence[Filed], scope: Sequence[str], options: RunOptions):
        self._board, self._task, self._filed = board, task, filed
        pair = pair_of(filed)
        self.comparison = board.compare(*pair, **options) if pair else None
        self.check = board.check(documents=scope, **options)
        self._extracts = list(_extracts(board, task.instructions, scope))

    @property
    def results(self) -> list[Findings]:
        return [one for one in (self.comparison, self.check) if one]

    def file(self, name: str) -> tuple[bytes, list[str]]:
        words, ending = _words(name), Path(name).suffix.lower()
        if self.comparison and ending == ".docx" and _REDLINE.search(words) and not _ABOUT_A_REDLINE.search(words):
            return redline_bytes(self._board._wiring, self.comparison, NO_MODEL)
        if self.comparison and ending == ".xlsx" and (template := self._template()):
            filled = deliverables.from_result(self.comparison)
            filled = replace(filled, warnings=[NO_MODEL, *filled.warnings])
            return deliverables.render_noted(filled, ending, template)
        document = self._document()
        if ending == ".csv":  # which has no place for a warning
            document = replace(document, blocks=[Paragraph([Text(NO_MODEL)]), *document.blocks])
        return deliverables.render_noted(document, ending)

    def _document(self) -> Deliverable:
        parts = [deliverables.from_result(result) for result in self.results]
        blocks: list[Block] = []
        for part in parts:
            blocks += [Heading(part.title), *_demoted(part.blocks)]
        if self._extracts:
            pages: list[Block] = []
            for sentence, hits in self._extracts:
                pages += [Paragraph([Text(sentence, strong=True)]), *(Quotation(quoting(hit)) for hit in hits)]
            rows = [Row([Text(sentence), quoting(hit)]) for sentence, hits in self._extracts for hit in hits]
            lead = Text("The passages that search ranks first for each sentence of the instructions.")
            table = Table(["Instruction", "Extract"], rows, "Extracts", [Paragraph([lead]), *pages])
            blocks += [Heading("Extracts"), table]
        closing = dict.fromkeys([*parts[0].closing[1:-1], *parts[-1].closing])
        warnings = dict.fromkeys([NO_MODEL, *(line for part in parts for line in part.warnings)])
        return Deliverable(self._task.title, blocks, list(closing), list(warnings), parts[-1].made)

    def _template(self) -> bytes | None:
        forms = [one.path for one in self._filed if not one.member and one.version and one.path.suffix == ".xlsx"]
        forms = [path for path in forms if "template" in _words(path.name)]
        sheets = [name for name in self._task.deliverables if name.lower().endswith(".xlsx")]
        return forms[0].read_bytes() if len(forms) == len(sheets) == 1 else None


def pair_of(filed: Sequence[Filed]) -> tuple[str, str] | None:
    """A baseline and a draft, if their names leave no doubt."""
    prose = [one.name for one in filed if one.version and not one.name.lower().endswith(_NOT_PROSE)]
    drafts = [name for name in prose if _DRAFT.search(_words(name))]
    baselines = [name for name in prose if _BASELINE.search(_words(name)) and name not in drafts]
    return (baselines[0], drafts[0]) if len(baselines) == len(drafts) == 1 else None


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", Path(name).stem).casefold()


def _extracts(board: Board, instructions: str, scope: Sequence[str]) -> Iterator[tuple[str, list[Citation]]]:
    seen: set[str] = set()
    sentences = [folded(sentence) for sentence in _SENTENCE_END.split(instructions)]
    sentences = [one for one in sentences if len(one.split()) >= _SHORTEST] or [folded(instructions)]
    for sentence in sentences[:_MOST_SENTENCES]:
        hits = board.search(_FILE_NAME.sub("", sentence).strip() or sentence, documents=scope, limit=4 * _EXTRACTS).hits
        fresh = {hit.quote: hit for hit in hits if hit.quote not in seen and len(hit.quote.split()) >= _SHORTEST}
        if chosen := list[Citation](fresh.values())[:_EXTRACTS]:
            seen.update(hit.quote for hit in chosen)
            yield re.sub(r"[`*]", "", sentence), chosen


def _demoted(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Heading):
            yield replace(block, words="Summary" if block.words == "Conclusion" else block.words, level=block.level + 1)
        elif isinstance(block, Table) and block.on_pages:
            yield replace(block, on_pages=list(_demoted(block.on_pages)))
        else:
            yield block
