"""Whether a document has a clause at all.

Someone who asks one question expects an answer. A table puts every question to every document, and most documents
lack most clauses, so a cell needs better evidence than an answer does.
"""

from collections.abc import Sequence
from functools import lru_cache

from citeboard.search import Excerpt, Models, terms
from citeboard.search.analysis import stem
from citeboard.search.wording import subject_words

# The weights of a logistic fit, rounded.
_COVERAGE, _KEY_WORDS, _SIMILARITY, _LEAD = 1.6, 2.2, 2.4, 0.2
_ENOUGH = 4.0
_ALSO_RAN = 8  # the index of the hit that the best one's lead is measured against
_USUAL_LEAD = 5.0  # for a document too short to have so many hits


def is_present(question: str, excerpts: Sequence[Excerpt], chosen: Sequence[int], models: Models) -> bool:
    """Without the models there is nothing to add to the verdict of search."""
    if not (chosen and models.available):
        return bool(chosen)
    best = [excerpts[index] for index in chosen]
    lead = best[0].score - excerpts[_ALSO_RAN].score if len(excerpts) > _ALSO_RAN else _USUAL_LEAD
    shares = _key_words(question, models)
    said = [set(terms(" ".join((one.text, *one.headings)))) for one in best]
    evidence = (
        _COVERAGE * max(one.coverage for one in best)
        + _KEY_WORDS * max(sum(share for term, share in shares.items() if term in held) for held in said)
        + _SIMILARITY * max(one.similarity or 0 for one in best)
        + _LEAD * lead
    )
    return evidence > _ENOUGH


@lru_cache(maxsize=256)
def _key_words(question: str, models: Models) -> dict[str, float]:
    """Each term's share of the question's meaning: in "Must code be put in escrow?", "put" has next to none."""
    spelled = {stem(word): word for word in subject_words(question)}
    vectors = models.embed([question, *spelled.values()])
    weights = [max(float(cosine), 0.01) ** 2 for cosine in vectors[1:] @ vectors[0]]
    return {term: weight / sum(weights) for term, weight in zip(spelled, weights, strict=True)}
