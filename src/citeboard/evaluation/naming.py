"""The names of the files that a task asks for."""

import re
from collections.abc import Collection, Iterable

DEFAULT = "response.md"
_ENDING = r"\.(?:docx?|xlsx?|xlsm|pptx?|pdf|md|txt|csv|tsv|json|html?|eml|rtf|odt|xml|ya?ml|png)"
_NAME = re.compile(
    rf"""
      (?: [`"“] | \*\* | (?<!\w)['‘] ) (?P<quoted> [^\s`"“”*'‘’] [^\n`"“”*'‘’]{{0,120}}? {_ENDING} ) (?=[.,]?[`"”*'’])
    | (?<![\w@/\\.:&+-]) (?P<bare> (?!www\.) [/~.\w] [\w/\\.&+-]{{0,200}} {_ENDING} ) (?![\w@/-]|\.\w)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OUTPUT_SECTION = re.compile(
    r"(?:^[#*_ \t]*|\#+\s*)(?:outputs?|deliverables?)(?:\sfiles?)?[*_ ]*(?::|$)(.*?)(?=^\s*\#|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_FILLER = r"(?:\s(?:the|our|an?|attached|file|template|document))*[\s(`\"“'‘*]*$"
_READ = re.compile(
    rf"\b(?:attached|enclosed|see|read|review|from|against|using|per|based\son|according\sto){_FILLER}", re.I
)
_WRITTEN = re.compile(r"\b(?:(?:save|deliver|return|write|output)\b[^.]{0,60}\bas|output:?)[\s`\"“'‘*]*$", re.I)
_TITLE_WORDS = re.compile(r"(?:\b(?:called|named|titled|entitled|as)|:|\n\s*[-*•]) +((?:[A-Z][\w&-]* ){1,5})$")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff]')
_LONGEST = 200  # bytes


def deliverables_in(instructions: str, inputs: Collection[str]) -> list[str]:
    """`inputs` are the names of the task's documents, in lower case."""
    for text, is_listed in (("\n".join(_OUTPUT_SECTION.findall(instructions)), True), (instructions, False)):
        named = [_with_lead(match, text) for match in _NAME.finditer(text)]
        wanted = [name for name, before in named if _is_output(name, before, inputs)]
        if found := safe_names(wanted or [name for name, before in named if is_listed and not _READ.search(before)]):
            return found
    return [DEFAULT]


def safe_names(names: Iterable[str]) -> list[str]:
    """Each once, and without folders, so that none leads out of the output folder."""
    found: dict[str, str] = {}
    for name in names:
        plain = _UNSAFE.sub("_", _last_part(name)).strip(". ")
        stem, dot, ending = plain.rpartition(".") if "." in plain else (plain, ".", "md")
        if stem:
            plain = stem.encode()[:_LONGEST].decode(errors="ignore") + dot + ending[:20]
            found.setdefault(plain.casefold(), plain)
    return list(found.values())


def _with_lead(match: re.Match[str], text: str) -> tuple[str, str]:
    """A name and the words before it. "Cover Note.docx" needs no quotation marks where its start is plain."""
    name, before = match["quoted"] or match["bare"], text[: match.start()][-90:]
    if match["bare"] and name[0].isupper() and (words := _TITLE_WORDS.search(before)):
        return words[1] + name, before[: words.start(1)]
    return name, before


def _is_output(name: str, before: str, inputs: Collection[str]) -> bool:
    is_input = _last_part(name).casefold() in inputs or bool(_READ.search(before))
    # A name with spaces, written without quotation marks, is met by its last word.
    is_input = is_input or any(" " in one and f"{before}{name}".casefold().endswith(one) for one in inputs)
    return not is_input or bool(_WRITTEN.search(before))


def _last_part(name: str) -> str:
    return re.split(r"[/\\]", name)[-1]
