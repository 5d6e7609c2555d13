"""Sets a draft against its baseline. Code compares two versions of one text; a model may judge reworded terms."""

from functools import partial
from itertools import chain, repeat
from typing import get_args

from citeboard.checks.comparison.burdens import added_burdens
from citeboard.checks.comparison.placing import place
from citeboard.checks.comparison.terms import split_terms
from citeboard.checks.comparison.verdicts import Judge
from citeboard.checks.comparison.versions import Revision, are_versions
from citeboard.records.entries import Severity
from citeboard.records.runs import Reach
from citeboard.runtimes.compare_history import History
from citeboard.runtimes.compare_judging import Judged, Judging
from citeboard.runtimes.postings import distinct, finding_posting
from citeboard.runtimes.step import Conclusion, Round, Runtime, RunView
from citeboard.workers.requests import LOCAL

_ORDER = {"review": 1, "conforming": 2}  # after the deviations


def advance(run: RunView) -> Round | Conclusion:
    if reason := _why_not(run):
        return Conclusion([], Reach(), "incomplete", reason)
    baseline, draft = (run.corpus.document(id) for id in run.task.documents)
    if run.checkpoint is not None:
        step = Judging.resumed(run, baseline, draft).next()
        return step if isinstance(step, Round) else _concluded(run, step)
    if are_versions(baseline.content, draft.content):
        revision = Revision(baseline, draft)
        reach = Reach(passages=len(baseline.content.passages) + len(draft.content.passages), whole=True)
        return _concluded(run, Judged(revision.findings(), [], reach), revision)
    if not (terms := split_terms(baseline.content)):
        reason = "No term was found in the baseline. Check it with `citeboard text`, and name the baseline first."
        return Conclusion([], Reach(), "incomplete", reason)
    progress = partial(run.observer.progress, "Finding each term in the draft")
    placements = place(terms, baseline.content, draft.content, run.models, progress)
    if not run.local:
        return Judging.begun(run, baseline, draft, placements)
    findings = [
        *map(Judge(baseline, draft, placements).finding, placements),
        *added_burdens(baseline, draft, placements),
    ]
    weighed = {candidate.clause.index for placement in placements for candidate in placement.candidates}
    return _concluded(run, Judged(findings, [], Reach(passages=len(weighed))))


RUNTIME = Runtime(advance, contract=2)


def _why_not(run: RunView) -> str:
    for side, id in zip(("baseline", "draft"), run.task.documents, strict=True):
        if id in run.admission.withheld:
            return f"The {side} is local-only, so no model may see it. Compare it with --model local."
        if id not in run.scope:
            return f"The {side} has no text any more: it was removed, or could not be read. Add it again."
    return ""


def _concluded(run: RunView, judged: Judged, revision: Revision | None = None) -> Conclusion:
    history = History(run, revision)
    findings = history.followed_up(judged.findings)
    shown = (*run.task.documents, *history.shown)
    authors = chain(judged.authors, repeat(LOCAL))
    authored = list(zip(findings, authors, strict=False))
    if revision is None:  # changes between versions read best in the order of the text
        authored.sort(key=lambda pair: (_ORDER.get(pair[0].kind, 0), -get_args(Severity).index(pair[0].severity)))
    postings = distinct(finding_posting(run, finding, author, shown) for finding, author in authored)
    return Conclusion(postings, judged.reach, judged.outcome, judged.reason)
