"""Splits a term sheet or letter into its terms."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from citeboard.checks.comparison.excerpts import clipped
from citeboard.checks.comparison.values import Value, is_firm, values_in
from citeboard.documents.passages import fold, words_start
from citeboard.documents.places import heading_path
from citeboard.documents.structure.sentences import is_finished, sentence_starts
from citeboard.records.content import UNSPOKEN, Content, Kind, Passage

_NO_TERMS = UNSPOKEN | {Kind.TITLE, Kind.TABLE_HEADER, Kind.QUOTED}
_LONGEST_LABEL = 60
_SHORTEST_PART = 4  # words
_LABEL = re.compile(r"[-*•_ ]{0,4}(?P<label>[^\W\d_][^:.;\n|]{1,45}?)[*_]{0,2}:[*_]{0,2}\s+(?=\S)")
_ITEM_LINE = re.compile(r"\n\s*(?=\(?\w{1,3}[.)]\s|[-•*]\s)")
_SEMICOLON = re.compile(r";\s+")
_ADDRESSING = re.compile(
    r"""[*_\s]* (?: (?: from | to | cc | bcc | date | dated | sent | subject | re | attention | attn | by
                      | signed | signature | e-?mail | tel | phone ) [*_]* \s* :
                  | dear \b | hi \b | hello \b | ladies\ and | (?: very\ truly\ )? yours \b | sincerely
                  | (?: kind\ | best\ )? regards
                  | (?: accepted | agreed | acknowledged | signed ) (?: \ and\ \w+ )? \ (?: on | by | for ) \b
                ) | .*? (?: /s/ | _{6} )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_COURTESY = re.compile(
    r"""\b(?: thank(?:s|\ you) | look(?:ing)?\ forward | (?:are|am|is)\ (?:very\ )?(?:pleased|delighted|excited|glad)
            | (?:we|I)\ (?:appreciate|enjoyed|hope) | a\ pleasure | do\ not\ hesitate | any\ questions
            | please\ (?:sign|countersign|return) )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_ADDITIONS = re.compile(
    r"""\b(?: (?: no | not | nothing ) \b [^.;]{0,80}? \b (?: add | added ) \b
            | no \ (?: other | further | additional ) \ (?: [\w-]+ \ ){0,2}?
              (?: fee | charge | cost | payment | term | condition | covenant | restriction | obligation ) s? \b
            | (?: complete | exhaustive | closed ) \ list | list \ is \ (?: complete | exhaustive | closed ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_UNDERTAKING = re.compile(r"\b(?:shall|will|must|may|agrees?)\b")


class Term(Struct, frozen=True):
    """One thing that the baseline settles."""

    start: int
    end: int
    words: str
    label: str  # of its row or paragraph
    setting: str  # the heading above that, and the words that lead into it
    values: tuple[Value, ...]
    before: str = ""  # the term before it in its paragraph
    alone: bool = True  # no other term has its label

    @property
    def subject(self) -> str:
        """Its words without its figures."""
        words = self.words
        for value in filter(is_firm, self.values):
            words = words.replace(fold(value.text), " ", 1)
        return words

    @property
    def bars_additions(self) -> bool:
        """Whether it only promises that the draft will hold nothing more."""
        return bool(_NO_ADDITIONS.search(self.words)) and not any(map(is_firm, self.values))

    @property
    def topic(self) -> str:
        if self.label and self.alone:
            return self.label
        return f"{self.label}: {clipped(self.words, 45)}" if self.label else clipped(self.words, 60)


def split_terms(content: Content) -> list[Term]:
    found = [term for passage in content.passages if passage.kind not in _NO_TERMS for term in _terms(content, passage)]
    labels = Counter(term.label for term in found)
    for number, (before, term) in enumerate(pairwise(found), 1):
        if not content.text[before.end : term.start].strip(" "):  # "It", "that test": the last sentence says which
            found[number] = replace(term, before=before.subject)
    return [replace(term, alone=labels[term.label] == 1) for term in found]


def _terms(content: Content, passage: Passage) -> Iterator[Term]:
    text, headings = content.text, [heading for heading in heading_path(content, passage) if heading != content.title]
    label, start = _label(content, passage)
    is_labelled = bool(label)
    if not label and headings and _is_own_heading(content, passage):
        label, is_labelled = headings.pop(), is_finished(text, passage)
    setting = headings[-1:]
    if passage.lead_in is not None:
        lead_in = content.passages[passage.lead_in]
        setting += [] if _ADDRESSING.match(text, lead_in.start, lead_in.end) else [text[lead_in.start : lead_in.end]]
    if (table := content.blocks[passage.block].table) is not None and len(content.tables[table].columns) > 2:
        setting += content.tables[table].columns
    is_addressing = _ADDRESSING.match(text, passage.start, passage.end)
    if (
        is_addressing
        and not _UNDERTAKING.search(text, start, passage.end)
        and not _has_amount(content, start, passage.end)
    ):
        return
    for first, last in _parts(content, start, passage.end):
        words, values = fold(text[first:last]), tuple(values_in(content, first, last))
        if _is_term(words, values, passage, is_labelled):
            cited_from = passage.start if first == start else first
            yield Term(cited_from, last, words, label, clipped(" ".join(setting), 200), values)


def _label(content: Content, passage: Passage) -> tuple[str, int]:
    """What a row's first cell, or the words before a colon, call it; and where the passage's other words begin."""
    block, start = content.blocks[passage.block], words_start(content, passage)
    worded = [cell for cell in block.cells if any(map(str.isalpha, content.text[cell.start : cell.end]))]
    if worded and worded[0] is not block.cells[-1] and worded[0].end - worded[0].start <= _LONGEST_LABEL:
        name, body = content.text[worded[0].start : worded[0].end], block.cells[block.cells.index(worded[0]) + 1]
        if not _has_amount(content, worded[0].start, worded[0].end):
            return fold(name).strip("*_:. "), max(start, body.start)
    match = _LABEL.match(content.text, block.start + block.automatic, block.end)
    if match and len(match["label"].split()) <= 5 and not _UNDERTAKING.search(match["label"]):
        return fold(match["label"]), max(start, match.end())
    return "", start


def _has_amount(content: Content, start: int, end: int) -> bool:
    return any(value.kind in ("money", "percent") for value in values_in(content, start, end))


def _is_own_heading(content: Content, passage: Passage) -> bool:
    """Whether the nearest heading names a short clause, and not a whole part or the letter itself."""
    index = passage.section
    while index is not None and not content.sections[index].heading:
        index = content.sections[index].parent
    return index is not None and content.sections[index].end - content.sections[index].start < 1500


def _parts(content: Content, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Sentences and listed lines; and the limbs of a sentence, where each has a figure and words of its own."""
    text = content.text
    starts = {*sentence_starts(text, start, end), *(line.end() for line in _ITEM_LINE.finditer(text, start, end))}
    for first, last in pairwise([*sorted(starts), end]):
        for joint in _SEMICOLON.finditer(text, first, last):
            if _stands_alone(content, first, joint.start()) and _stands_alone(content, joint.end(), last):
                yield first, joint.start()
                first = joint.end()
        if words := text[first:last].rstrip():
            yield first, first + len(words)


def _stands_alone(content: Content, start: int, end: int) -> bool:
    words = content.text[start:end]
    is_closed = words.count("(") <= words.count(")")
    return is_closed and len(words.split()) >= _SHORTEST_PART and any(map(is_firm, values_in(content, start, end)))


def _is_term(words: str, values: tuple[Value, ...], passage: Passage, is_labelled: bool) -> bool:
    if any(is_firm(value) and value.kind not in ("date", "number") for value in values):
        return True
    if passage.kind is Kind.HEADING or words.endswith(":") or not any(map(str.isalnum, words)):
        return False
    if _COURTESY.search(words) and not _UNDERTAKING.search(words):
        return False
    # A letterhead, an address or a date has hardly a word in lower case.
    plain = sum(word[0].isalpha() and not word[0].isupper() for word in words.split())
    return is_labelled or passage.lead_in is not None or plain >= 2 or words.endswith("。")
