"""Code's own look at the figures behind a verdict that a model gave."""

from collections.abc import Sequence

from citeboard.checks.comparison.clauses import Clause
from citeboard.checks.comparison.figures import Tally, is_total, tally
from citeboard.checks.comparison.terms import Term
from citeboard.checks.comparison.values import Difference, Value, alike, is_firm
from citeboard.documents.passages import passages_in
from citeboard.records.content import Content
from citeboard.records.documents import Span


def plain_differences(
    baseline: Content, terms: Sequence[Term], term: Term, draft: Content, cited: Sequence[Span]
) -> list[Difference]:
    """The term's figures for which the cited clauses, or the definitions that they use, have another."""
    clauses = [Clause(draft, index) for span in cited for index in passages_in(draft, span.start, span.end)]
    theirs = [value for clause in clauses for value in clause.values]
    counted = tally(baseline, term.values, draft, theirs)
    followed = (Clause(draft, index) for clause in clauses for index in clause.followed)
    deferred = [value for clause in followed for value in clause.values]
    # A clause with no such figure of its own has left it to a definition.
    unmet = [value for value in counted.unmet if not any(alike(value, other) for other in theirs)]
    changes = counted.different + _sole(tally(baseline, unmet, draft, deferred), deferred)
    others = [value for other in terms for value in other.values]
    return [change for change in changes if is_firm(change.was) and not is_total(change, others)]


def _sole(counted: Tally, values: Sequence[Value]) -> list[Difference]:
    return [change for change in counted.different if sum(alike(change.was, value) for value in values) == 1]
