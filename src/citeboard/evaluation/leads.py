"""Whether what a missed criterion asks for was on the task's board: a fault of writing, then, and not of reading."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Literal

from sqlalchemy import Connection

from citeboard.checks.comparison.excerpts import clipped
from citeboard.evaluation.results import Lead
from citeboard.evaluation.rubrics import Criterion
from citeboard.outputs.citing import Presenter
from citeboard.search import terms
from citeboard.store import entries
from citeboard.text.quantities import find_quantities
from citeboard.text.support import unsupported

_GRADING = re.compile(r"\bFAIL\b.*|\bPASS\b(?: if\b)?|\S+\.(?:docx|xlsx|pptx|pdf|eml|txt|md)\b", re.DOTALL)
_CANDIDATES = 8
# Shares of the criterion's words, each weighed by its rarity.
_ENOUGH_WORDS, _ENOUGH_BESIDE_PARTICULARS = 0.4, 0.2


class Leads:
    """An entry holds a fact if, with its quotes, it has most of its figures and names, and enough of its words."""

    def __init__(self, db: Connection, documents: Collection[int], rubric: Sequence[Criterion]) -> None:
        presenter, self._leads, self._texts = Presenter(db), list[Lead](), list[str]()
        for entry in {entry.id: entry for entry in entries.listed(db)}.values():
            if entry.cited and all(ground.document in documents for ground in entry.cited):
                quotes = (presenter.content(one.version).text[one.start : one.end] for one in entry.cited)
                self._leads.append(Lead(id=entry.id, text=clipped(entry.text, 300)))
                self._texts.append("\n".join([entry.text, *quotes]))
        self._terms = [set(terms(text)) for text in self._texts]
        self._holders = Counter(term for held in self._terms for term in held)
        # The words of most criteria say how to grade, not what is so.
        used = Counter(term for criterion in rubric for term in set(terms(criterion.text)))
        self._formula = {term for term, count in used.items() if count > max(len(rubric) / 3, 3)}

    def of(self, criterion: Criterion) -> tuple[Literal["yes", "apart", "no"], list[Lead]]:
        fact = _GRADING.sub(" ", criterion.text)
        wanted = set(terms(f"{criterion.title} {fact}")) - self._formula
        weights = {term: math.log(1 + len(self._texts) / (1 + self._holders[term])) for term in wanted}
        particulars = unsupported(fact, [""])
        figures = {one for one in particulars if find_quantities(one)}

        def share(*chosen: int) -> float:
            held = wanted & set().union(*(self._terms[at] for at in chosen))
            return sum(weights[term] for term in held) / (sum(weights.values()) or 1)

        likeliest = sorted(range(len(self._texts)), key=share, reverse=True)[:_CANDIDATES]
        lacking = {at: set(unsupported(fact, [self._texts[at]])) for at in likeliest}

        def holds(*chosen: int) -> bool:
            lacks = set.intersection(*(lacking[at] for at in chosen))
            # A rubric often adds a figure that it has worked out, and names who is concerned.
            if 3 * len(lacks & figures) > len(figures) or 2 * len(lacks) > max(len(particulars), 2):
                return False
            return share(*chosen) >= (
                _ENOUGH_BESIDE_PARTICULARS if len(particulars) - len(lacks) > 1 else _ENOUGH_WORDS
            )

        for at in filter(holds, likeliest):
            return "yes", [self._leads[at]]
        for one, other in combinations((at for at in likeliest if share(at) >= _ENOUGH_BESIDE_PARTICULARS), 2):
            if lacking[one] - lacking[other] and lacking[other] - lacking[one] and holds(one, other):
                return "apart", [self._leads[one], self._leads[other]]
        return "no", []
