"""Which of a template's words mean which of ours. In doubt nothing matches, and the user is told."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from citeboard.outputs.deliverables.sheets.layout import Column

_SMALL_WORDS = "a an and any are be by do does for how in is it of on or the there this to under what when which who"
_ROLES = {
    "source": "source ref reference section clause citation locator location page where",
    "quote": "quote quotation provision wording text language extract excerpt says evidence position",
}
_OTHER_NAMES = {
    "No.": "no number item id",
    "Term": "term topic subject provision issue point item",
    "Topic": "topic subject issue point item",
    "Status": "status result outcome type category kind conformity",
    "Kind": "kind type category issue finding",
    "Priority": "priority severity risk importance materiality significance level rating",
    "Finding": "finding comment note description explanation analysis detail observation discrepancy deviation",
    "Baseline": "baseline term sheet agreed original previous prior old",
    "Draft": "draft revised new current latest agreement",
    "Favours": "favours favors favoured favored party benefits",
    "Document": "document file contract agreement name title",
}
_SAME_CHOICES = (
    "changed differs different deviates deviation discrepancy modified nonconforming inconsistent mismatch",
    "conforming conforms consistent matches match same ok",
    "omitted missing omission deleted removed",
    "added new addition additional",
    "review check unclear undecided",
    "critical high major",
    "medium moderate",
    "low minor",
)
NUMBERING = ("no", "#", "number", "item no", "item #")


@lru_cache(maxsize=4096)
def key(words: str) -> str:
    """What is the same however a label is spaced, capitalised and punctuated."""
    return " ".join(re.findall(r"\w+(?:\.\d+)*|[#%$€£]", normalize("NFKC", words).casefold()))


def matched(headers: Mapping[int, str], columns: Sequence[Column]) -> dict[int, int]:
    """For each of the template's columns that has one, the index of ours."""
    scores = [
        (score, across, index)
        for across, header in headers.items()
        for index, column in enumerate(columns)
        if (score := _score(header, column))
    ]
    found: dict[int, int] = {}
    for score, across, index in sorted(scores, key=lambda one: -one[0]):
        rivals = [other for same, at, other in scores if (same, at) == (score, across) and other not in found.values()]
        if across not in found and index in rivals and (len(rivals) == 1 or is_exact(headers[across], columns[index])):
            found[across] = index
    return found


def is_exact(header: str, column: Column) -> bool:
    return key(header) == key(column.name)


def names_field(cell: str, label: str) -> int:
    """2 if the cell is the label, 1 if it is a prompt that begins with it ("Draft reviewed:"), otherwise 0."""
    if key(cell) == key(label):
        return 2 * bool(key(label))
    return int(cell.endswith(":") and key(cell).rpartition(" ")[0] == key(label) and key(cell).endswith("ed"))


def chosen(words: str, choices: Sequence[str]) -> str | None:
    """The entry of a drop-down list that says the same."""
    alike = [key(words), *(word for group in _SAME_CHOICES if key(words) in group.split() for word in group.split())]
    if key(words) == "high":  # which must not be raised
        alike.remove("critical")
    return next(
        (choice for word in alike for choice in choices if key(choice.replace("-", "")) == word or key(choice) == word),
        None,
    )


def _score(header: str, column: Column) -> float:
    if is_exact(header, column):
        return 4
    subject = column.of if column.role in ("source", "quote", "remarks") else column.name
    own, role = _terms(subject), "quote" if column.role == "wording" else column.role
    known = own | _terms(f"{column.alias} {_OTHER_NAMES.get(subject, '')}")
    if key(header) == "#":
        return 3 * (column.name == "No.")
    roles = [name for name, words in _ROLES.items() if _terms(header) & _terms(words)]
    best = 0.0
    for place, name in enumerate(re.split(r"[/(]", header)):
        terms = _terms(name)
        if (
            column.role in ("value", "wording")
            and terms
            and terms <= known
            and not (place == 0 and "/" in header and roles)
        ):
            best = max(best, 2 + len(terms & own) / len(terms | own) - place / 10)
        if roles[:1] == [role]:
            terms -= _terms(" ".join(_ROLES.values()))
            if terms and terms <= known:
                best = max(best, 2 + len(terms & own) / len(terms | own) - place / 10)
            elif not terms and _terms(header) <= _terms(" ".join(_ROLES.values())):
                best = max(best, 1 if subject else 2.5)
    return best


@lru_cache(maxsize=4096)
def _terms(words: str) -> frozenset[str]:
    kept = set(key(words.replace("_", " ")).split()) - set(_SMALL_WORDS.split())
    return frozenset(word.removesuffix("s") for word in kept)
