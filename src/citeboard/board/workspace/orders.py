"""From an order to a task, and what an order may name. No name is ever taken for the path of a file."""

from citeboard.board.columns import shipped_sets
from citeboard.board.tasks import Tasks, comparison_of, synced
from citeboard.board.wiring import Wiring
from citeboard.records.errors import Error
from citeboard.records.runs import Task
from citeboard.records.workspace import Choices, Order, WorkerChoice
from citeboard.runtimes import catalogue
from citeboard.runtimes.admission import Terms, from_here
from citeboard.store import documents
from citeboard.workers import outbound
from citeboard.workers.crew import choose_crew, is_agent
from citeboard.workers.requests import LOCAL

_USUAL_WORKERS = ("local", "anthropic", "gemini", "openai", "agent")


def drawn_up(wiring: Wiring, order: Order) -> tuple[Task, Terms]:
    terms = wiring.terms(model=order.model, runtime=order.runtime, effort=order.effort, budget=order.budget)
    synced(wiring)
    with wiring.store.read() as db:
        filed = documents.filed(db)
    if not filed:
        raise Error("The board has no documents. Add some first.")
    tasks = Tasks(wiring)
    match order.command:
        case "ask":
            return tasks.ask(order.question, documents=order.documents), terms
        case "check":
            return tasks.check(documents=order.documents), terms
        case "compare":
            if len(order.documents) != 2:
                raise Error("A comparison takes two documents. Name the baseline, then the draft.")
            return comparison_of(*(documents.named(filed, name) for name in order.documents)), terms
        case "table":
            if unknown := set(order.sets) - shipped_sets().keys():
                raise Error(f"There is no column set “{min(unknown)}”. Name {' or '.join(shipped_sets())}.")
            return tasks.table(order.columns, documents=order.documents, sets=order.sets, sample=order.sample), terms


def choices(wiring: Wiring) -> Choices:
    try:
        chosen = wiring.settings_with()
    except Error as failure:  # a settings file that is not trusted
        wiring.observer.notice(str(failure))
        chosen = wiring.settings
    roles = {chosen.model: (chosen.reader, chosen.writer, chosen.reviewer)}
    models = dict.fromkeys([*_USUAL_WORKERS, chosen.model])
    return Choices(
        workers=[_worker(wiring, model, *roles.get(model, ())) for model in models],
        runtimes=list(catalogue.NAMES),
        sets=list(shipped_sets()),
        model=chosen.model,
        runtime=chosen.runtime,
        effort=chosen.effort,
        budget=chosen.budget,
    )


def _worker(wiring: Wiring, model: str, *roles: str | None) -> WorkerChoice:
    """Looks for keys, and calls nothing."""
    try:
        places = _destinations(wiring, choose_crew(model, *roles).workers - {LOCAL})
    except Error as failure:
        return WorkerChoice(model=model, ready=False, sends_to=[], leaves_machine=True, problem=str(failure))
    leaves = any(map(outbound.leaves_machine, places))
    return WorkerChoice(model=model, ready=True, sends_to=places, leaves_machine=leaves, problem=None)


def _destinations(wiring: Wiring, workers: set[str]) -> list[str]:
    if all(map(is_agent, workers)):
        return [outbound.AGENT] if workers else []
    return sorted(set(map(wiring.setup(workers).destination_of if wiring.cluster else from_here, workers)))
