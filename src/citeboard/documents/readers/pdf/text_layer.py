"""The words that a PDF page itself holds, with their boxes.

A call into pdfium for each character would cost more than all the rest of the reader. So only the first and last
character of each word are measured, and the others only where those two look odd.
"""

import ctypes
import math
import re
from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from citeboard.documents.readers.notation import superscript
from citeboard.documents.readers.pdf.binding import measured, unchecked
from citeboard.documents.readers.pdf.drawing import with_successors
from citeboard.documents.readers.pdf.model import Face, Floats, Matrix, Run, transform

_LINE_END_HYPHENS = ("\x02", "\ufffe")  # pdfium puts these for the hyphen and the line break together
_LEADER = re.compile(r"\.(?: ?\.){4,}")
_UNUSUAL = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\u2010\u2011\ud800-\uf8ff\ufb00-\ufb06\ufeff\ufffd-\uffff]")
_SPACES = re.compile("[\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]")
_KERNED_SPACE = re.compile("A(?<=[A-Z][FLPTVWY]A)[A-Z]")  # pdfium can miss the narrow space in "TOTAL ASSETS"
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx|[-,]bd", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|obli|cmti|-it\b", re.IGNORECASE)
_PLAIN_FORMS = {
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
    **dict.fromkeys(("\u2010", "\u2011", *_LINE_END_HYPHENS), "-"),
    # Symbol and Wingdings put their bullets and tick boxes in the private use area.
    **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf06c\uf06e\uf09f", "•"),
    **dict.fromkeys("\uf0a8\uf06f\uf071", "☐"),
    **dict.fromkeys("\uf0fe\uf0fd\uf078", "☒"),
    "\uf0fc": "✓",
    "\xad": "\xad",
}


