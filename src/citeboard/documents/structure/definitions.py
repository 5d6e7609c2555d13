"""Finds defined terms, and the words that define them."""

import re
from collections.abc import Iterator

from citeboard.documents.passages import fold, passages_in
from citeboard.documents.structure import headings
from citeboard.documents.structure.markers import read_marker
from citeboard.records.content import UNSPOKEN, Content, Definition, Kind, Passage

_QUOTED = re.compile(r"""[“"‘'「](?<![\w.,)].)\ ?([^\s“”"‘'」)][^“”"」]{0,78}?)\ ?(?:[”"」]|[’'](?!\w))""")
_DEFINES = r"""(?:(?:shall|will)\s+(?:each\s+)?)?
    (?:means?|(?:has|have)\s+the\s+(?:\w+\s+)?meanings?|refers?\s+to|(?:is|are|be)\s+defined\s+(?:as|in)|denotes?)\b"""
_MEANS = re.compile(
    rf"""[*_]{{0,2}} (?:,?\s*+(?:or|and)?\s*+(?:the\s+(?:sign\s+)?)?[“"][^“”"]{{1,60}}[”"][*_]{{0,2}}){{0,5}}
    (?:,?\s*\(?(?:of|as|with|when|for|in)\b[^.;:“”"]{{1,120}}?)? [,:)]?\s* (?:{_DEFINES}|是指|系指|指|とは)""",
    re.VERBOSE,
)
_GLOSSED = re.compile(r"[*_]{0,2}\s*(?:[:|–—-]\s|(?:shall\s+)?(?:is|are|be|includes?|consists?)\b)")
_NAMES_IT = re.compile(
    r"""(?: \( | （ | 简称
          | \b(?:the|this|an?|each|as|called|collectively|together|individually|hereinafter|hereafter|herein|or|and
                |its|your|our|their)[,:]?
          | , ) \s*[*_]{0,2}$""",
    re.VERBOSE | re.IGNORECASE,
)
_REFERRED_TO = re.compile(r"\b(?:referred\s+to|known|called|designated|hereinafter)\b[^.;]{0,70}$")
_MERELY_MENTIONED = re.compile(r"\s*\(?(?:as\s+(?:defined|such\s+term|that\s+term)|within\s+the\s+meaning)")
_TERM = r"[A-Z][\w&/’'-]{0,30}(?:\ (?:(?:of|and|in|for|to)\ )?[A-Z0-9][\w&/’'-]{0,30}){0,5}"
_UNQUOTED = re.compile(rf"[*_]{{0,2}}({_TERM})[*_”\"]{{0,2}}[,:]?\s+{_DEFINES}", re.VERBOSE)
_LISTED = re.compile(rf"(?:\|\ )?[*_]{{0,2}}({_TERM})[*_]{{0,2}}(?::[*_]{{0,2}}|\s[|–—-])\s+\S")
_BRACKETED = re.compile(
    rf"\((?:(?:hereinafter,?\ (?:referred\ to\ as\ |called\ )?(?:the\ )?|the\ )\**({_TERM})\**|([A-Z]{{2,8}})s?)\)"
)
GLOSSARY = re.compile(r"definition|defined terms|interpretation|glossary|abbreviations", re.IGNORECASE)
_NOT_TERMS = frozenset({"This", "That", "It", "Which", "These", "Such", "Term", "Terms", "The", "We", "References"})
_LONGEST_DEFINITION = 60  # passages


def find_definitions(content: Content) -> list[Definition]:
    # An entry opens its passage and may run on over later ones. Any other term is defined by the passage it is in.
    entries: dict[int, list[str]] = {}
    found: list[Definition] = []
    for index, term, is_entry in (*_quoted(content), *_unquoted(content), *_bracketed(content)):
        passage = content.passages[index]
        if passage.kind in UNSPOKEN or not any(map(str.isalpha, term)):
            continue
        if is_entry:
            entries.setdefault(index, []).append(term)
        else:
            found.append(Definition(term, passage.start, passage.end))
    for index, terms in entries.items():
        end = _entry_end(content, index, entries)
        found += [Definition(term, content.passages[index].start, end) for term in terms]
    unique = {(definition.start, definition.term): definition for definition in found}
    return sorted(unique.values(), key=lambda definition: definition.start)


