"""Runs that an agent starts, and the jobs that it takes. Its runs see no local-only document, whoever does them."""

import json
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from citeboard.board.blackboards.desk import Desk, Shelf
from citeboard.board.blackboards.replies import Reply, filled, fitting, for_agents
from citeboard.board.blackboards.results import may_see, result_of
from citeboard.board.blackboards.sight import looking
from citeboard.board.tasks import Tasks, comparison_of
from citeboard.board.wiring import RunOptions
from citeboard.ingest import sync
from citeboard.records.errors import Error
from citeboard.records.runs import Task
from citeboard.runtimes import grants
from citeboard.runtimes.admission import Terms
from citeboard.store import documents, jobs, runs
from citeboard.store.documents import Filed
from citeboard.workers.crew import choose_crew, is_agent, is_hosted

_AGENT_CONTEXT = 32_000  # a job shares the agent's context with everything else that it is doing
_PROMPT_BYTES = 22_000


def ask(desk: Desk, question: str, names: Sequence[str] = (), model: str = "") -> Reply:
    terms = _terms(desk, model)
    return _perform(desk, Tasks(desk.wiring).ask(question, documents=_known(desk, names)), terms)


def check(desk: Desk, names: Sequence[str] = (), model: str = "") -> Reply:
    terms = _terms(desk, model)
    return _perform(desk, Tasks(desk.wiring).check(documents=_known(desk, names)), terms)


def table(desk: Desk, columns: Sequence[str], names: Sequence[str] = (), model: str = "") -> Reply:
    terms = _terms(desk, model)
    return _perform(desk, Tasks(desk.wiring).table(columns, documents=_known(desk, names)), terms)


def compare(desk: Desk, baseline: str, draft: str, model: str = "") -> Reply:
    terms = _terms(desk, model)
    desk.sync()
    return _perform(desk, comparison_of(_side(desk, baseline), _side(desk, draft)), terms)


def _side(desk: Desk, given: str) -> Filed:
    """A file under a root, or else a document on the board."""
    try:
        path = desk.confined(given)
    except Error:
        if Path(given).is_absolute() and not any(str(one.path) == given for one in _shelf(desk).documents.values()):
            raise
    else:
        if path.is_file():
            sync.add(desk.store, [path], desk.wiring.observer, read=desk.wiring.read_files)
            given = str(path)
    return _shelf(desk).named(given)


def _shelf(desk: Desk) -> Shelf:
    with looking(desk) as sight:
        return sight.shelf


def _known(desk: Desk, names: Sequence[str]) -> list[str]:
    """Names are looked up among the visible documents first, so that no refusal suggests a local-only one."""
    if names:
        desk.sync()
    shelf = _shelf(desk)
    visible = list(shelf.documents.values())
    if not visible and not shelf.kept_back:
        raise Error("The board has no documents. Add some with bb_add_files or bb_add_document.")
    return [name if documents.inside(visible, name) else shelf.named(name).name for name in names]


def _terms(desk: Desk, model: str) -> Terms:
    """An agent's argument is not the user's consent to spend money, or to send documents anywhere."""
    terms = desk.terms
    if model and model != desk.options.get("model") and model not in terms.crew.workers:
        if any(map(is_hosted, choose_crew(model).workers)):
            raise Error(f"This server was not started with {model}. Use local or agent, or ask the user for --model.")
        options: RunOptions = {**desk.options, "model": model, "reader": None, "writer": None, "reviewer": None}
        terms = desk.wiring.terms(**options)
    if is_agent(terms.crew.writer) and not (desk.options.get("context") or desk.wiring.settings.context):
        terms = replace(terms, context=_AGENT_CONTEXT)
    return terms


def _perform(desk: Desk, task: Task, terms: Terms) -> Reply:
    wiring, shelf = desk.wiring, _shelf(desk)
    kept_back = shelf.kept_back.intersection(task.documents) if task.documents else shelf.kept_back
    if kept_back:
        # A narrower task, so that its result does not take the place of the user's own, which saw more.
        scope = tuple(id for id in task.documents or sorted(shelf.documents) if id in shelf.documents)
        if not scope:
            raise Error("Those documents are all local-only, and are kept from agents. Ask the user.")
        task = replace(task, documents=scope, folders=())
    run = wiring.admit(task, terms, withheld=shelf.kept_back)
    wiring.carry_on(run, terms.concurrency)
    note = f"Local-only documents are kept from agents: {len(kept_back):,} left out."
    return filled(local_only=kept_back and note) | result_of(desk, run.name)


def next_job(desk: Desk, name: str = "") -> Reply:
    """A job of this run, or of any that waits. A run with none left gives its result."""
    desk.sync()
    with looking(desk) as sight:
        waiting = [runs.named(sight.db, name)] if name else runs.unfinished(sight.db)
        waiting = [run for run in waiting if is_agent(run.admission.crew.writer) and may_see(sight, run)]
    for run in waiting:
        if job := desk.wiring.coordinator.next_job(run.name)[1]:
            desk.prompts.get(job.grant, lambda: (run.name, job.prompt))  # noqa: B023 (it is called at once)
            return rest_of_prompt(desk, job.grant, 0, len(json.dumps(job.reply_schema))) | {"schema": job.reply_schema}
    if name or waiting:
        return {"job": None} | result_of(desk, name or waiting[-1].name)
    return {"job": None, "note": 'No run waits for an agent. Start one with model "agent".'}


def rest_of_prompt(desk: Desk, grant: str, offset: int, taken: int = 0) -> Reply:
    """`taken` is the room that the reply needs for other things."""

    def lost() -> tuple[str, str]:
        raise Error("That grant's prompt is no longer at hand. Take a job again with bb_next_job.")

    name, prompt = desk.prompts.get(grant, lost)
    with looking(desk) as sight:  # since it was handed out, a document may have been purged or marked
        call = jobs.get_call(sight.db, int(grant.partition(".")[0].removeprefix("g")))
        if not (call and jobs.load(sight.db, [call.job]) and may_see(sight, runs.get(sight.db, call.run))):
            lost()
    end = offset + fitting(prompt[offset:], max(_PROMPT_BYTES - taken, _PROMPT_BYTES // 4))
    more = {"next_offset": end, "note": "The prompt goes on: call again with this grant and offset before you reply."}
    return {"run": name, "grant": grant, **(more if end < len(prompt) else {}), "prompt": prompt[offset:end]}


def submit_job(desk: Desk, grant: str, reply: str) -> Reply:
    submitted = grants.submit(desk.store, grant, reply.encode(errors="replace"))
    return {"accepted": submitted.accepted, "reasons": list(map(for_agents, submitted.reasons))}
