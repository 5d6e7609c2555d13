"""The scorers that need no judge. They read an answer's first line, so that saying more never helps."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from statistics import fmean
from string import ascii_lowercase
from typing import NamedTuple

from citeboard.evaluation.rubrics import Rubric
from citeboard.evaluation.studies.design import Scorer
from citeboard.evaluation.studies.figures import as_date, figures, is_near, is_same_date
from citeboard.records.errors import Error
from citeboard.text.folding import fold

_CITATIONS_COUNTED = 5
_SHORTEST_RUN = 4  # words; fewer in a row are in any text
_LETTER = re.compile(
    r"(?:(?:the )?(?:correct )?(?:answer|option|choice)(?: is)?:? )?\(?([a-z])(?:$|[).:,](?: |$)| [-(])"
)
_HEDGE = re.compile(r"\)?(?:,|,? or|,? and) \(?[a-z](?:$|[).,]| or | and )")


class Evidence(NamedTuple):
    quote: str
    document: str = ""


class Key(NamedTuple):
    """What a case is scored by."""

    scorers: tuple[Scorer, ...]
    expected: tuple[str, ...] = ()  # any one of them is right
    is_unanswerable: bool = False
    choices: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    rubric: Rubric | None = None
    tolerance: float = 0
    overlap: float = 0
    pass_mark: float = 1


class Reply(NamedTuple):
    """What is scored of an answer."""

    state: str | None = None
    line: str = ""
    citations: tuple[Evidence, ...] = ()


def check_key(key: Key, place: str) -> None:
    """A case that nothing could pass is refused before anything is spent on it."""
    for scorer in () if key.is_unanswerable else key.scorers:
        name, given = {"citation": ("evidence", key.evidence), "rubric": ("rubric", key.rubric)}.get(
            scorer, ("expected", key.expected)
        )
        if not given:
            raise Error(f"{place} has no “{name}” for the {scorer} scorer. Give it in a column of that name.")
        for expected in key.expected:
            if scorer in ("exact", "contains", "numeric") and (day := as_date(expected)) and day.ambiguous:
                raise Error(f"{place} expects “{expected}”, which may be day or month first. Write it like 9 May 2025.")
            if scorer == "numeric" and (len(found := figures(expected)) != 1 or found[0].ambiguous):
                raise Error(
                    f"{place} expects “{expected}”, which is not one clear figure or date. "
                    "Write it like 1234.5 or 9 May 2025."
                )
            if scorer == "choice" and not _chosen(expected, key.choices):
                raise Error(f"{place} expects “{expected}”, which is none of its choices. Give the letter.")


def passes(scorer: Scorer, key: Key, question: str, reply: Reply) -> bool:
    has_declined = reply.state in ("not_found", "absent") or (key.is_unanswerable and reply.state == "unread")
    if key.is_unanswerable or has_declined:
        return key.is_unanswerable and has_declined
    if scorer == "citation":
        cited = reply.citations[:_CITATIONS_COUNTED]
        return fmean(_share_cited(evidence, cited) for evidence in key.evidence) >= key.overlap
    return any(_matches(scorer, key, expected, question, reply.line) for expected in key.expected)


def folded(text: str) -> str:
    """Signs and decimal marks stay: -5 is not 5, nor 1.5 15."""
    return " ".join(_fold(text).split()).lstrip("\"'* ").rstrip("\"'*.! ")


def _matches(scorer: Scorer, key: Key, expected: str, question: str, line: str) -> bool:
    if scorer == "numeric":
        return is_near(figures(expected)[0], question, line, key.tolerance)
    if scorer == "choice":
        return _chosen(line, key.choices) == _chosen(expected, key.choices)
    if day := as_date(expected):  # a spreadsheet does not keep its spelling
        given = figures(line) if scorer == "contains" else filter(None, [as_date(line)])
        if any(is_same_date(one, day) for one in given):
            return True
    if scorer == "contains":
        whole = rf"(?<!\w)(?!(?<=\d[.,])\d|(?<=\W-)\d){re.escape(folded(expected))}(?!\w|(?<=\d)[.,]\d)"
        return re.search(whole, f" {folded(line)}") is not None
    return folded(line) == folded(expected)


def _chosen(text: str, choices: Sequence[str]) -> str:
    letters = ascii_lowercase[: len(choices) or None]
    if (plain := folded(text)) in choices and plain not in list(letters):
        return letters[choices.index(plain)]
    found = _LETTER.match(plain)
    return found[1] if found and found[1] in letters and not _HEDGE.match(plain, found.end(1)) else ""


def _share_cited(evidence: Evidence, citations: Sequence[Evidence]) -> float:
    wanted, covered = _words(evidence.quote), set[int]()
    for citation in citations:
        if not evidence.document or f"/{evidence.document.rpartition('/')[2]}/" in f"/{citation.document}/":
            runs = SequenceMatcher(None, wanted, _words(citation.quote), autojunk=False).get_matching_blocks()
            least = min(_SHORTEST_RUN, len(wanted))
            covered.update(at for run in runs if run.size >= least for at in range(run.a, run.a + run.size))
    return len(covered) / len(wanted)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _fold(text))


def _fold(text: str) -> str:
    return fold(unicodedata.normalize("NFC", text))
