"""Plans the task from the documents' outlines, and settles what will be read and what analysis sees whole."""

from collections.abc import Iterator, Sequence

from citeboard.checks.matters import find_matters, profile
from citeboard.checks.scan import Scan
from citeboard.documents.passages import fold
from citeboard.records.documents import Card
from citeboard.records.entries import NoteDetail
from citeboard.records.hashing import short_id
from citeboard.runtimes import evidence
from citeboard.runtimes.step import RunView
from citeboard.runtimes.swarm import triage
from citeboard.runtimes.swarm.desk import Desk, Returned
from citeboard.runtimes.swarm.state import Errand, State
from citeboard.workers.planning import OpenQuestion, PlanReply, PlanRequest
from citeboard.workers.statements import tidy

_CATALOGUE = 60_000  # characters
_FULL_OUTLINES = 20_000
_LONGEST_OUTLINE = 3000
_OPENING = 300
_MOST_QUESTIONS = 12
_MOST_REQUIREMENTS = 15
_SMALL_MATTER = 30  # documents


def hand_out(desk: Desk) -> None:
    if desk.state.planned:
        return
    run = desk.run
    listed = dict(_catalogue(run))
    task = desk.task + (f"\nFiles to deliver: {', '.join(run.task.deliverables)}" if run.task.deliverables else "")
    request = PlanRequest(task, tuple(listed.values()), len(run.scope) - len(listed))
    desk.assign(request, Errand(documents=list(listed)), listed)


def take_in(desk: Desk, returned: Returned) -> None:
    ((errand, result),) = returned
    state, run = desk.state, desk.run
    plan: PlanReply = result.reply or PlanReply(strategy="", documents=[], questions=[], checklist=[])
    listed = dict(enumerate(errand.documents, 1))
    state.planned, state.strategy = True, tidy(plan.strategy)
    state.checklist = tuple(map(tidy, plan.checklist[:_MOST_REQUIREMENTS])) or ("Does all that the task asks.",)
    state.yardsticks = [listed[number] for number in dict.fromkeys(plan.yardsticks) if number in listed]
    wanted = list(
        dict.fromkeys([*state.yardsticks, *(listed[number] for number in plan.documents if number in listed)])
    )
    if wanted and not fits_whole(run, state, run.scope):
        wanted += _kin(run, wanted, errand.documents)
    triage.choose_reading(run, state, wanted)
    state.core = next((list(ids) for ids in (run.scope, wanted) if ids and fits_whole(run, state, ids)), [])
    if state.strategy:
        text = " ".join((state.strategy, "The work must meet this:", *state.checklist))
        desk.post(short_id("p", desk.task, text), "strategy", text, NoteDetail("Plan"), author=result.author)
    for question in plan.questions[:_MOST_QUESTIONS] or [OpenQuestion(text=desk.task, priority="critical")]:
        desk.open(tidy(question.text), question.priority, result.author, searches=[question.text])


def fits_whole(run: RunView, state: State, documents: Sequence[int]) -> bool:
    room = run.room(evidence.ROOM_CHARACTERS if state.effort == "quick" else None)
    if evidence.size_of(run, documents) > room:
        return False
    return evidence.excess(evidence.laid_out(run, evidence.everything(run, documents), None), run.room()) <= 1


def _catalogue(run: RunView) -> Iterator[tuple[int, str]]:
    """A line about as many documents as fit. The fewer they are, the more it says."""
    cards = {card.id: card for card in run.corpus.cards()}
    order, room = evidence.in_order(run, set(run.scope)), run.room(_CATALOGUE)
    each = min(run.room(_FULL_OUTLINES) // len(order), _LONGEST_OUTLINE)
    if each >= 2 * _OPENING:
        yield from ((id, f"{about(cards[id])} · {_outline(run, id, each)}") for id in order)
        return
    for id in dict.fromkeys([*triage.by_relevance(run), *order]):
        line = about(cards[id])
        if (room := room - len(line)) < 0:
            return
        yield id, line


def about(card: Card) -> str:
    parts = [
        card.name,
        card.title[:100],
        card.date,
        "; ".join(card.parties[:4])[:120],
        f"{round(card.characters, -3) // 6 or 100:,} words",
    ]
    return fold(" · ".join(filter(None, parts)))


def _outline(run: RunView, id: int, characters: int) -> str:
    content = run.corpus.document(id).content
    if len(content.text) <= characters:
        return f"text: {fold(content.text)}"
    top = [one for one in content.sections if one.parent is None or content.sections[one.parent].parent is None]
    headings = "; ".join(dict.fromkeys(one.heading for one in top if one.heading and not one.heading.startswith("“")))
    return fold(f"opens: {content.text[:_OPENING]} … · headings: {headings}")[:characters]


def _kin(run: RunView, wanted: Sequence[int], listed: Sequence[int]) -> list[int]:
    """Documents of the same matter that the plan passed over, as it may where a file's name says little."""
    kin = []
    for matter in find_matters([profile(Scan(run.corpus.document(id))) for id in listed], run.rulings):
        members = [one.id for one in matter]
        if len(members) <= _SMALL_MATTER and not set(members).isdisjoint(wanted):
            kin += [id for id in members if id not in wanted]
    return kin