class TextLayer:
    """The words of a page in drawing order. Those that do not stand upright are kept apart, in `sideways`."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._buffer = ctypes.create_string_buffer(128)
        self._matrix = (ctypes.c_float * 6)()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._x_at, self._y_at = ctypes.byref(self._x), ctypes.byref(self._y)
        shown = page.get_rotation() // 90
        self._load(page)
        upright = self._usual_turns(default=shown)
        if upright != shown:  # pdfium finds words well only in text that is displayed upright
            page.set_rotation(90 * upright)
            self._load(page)
            page.set_rotation(90 * shown)
        self._upright = upright
        self.turns = (upright - shown) % 4
        left, bottom, right, top = page.get_bbox()
        self.width, self.height = (right - left, top - bottom)[:: -1 if upright % 2 else 1]
        matrices: list[Matrix] = [
            (1, 0, 0, -1, -left, top),
            (0, 1, 1, 0, -bottom, -left),
            (-1, 0, 0, 1, right, -bottom),
            (0, -1, -1, 0, top, right),
        ]
        self.to_upright = matrices[upright]
        self.sideways: list[tuple[str, Floats]] = []
        self._measure(page)

    def is_garbled(self) -> bool:
        """Whether most of the text is in fonts that do not say which letters their glyphs are."""
        sample = self._starts[:: len(self._starts) // 8 + 1]
        unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(self._handle, index) == 1 for index in sample)
        if not unmapped and not self._unknown:
            return False
        text = "".join(self.words)
        if self._unknown > 0.3 * len(text):
            return True
        # pdfium passes the codes of an unmapped font on as they are, and often they are the right letters.
        return 2 * unmapped > len(sample) and sum(map(text.lower().count, "aeiou0123456789")) < 0.25 * len(text)

    def style(self, start: int, end: int) -> tuple[float, float, Face]:
        """The baseline, size and face of a stretch of words."""
        middle = (start + end - 1) // 2
        if end - start == 2 and len(self.words[start]) < 4 <= len(self.words[start + 1]):
            middle += 1  # the first is a bullet or a footnote mark
        index, handle, matrix = self._starts[middle], self._handle, self._matrix
        self._get_origin(handle, index, self._x_at, self._y_at)
        self._get_matrix(handle, index, matrix)
        size = abs(self._get_size(handle, index)) * math.hypot(matrix[2], matrix[3])
        if not 3 < size < 100:  # a Type 3 font has a scale of its own
            size = max(float(self.boxes[middle, 3] - self.boxes[middle, 1]), 1)
        face = self._face(index)
        if face and end - start > 1:
            first = start + (len(self.words[start]) == 1)
            face = min(face, self._face(self._starts[first]), self._face(self._starts[end - 1]))
        _, b, _, d, _, f = self.to_upright
        return b * self._x.value + d * self._y.value + f, size, face

    def _face(self, index: int) -> Face:
        self._buffer[0] = b"\0"
        self._get_font(self._handle, index, self._buffer, 128, None)
        face = _face_named(self._buffer.value)
        if face is None:
            return Face.BOLD if pdfium.FPDFText_GetFontWeight(self._handle, index) >= 600 else Face.PLAIN
        return face

    def _load(self, page: pypdfium2.PdfPage) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._get_origin = unchecked("FPDFText_GetCharOrigin")
        self._get_matrix = unchecked("FPDFText_GetMatrix")
        self._get_size = unchecked("FPDFText_GetFontSize", ctypes.c_double)
        self._get_font = unchecked("FPDFText_GetFontInfo")
        text = _SPACES.sub(" ", _characters(self._handle))
        self._text, leaders = _LEADER.subn(lambda dots: " " * len(dots[0]), text)
        self.leaders = leaders > 2
        codes = np.frombuffer(f" {self._text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
        inked = (codes != 32) & ((codes < 9) | (codes > 13))
        joined = inked[:-1] & inked[1:] & (codes[:-1] != 2) & (codes[:-1] != 0xFFFE)
        self._starts: list[int] = np.flatnonzero(inked[1:] & ~joined).tolist()
        self._lasts: list[int] = (np.flatnonzero(inked[:-1] & ~joined) - 1).tolist()

    def _turns_at(self, index: int) -> float:
        """The quarter turns clockwise that would stand a character upright."""
        self._get_matrix(self._handle, index, self._matrix)
        turns = math.atan2(self._matrix[1], self._matrix[0]) / (math.pi / 2)
        return (turns + 2 * (self._get_size(self._handle, index) < 0)) % 4 if math.isfinite(turns) else 0

    def _usual_turns(self, default: int) -> int:
        sample = [self._turns_at(index) for index in self._starts[:: len(self._starts) // 9 + 1]]
        votes = Counter(round(turns) % 4 for turns in sample if abs(turns - round(turns)) < 0.1)
        return votes.most_common(1)[0][0] if votes else default

    def _is_sideways(self, index: int) -> bool:
        return 0.1 < (self._turns_at(index) - self._upright) % 4 < 3.9

    def _boxes_of(self, indexes: list[int]) -> Floats:
        boxes = measured(unchecked("FPDFText_GetLooseCharBox"), indexes, pointers=1, owner=self._handle)
        return transform(boxes, self.to_upright)

    def _measure(self, page: pypdfium2.PdfPage) -> None:
        starts, lasts, text = self._starts, self._lasts, self._text
        both = self._boxes_of(starts + lasts)
        first, last = both[: len(starts)], both[len(starts) :]
        self.words = [text[start : end + 1] for start, end in zip(starts, lasts, strict=True)]
        self.boxes = first.copy()
        self.boxes[:, 2] = np.maximum(first[:, 2], last[:, 2])
        height = first[:, 3] - first[:, 1]
        odd = (
            (np.abs(first[:, 3] - last[:, 3]) > 0.25 * height)
            | (last[:, 0] < first[:, 0] - 0.1)
            | (last[:, 0] - first[:, 0] > 1.1 * height * (np.array(lasts) - starts))
        )
        for kerned in _KERNED_SPACE.finditer(text):
            odd[bisect_right(starts, kerned.start()) - 1] = True
        slanted = np.flatnonzero(last[:, 2] - last[:, 0] > 0.48 * height).tolist() if "f " in text else []
        last_effs = [lasts[word] for word in slanted if text[lasts[word]] == "f"]
        if odd.any():
            self._look_closer(np.flatnonzero(odd).tolist())
        if last_effs and pdfium.FPDFPage_CountObjects(page.raw) > len(starts):
            self._restore_doubled(page, last_effs)
        self._mend_split_words()
        self._unknown = 0
        if _UNUSUAL.search(" ".join(self.words)):
            self.words = [self._spelled(word) for word in self.words]

    def _look_closer(self, odd: list[int]) -> None:
        """Set sideways words apart, and cut those that hide a superscript or a jump to another place."""
        boxes = self.boxes.tolist()
        turned: dict[int, tuple[str, Floats]] = {}
        for word in odd:
            for step in (1, -1):  # single letters beside a sideways word do not look odd themselves
                at = word if step == 1 else word - 1
                while 0 <= at < len(boxes) and at not in turned and self._is_sideways(self._starts[at]):
                    glyphs = self._boxes_of([self._starts[at], self._lasts[at]])
                    turned[at] = self.words[at], np.concatenate([glyphs[:, :2].min(0), glyphs[:, 2:].max(0)])
                    at += step
        self.sideways = [turned[word] for word in sorted(turned)]
        for word in sorted({*odd, *turned}, reverse=True):
            pieces = [] if word in turned else self._cut(self._starts[word], self._lasts[word])
            self._starts[word : word + 1] = [start for start, _, _ in pieces]
            self.words[word : word + 1] = [text for _, text, _ in pieces]
            boxes[word : word + 1] = [box for _, _, box in pieces]
        self.boxes = np.array(boxes).reshape(-1, 4)

    def _cut(self, start: int, last: int) -> list[tuple[int, str, list[float]]]:
        glyphs = self._boxes_of(list(range(start, last + 1))).tolist()
        text = self._text[start : last + 1]
        cuts, raised = [0], set()
        for at, (before, glyph) in enumerate(pairwise(glyphs), 1):
            heights = before[3] - before[1], glyph[3] - glyph[1]
            height, rise = max(heights), before[3] - glyph[3]
            if (
                abs(rise) > 0.75 * height
                or glyph[0] - before[2] > 0.8 * height
                or before[0] - glyph[2] > 2 * height
                or (
                    at > 1
                    and _KERNED_SPACE.match(text, at)
                    and glyph[0] - before[2] > before[0] - glyphs[at - 2][2] + 0.1 * height
                )
            ):
                cuts.append(at)
            elif rise > 0.25 * height and heights[1] < 0.9 * height and text[at].isdigit():
                cuts.append(at)
                raised.add(at)
            elif -rise > 0.25 * height and heights[0] < 0.9 * height and text[:at].isdigit():
                raised.add(cuts[-1])
                cuts.append(at)
        pieces = []
        for begin, end in pairwise([*cuts, len(glyphs)]):
            piece = superscript(text[begin:end]) if begin in raised else text[begin:end]
            sides = [side for glyph in glyphs[begin:end] for side in glyph[::2]]
            pieces.append((start + begin, piece, [min(sides), glyphs[begin][1], max(sides), glyphs[begin][3]]))
        return pieces

    def _mend_split_words(self) -> None:
        """Drop a space that was never typed, as a link's anchor leaves in "Balance Shee t"."""
        before, after = self.boxes[:-1], self.boxes[1:]
        gaps = (after[:, 0] - before[:, 2]) / np.maximum(before[:, 3] - before[:, 1], 0.1)
        usual = np.maximum(gaps, np.roll(gaps, 1))[:-1]  # of the two spaces before
        narrow = (np.abs(gaps[1:]) < 0.19) & (gaps[1:] < 0.85 * usual)
        for at in reversed((np.flatnonzero(narrow) + 1).tolist()):
            end, rest = self.words[at][-1], self.words[at + 1]
            if not (end.isalpha() and rest[0].islower()) or end == "f" or rest[0] in "fj":  # these overhang
                continue
            stray = len(rest) == 1 and rest not in "aiy" and len(self.words[at]) > 3
            if self._follows_guessed_space(at + 1) and (stray or not self._follows_guessed_space(at)):
                self._join(at)

    def _restore_doubled(self, page: pypdfium2.PdfPage, indexes: list[int]) -> None:
        """Where letters are drawn singly, pdfium drops the second italic f of "affect" as an overprint."""
        owner = unchecked("FPDFText_GetTextObject", ctypes.c_void_p)
        pairs = with_successors(page, [owner(self._handle, index) for index in indexes], self.to_upright)
        for index, (first, second) in zip(reversed(indexes), reversed(pairs), strict=True):
            shift, width = second - first, first[2] - first[0]
            same_glyph = np.abs(shift - (shift[0], 0, shift[0], 0)).max() < 0.02 * width
            at = bisect_right(self._starts, index) - 1
            if same_glyph and 0.25 * width < shift[0] < 0.6 * width and at >= 0 and self.words[at].endswith("f"):
                self.words[at] += "f"
                if at + 1 < len(self.words) and -width < self.boxes[at + 1, 0] - second[2] < 0:
                    self._join(at)

    def _join(self, word: int) -> None:
        self.words[word] += self.words.pop(word + 1)
        del self._starts[word + 1]
        self.boxes[word, 2] = self.boxes[word + 1, 2]
        self.boxes = np.delete(self.boxes, word + 1, axis=0)

    def _follows_guessed_space(self, word: int) -> bool:
        return bool(unchecked("FPDFText_IsGenerated")(self._handle, self._starts[word] - 1))

    def _spelled(self, word: str) -> str:
        if not _UNUSUAL.search(word):
            return word
        word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        word = _UNUSUAL.sub(lambda found: _PLAIN_FORMS.get(found[0], "\ufffd"), word)
        self._unknown += word.count("\ufffd")
        return word[:-1].replace("\xad", "") + word[-1]

    def sideways_runs(self, first_word: int) -> tuple[list[str], list[Run]]:
        """The sideways words, to be numbered from `first_word`, and a run for each stretch of them."""
        words = [self._spelled(word) for word, _ in self.sideways]
        runs: list[Run] = []
        previous = None
        for number, (word, (_, box)) in enumerate(zip(words, self.sideways, strict=True), first_word):
            size = float(min(box[2:] - box[:2]))
            if previous is not None and max(*(box[:2] - previous[2:]), *(previous[:2] - box[2:])) < 2 * size:
                runs[-1].text += f" {word}"
                runs[-1].words = range(runs[-1].words.start, number + 1)
            else:
                left, _, right, bottom = box.tolist()
                runs.append(Run(word, left, right, bottom, size, Face.PLAIN, range(number, number + 1)))
            previous = box
        return words, runs


def _characters(handle: Any) -> str:
    """The text of a page, with one code point for each of pdfium's character indexes."""
    count = max(pdfium.FPDFText_CountChars(handle), 0)
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = pdfium.FPDFText_GetText(handle, 0, count, buffer) - 1 if count else 0
    text = ctypes.string_at(buffer, 2 * max(written, 0)).decode("utf-16-le", "surrogatepass")
    if len(text) == written == count:
        return text
    codes = map(unchecked("FPDFText_GetUnicode"), repeat(handle), range(count))
    return "".join([chr(code) if 0 <= code <= 0x10FFFF else "\ufffd" for code in codes])


@lru_cache(maxsize=1024)
def _face_named(font: bytes) -> Face | None:
    """None if the name says nothing, as "CIDFont+F2" does."""
    if _BOLD.search(font):
        return Face.BOLD
    if _ITALIC.search(font):
        return Face.ITALIC
    return Face.PLAIN if re.search(rb"[A-Za-z]{4}|CM", font.rpartition(b"+")[2]) else None
