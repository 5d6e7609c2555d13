"""Chooses the hits that decide a question, or finds that none does."""

import math
from collections.abc import Iterable, Sequence

from citeboard.search.analysis import stem, terms
from citeboard.search.results import Excerpt, Extract
from citeboard.search.values import Wanted, quantities, values, wanted
from citeboard.search.wording import asks_for_detail, clauses, main_question
from citeboard.text.quantities import find_redactions, same_value

_MOST_CHOSEN = 3
_AS_LIKELY = 3.5  # how far a further hit's score may be behind the best
_AS_COMPLETE = 0.75  # the share of the best hit's coverage that another document's hit needs to stand against it
_ENOUGH_WORDS = 0.4  # the coverage that is asked for when there are no models
_BENEFIT_OF_DOUBT = 0.5
_UNRELATED, _NO_ANSWER, _USUAL_ANSWER = -11.0, 0.0, 12.0  # on the reranker's and the reader's scales


def deciding(question: str, excerpts: Sequence[Excerpt], *, expected: bool = True) -> Extract:
    """`excerpts` are best first. A question after a figure, date or name is answered only by a hit that has one.

    Someone who asks one question has `expected` an answer. A table puts every question to every document, and most
    documents lack most clauses, so a cell needs better evidence.
    """
    asked = main_question(question)
    kind = wanted(asked)
    candidates = [
        index
        for index, excerpt in enumerate(excerpts)
        if kind is None or values(excerpt.text, kind, asked) or find_redactions(excerpt.text)
    ]
    leading = [excerpts[index] for index in candidates[:_MOST_CHOSEN]]
    if not leading or _confidence(asked, leading, excerpts, expected) < 0:
        return Extract("not_found", [])
    if _is_blanked(asked, kind, leading[0].text):
        return Extract("redacted", candidates[:1])
    return Extract("found", _chosen(candidates, excerpts, kind))


def _confidence(question: str, leading: Sequence[Excerpt], excerpts: Sequence[Excerpt], expected: bool) -> float:
    """Roughly the log odds that one of the leading hits answers."""
    coverage = _most(excerpt.coverage for excerpt in leading)
    # Where the subject is best dealt with there is no value, and the hits that have one are about something else.
    passed_over = _most(excerpt.coverage for excerpt in excerpts) - coverage
    missing = set(leading[0].missing)
    unknown = len(missing) / max(len(set(terms(question))), len(missing), 1)
    lacks_name = bool(missing & _names(question))
    if all(excerpt.similarity is None for excerpt in excerpts):
        return 10 * (coverage - _ENOUGH_WORDS) - 3 * passed_over - 2 * lacks_name

    presence = _most((excerpt.presence for excerpt in leading), -math.inf)
    if leading[0].presence is not None and not (expected and asks_for_detail(question)):
        return presence + _BENEFIT_OF_DOUBT * expected
    similarity = _most(excerpt.similarity for excerpt in leading)
    relevance = _most((excerpt.relevance for excerpt in leading), _UNRELATED)
    if not asks_for_detail(question):
        return -0.75 + 4 * coverage + 3.5 * similarity + 0.05 * relevance - 3 * unknown - 2 * lacks_name
    outranked = _most((excerpt.relevance for excerpt in excerpts), _UNRELATED) - relevance
    answer = max(
        _most([excerpt.relevance], _UNRELATED) + _most([excerpt.answerability], _NO_ANSWER) - _USUAL_ANSWER
        for excerpt in leading
    )
    # In "what is the …?" an unknown word is the very thing asked for; elsewhere it is often a verb put another way.
    lacking = 2 * lacks_name + 4 * unknown * question.lower().startswith(("what is", "what was"))
    by_meaning = -1.0 + 4 * similarity + 0.1 * answer - 0.2 * outranked - lacking
    return max(by_meaning, presence - 2 * lacks_name) - 3 * passed_over


def _most(scores: Iterable[float | None], otherwise: float = 0.0) -> float:
    return max((score for score in scores if score is not None), default=otherwise)


def _names(question: str) -> set[str]:
    spoken = (word for clause in clauses(question.split()) for word in clause.words)
    return {stem(word.text) for word in spoken if word.proper and word.text.isalpha()}


def _is_blanked(question: str, kind: Wanted | None, text: str) -> bool:
    """A question that the clause itself answers ("is there a cap?") does not need the value."""
    if not find_redactions(text):
        return False
    if kind is None:
        return question.lower().startswith("what") and not values(text, Wanted.FIGURE, question)
    return not values(text, kind, question)


def _chosen(candidates: Sequence[int], excerpts: Sequence[Excerpt], kind: Wanted | None) -> list[int]:
    """The best hit, another document's that says otherwise, and then those that are nearly as likely."""
    best = excerpts[candidates[0]]
    rivals = [index for index in candidates if _stands_against(excerpts[index], best, kind)]
    close = [index for index in candidates if excerpts[index].score >= best.score - _AS_LIKELY]
    chosen: list[int] = []
    for index in [candidates[0], *rivals[:1], *close]:
        if not any(_repeats(excerpts[index], excerpts[other]) for other in chosen):
            chosen.append(index)
    return sorted(chosen[:_MOST_CHOSEN])


def _stands_against(excerpt: Excerpt, best: Excerpt, kind: Wanted | None) -> bool:
    """Whether another document speaks to the same point with another value, as an amendment or a draft does."""
    if excerpt.source == best.source or excerpt.coverage < max(_AS_COMPLETE * best.coverage, _ENOUGH_WORDS):
        return False
    if kind is None or kind is Wanted.NAME:
        return excerpt.coverage >= best.coverage and excerpt.score >= best.score - 2 * _AS_LIKELY
    ours = quantities(best.text, kind)
    return any(not any(same_value(one, other) for other in ours) for one in quantities(excerpt.text, kind))


def _repeats(excerpt: Excerpt, other: Excerpt) -> bool:
    """A changed figure or "not" is no repetition, so the words must be the very same."""
    return excerpt.text.casefold() == other.text.casefold()