def quoted_terms(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    for match in _QUOTED.finditer(text, start, end):
        if (term := fold(match[1]).strip("*_,.;: ")) and term.count(" ") < 9:
            yield term, match.start(), match.end()


def entry_term(text: str, passage: Passage) -> str:
    """The term that an unnumbered passage opens by defining, if it does."""
    start = passage.start + (2 if text.startswith("**", passage.start) else 0)
    if quoted := _QUOTED.match(text, start, passage.end):
        is_defined = _MEANS.match(text, quoted.end()) or _GLOSSED.match(text, quoted.end(), passage.end)
        return fold(quoted[1]).strip("*_,.;: ") if is_defined else ""
    unquoted = _UNQUOTED.match(text, passage.start, passage.end)
    return unquoted[1] if unquoted and unquoted[1] not in _NOT_TERMS and not unquoted[1].startswith("The ") else ""


def _quoted(content: Content) -> Iterator[tuple[int, str, bool]]:
    text = content.text
    for term, start, end in quoted_terms(text, 0, len(text)):
        touched = passages_in(content, start, start)
        if not touched:
            continue
        passage = content.passages[touched[0]]
        before = text[max(passage.start, start - 200) : start]
        is_first = _opens(text, passage, start)
        if _MEANS.match(text, end) or (is_first and _GLOSSED.match(text, end, passage.end)):
            is_alias = before.lstrip("*_")[:1] in ("“", '"') and len(before) < 100
            yield touched[0], term, is_first or is_alias
        elif _NAMES_IT.search(before[-20:]) and not _MERELY_MENTIONED.match(text, end):
            is_bracketed = max(before.rfind("("), before.rfind("（")) >= 0 and _is_in_brackets(before)
            if (is_bracketed or _REFERRED_TO.search(before[-100:])) and not before.endswith(("e.g., ", "such as ")):
                yield touched[0], term, False


def _is_in_brackets(before: str) -> bool:
    depth = 0
    for bracket in reversed(re.findall(r"[()（）]", before)):
        depth += 1 if bracket in ")）" else -1
        if depth < 0:
            return True
    return False


def _opens(text: str, passage: Passage, start: int) -> bool:
    if start - passage.start > 30:
        return False
    return text[_after_number(text, passage) : start].strip("*_|-• \t").lower() in ("", "the term", "a", "an", "the")


def _after_number(text: str, passage: Passage) -> int:
    marker = read_marker(text, passage.start, passage.end)
    return marker.end if marker else passage.start


def _unquoted(content: Content) -> Iterator[tuple[int, str, bool]]:
    text, sections = content.text, content.sections
    in_glossary: list[bool] = []
    for section in sections:
        is_below = section.parent is not None and in_glossary[section.parent]
        in_glossary.append(is_below or bool(GLOSSARY.search(section.heading)))
    for index, passage in enumerate(content.passages):
        block = content.blocks[passage.block]
        is_listed = passage.section is not None and in_glossary[passage.section]
        if block.table is not None:
            columns = content.tables[block.table].columns
            is_listed = is_listed or (len(columns) == 2 and columns[1].lower().startswith(("meaning", "definition")))
            if is_listed and passage.kind is Kind.ROW and len(block.cells) == 2 and passage.start == block.start:
                term = fold(text[block.cells[0].start : block.cells[0].end]).strip('“”"*_:')
                if term[:1].isalpha() and len(term) <= 60:
                    yield index, term, True
        elif passage.kind is Kind.PARAGRAPH and (is_listed or text.find("mean", passage.start, passage.start + 90) > 0):
            start = _after_number(text, passage)
            match = _UNQUOTED.match(text, start, passage.end)
            if not match and is_listed and (start > passage.start or passage.start == block.start):
                match = _LISTED.match(text, start, passage.end)
            if match and match[1] not in _NOT_TERMS:
                yield index, match[1].removeprefix("The "), True
        elif passage.kind is Kind.HEADING and is_listed and text[passage.end - 1] == ":":
            term = headings.clean(text[_after_number(text, passage) : passage.end])
            if not GLOSSARY.search(term):
                yield index, term, True


def _bracketed(content: Content) -> Iterator[tuple[int, str, bool]]:
    """(the Supplier), and an abbreviation after the words that it stands for."""
    text = content.text
    spelled_out = set()
    for match in _BRACKETED.finditer(text):
        if short := match[2]:
            words = re.split(r"[\s-]+", text[max(0, match.start() - 120) : match.start()].strip())
            initials = "".join(word[:1] for word in words if word not in ("of", "and", "the", "for", "on", "in"))
            if short in spelled_out or not initials.upper().endswith(short):
                continue
            spelled_out.add(short)
        if touched := passages_in(content, match.start(), match.start()):
            yield touched[0], match[1] or short, False


def _entry_end(content: Content, first: int, entries: dict[int, list[str]]) -> int:
    """An entry runs on through its paragraph and the list that it leads into, up to the next entry."""
    passages = content.passages
    opening = last = passages[first]
    for index in range(first + 1, min(first + _LONGEST_DEFINITION, len(passages))):
        passage = passages[index]
        if passage.kind in (Kind.FURNITURE, Kind.NOTE):
            continue
        if index in entries or (passage.kind is Kind.HEADING and passage.block != last.block):
            break
        is_carried_on = passage.lead_in is not None and passage.lead_in >= first
        is_its_table = passage.kind in (Kind.ROW, Kind.TABLE_HEADER) and opening.kind is not Kind.ROW
        section = content.sections[passage.section] if passage.section is not None else None
        is_new_clause = section is not None and section.start == passage.start
        if not (is_carried_on or is_its_table or (passage.block == last.block and not is_new_clause)):
            break
        last = passage
    return last.end
