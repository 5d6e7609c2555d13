"""Tells headings, footnotes and the title from the body, by how the whole document is set."""

import re
from collections import Counter

from citeboard.documents.readers.pdf.model import Face, Paragraph
from citeboard.documents.readers.pdf.patterns import BULLETS, MARKER, ends_sentence, is_scale_note

_LONGEST_HEADING = 200
_DEEPEST_LEVEL = 6
_WORD = re.compile(r"[^\W\d_]{2}")
_BULLET = re.compile(rf"[{BULLETS}]|[*–—-] ")
_NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹*∗†‡]|\d\d? ")


class Typography:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        sizes: Counter[float] = Counter()
        faces: Counter[Face] = Counter()
        for paragraph in paragraphs:
            sizes[round(paragraph.size, 1)] += len(paragraph.text)
            faces[paragraph.face] += len(paragraph.text) * (len(paragraph.text) > 80)
        self._size = max(sizes, key=sizes.__getitem__, default=10.0)
        self._face = max([Face.PLAIN, *faces], key=faces.__getitem__)
        larger = {round(paragraph.size) for paragraph in paragraphs if self._is_large(paragraph)}
        self._larger_sizes = sorted(larger, reverse=True)[: _DEEPEST_LEVEL - 3]

    def is_heading(self, paragraph: Paragraph) -> bool:
        text = paragraph.text
        if len(text) > _LONGEST_HEADING or text.count("\n") > 2 or _BULLET.match(text) or not _WORD.search(text):
            return False
        if (text[0] == "(" and text[-1] == ")") or text[0].islower() or text.endswith((",", ";")):
            return False
        if is_scale_note(text) and len(text.partition("(")[0]) < 4:
            return False
        marker = MARKER.match(text)
        words = text.count(" ", marker.end() + 1 if marker else 0) + 1
        if text.endswith(".") and words > (12 if marker else 6):
            return False
        if self._is_large(paragraph) and (paragraph.face or not text.endswith(".")):
            return True
        if paragraph.size < 0.8 * self._size:
            return False
        if paragraph.face is Face.BOLD and self._face is not Face.BOLD:
            return True
        if not paragraph.isolated or "\n" in text or words > 12 or ":" in text:
            return False
        if text.isupper():
            return paragraph.centred or marker is not None or (len(text) > 5 and not re.search(r"[\d.,]", text))
        return paragraph.face is Face.ITALIC and self._face is Face.PLAIN and not ends_sentence(text)

    def level(self, heading: Paragraph) -> int:
        """Larger type outranks smaller; at the size of the body, capitals outrank bold, and bold italics."""
        if self._is_large(heading):
            return min(1 + sum(size > round(heading.size) for size in self._larger_sizes), len(self._larger_sizes))
        rank = 1 if heading.text.isupper() else 2 if heading.face is Face.BOLD else 3
        return len(self._larger_sizes) + rank

    def is_footnote(self, paragraph: Paragraph, page_height: float) -> bool:
        small = paragraph.size < 0.93 * self._size
        return small and paragraph.top > 0.6 * page_height and _NOTE_MARK.match(paragraph.text) is not None

    def title(self, first_page: list[Paragraph], page_height: float) -> Paragraph | None:
        """The one heading that is plainly the largest, in the upper half of the first page."""
        headings = sorted(filter(self.is_heading, first_page), key=lambda heading: -heading.size)
        if not headings or not self._is_large(headings[0]) or headings[0].top > page_height / 2:
            return None
        rivalled = len(headings) > 1 and headings[1].size > 0.93 * headings[0].size
        return None if rivalled or MARKER.match(headings[0].text) or headings[0].text[0].isdigit() else headings[0]

    def _is_large(self, paragraph: Paragraph) -> bool:
        return paragraph.size > 1.14 * self._size
