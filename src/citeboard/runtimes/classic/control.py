"""Who works next: the control unit's choice or, if it makes none that can be used, the rule table's."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from citeboard.records.entries import Link, NoteDetail
from citeboard.records.hashing import short_id
from citeboard.runtimes import evidence
from citeboard.runtimes.classic import cleaning, views
from citeboard.runtimes.classic.state import (
    CLEANER,
    CRITIC,
    DECIDER,
    EVIDENCE,
    PLANNER,
    RESOLVER,
    ClassicTurn,
    objections,
    of_kind,
    owed_by,
)
from citeboard.runtimes.shared import points
from citeboard.runtimes.step import Result
from citeboard.runtimes.swarm.planning import about
from citeboard.workers.directing import ControlRequest, ExpertsRequest
from citeboard.workers.requests import LOCAL
from citeboard.workers.statements import tidy

_MOST_AT_ONCE = 3
_MANY_ENTRIES = 12
_BOARD = 14_000  # characters, about 4,000 tokens
_GLIMPSE = 240  # characters of an entry
_MOST_DOCUMENTS = 20
_LONGEST_NAME, _LONGEST_ABILITY = 40, 300
_STAND_INS = {
    "analyst": "Finds what decides the request, and states it exactly.",
    "auditor": "Checks figures, dates and names against one another.",
    "adviser": "Looks for conditions, exceptions and later changes, and what follows from them.",
    "sceptic": "Looks for what is missing, and for other readings.",
}


def ask_for_experts(turn: ClassicTurn) -> None:
    run = turn.run
    cards, room = {card.id: card for card in run.corpus.cards()}, run.room() // 2
    lines = {id: about(cards[id]) for id in evidence.in_order(run, set(run.scope))[:_MOST_DOCUMENTS]}
    lines = {id: line for id, line in lines.items() if (room := room - len(line)) > 0}
    turn.state.shown.update(lines)
    turn.assign(ExpertsRequest(turn.asked(), tuple(lines.values()), turn.state.limits.experts), "control unit")


def hire(turn: ClassicTurn, result: Result) -> None:
    """Experts for any task stand in for those that the reply lacks."""
    named = result.reply.experts if result.reply else []
    experts = {tidy(one.name).casefold()[:_LONGEST_NAME].strip(): tidy(one.ability)[:_LONGEST_ABILITY] for one in named}
    for name in ("", PLANNER, CRITIC, RESOLVER, CLEANER, DECIDER):
        experts.pop(name, None)
    experts |= {name: ability for name, ability in _STAND_INS.items() if name not in experts}
    turn.state.hired = list(experts.items())[: turn.state.limits.experts]


def ask(turn: ClassicTurn) -> None:
    state = turn.state
    glimpses = [replace(one, text=_cut(one.text), unsupported=one.unsupported[:1]) for one in views.ranked(turn)]
    entries, index = points.bounded(glimpses, turn.run.room(_BOARD))
    board = "\n".join(filter(None, (*(one.without_passages() for one in points.seen(entries)), index)))
    request = ControlRequest(turn.asked(), tuple(_available(turn)), board, state.rounds + 1, state.most_rounds)
    turn.assign(request, "control unit")


def chosen(turn: ClassicTurn, result: Result) -> tuple[list[str], str, str]:
    """The roles, why, and who says so."""
    roles = result.request.named(result.reply) if result.reply else []
    roles = [role for role in roles if role != DECIDER or len(roles) == 1][:_MOST_AT_ONCE]
    return (roles, tidy(result.reply.reason), result.author) if roles else (*by_table(turn), LOCAL)


def by_table(turn: ClassicTurn) -> tuple[list[str], str]:
    """The first row that applies."""
    state = turn.state
    if not state.researched:
        needs_plan = state.limits.reviews and not of_kind(turn, "plan")
        return [*[PLANNER] * needs_plan, *state.experts], "The experts have yet to work on it."
    if criticised := [expert for expert in state.experts if owed_by(turn, expert)]:
        return criticised, "A critique is unanswered."
    if of_kind(turn, "conflict"):
        return [RESOLVER], "A conflict is open."
    if state.limits.reviews and any(entry.number > state.criticised for entry in of_kind(turn, "finding")):
        return [CRITIC], "There are findings that nobody has checked."
    if len(turn.entries) > _MANY_ENTRIES and cleaning.offered(turn):
        return [CLEANER], "The board has grown long."
    return [DECIDER], "The critic has faulted the answer." if objections(turn) else "Nothing is left open."


def announce(turn: ClassicTurn, roles: Sequence[str], reason: str, author: str = LOCAL) -> None:
    text = f"Round {turn.state.rounds}: {', '.join(roles)}. {reason}".strip()
    id = short_id("p", turn.run.task.gist.question, text, len(turn.state.entries), turn.state.forced)
    links = tuple(Link("rests_on", entry.id) for entry in of_kind(turn, "critique", "conflict"))
    turn.post(id, "strategy", text, NoteDetail("Control", basis="judgement"), author=author, links=links)


def _available(turn: ClassicTurn) -> Iterator[tuple[str, str]]:
    state = turn.state
    yield PLANNER, "says what a complete answer must cover. One plan is enough, and a simple question needs none."
    for name, ability in state.experts.items():
        owed = ", ".join(f"F{critique.number}" for critique in owed_by(turn, name))
        yield name, f"an expert, who posts findings. {ability}" + (owed and f" Has yet to answer {owed}.")
    if any(entry.number > state.criticised for entry in of_kind(turn, *EVIDENCE)):
        yield CRITIC, "checks the findings, of which some are unchecked."
    if of_kind(turn, "conflict"):
        yield RESOLVER, "settles conflicts between findings."
    if cleaning.offered(turn):
        yield CLEANER, "merges entries that overlap."
    if state.researched:
        yield (
            DECIDER,
            "writes the answer again, as the critic has faulted it." if objections(turn) else "writes the answer.",
        )


def _cut(text: str) -> str:
    return text if len(text) <= _GLIMPSE else f"{text[:_GLIMPSE]}…"
