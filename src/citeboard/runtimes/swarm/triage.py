"""How much work a request needs, and which documents deserve reading."""

import re
from collections.abc import Iterable, Sequence

from citeboard.records.runs import Effort
from citeboard.runtimes import evidence
from citeboard.runtimes.step import RunView
from citeboard.runtimes.swarm.state import State

READ_CHARACTERS = 1_200_000  # `standard` reads all of a room up to this size, about 400 pages
LEAST_CONTEXT_FOR_A_TASK = 16_000
_LONGEST_LOOKUP = 300
_LONGEST_QUESTION = 1200  # one question may come with its definitions, and how to put the answer
_HITS = 200
ASKS_FOR_WORK = re.compile(
    r"""(?:^|[.;:?!]\s+|\b(?:please|you|then|and)\s+)
        (?:analy[sz]e|assess|audit|check|compare|compile|draft|evaluate|identify|list|outline|prepare|produce
          |reconcile|redline|review|summari[sz]e|tabulate|write)\s(?!(?:date|period|rights?|fees?|price)\b)
      | \b(?:discrepanc|inconsistenc|red\ flag|(?:key|main|all\ the)\ (?:risks|issues|terms|differences|points))""",
    re.IGNORECASE | re.VERBOSE,
)


def first_state(run: RunView) -> State:
    is_task = bool(run.task.deliverables) or asks_for_work(run.task.question)
    effort: Effort = run.admission.effort or ("standard" if is_task else "quick")
    is_lookup = not (is_task or effort == "thorough")
    if not is_lookup and run.admission.context < LEAST_CONTEXT_FOR_A_TASK:
        is_lookup = True
        run.observer.notice(
            f"Planning and long writing need a context of {LEAST_CONTEXT_FOR_A_TASK:,} tokens, so this gets a short "
            "answer. If the model holds more, say so with --context."
        )
    state = State(effort, is_lookup)
    if is_lookup:
        choose_reading(run, state, ())
    return state


def asks_for_work(request: str) -> bool:
    """As against a question that a few passages can answer."""
    longest = _LONGEST_QUESTION if request.count("?") == 1 else _LONGEST_LOOKUP
    return len(request) > longest or request.count("?") > 2 or bool(ASKS_FOR_WORK.search(request))


def choose_reading(run: RunView, state: State, wanted: Sequence[int]) -> None:
    """Beyond the size that is read whole: the documents that the plan wants or, with none, those that search likes."""
    if state.effort == "quick":
        return
    if state.effort == "thorough" or evidence.size_of(run, run.scope) <= READ_CHARACTERS:
        state.focus = evidence.in_order(run, set(run.scope))
    else:
        state.focus = _fitting(run, wanted or by_relevance(run), READ_CHARACTERS)
        state.is_cut_short = len(state.focus) < len(wanted or run.scope)
    state.queue = list(state.focus)


def by_relevance(run: RunView) -> list[int]:
    """The documents in which search finds anything for the task, best first."""
    ranking = run.searcher.search(run.task.question, within=evidence.narrowed(run, run.scope), limit=_HITS)
    return list(dict.fromkeys([*ranking.documents, *(hit.document for hit in ranking.hits)]))


def _fitting(run: RunView, documents: Iterable[int], characters: int) -> list[int]:
    """The first is kept whatever its size."""
    sizes = {card.id: card.characters for card in run.corpus.cards()}
    kept: list[int] = []
    for id in documents:
        if sizes[id] <= characters or not kept:
            kept.append(id)
            characters -= sizes[id]
    return kept
