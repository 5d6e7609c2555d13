"""Grades documents against a rubric, one job for each criterion.

The task's question is the title of the work, and its columns are the criteria. Each verdict is posted as a note whose
label is the verdict and whose tag is the criterion's place.
"""

from pathlib import PurePosixPath

from citeboard.records.entries import NoteDetail, Posting
from citeboard.records.hashing import short_id
from citeboard.records.runs import Reach
from citeboard.runtimes.step import Conclusion, Job, Round, Runtime, RunView, outcome_of
from citeboard.workers.judging import JudgeRequest
from citeboard.workers.prices import likely_tokens


def advance(run: RunView) -> Round | Conclusion:
    task = run.task
    if run.checkpoint is not None:
        postings = [
            Posting(
                id=short_id("j", task.question, task.documents, place, task.columns[place]),
                kind="analysis",
                text=" ".join(result.reply.reasoning.split()),
                detail=NoteDetail(result.reply.verdict, basis="judgement", tags=(str(place),)),
                author=result.author,
                shown=task.documents,
            )
            for place, result in enumerate(run.results)
            if result.reply
        ]
        return Conclusion(postings, Reach(whole=True), *outcome_of(run.results))
    if len(run.scope) < len(task.documents):
        return Conclusion([], Reach(), "incomplete", "A deliverable may not be shown to this judge.")
    documents = map(run.corpus.document, run.scope)
    files = tuple(sorted((PurePosixPath(one.name).name, one.content.text) for one in documents))
    requests = [JudgeRequest(files, task.question, column.name, column.question) for column in task.columns]
    # A verdict on part of the work would pass for one on all of it.
    if likely_tokens(requests[0].prompt()) + JudgeRequest.reply_tokens > run.admission.context:
        reason = "The deliverables are longer than the judge's context. If it holds more, say so with --context."
        return Conclusion([], Reach(), "incomplete", reason)
    return Round([Job(request, task.documents) for request in requests], b"{}")


RUNTIME = Runtime(advance, contract=1)
